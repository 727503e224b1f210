"""The expert's edits to classes' definitions and themes."""

from dataclasses import replace

from baca_gui.corpus.origins import Origin
from baca_gui.errors import BacaError
from baca_gui.progress import SILENT, Progress
from baca_gui.project import jobs
from baca_gui.project.editing import rule_commands
from baca_gui.project.editing.commands import relabel
from baca_gui.project.state import Change, State
from baca_gui.project.themes.codebook import ThemeName
from baca_gui.project.themes.grouping import RuleTheme
from baca_gui.rules.rule_set import EXPERTS
from baca_gui.wording import listed


def set_definition(state: State, label: str, text: str) -> Change:
    codebook = state.codebook.with_definition(label, text.strip())
    return Change(f"Define {listed([label])}", replace(state, codebook=codebook))


def rename_theme(state: State, theme: RuleTheme, name: str) -> Change:
    """An empty name gives back the one made from its rules."""
    name = " ".join(name.split())
    new = ThemeName(theme.label, name, tuple(theme.rules.keys.tolist()))
    codebook = state.codebook.with_name(new, theme.name if theme.named else name)
    step = f"Name a theme {listed([name])}" if name else f"Remove the name {listed([theme.name])}"
    return Change(step, replace(state, codebook=codebook))


def switch_theme(state: State, theme: RuleTheme, on: bool) -> Change:
    state = rule_commands.set_enabled(state, theme.rules.ids, on).state
    return Change(f"Switch {'on' if on else 'off'} the theme {listed([theme.name])}", state)


def why_not_split(state: State, theme: RuleTheme) -> str:
    if state.settings.positive:
        return "A search has just two sides: stop searching before you split a class."
    if not len(theme.rows):
        return "These rules have no documents of their own, so there is nothing to split off."
    if theme.share == 1:
        return f"This theme is the whole of {listed([theme.label])}: rename it on the Corpus page."
    return ""


def split_off(state: State, theme: RuleTheme, name: str, progress: Progress = SILENT) -> Change:
    """Gives the theme's documents another class, in bulk, and trains. The expert's rules go along."""
    if reason := why_not_split(state, theme):
        raise BacaError(reason)
    label, old = rule_commands.class_named(state, name), state.corpus.labels
    if label == theme.label:
        raise BacaError(f"The theme is already in {listed([label])}: type another name.")
    rows = [
        row for row in theme.rows.tolist() if row < len(old) and theme.label in (old[row] or [theme.label])
    ]
    labels = {
        row: [*dict.fromkeys(label if each == theme.label else each for each in old[row])] or [label]
        for row in rows
    }
    state = relabel(state, labels, Origin.BULK).state
    rules = state.model.rules
    if len(own := rules.ids[rules.among(theme.rules.ids) & rules.has(EXPERTS) & (rules.weight >= 0)]):
        state = rule_commands.set_class(state, own, label).state
    if theme.named:
        state = rename_theme(state, theme, "").state
    state = jobs.train(state, state.settings, progress).state
    return Change(f"Split {listed([label])} off from {listed([theme.label])}", state)
