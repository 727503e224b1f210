"""The control in Settings that chooses an encoder."""

from baca_gui.settings.unlabelled import SUGGESTED_ENCODER
from baca_gui.ui.widgets import dialogs
from baca_gui.ui.widgets.pickers import Choice

BY_NAME, BY_FOLDER = "Another from the model hub…", "From a folder…"


class EncoderChoice(Choice):
    def __init__(self) -> None:
        super().__init__("Encoder")
        self.picked = False
        """Whether the user chose one, even the one that was set: it may not be on this machine yet."""
        self._chosen = ""
        self.addItem("None", "")
        self.addItem("MiniLM, for English (24 MB)", SUGGESTED_ENCODER)
        self.addItems([BY_NAME, BY_FOLDER])
        self.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(20)
        self.activated.connect(self._pick)

    def choose(self, value: object) -> None:
        if self.findData(value) < 0:
            self.addItem(str(value), value)
        self._chosen = str(value)
        super().choose(value)

    def _pick(self) -> None:
        value = self.currentData()
        if value is None and self.currentText() == BY_FOLDER:
            value = dialogs.open_folder(self, "The folder with tokenizer.json and model.onnx")
        elif value is None:
            name = dialogs.ask_text(self, "Encoder", "The name of a sentence encoder that has ONNX files:")
            value = (name or "").strip() or None
        self.picked |= value is not None
        self.choose(self._chosen if value is None else str(value))
