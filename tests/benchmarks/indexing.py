"""Finding words, beside scikit-learn: `python -m tests.benchmarks.indexing CORPORA_DIR`."""

import sys
from functools import partial
from pathlib import Path
from timeit import repeat

from sklearn.feature_extraction.text import TfidfVectorizer

from baca_gui.corpus.index import TextIndex
from baca_gui.corpus.reading import read_corpus
from baca_gui.settings import Settings
from baca_gui.text.analyzer import Analyzer


def index_for_training(texts):
    return TextIndex.build(texts, Analyzer.for_texts(texts, Settings()))


def main(folder):
    print("| Corpus | Language | Training, ms | `fit_transform`, ms | New texts, ms | `transform`, ms |")
    print("|---|---|---|---|---|---|")
    for path in sorted(folder.glob("*.train.jsonl.gz")):
        name = path.name.partition(".")[0]
        training, new = read_corpus(path).texts, read_corpus(folder / f"{name}.test.jsonl.gz").texts
        analyzer, vectorizer = index_for_training(training).analyzer, TfidfVectorizer(sublinear_tf=True)
        jobs = (
            partial(index_for_training, training),
            partial(vectorizer.fit_transform, training),
            partial(TextIndex.build, new, analyzer),
            partial(vectorizer.transform, new),
        )
        times = " | ".join(f"{1000 * min(repeat(job, number=1, repeat=3)):.1f}" for job in jobs)
        print(f"| {name} | {analyzer.language} | {times} |")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
