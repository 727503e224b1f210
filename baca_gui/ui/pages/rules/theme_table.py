"""One class's themes, and what can be done to the selected one."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import Signal

from baca_gui.project.state import State
from baca_gui.project.themes import commands
from baca_gui.project.themes.grouping import TELLING_RULES, RuleTheme, themes_of
from baca_gui.rules.marks import Mark, Passage
from baca_gui.rules.rule_set import INACTIVE
from baca_gui.ui.core.measurement import Measurement
from baca_gui.ui.core.session import Session
from baca_gui.ui.pages.rules.background import after_a_pause
from baca_gui.ui.pages.rules.sentences import on_screen
from baca_gui.ui.widgets import dialogs
from baca_gui.ui.widgets.columns import Column, Kind
from baca_gui.ui.widgets.layout import row
from baca_gui.ui.widgets.plain import Link, action
from baca_gui.ui.widgets.table import Table
from baca_gui.wording import counted

# Marks are found while painting, so only a document's opening is searched, and only for the first rules.
_SEARCHED_CHARACTERS = 5_000


class ThemeTable(Table):
    opened = Signal(object)
    """A theme whose rules are to be listed."""

    def __init__(self, session: Session) -> None:
        super().__init__("Themes")
        self._session, self._label = session, ""
        self.themes: list[RuleTheme] = []
        self.links = row(gap=2)
        """One for each action, for the owner to place."""
        self._links: list[Link] = []
        self._found = Measurement[tuple[str, list[RuleTheme]]](session, self, key=self._key)
        self._found.changed.connect(self._fill)
        self.setSelectionMode(self.SelectionMode.SingleSelection)
        self.add_action("Show rules", self.opened.emit, "List the selected theme's rules in the table")
        self.add_action(
            "Rename…", self._ask_name, "Give the selected theme a name, which outlives retraining"
        )
        self.add_action("Split off…", self._split, "Make a class of the selected theme")
        self.row_activated.connect(lambda place: self.opened.emit(self.themes[place]))
        self.selection_changed.connect(self._enable)

    def add_action(self, text: str, use: Callable[[RuleTheme], object], tip: str = "") -> None:
        """Offers `use(theme)` for the selected theme, as a link and in the context menu."""

        def run() -> None:
            if (place := self.current_row()) is not None:
                use(self.themes[place])

        action(self, text, run)
        self._links.append(Link(text, run, tip=tip))
        self.links.addWidget(self._links[-1])

    def show_class(self, label: str) -> None:
        if label != self._label:
            self.clearSelection()
        self._label = label
        self._found.keep_up(after_a_pause(lambda state: (label, themes_of(state, label))), before_refit=True)
        self._fill()

    def _key(self, state: State) -> object:
        return self._label, state.dataset, state.model.rules, state.codebook.names

    def _fill(self) -> None:
        state, (label, themes) = self._session.state, self._found.value or ("", [])
        # Until the new ones come, the same class's last themes stay, with their rules as they are now.
        themes = self.themes = themes if label == self._label and self._session.trained else []
        rules, texts = state.model.rules, state.corpus.texts
        on = [int((rules.among(theme.rules.ids) & ~rules.has(INACTIVE)).sum()) for theme in themes]

        def rule_count(place: int) -> str:
            whole = counted(len(themes[place].rules), "rule")
            return whole if on[place] in (0, len(themes[place].rules)) else f"{on[place]:,} of {whole}"

        columns = [
            Column(
                "On",
                [count > 0 for count in on],
                Kind.CHECK,
                tip="Switches all the theme's rules on or off",
                edit=lambda place, wanted: self._session.apply(commands.switch_theme, themes[place], wanted),
            ),
            Column(
                "Theme",
                [theme.name for theme in themes],
                width=230,
                tip="Named after its most telling words. Double-click to give it a name of your own.",
                cell_tip=lambda place: "\n".join(themes[place].rules.take(slice(TELLING_RULES)).texts()),
                edit=lambda place, name: self._session.apply(commands.rename_theme, themes[place], name),
            ),
            Column(
                "Rules",
                rule_count,
                width=84,
                tip="Click to list them",
                sort_keys=np.array(on),
                clicked=lambda place: self.opened.emit(themes[place]),
            ),
            Column(
                "Share",
                [theme.share or np.nan for theme in themes],
                Kind.BAR,
                format=".0%",
                width=104,
                bar_class=lambda _: label,
                tip="Of the class's documents. Click to read them, the most typical first.",
                clicked=lambda place: self._show_documents(themes[place]),
            ),
            Column(
                "A typical document",
                [texts[theme.rows[0]] if len(theme.rows) else "" for theme in themes],
                Kind.SNIPPET,
                stretch=True,
                marks=lambda place: self._marks(themes[place], int(themes[place].rows[0])),
            ),
        ]
        self.empty = "Gathering the rules…" if self._found.stale else "This class has no rule."
        self.set_columns(columns, np.arange(len(themes)), dimmed=np.array(on) == 0)
        if self.current_row() is None:
            self.select_rows(self.shown_rows()[:1])
        self._enable()

    def _enable(self) -> None:
        for each in self._links:
            each.setEnabled(self.current_row() is not None)

    def _marks(self, theme: RuleTheme, document: int) -> list[Mark]:
        state = self._session.state
        passage = Passage(
            state.corpus.texts[document][:_SEARCHED_CHARACTERS],
            state.analyzer,
            state.dataset.columns_of(document),
        )
        return passage.marks(theme.rules.take(slice(TELLING_RULES)))

    def _show_documents(self, theme: RuleTheme) -> None:
        title = on_screen(f"Documents of the theme “{theme.name}”")
        self._session.show_documents(title, theme.rows, lambda document: self._marks(theme, document))

    def _ask_name(self, theme: RuleTheme) -> None:
        prompt = "The theme's name. Leave it empty for one made from its rules."
        name = dialogs.ask_text(self, "Rename the theme", prompt, theme.name)
        if name is not None and (name.strip() or theme.named):
            self._session.apply(commands.rename_theme, theme, name)

    def _split(self, theme: RuleTheme) -> None:
        if reason := commands.why_not_split(self._session.state, theme):
            self._session.failed.emit(reason)
            return
        prompt = on_screen(
            f"The class for its {counted(len(theme.rows), 'document')}, in place of “{theme.label}”.\n"
            "The rules are then trained again. Labels given in bulk are never scored on, so the figures may "
            "have to wait until you label a random sample, on the Evaluate page."
        )
        name = dialogs.ask_text(self, "Split off as a class", prompt, theme.name if theme.named else "")
        if name is not None:
            self._session.transform(commands.split_off, theme, name)
