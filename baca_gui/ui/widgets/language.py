"""Choosing the documents' language."""

from baca_gui.settings import SETTINGS
from baca_gui.text.languages import LANGUAGES
from baca_gui.ui.widgets.pickers import Choice
from baca_gui.ui.widgets.plain import set_tip


class LanguageChoice(Choice):
    """Its data is a value of the `language` setting."""

    def __init__(self) -> None:
        super().__init__("Language")
        set_tip(self, SETTINGS["language"].help)
        self.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToContents)
        for code, name in ({"auto": "Detect", "none": "None: no stemming"} | LANGUAGES).items():
            self.addItem(name, code)

    def show_language(self, setting: str, in_use: str) -> None:
        self.choose(setting)
        self.show_detected(in_use if setting == "auto" else "")

    def show_detected(self, code: str) -> None:
        unknown = "Detect (none recognised)" if code else "Detect"
        self.setItemText(0, f"{LANGUAGES[code]} (detected)" if code in LANGUAGES else unknown)
