"""What a model's documents were like, in counts alone, so that a later batch can be compared with them."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from baca_gui.model_file.archive import Reader, Writer, checked, require, strings

Counts = NDArray[np.int32]
_ARRAYS = ("class_sizes", "frequency", "by_class", "left_out", "fires", "understated")


@dataclass(frozen=True, eq=False)
class Profile:
    """Every count is of documents, with near-duplicates counted once."""

    class_sizes: Counts
    """By the class that scores highest."""
    words: tuple[str, ...]
    """Common, ordinary words only."""
    frequency: Counts
    by_class: Counts
    """Classes by words. A count small enough to describe a few documents is given as 0."""
    min_frequency: int
    """An ordinary word that is not listed was in fewer documents than this, or else is `left_out`."""
    left_out: Counts
    """The frequencies of the common words that may not be named, such as banned ones."""
    capitalised: float
    """The share of words written with a capital, by which names were told. 0 if they could not be."""
    fires: Counts
    """By row of the model's rules."""
    understated: NDArray[np.integer]
    """The rows of the rules that fired mostly on documents added from a batch, whose true share is higher."""
    withheld: int
    unseen: int
    """Of this many documents that the model had not learnt from, `withheld` got no label."""

    @property
    def documents(self) -> int:
        return int(self.class_sizes.sum())

    def without(self, words: set[str]) -> "Profile":
        kept = np.array([word not in words for word in self.words], bool)
        return replace(
            self,
            words=tuple(word for word in self.words if word not in words),
            frequency=self.frequency[kept],
            by_class=self.by_class[:, kept],
            left_out=np.sort(np.append(self.left_out, self.frequency[~kept])),
        )


def write_profile(writer: Writer, profile: Profile) -> None:
    numbers = ("min_frequency", "capitalised", "withheld", "unseen")
    writer.json("profile/about", {name: getattr(profile, name) for name in numbers})
    writer.items("profile/words", profile.words)
    for name in _ARRAYS:
        writer.array(f"profile/{name}", getattr(profile, name), np.int32)


def read_profile(reader: Reader) -> Profile | None:
    """None for a project, whose documents give it, and for a model of format 1."""
    if not reader.names_under("profile"):
        return None
    about, words = reader.json("profile/about"), tuple(strings(reader.items("profile/words")))
    arrays: dict[str, Any] = {name: reader.array(f"profile/{name}", np.int32) for name in _ARRAYS}
    arrays["by_class"] = arrays["by_class"].reshape(len(arrays["class_sizes"]), len(words))
    numbers: dict[str, Any] = {
        name: checked(about[name], int) for name in ("min_frequency", "withheld", "unseen")
    }
    require(len(arrays["frequency"]) == len(words) and all((each >= 0).all() for each in arrays.values()))
    require(0 <= numbers["withheld"] <= numbers["unseen"] and numbers["min_frequency"] > 0)
    require((arrays["understated"] < len(arrays["fires"])).all())
    return Profile(words=words, capitalised=float(about["capitalised"]), **arrays, **numbers)
