"""What both kinds of file say about themselves: the settings, the columns, and which models they hold."""

from dataclasses import asdict, dataclass, fields
from typing import Any, TypeVar

from baca_gui.model_file.archive import Reader, Writer, checked, strings
from baca_gui.settings import Settings, SupportRange, Thresholds

Record = TypeVar("Record")


def by_field_name(kind: type[Record], stored: dict[str, Any]) -> Record:
    """A missing or unknown field is refused: a default would change the results unseen. See `migrations`."""
    names = {each.name for each in fields(kind) if each.init}  # type: ignore[arg-type]
    if names != stored.keys():
        raise ValueError(f"Stored {kind.__name__} differs in {sorted(names ^ stored.keys())}")
    return kind(**stored)


@dataclass(frozen=True)
class Summary:
    settings: Settings
    text_columns: tuple[str, ...]
    label_column: str | None
    models: dict[str, str]
    """The folder of "working" and of "final", where there is such a model. They may share one."""

    def write(self, writer: Writer) -> None:
        writer.json("summary", asdict(self))

    @classmethod
    def read(cls, reader: Reader) -> "Summary":
        stored = reader.json("summary")
        settings = stored["settings"]
        for name, default in vars(Settings()).items():
            if isinstance(default, Thresholds):
                settings[name] = _thresholds(settings[name])
        for targets in ("class_precision", "class_recall"):
            settings[targets] = tuple((checked(name, str), each) for name, each in settings[targets])
        label_column = stored["label_column"]
        return cls(
            by_field_name(Settings, settings),
            tuple(strings(stored["text_columns"])),
            None if label_column is None else checked(label_column, str),
            checked(stored["models"], dict),
        )


def _thresholds(stored: dict[str, Any]) -> Thresholds:
    by_class = tuple((checked(name, str), SupportRange(**support)) for name, support in stored["by_class"])
    return Thresholds(SupportRange(**stored["default"]), by_class)
