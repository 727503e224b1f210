"""`baca predict`"""

from argparse import Namespace

from baca_gui.cli.outputs import check_table_output
from baca_gui.cli.terminal import notify, progress_bar, read_options
from baca_gui.corpus.writing import WRITABLE_SUFFIXES
from baca_gui.project.saved_model import load_model_file
from baca_gui.serving.classifying import classify_file
from baca_gui.serving.shards import classify_shards
from baca_gui.wording import counted


def run(options: Namespace) -> None:
    source, target = options.corpus, options.output
    with progress_bar() as progress:
        stored = load_model_file(options.model, progress)
        check_table_output(options, stored)
        job = stored.model, source, target, read_options(options), stored.text_columns
        if options.scheduler or (source.is_dir() and target.suffix.lower() not in WRITABLE_SUFFIXES):
            outcome = classify_shards(*job, options.scheduler, progress)
        else:
            outcome = classify_file(*job, progress)
    notify(outcome.notices)
    documents = counted(outcome.documents, "document")
    print(f"Classified {documents}, of which {outcome.no_label:,} got no label, and wrote {target}.")
