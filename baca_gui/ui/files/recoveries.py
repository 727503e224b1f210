"""Offering the work that a killed window left."""

from baca_gui.project.recovery.autosaving import AbandonedAutosave, abandoned_autosaves
from baca_gui.ui.files.opening import Opener
from baca_gui.ui.widgets import dialogs, theme
from baca_gui.ui.widgets.panels import Banner, BannerStrip
from baca_gui.ui.widgets.plain import Button, isolated


class Recoveries(BannerStrip):
    """Offers the newest abandoned autosave. One that is dismissed is offered again at the next launch."""

    def __init__(self, opener: Opener) -> None:
        super().__init__()
        self._opener = opener
        self._waiting: list[AbandonedAutosave] = []
        self._box.setContentsMargins(theme.MARGIN, theme.GAP, theme.MARGIN, theme.GAP)
        opener.finished.connect(self._refresh)

    def look(self) -> None:
        self._waiting = abandoned_autosaves()
        self._refresh()

    def _refresh(self) -> None:
        self._waiting = [each for each in self._waiting if each.folder.exists()]
        self.fill([self._banner(each) for each in self._waiting[:1]])

    def _banner(self, work: AbandonedAutosave) -> Banner:
        banner = Banner()
        banner.setParent(self)
        when = f"{work.saved_at.day} {work.saved_at:%B, %H:%M}"
        text = f'BACA was stopped with unsaved work on "{isolated(work.name)}", from {when}.'
        banner.say(text, "Recover", lambda: self._opener.recover(work), warning=True)
        banner.add_button(Button("Discard", lambda: self._discard(work)))
        banner.dismissed.connect(self._skip)
        return banner

    def _skip(self) -> None:
        del self._waiting[0]
        self._refresh()

    def _discard(self, work: AbandonedAutosave) -> None:
        if dialogs.confirm(self, "Discard", f'Delete the unsaved work on "{work.name}" for good?', "Delete"):
            work.discard()
            self._skip()
