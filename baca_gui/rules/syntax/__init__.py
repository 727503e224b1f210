"""Parsing the rules that people type: `"credit card" AND (stolen OR lost)`."""

import re
from bisect import bisect_left
from collections.abc import Sequence

from baca_gui.corpus.column_table import ColumnTable
from baca_gui.rules.conditions import (
    And,
    Condition,
    Except,
    Near,
    Negated,
    Not,
    Or,
    Otherwise,
    Within,
    WordList,
)
from baca_gui.rules.conditions.columns import written_column
from baca_gui.rules.conditions.words import MAX_NEAR_DISTANCE
from baca_gui.rules.syntax.errors import RuleSyntaxError
from baca_gui.rules.syntax.tokens import Token, Tokenizer
from baca_gui.rules.syntax.words import QUOTES, SINGLE_QUOTES, in_a_row
from baca_gui.text.analyzer import Analyzer

__all__ = ["RuleSyntaxError", "parse", "parse_entries"]

MAX_RULE_LENGTH = 20_000
MAX_NESTING = 30

# Text copied from a right-to-left screen carries these.
_DIRECTION_MARKS = re.compile("[\u200e\u200f\u202a-\u202e\u2066-\u2069]")


def parse(
    text: str, analyzer: Analyzer, columns: ColumnTable | None = None, lists: Sequence[WordList] = ()
) -> Condition:
    """Words side by side are joined by AND. A column binds tightest, then EXCEPT, NEAR, NOT, AND and OR.

    Without `columns`, any column may be named."""
    if len(text) > MAX_RULE_LENGTH:
        raise RuleSyntaxError(
            f"A rule can have {MAX_RULE_LENGTH:,} characters: split this one.", 0, len(text)
        )
    text = _DIRECTION_MARKS.sub(" ", text)
    if text.strip() == "OTHERWISE":
        return Otherwise()
    if not text.strip():
        raise RuleSyntaxError("The rule is empty: type a word, such as refund.")
    return _Parser(text, list(Tokenizer(text, analyzer, columns, lists))).whole()


def parse_entries(entries: Sequence[str], analyzer: Analyzer) -> list[Condition | RuleSyntaxError]:
    """The entries of a list or a dictionary, or the fault of each. Several words are a phrase."""
    entries = [" ".join(_DIRECTION_MARKS.sub(" ", entry).split()) for entry in entries]
    # Scanned together, which is many times quicker.
    text = "\n".join(entries)
    words = analyzer.typed_words(text)
    starts = [word.start for word in words]
    parsed: list[Condition | RuleSyntaxError] = []
    start = 0
    for entry in entries:
        end = start + len(entry)
        own = words[bisect_left(starts, start) : bisect_left(starts, end)]
        quoted = " " in entry or entry[:1] in QUOTES + SINGLE_QUOTES
        try:
            if not entry or len(entry) > MAX_RULE_LENGTH:
                raise RuleSyntaxError(f"An entry has from 1 to {MAX_RULE_LENGTH:,} characters.", start, end)
            parsed.append(in_a_row(text, start, end, own, quoted))
        except RuleSyntaxError as error:
            parsed.append(RuleSyntaxError(str(error), error.start - start, error.end - start))
        start = end + 1
    return parsed


class _Parser:
    def __init__(self, text: str, tokens: list[Token]) -> None:
        self._text = text
        self._tokens = [*tokens, Token("end", len(text), len(text))]
        self._at = 0

    def whole(self) -> Condition:
        node = self._any_of(0)
        if self._next.kind != "end":
            raise self._fault("This bracket closes nothing: remove it.", self._next)
        return node

    @property
    def _next(self) -> Token:
        return self._tokens[self._at]

    def _take(self, kind: str) -> Token | None:
        if self._next.kind != kind:
            return None
        self._at += 1
        return self._tokens[self._at - 1]

    def _source(self, token: Token) -> str:
        return self._text[token.start : token.end]

    @staticmethod
    def _fault(message: str, token: Token) -> RuleSyntaxError:
        return RuleSyntaxError(message, token.start, token.end)

    def _any_of(self, depth: int) -> Condition:
        parts = [self._all_of(depth)]
        while token := self._take("OR") or self._take(","):
            if token.kind == ",":
                self._check_comma(token)
                self._take("OR")
            parts.append(self._all_of(depth))
        return Or.of(parts)

    def _check_comma(self, comma: Token) -> None:
        """The words after `tier = gold,` could be more values, or words of the text."""
        before = self._tokens[max(0, self._at - 3) : self._at - 1]
        if self._next.kind != "words" or before[-1].kind == ")":
            return
        if before[-1].kind == "compare" or before[0].kind == "column":
            owner, sign = (before[-1], " =") if before[-1].kind == "compare" else (before[0], ":")
            form = f"{written_column(owner.column)}{sign} (one, other)"
            raise self._fault(f"For several in one column write {form}; otherwise write OR here.", comma)

    def _all_of(self, depth: int) -> Condition:
        parts = [self._negation(depth)]
        while self._take("AND") or self._next.kind not in ("OR", ",", ")", "end"):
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
        node = self._excepting(depth)
        while token := self._take("NEAR"):
            distance = self._source(token)[len("NEAR/") :]
            if not (distance.isdecimal() and len(distance) < 9 and 1 <= int(distance) <= MAX_NEAR_DISTANCE):
                raise self._fault(f"Say how near, from 1 to {MAX_NEAR_DISTANCE} words, as in NEAR/5.", token)
            node = Near((node, self._excepting(depth)), int(distance))
            if not node.is_valid():
                raise self._fault("NEAR joins two words, phrases or groups such as (lost OR stolen).", token)
        return node

    def _excepting(self, depth: int) -> Condition:
        node = self._operand(depth)
        while token := self._take("EXCEPT"):
            node = Except((*(node.parts if isinstance(node, Except) else (node,)), *token.forms))
            if not node.is_valid():
                raise self._fault(
                    "EXCEPT follows a word, a phrase or a group such as (lost OR stolen).", token
                )
        return node

    def _operand(self, depth: int) -> Condition:
        if (token := self._take("words") or self._take("compare")) and token.condition:
            return token.condition
        if token := self._take("column"):
            within = Within(self._operand(depth), token.column) if self._next.kind != "column" else None
            if within is None or not within.is_valid():
                raise self._fault(
                    "A column takes words, as in subject: (late OR lost), but no column.", token
                )
            return within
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
