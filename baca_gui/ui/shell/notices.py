"""The banners above the pages: what training had to say, and what to do next."""

import re
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from baca_gui.settings import SETTINGS
from baca_gui.ui.core.checks import CHECK_LABELS, check_labels
from baca_gui.ui.core.session import Session
from baca_gui.ui.core.training import change_settings, train
from baca_gui.ui.widgets import dialogs
from baca_gui.ui.widgets.panels import Banner, BannerStrip
from baca_gui.ui.widgets.plain import Button, Handler, shortened

_MAX_BANNERS = 2
_MAX_LENGTH = 400
# Notices give a setting's Python name after its label.
_PYTHON_NAME = re.compile(rf" \(({'|'.join(SETTINGS)})\)")


class Notice(NamedTuple):
    text: str
    button: str = ""
    on_click: Handler | None = None
    warning: bool = False

    @property
    def gist(self) -> str:
        """The text without its figures, which change at every refit: a dismissed notice stays away."""
        return re.sub(r"[\d,]+", "", self.text)


class Notices(BannerStrip):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._dismissed: set[str] = set()
        self._posted: list[Notice] = []
        self._shown: list[str] = []
        self._held = False
        session.opened.connect(self._dismissed.clear)
        session.changed.connect(self._expire)

    def post(self, notice: Notice) -> None:
        """A notice that lasts until the project next changes."""
        self._posted = [notice]
        self._dismissed.discard(notice.gist)
        self._refresh()

    def hold(self, held: bool) -> None:
        self._held = held
        if self._session.history:
            self._refresh()

    def _expire(self) -> None:
        self._posted = []
        self._refresh()

    def _of_state(self) -> Iterator[Notice]:
        from baca_gui.evaluation import label_noise
        from baca_gui.learning.own_rules import NOT_TRAINED
        from baca_gui.project.state import NOT_MINED

        session, state = self._session, self._session.state
        for text in (_PYTHON_NAME.sub("", each) for each in state.notices if not self._held):
            if SETTINGS["word_repetition"].label in text and "short texts" in text:
                yield Notice(
                    text, "Use a repetition of 1", lambda: change_settings(session, word_repetition=1)
                )
            elif text in (NOT_MINED, NOT_TRAINED):
                yield Notice(text, "Train", lambda: train(session))
            elif text.startswith(label_noise.OPENING) and state.dataset.holds_back:
                yield Notice(text, CHECK_LABELS, lambda: check_labels(self, session), warning=True)
            else:
                yield Notice(text)

    def _refresh(self) -> None:
        notices = [each for each in (*self._posted, *self._of_state()) if each.gist not in self._dismissed]
        texts = [notice.text for notice in notices]
        if texts == self._shown:
            return
        self._shown = texts
        notices.sort(key=lambda notice: not (notice.button or notice.warning))
        banners = [self._banner(notice) for notice in notices[:_MAX_BANNERS]]
        if len(notices) > _MAX_BANNERS or any(len(text) > _MAX_LENGTH for text in texts):
            banners[-1].add_button(
                Button("Read all", lambda: dialogs.tell(self, "\n\n".join(texts), "Notices"))
            )
        self.fill(banners)

    def _banner(self, notice: Notice) -> Banner:
        banner = Banner()
        banner.setParent(self)
        banner.say(
            shortened(notice.text, _MAX_LENGTH), notice.button, notice.on_click, warning=notice.warning
        )
        banner.dismissed.connect(partial(self.dismiss, notice))
        return banner

    def dismiss(self, notice: Notice) -> None:
        self._dismissed.add(notice.gist)
        self._refresh()
