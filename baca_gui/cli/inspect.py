"""`baca inspect`"""

from argparse import Namespace
from collections import Counter
from itertools import chain

from baca_gui.cli.terminal import print_json, print_table, progress_bar, read_options
from baca_gui.corpus.reading import read_corpus
from baca_gui.text.languages import LANGUAGES, detect_language
from baca_gui.wording import listed


def run(options: Namespace) -> None:
    with progress_bar() as progress:
        corpus = read_corpus(options.corpus, read_options(options), progress)
    sizes = dict(
        sorted(Counter(chain.from_iterable(corpus.labels)).items(), key=lambda each: (-each[1], each[0]))
    )
    language = detect_language(corpus.texts)
    if options.json:
        print_json(
            {
                "documents": len(corpus),
                "classes": sizes,
                "multi_label": any(len(labels) > 1 for labels in corpus.labels),
                "language": language,
                "text_columns": corpus.text_columns,
                "label_column": corpus.label_column,
                "other_columns": list(corpus.columns),
                "report": corpus.report.to_json(),
            }
        )
        return
    print(*corpus.report.sentences(), sep="\n")
    print(f"\nText: {listed(corpus.text_columns)}")
    print(f"Label: {listed([corpus.label_column]) if corpus.label_column else 'none'}")
    print(f"Other columns: {listed(corpus.columns, 30) or 'none'}")
    print(f"Language: {LANGUAGES.get(language, 'not recognised')}\n")
    if sizes:
        print_table({"class": list(sizes), "documents": list(sizes.values())})
