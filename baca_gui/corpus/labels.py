"""One class under several spellings: "Billing ", "billing" and "BILLING"."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence

from baca_gui.text.languages import PERSIAN_LOOK_ALIKES

Labels = tuple[str, ...]

# Turkish has four i's.
_LOOK_ALIKES = str.maketrans("ı\u200c", "i ", "\u0307\u200b\u200e\u200f\ufeff") | str.maketrans(
    PERSIAN_LOOK_ALIKES
)


def spelling_key(name: str) -> str:
    """The same for names that differ only in letter case, spacing or keyboard."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().translate(_LOOK_ALIKES).split())


def class_key(label: str) -> str:
    """As `spelling_key`, and the same for 1 and for the 1.0 that it becomes in a column with gaps."""
    return spelling_key(_whole(label))


def _whole(label: str) -> str:
    return label.partition(".")[0] if re.fullmatch(r"-?\d+\.0+", label) else label


def class_spellings(counts: Mapping[str, int], known: Iterable[str] = ()) -> dict[str, str]:
    """Each label that is another spelling of a class, with that class: a known one, else the commonest."""
    known = set(known)
    classes = {class_key(name): name for name in sorted(known)}
    others = {}
    # Ties go by the spelling itself, so that the order of the rows changes nothing.
    for label in sorted(counts, key=lambda label: (_whole(label) != label, -counts[label], label.swapcase())):
        name = classes.setdefault(class_key(label), label)
        if name != label and label not in known:
            others[label] = name
    return others


def mapped(labels: Sequence[Labels], names: Mapping[str, str | None]) -> list[Labels]:
    """Rename labels, dropping those that map to None. A document holds a label once."""
    renamed = {old: tuple(dict.fromkeys(filter(None, map(names.get, old, old)))) for old in set(labels)}
    return [renamed[old] for old in labels]
