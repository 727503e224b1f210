"""Bringing stored stems in line with the stemmer that is installed."""

from baca_gui.model_file.versions import Versions
from baca_gui.rules.conditions import WordList
from baca_gui.rules.model import Model
from baca_gui.rules.restemming import Restemmer
from baca_gui.rules.rule_set import RuleSet
from baca_gui.text.analyzer import Analyzer
from baca_gui.wording import counted, listed


class StoredStems:
    """Updates stored stems to today's stemmer. Pass it all rules of one file, then ask for its notices."""

    def __init__(self, saved_with: Versions) -> None:
        self._saved_with = saved_with
        self._current = saved_with == Versions.installed()
        self._restemmer = Restemmer()

    def model(self, model: Model) -> Model:
        return model if self._current else self._restemmer.model(model)

    def rules(self, rules: RuleSet, analyzer: Analyzer) -> RuleSet:
        return rules if self._current else self._restemmer.rules(rules, analyzer)

    def lists(self, lists: tuple[WordList, ...], analyzer: Analyzer) -> tuple[WordList, ...]:
        return lists if self._current else tuple(self._restemmer.word_list(each, analyzer) for each in lists)

    def notices(self, name: str) -> tuple[str, ...]:
        then, now, changed = self._saved_with, Versions.installed(), sorted(self._restemmer.changed)
        if not changed and (then.stemmer, then.icu) in (("", ""), (now.stemmer, now.icu)):
            return ()
        said = (
            f"{name} was saved with {then.differences() or 'another stemmer'}, so the stems of its rules "
            "were derived again from their spellings"
        )
        if not changed:
            return (f"{said}. None changed.",)
        return (
            f"{said}. That changed {counted(len(changed), 'word')}: {listed(changed)}. "
            "Train again to fit the weights to the new stems.",
        )
