"""What the expert has written about the classes. It describes the rules, and changes no label."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple


class ThemeName(NamedTuple):
    label: str
    name: str
    keys: tuple[int, ...]
    """Of the rules that the theme had when it was named. The name follows them through any retraining."""


@dataclass(frozen=True)
class Codebook:
    definitions: Mapping[str, str] = field(default_factory=dict)
    names: tuple[ThemeName, ...] = ()

    def names_of(self, label: str) -> tuple[ThemeName, ...]:
        return tuple(each for each in self.names if each.label == label)

    def with_definition(self, label: str, text: str) -> "Codebook":
        definitions = {**self.definitions, label: text}
        return replace(self, definitions={name: each for name, each in definitions.items() if each})

    def with_name(self, new: ThemeName, replacing: str) -> "Codebook":
        """An empty name removes one. Themes that are given the same name become one."""
        same = [each for each in self.names_of(new.label) if each.name in (new.name, replacing)]
        keys = tuple(sorted({*new.keys, *(key for each in same for key in each.keys)}))
        others = tuple(each for each in self.names if each not in same)
        return replace(self, names=(*others, new._replace(keys=keys)) if new.name else others)

    def with_classes_mapped(self, mapping: Mapping[str, str | None]) -> "Codebook":
        """Classes that are merged keep all their definitions, one after another."""
        result = Codebook()
        for old, text in self.definitions.items():
            if label := mapping.get(old, old):
                result = result.with_definition(label, f"{result.definitions.get(label, '')}\n{text}".strip())
        for each in self.names:
            if label := mapping.get(each.label, each.label):
                result = result.with_name(each._replace(label=label), each.name)
        return result

    def to_json(self) -> dict[str, Any]:
        names = [[each.label, each.name, [f"{key:016x}" for key in each.keys]] for each in self.names]
        return {"definitions": dict(self.definitions), "themes": names}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Codebook":
        definitions = dict(stored["definitions"])
        names = tuple(
            ThemeName(label, name, tuple(int(key, 16) % 2**64 for key in keys))
            for label, name, keys in stored["themes"]
        )
        if not all(
            isinstance(text, str)
            for text in (*definitions.values(), *(t for each in names for t in each[:2]))
        ):
            raise ValueError("A definition or a theme's name is no text")
        return cls(definitions, names)
