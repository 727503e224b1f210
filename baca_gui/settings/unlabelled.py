"""Settings for learning from unlabelled documents."""

from dataclasses import dataclass

from baca_gui.settings.table import setting

SUGGESTED_ENCODER = "Xenova/all-MiniLM-L6-v2"


@dataclass(frozen=True, kw_only=True)
class UnlabelledSettings:
    encoder: str = setting(
        "",
        "Encoder",
        "A sentence encoder that helps to learn from unlabelled documents: a folder, or the name of an ONNX "
        f"model to download from the model hub, such as {SUGGESTED_ENCODER} (24 MB, for English). No text is "
        "sent anywhere, and the rules work without it.",
    )
