"""`baca inspect`"""

from argparse import Namespace
from collections import Counter
from itertools import chain

from baca_gui.cli.terminal import print_json, print_table, progress_bar, read_options
from baca_gui.corpus.index import TextIndex
from baca_gui.corpus.reading import read_corpus
from baca_gui.project.measuring.ignoring import ignored_counts, ignored_sentence
from baca_gui.settings import Settings
from baca_gui.text.analyzer import Analyzer
from baca_gui.text.languages import LANGUAGES
from baca_gui.wording import listed


def run(options: Namespace) -> None:
    with progress_bar() as progress:
        corpus = read_corpus(options.corpus, read_options(options), progress)
        index = TextIndex.build(corpus.texts, Analyzer.for_texts(corpus.texts, Settings()), progress)
    sizes = dict(
        sorted(Counter(chain.from_iterable(corpus.labels)).items(), key=lambda each: (-each[1], each[0]))
    )
    language = index.analyzer.language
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
                "ignored": {name.removeprefix("strip_"): n for name, n in ignored_counts(index).items()},
                "report": corpus.report.to_json(),
            }
        )
        return
    print(*corpus.report.sentences(), sep="\n")
    if ignored := ignored_sentence(index):
        print(ignored)
    print(f"\nText: {listed(corpus.text_columns)}")
    print(f"Label: {listed([corpus.label_column]) if corpus.label_column else 'none'}")
    print(f"Other columns: {listed(corpus.columns, 30) or 'none'}")
    print(f"Language: {LANGUAGES.get(language, 'not recognised')}\n")
    if sizes:
        print_table({"class": list(sizes), "documents": list(sizes.values())})
