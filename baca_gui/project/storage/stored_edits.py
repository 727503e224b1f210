"""The expert's edits in an archive."""

from dataclasses import replace
from typing import Any

from baca_gui.model_file.archive import Reader, Writer, checked, strings
from baca_gui.model_file.models import read_rule_set, write_rule_set
from baca_gui.model_file.stems import StoredStems
from baca_gui.project.merging.decisions import WORD_LISTS
from baca_gui.rules.conditions import Condition, WordList
from baca_gui.rules.edits import Ban, Edits
from baca_gui.text.analyzer import Analyzer


def write_edits(writer: Writer, edits: Edits) -> None:
    writer.json("edits/words", {name: getattr(edits, name) for name in ("bans", *WORD_LISTS)})
    writer.items("edits/lists", [each.stored() for each in edits.lists])
    write_rule_set(writer, "edits/rules", edits.rules)


def read_edits(reader: Reader) -> Edits:
    words = reader.json("edits/words")
    bans = tuple(Ban(checked(word, str), label and checked(label, str)) for word, label in words["bans"])
    lists: dict[str, Any] = {name: tuple(strings(words[name])) for name in WORD_LISTS}
    stored = reader.items("edits/lists") if reader.version > 1 else []
    named = tuple(checked(Condition.from_stored(each), WordList) for each in stored)
    return replace(Edits(read_rule_set(reader, "edits/rules"), bans, lists=named), **lists)


def restemmed(edits: Edits, stems: StoredStems, analyzer: Analyzer) -> Edits:
    return replace(edits, rules=stems.rules(edits.rules, analyzer), lists=stems.lists(edits.lists, analyzer))
