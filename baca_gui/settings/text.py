"""How text becomes words. A change to any of these means indexing the documents again."""

from dataclasses import dataclass

from baca_gui.settings.table import setting


@dataclass(frozen=True, kw_only=True)
class TextSettings:
    language: str = setting(
        "auto",
        "Language",
        "Decides how words are reduced to their stems, and the stop list. "
        '"auto" detects it; "none" means no stemming and no stop list.',
    )
    strip_html: bool = setting(False, "Ignore HTML markup", "Tags, scripts and styles count as no words.")
    strip_quotes: bool = setting(
        False, "Ignore quoted replies", "The earlier messages that an e-mail quotes count as no words."
    )
    strip_repeated: bool = setting(
        False,
        "Ignore repeated lines",
        "Lines that many documents share, such as footers and sign-offs, count as no words.",
    )
