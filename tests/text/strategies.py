"""Texts made of what is hardest to scan."""

from hypothesis import strategies as st

from baca_gui.text.languages import LANGUAGES

_PIECES = (
    *"aAIİıße\u0301'’_-.!%5۵ \n\r\0\ud83d😀\u200c\u200d\u00ad\u0640\u064eﷺﬁ《：",
    *("Running", "runs", "ها", "های", "می", "کتاب", "كتابي", "हिन्दी", "ज़"),
    *("北京", "大学", "食べる", "カード", "ภาษา", "ไทย", "<b>", "&amp;"),
)

texts = st.lists(st.sampled_from(_PIECES) | st.characters(), max_size=25).map("".join)
languages = st.sampled_from(["none", "en", "fa", "tr", "zh"]) | st.sampled_from(sorted(LANGUAGES))
