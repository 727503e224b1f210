"""Decoding the files of a folder or zip, and their names, which are often too short to be judged alone."""

import unicodedata
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cached_property

from baca_gui.corpus.reading import encodings
from baca_gui.corpus.reading.encodings import codec_named, detected_encoding, is_utf8, non_ascii_bytes

# A file with this many bytes beyond ASCII shows its own encoding.
_ENOUGH_ALONE = 400  # By judgement.
# Windows writes a zip's names in the DOS code page that goes with the one it writes text in.
_DOS_PAGES = {"cp1250": "cp852", "cp1251": "cp866", "cp1252": "cp850", "cp1253": "cp737", "cp1254": "cp857"}
_DOS_PAGES |= {"cp1255": "cp862", "cp1256": "cp720", "cp1257": "cp775"}
_NAME_ENCODINGS = (*_DOS_PAGES.values(), *_DOS_PAGES, "cp874", "cp932", "cp949", "gb18030", "big5hkscs")


class Unreadable(Exception):
    """Why a file is skipped, as the end of a sentence."""


class Decoder:
    """Decodes the files and names of one folder or zip."""

    def __init__(self, stated: str | None, contents: Callable[[], Iterable[bytes]]) -> None:
        """`contents` gives the start of each text file."""
        if stated:
            codec_named(stated)
        self.stated = stated
        self._contents = contents
        # The legacy encodings that were guessed or stated since this was last cleared.
        self.used: set[str] = set()

    def text(self, data: bytes, declared: str | None = None) -> str:
        """UTF-8 is recognised whatever is stated or declared, since a folder may mix it with another."""
        if is_utf8(data):
            return data.decode("utf-8-sig", "replace")
        encoding = declared or self.stated or self._detected(data)
        if not (declared or data.isascii() or encodings.is_unicode(encoding)):
            self.used.add(encoding)
        return data.decode(codec_named(encoding, data), "replace")

    def _detected(self, data: bytes) -> str:
        own = detected_encoding(encodings.telling_lines([data]))
        if not own:
            raise Unreadable("binary data, not text")
        alone = data.isascii() or encodings.is_wide_or_binary(data) or non_ascii_bytes(data) >= _ENOUGH_ALONE
        return own if alone else self._shared or own

    @cached_property
    def _shared(self) -> str | None:
        evidence = encodings.telling_lines(
            data + b"\n"
            for data in self._contents()
            if not (data.isascii() or is_utf8(data) or encodings.is_wide_or_binary(data))
            and detected_encoding(data[:2000])
        )
        return detected_encoding(evidence) if evidence else None

    def names_encoding(self, names: list[bytes]) -> str:
        """Of names that are not UTF-8. They are likely to use the letters that the documents use."""
        evidence = b"\n".join(dict.fromkeys(part for name in names for part in name.split(b"/")))[:20_000]
        candidates: Iterable[str] = _NAME_ENCODINGS
        if self.stated:
            stated = codec_named(self.stated)
            if stated not in _DOS_PAGES:
                return self.stated
            candidates = stated, _DOS_PAGES[stated]
        letters = self._letters()
        scripts = set(map(_script, filter(str.isalpha, letters)))

        def fit(encoding: str) -> float:
            """Whether the names are letters, of the documents' script, and of their very alphabet."""
            own = [each for each in evidence.decode(encoding, "replace").lower() if not each.isascii()]
            points = sum(2 + (_script(c) in scripts) + (3 if c in letters else 0) for c in own if c.isalpha())
            return points / max(len(own), 1)

        fits = {encoding: fit(encoding) for encoding in candidates}
        best = [encoding for encoding in fits if fits[encoding] >= max(fits.values()) - 0.15]
        return (len(best) > 1 and _same_as(detected_encoding(evidence, best), best)) or best[0]

    def _letters(self) -> set[str]:
        letters: set[str] = set()
        for _, data in zip(range(200), self._contents(), strict=False):
            with suppress(Unreadable):
                letters.update(self.text(data).lower())
        self.used.clear()
        return letters


def _script(letter: str) -> str:
    return unicodedata.name(letter, "?").split()[0]


def _same_as(encoding: str | None, among: list[str]) -> str | None:
    return next((each for each in among if encoding and codec_named(each) == codec_named(encoding)), None)
