"""`next_to_label`"""

from functools import lru_cache
from numbers import Integral
from typing import Any

from baca_gui.corpus.examples import Examples
from baca_gui.corpus.index import TextIndex
from baca_gui.errors import BacaError
from baca_gui.estimators.inputs import Targets, as_documents, name_of, seed_words, settings_from
from baca_gui.learning.screening import Ranker
from baca_gui.learning.training import known_class
from baca_gui.learning.unlabelled.encoder_files import install
from baca_gui.learning.unlabelled.queue import worth_labelling
from baca_gui.learning.unlabelled.seeds import seed_rules
from baca_gui.settings import Settings
from baca_gui.text.analyzer import Analyzer


def next_to_label(texts: Any, y: Any, n: int, *, seeds: Any = None, **settings: Any) -> list[int]:
    """The positions of the `n` unlabelled texts that are most worth labelling, the best first.

    `y` may be all None. Of copies only one is offered, so there may be fewer than `n`. `seeds` and the
    settings are those of `BacaClassifier`.

    With `positive`, they are the likeliest to be of that class, copies included. That takes one text of the
    class, or seeds for it. Until there is one, the texts are chosen to cover the corpus.
    """
    if not isinstance(n, Integral) or n < 0:
        raise BacaError(f"Pass the number of documents that you want as n, not {n!r}.")
    documents = as_documents(texts, settings.pop("text_columns", None)).texts
    targets = Targets.of([None] * len(documents) if y is None else y, len(documents))
    words = {str(value): each for value, each in seed_words(seeds, targets.classes).items()}
    positive = settings.pop("positive", "")
    chosen = settings_from(settings)
    install(chosen.encoder)
    if positive not in ("", None):
        name = name_of(positive, [*targets.classes, *words])
        if len(targets.classes) > 1:
            known_class(name, [*map(str, targets.classes), *words])
        if name in words or name in map(str, targets.classes):
            return _screened(documents, targets, name, " ".join(words.get(name, [])), chosen)[:n]
    index = TextIndex.build(documents, Analyzer.for_texts(documents, chosen))
    examples = Examples.of(index, targets.names, extra=words).with_unlabelled_aside(documents)
    return worth_labelling(examples, seed_rules(words, index.analyzer), int(n), chosen.encoder).tolist()


def _screened(texts: list[str], targets: Targets, positive: str, words: str, settings: Settings) -> list[int]:
    ranker = _ranker(tuple(texts), settings)
    relevant, others = Examples.of(ranker.index, targets.names, positive).truth.T
    return ranker.fit(relevant, others, words).order(~(relevant | others)).tolist()


@lru_cache(maxsize=1)
def _ranker(texts: tuple[str, ...], settings: Settings) -> Ranker:
    """Kept, since screening asks again after every few labels."""
    return Ranker.of(TextIndex.build(texts, Analyzer.for_texts(texts, settings)), texts, settings.encoder)
