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
    strip_private: bool = setting(
        True,
        "Ignore private details",
        "E-mail addresses, phone, card and account numbers, and the names in greetings, signatures and mail "
        "headers are not learnt from. Rules that you write still match them.",
    )
    strip_html: bool = setting(True, "Ignore HTML markup", "Tags, scripts and styles count as no words.")
    strip_quotes: bool = setting(
        False, "Ignore quoted replies", "The earlier messages that an e-mail quotes count as no words."
    )
    strip_repeated: bool = setting(
        True,
        "Ignore boilerplate",
        "Footers and other lines that come with many different documents are not learnt from.",
    )
