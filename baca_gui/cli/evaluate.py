"""`baca evaluate`"""

from argparse import Namespace

from baca_gui.cli.terminal import notify, print_json, print_table, progress_bar, read_options
from baca_gui.corpus.reading import ReadOptions, read_corpus
from baca_gui.project.scoring import score_corpus, summary
from baca_gui.project.storage import load_model_file


def run(options: Namespace) -> None:
    with progress_bar() as progress:
        saved = load_model_file(options.model, progress)
        expected = ReadOptions(text_columns=saved.text_columns, label_column=saved.label_column)
        corpus = read_corpus(options.corpus, read_options(options), progress, expected=expected)
        figures, notices = score_corpus(saved.model, saved.settings.positive, corpus, progress)
    notify(notices)
    scores = summary(figures)
    if options.json:
        print_json(scores)
        return
    per_class = scores.pop("per_class")
    print_table({"score": list(scores), "value": list(scores.values())})
    print_table({"class": list(per_class), "f1": [each["f1"] for each in per_class.values()]})
