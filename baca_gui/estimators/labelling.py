"""`next_to_label`"""

from numbers import Integral
from typing import Any

from baca_gui.corpus.examples import Examples
from baca_gui.corpus.index import TextIndex
from baca_gui.errors import BacaError
from baca_gui.estimators.inputs import Targets, as_texts, encoder_name, seed_words
from baca_gui.learning.unlabelled.encoder_files import install
from baca_gui.learning.unlabelled.queue import worth_labelling
from baca_gui.learning.unlabelled.seeds import seed_rules
from baca_gui.settings import SETTINGS, Settings
from baca_gui.text.analyzer import Analyzer
from baca_gui.wording import listed


def next_to_label(texts: Any, y: Any, n: int, *, seeds: Any = None, **settings: Any) -> list[int]:
    """The positions of the `n` unlabelled texts that are most worth labelling, the best first.

    `y` may be all None. Of copies only one is offered, so there may be fewer than `n`. `seeds` and the
    settings are those of `BacaClassifier`.
    """
    if not isinstance(n, Integral) or n < 0:
        raise BacaError(f"Pass the number of documents that you want as n, not {n!r}.")
    if unknown := sorted(settings.keys() - SETTINGS.keys()):
        raise BacaError(f"There is no setting {listed(unknown)}.")
    documents = as_texts(texts)
    targets = Targets.of([None] * len(documents) if y is None else y, len(documents))
    words = {str(value): each for value, each in seed_words(seeds, targets.classes).items()}
    chosen = Settings(**settings | {"encoder": encoder_name(settings.get("encoder"))})
    install(chosen.encoder)
    index = TextIndex.build(documents, Analyzer.for_texts(documents, chosen))
    examples = Examples.of(index, targets.names, extra=words).with_unlabelled_aside(documents)
    return worth_labelling(examples, seed_rules(words, index.analyzer), int(n), chosen.encoder).tolist()
