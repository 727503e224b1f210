"""Cutting a typed rule into operators and conditions. What other search languages write is refused."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from baca_gui.corpus.column_table import ColumnTable
from baca_gui.corpus.labels import spelling_key
from baca_gui.rules.conditions import Condition, Exact, Regex, WordList
from baca_gui.rules.conditions.columns import written_column
from baca_gui.rules.conditions.words import FOREIGN_KEYWORD, KEYWORDS
from baca_gui.rules.syntax.columns import BARE, COMMAS, SINGLE_QUOTED, comparison, known_column
from baca_gui.rules.syntax.errors import RuleSyntaxError
from baca_gui.rules.syntax.words import QUOTES, SINGLE_QUOTES, in_a_row, typed_words
from baca_gui.text.analyzer import Analyzer
from baca_gui.wording import listed

_NAME = rf"(?![{SINGLE_QUOTES}])[^\s()（）{QUOTES}{COMMAS}:=<>!≠≤≥\[\]/]++"
_BRACKETED = r"\[(?:[^\]]|\]\])++\]"
_PIECE = re.compile(
    rf"""(?P<regex> /(?P<pattern>(?:\\.|\[(?:\\.|\[:\w+:\]|[^\[\]\\])*+\]|[^/\\])*+)
        (?P<slash>/?) (?P<flags>\w*))
    | (?P<call> (?P<function>(?i:list|exact)|EXCEPT|(?:LIST|EXACT)\s+) [(（]
        (?P<argument>[^()（）]*) (?P<bracket>[)）]?))
    | (?P<compare> (?P<compared>{_BRACKETED}|{_NAME}) \s* (?P<sign>[=!<>]=|<>|[=>≠≤≥]|<(?![A-Za-z]+>)))
    | (?P<column> (?P<named>{_BRACKETED}|(?!\d){_NAME}) :(?!//))
    | (?P<quoted> [{QUOTES}][^{QUOTES}]* (?P<closed>[{QUOTES}])?
        | [{SINGLE_QUOTES}]{SINGLE_QUOTED} (?P<closed_single>[{SINGLE_QUOTES}])?)
    | (?P<open>[(（]) | (?P<close>[)）]) | (?P<comma>[{COMMAS}])
    | (?P<bare>{BARE})""",
    re.X | re.S,
)
_SIGNS = {"open": "(", "close": ")", "comma": ","}
_PROXIMITY = re.compile(r"(?:w|pre|adj|within|onear|n|p|s)/\d+|w/[sp]", re.I)
_SPELLED_OUT = re.compile(r"\s+(?:is|in|equals|contains|like|over|under|above|below|between)(?=[\s(])", re.I)
_SAY_NEAR = "for words near each other, write late NEAR/3 invoice"


class Token(NamedTuple):
    kind: str
    start: int
    end: int
    condition: Condition | None = None
    column: str = ""
    forms: tuple[Condition, ...] = ()


class Tokenizer:
    def __init__(
        self, text: str, analyzer: Analyzer, columns: ColumnTable | None, lists: Sequence[WordList]
    ) -> None:
        self._text, self._analyzer, self._columns, self._lists = text, analyzer, columns, lists

    def __iter__(self) -> Iterator[Token]:
        at, bare = 0, []
        while piece := _PIECE.search(self._text, at):
            token = self._token(piece)
            at = token.end
            if token.kind == "bare":
                bare.append(token)
            else:
                yield from self._bare(bare)
                yield token
                bare = []
        yield from self._bare(bare)

    def _token(self, piece: re.Match[str]) -> Token:
        kind, (start, end) = piece.lastgroup or "", piece.span()
        if kind in _SIGNS:
            return Token(_SIGNS[kind], start, end)
        if kind == "bare":
            self._check_spelled_out(piece)
            return Token(_bare_kind(piece), start, end)
        if kind == "column":
            return Token(kind, start, end, column=known_column(piece["named"], self._columns, start))
        if kind == "compare":
            column = known_column(piece["compared"], self._columns, start)
            condition, end = comparison(self._text, start, end, column, piece["sign"], self._columns)
            return Token(kind, start, end, condition, column)
        if piece["function"] == "EXCEPT":
            return Token("EXCEPT", start, end, forms=self._forms(piece))
        reader = {"regex": _regex, "call": self._call, "quoted": self._quoted}[kind]
        return Token("words", start, end, reader(piece))

    def _check_spelled_out(self, piece: re.Match[str]) -> None:
        """`tier is gold` must not be taken for three words."""
        test = _SPELLED_OUT.match(self._text, piece.end())
        if test and self._columns and (column := self._columns.find(piece[0])):
            name = written_column(column)
            forms = f"{name} = gold, {name} > 500 or {name}: word"
            message = f"To test the column, write it as in {forms}. For the word, put AND after it."
            raise RuleSyntaxError(message, piece.start(), test.end())

    def _quoted(self, piece: re.Match[str]) -> Condition:
        start, end = piece.span()
        if not (piece["closed"] or piece["closed_single"]):
            raise RuleSyntaxError("This quotation mark is never closed: add another.", start, end)
        if slop := re.match(r"~\d*", self._text[end : end + 6]):
            raise RuleSyntaxError(f"A phrase takes no ~: {_SAY_NEAR}.", end, end + slop.end())
        return self._row(start + 1, end - 1)

    def _call(self, piece: re.Match[str]) -> Condition:
        is_list, name = piece["function"].strip().upper() == "LIST", " ".join(piece["argument"].split())
        if not (piece["bracket"] and name):
            example = "LIST(fraud)" if is_list else "EXACT(accounting)"
            raise RuleSyntaxError(f"Write it as in {example}.", *piece.span())
        if not is_list:
            if re.search(rf"[{COMMAS}]|\s(?:AND|OR)\s", name):
                raise RuleSyntaxError(
                    "Write EXACT for each word: EXACT(lost) OR EXACT(stolen).", *piece.span()
                )
            return self._row(*piece.span("argument"), exact=True)
        known = {spelling_key(each.name): each for each in self._lists}
        for key in spelling_key(name), spelling_key(name.strip(QUOTES + SINGLE_QUOTES)):
            if key in known:
                return known[key]
        names = [each.name for each in self._lists]
        choice = f"choose from {listed(names, 20)}" if names else "make it first"
        raise RuleSyntaxError(f"There is no list “{name}”: {choice}.", *piece.span())

    def _forms(self, piece: re.Match[str]) -> tuple[Condition, ...]:
        entries = re.compile(rf"[^\s{COMMAS}][^{COMMAS}]*").finditer(self._text, *piece.span("argument"))
        forms = tuple(
            self._row(each.start(), each.start() + len(each[0].rstrip()), exact=True) for each in entries
        )
        if not (piece["bracket"] and forms and all(isinstance(each, Exact) for each in forms)):
            message = (
                "EXCEPT takes single words, with commas between: account EXCEPT(accounting, accountable)."
            )
            raise RuleSyntaxError(message, *piece.span())
        return forms

    def _row(self, start: int, end: int, exact: bool = False) -> Condition:
        words = typed_words(self._text, start, end, self._analyzer)
        return in_a_row(self._text, start, end, words, quoted=True, exact=exact)

    def _bare(self, pieces: Sequence[Token]) -> Iterator[Token]:
        if not pieces:
            return
        # Scanned as one run, because a word can hold a space: a Persian plural does.
        words = typed_words(self._text, pieces[0].start, pieces[-1].end, self._analyzer)[::-1]
        start, own = pieces[0].start, []
        for piece, following in pairwise([*pieces, pieces[-1]]):
            while words and words[-1].start < piece.end:
                own.append(words.pop())
            if not own or own[-1].end <= piece.end:
                yield Token("words", start, piece.end, in_a_row(self._text, start, piece.end, own, False))
                start, own = following.start, []


def _bare_kind(found: re.Match[str]) -> str:
    piece, calls = found[0], found.string.startswith(("(", "（"), found.end())
    if piece == "NEGATED" and calls:
        return piece
    if piece == "NEAR" or piece.upper().startswith("NEAR/"):
        return "NEAR"
    if piece.lower() in KEYWORDS or piece == "OTHERWISE":
        return piece.upper()
    if _PROXIMITY.fullmatch(piece) or FOREIGN_KEYWORD.fullmatch(piece) or (calls and piece == "AROUND"):
        advice = "use AND, OR and NOT" if piece == "XOR" else _SAY_NEAR
        raise RuleSyntaxError(f"“{piece}” is no operator here: {advice}.", *found.span())
    if calls and piece.isalpha() and piece.isupper():
        message = f"{piece}( ) is not known: there are EXACT( ), EXCEPT( ), LIST( ) and NEGATED( )."
        raise RuleSyntaxError(message, *found.span())
    return "bare"


def _regex(piece: re.Match[str]) -> Condition:
    regex = Regex(piece["pattern"], piece["flags"] == "i")
    if not (piece["slash"] and regex.pattern) or piece["flags"] not in ("", "i"):
        message = r"Write a regular expression as /ORD-\d{6}/, or /ord-\d{6}/i for any letter case."
        raise RuleSyntaxError(message, *piece.span())
    if fault := regex.fault():
        raise RuleSyntaxError(
            f"This regular expression cannot be read ({fault}): see RE2's syntax.", *piece.span()
        )
    return regex
