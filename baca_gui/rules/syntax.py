"""Parsing the rules that people type: `"credit card" AND (stolen OR lost)`."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

from baca_gui.errors import BacaError
from baca_gui.rules.conditions import (
    And,
    Condition,
    Near,
    Negated,
    Not,
    Or,
    Otherwise,
    Phrase,
    Prefix,
    Shape,
    Term,
)
from baca_gui.rules.conditions.words import KEYWORDS, MAX_NEAR_DISTANCE
from baca_gui.text.analyzer import Analyzer, Word
from baca_gui.text.tags import SHAPES

MAX_RULE_LENGTH = 20_000
MAX_NESTING = 30

_QUOTES = '"“”„«»「」'
_PIECE = re.compile(rf"[{_QUOTES}][^{_QUOTES}]*[{_QUOTES}]?|[()（）]|[^\s(){_QUOTES}（）]+")
_BRACKETS = {"(": "(", "（": "(", ")": ")", "）": ")"}
# Text copied from a right-to-left screen carries these.
_DIRECTION_MARKS = re.compile("[\u200e\u200f\u202a-\u202e\u2066-\u2069]")


class RuleSyntaxError(BacaError):
    """`start` and `end` are the code points of the rule's text that are at fault."""

    def __init__(self, message: str, start: int = 0, end: int = 0) -> None:
        super().__init__(message)
        self.start, self.end = start, end


class _Token(NamedTuple):
    kind: str
    start: int
    end: int
    words: Condition | None = None


def parse(text: str, analyzer: Analyzer) -> Condition:
    """Words side by side are joined by AND. NEAR binds tightest, then NOT, AND and OR."""
    if len(text) > MAX_RULE_LENGTH:
        raise RuleSyntaxError(
            f"A rule can have {MAX_RULE_LENGTH:,} characters: split this one.", 0, len(text)
        )
    text = _DIRECTION_MARKS.sub(" ", text)
    if text.strip() == "OTHERWISE":
        return Otherwise()
    if not text.strip():
        raise RuleSyntaxError("The rule is empty: type a word, such as refund.")
    return _Parser(text, list(_tokens(text, analyzer))).whole()


def _kind(found: re.Match[str]) -> str:
    piece = found[0]
    if piece == "NEGATED" and found.string.startswith("(", found.end()):
        return piece
    if piece in _BRACKETS:
        return _BRACKETS[piece]
    if piece[0] in _QUOTES:
        return "quoted"
    if piece == "NEAR" or piece.upper().startswith("NEAR/"):
        return "NEAR"
    return piece.upper() if piece.lower() in KEYWORDS or piece == "OTHERWISE" else "bare"


def _tokens(text: str, analyzer: Analyzer) -> Iterator[_Token]:
    for kind, group in groupby(_PIECE.finditer(text), _kind):
        pieces = list(group)
        if kind == "bare":
            yield from _bare_tokens(text, pieces, analyzer)
            continue
        for piece in pieces:
            start, end = piece.span()
            if kind != "quoted":
                yield _Token(kind, start, end)
            elif end - start < 2 or text[end - 1] not in _QUOTES:
                raise RuleSyntaxError("This quotation mark is never closed: add another.", start, end)
            else:
                words = _words(text, start + 1, end - 1, analyzer)
                if not words:
                    raise RuleSyntaxError("There is no word between these quotation marks.", start, end)
                yield _Token("words", start, end, _in_a_row(text, words))


def _bare_tokens(text: str, pieces: list[re.Match[str]], analyzer: Analyzer) -> Iterator[_Token]:
    # Scanned as one run, because a word can hold a space: a Persian plural does.
    words = _words(text, pieces[0].start(), pieces[-1].end(), analyzer)
    for piece in pieces:
        holds_word = any(word.start < piece.end() and word.end > piece.start() for word in words)
        if not holds_word or piece[0][0] in "-!" or "|" in piece[0]:
            message = f"“{piece[0]}” is not a word: combine words with AND, OR and NOT."
            raise RuleSyntaxError(message, *piece.span())
    runs = [[words[0]]]
    for before, word in pairwise(words):
        if any(map(str.isspace, text[before.end : word.start])):
            runs.append([])
        runs[-1].append(word)
    for run in runs:
        yield _Token("words", run[0].start, run[-1].end, _in_a_row(text, run))


def _words(text: str, start: int, end: int, analyzer: Analyzer) -> list[Word]:
    found = analyzer.typed_words(text[start:end])
    words = [word._replace(start=word.start + start, end=word.end + start) for word in found]
    ends, starts = {word.end for word in words}, {word.start for word in words}
    for at in range(start, end):
        if text[at] == "*" and (at not in ends or at + 1 in starts):
            raise RuleSyntaxError("A * can only end a word, as in cancel*.", at, at + 1)
    return words


def _in_a_row(text: str, words: list[Word]) -> Condition:
    parts = tuple(_leaf(text, word) for word in words)
    start = words[0].start - (1 if isinstance(parts[0], Shape) else 0)
    end = words[-1].end + (0 if isinstance(parts[-1], Term) else 1)
    return parts[0] if len(parts) == 1 else Phrase(parts, " ".join(text[start:end].split()))


def _leaf(text: str, word: Word) -> Term | Prefix | Shape:
    spelling = text[word.start : word.end]
    if spelling.upper() in SHAPES and text.endswith(f"<{spelling}>", 0, word.end + 1):
        return Shape(spelling.upper())
    return Prefix(word.form, spelling) if text.startswith("*", word.end) else Term(word.term, spelling)


class _Parser:
    def __init__(self, text: str, tokens: list[_Token]) -> None:
        self._text = text
        self._tokens = [*tokens, _Token("end", len(text), len(text))]
        self._at = 0

    def whole(self) -> Condition:
        node = self._any_of(0)
        if self._next.kind != "end":
            raise self._fault("This bracket closes nothing: remove it.", self._next)
        return node

    @property
    def _next(self) -> _Token:
        return self._tokens[self._at]

    def _take(self, kind: str) -> _Token | None:
        if self._next.kind != kind:
            return None
        self._at += 1
        return self._tokens[self._at - 1]

    def _source(self, token: _Token) -> str:
        return self._text[token.start : token.end]

    @staticmethod
    def _fault(message: str, token: _Token) -> RuleSyntaxError:
        return RuleSyntaxError(message, token.start, token.end)

    def _any_of(self, depth: int) -> Condition:
        parts = [self._all_of(depth)]
        while self._take("OR"):
            parts.append(self._all_of(depth))
        return Or.of(parts)

    def _all_of(self, depth: int) -> Condition:
        parts = [self._negation(depth)]
        while self._take("AND") or self._next.kind not in ("OR", ")", "end"):
            parts.append(self._negation(depth))
        return And.of(parts)

    def _negation(self, depth: int) -> Condition:
        follows_operator = self._at > 0 and self._tokens[self._at - 1].kind in ("AND", "OR")
        negated = False
        while token := self._take("NOT"):
            # "refund not received" must not quietly come to mean its opposite.
            if self._source(token) != "NOT" and not follows_operator:
                message = 'Write NOT in capitals to exclude a word, or quote the phrase, as in "not working".'
                raise self._fault(message, token)
            negated = not negated
        node = self._nearness(depth)
        if not negated:
            return node
        return node.part if isinstance(node, Not) else Not(node)

    def _nearness(self, depth: int) -> Condition:
        node = self._operand(depth)
        while token := self._take("NEAR"):
            distance = self._source(token)[len("NEAR/") :]
            if not (distance.isdecimal() and len(distance) < 9 and 1 <= int(distance) <= MAX_NEAR_DISTANCE):
                raise self._fault(f"Say how near, from 1 to {MAX_NEAR_DISTANCE} words, as in NEAR/5.", token)
            node = Near((node, self._operand(depth)), int(distance))
            if not node.is_valid():
                raise self._fault("NEAR joins two words, phrases or groups such as (lost OR stolen).", token)
        return node

    def _operand(self, depth: int) -> Condition:
        if (token := self._take("words")) and token.words:
            return token.words
        if token := self._take("NEGATED"):
            node = self._operand(depth)
            if not node.has_place():
                raise self._fault("NEGATED takes a word, a phrase or a group such as good OR great.", token)
            return Negated(node)
        if opening := self._take("("):
            if depth >= MAX_NESTING:
                raise self._fault(f"Brackets can be nested {MAX_NESTING} deep: simplify the rule.", opening)
            node = self._any_of(depth + 1)
            if not self._take(")"):
                raise self._fault("This bracket is never closed: add a ).", opening)
            return node
        if self._next.kind == "OTHERWISE":
            raise self._fault("OTHERWISE is a whole rule: remove the rest.", self._next)
        if self._next.kind == "end":
            last = self._tokens[self._at - 1]
            raise self._fault(f"A word is missing after {self._source(last)}.", last)
        raise self._fault(f"A word is missing before {self._source(self._next)}.", self._next)
