"""From typed words, with the signs around them, to one word or a phrase."""

import re
from collections.abc import Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from baca_gui.rules.conditions import Condition, Exact, Fuzzy, Phrase, Prefix, Shape, Term, Wildcard
from baca_gui.rules.conditions.words import MAX_FUZZY_LETTERS, MIN_FUZZY_LETTERS
from baca_gui.rules.syntax.errors import RuleSyntaxError
from baca_gui.text.analyzer import Analyzer, TextWord
from baca_gui.text.characters import APOSTROPHE, INVISIBLE, MARK, SIGN, scanning_kinds
from baca_gui.text.tags import SHAPES

QUOTES = '"“”„‟«»「」＂〝〞'
SINGLE_QUOTES = "'‘’‚‹›`"
_NO_QUOTES = str.maketrans(QUOTES, " " * len(QUOTES))
_WILDCARDS = re.compile(r"[*?]*")
# Between the parts of an unquoted word, these are the operators of other search languages.
_OPERATORS = frozenset("|;^={}[]<>\\~?")
_SKIN_TONES = range(0x1F3FB, 0x1F400)


class _Leaf(NamedTuple):
    condition: Condition
    start: int
    end: int
    characters: Sequence[TextWord] = ()
    """The Han characters that follow its word in the index."""


def typed_words(text: str, start: int, end: int, analyzer: Analyzer) -> list[TextWord]:
    found = analyzer.typed_words(text[start:end])
    return [TextWord(word.term, word.form, word.start + start, word.end + start) for word in found]


def in_a_row(
    text: str, start: int, end: int, words: Sequence[TextWord], quoted: bool, exact: bool = False
) -> Condition:
    """`words` are those from `start` to `end`. In quotes, punctuation is ignored as it is in documents."""
    if len(words) == 1 and (words[0].start, words[0].end) == (start, end) and not exact:
        return Term(words[0].term, text[start:end])
    if not words:
        raise _not_a_word(text, start, end, quoted)
    leaves = _leaves(text, start, end, words, quoted, exact)
    edges = [start, *(edge for leaf in leaves for edge in (leaf.start, leaf.end)), end]
    for first, last in zip(edges[::2], edges[1::2], strict=True):
        for at in range(first, last):
            _check_sign(text, at, (start, end), quoted, at_edge=first == start or last == end)
    if len(leaves) == 1:
        return leaves[0].condition
    parts: list[Condition] = []
    for leaf in leaves:
        parts.append(leaf.condition)
        if leaf is not leaves[-1]:
            parts += [Term(each.term, text[each.start : each.end]) for each in leaf.characters]
    if exact:
        return Phrase(tuple(parts), " ".join(leaf.condition.written() for leaf in leaves))
    return Phrase(
        tuple(parts), " ".join(text[leaves[0].start : leaves[-1].end].translate(_NO_QUOTES).split())
    )


def _leaves(
    text: str, start: int, end: int, words: Sequence[TextWord], quoted: bool, exact: bool
) -> list[_Leaf]:
    # Pieces that only wildcards part are one word.
    groups: list[list[TextWord]] = []
    characters: list[list[TextWord]] = []
    for _, (word, *others) in groupby(words, lambda word: word.start):
        if groups and (gap := text[groups[-1][-1].end : word.start]) and not gap.strip("*?"):
            groups[-1].append(word)
            characters[-1] = others
        else:
            groups.append([word])
            characters.append(others)
    leaves: list[_Leaf] = []
    for group, own in zip(groups, characters, strict=True):
        # A question mark that ends a word of a phrase is punctuation.
        leaf = _leaf(text, start, end, group, asks=quoted or len(groups) > 1)
        called = leaves and text[leaves[-1].start : leaf.start] == "EXACT(" and text.startswith(")", leaf.end)
        if called or exact:
            if not isinstance(leaf.condition, Term):
                raise RuleSyntaxError(
                    "EXACT takes plain words, as in EXACT(accounting).", leaf.start, leaf.end
                )
            leaf = leaf._replace(condition=Exact(group[0].form, leaf.condition.spelling))
        if called:
            leaf = leaf._replace(start=leaves.pop().start, end=leaf.end + 1)
        leaves.append(leaf._replace(characters=own))
    return leaves


def _leaf(text: str, start: int, end: int, pieces: Sequence[TextWord], asks: bool) -> _Leaf:
    word, first, last = pieces[0], pieces[0].start, pieces[-1].end
    spelling = text[first:last]
    before = text[max(start, first - MAX_FUZZY_LETTERS) : first]
    lead = before[len(before.rstrip("*?")) :]
    trail = "".join(_WILDCARDS.findall(text, last, min(end, last + MAX_FUZZY_LETTERS))[:1])
    trail = trail.rstrip("?") if asks and "*" not in trail else trail
    if not lead and len(pieces) == 1 and trail == "*":
        return _Leaf(Prefix(word.form, spelling), first, last + 1)
    if lead or trail or len(pieces) > 1:
        gaps = [*(text[one.end : other.start] for one, other in pairwise(pieces)), trail]
        pattern = lead + "".join(piece.form + gap for piece, gap in zip(pieces, gaps, strict=True))
        return _Leaf(Wildcard(pattern, lead + spelling + trail), first - len(lead), last + len(trail))
    after = text[last : min(end, last + 2)]
    if before.endswith("<") and after.startswith(">"):
        if spelling.upper() not in SHAPES:
            shapes = " ".join(f"<{name}>" for name in SHAPES)
            raise RuleSyntaxError(f"<{spelling}> is no shape: choose from {shapes}.", first - 1, last + 1)
        return _Leaf(Shape(spelling.upper()), first - 1, last + 1)
    if after.startswith("~") and not after[1:].isalnum():
        fuzzy = Fuzzy(word.form, spelling, word.term)
        if not fuzzy.is_valid():
            message = (
                f"A ~ needs a word of {MIN_FUZZY_LETTERS} to {MAX_FUZZY_LETTERS} letters, as in refund~."
            )
            raise RuleSyntaxError(message, first, last + 1)
        return _Leaf(fuzzy, first, last + 1)
    return _Leaf(Term(word.term, spelling), first, last)


def _check_sign(text: str, at: int, bounds: tuple[int, int], quoted: bool, at_edge: bool) -> None:
    """Refuses a character that is part of no word, where leaving it out would change what was meant."""
    sign, kind = text[at], scanning_kinds(False, True)[ord(text[at])]
    if sign == "*":
        raise RuleSyntaxError("A * must touch a word, as in cancel* or *payment.", at, at + 1)
    if quoted:
        # Only an analyzer of version 1 leaves these over.
        if at_edge and (kind == SIGN or (text.startswith("++", at) and text[at - 1].isalpha())):
            raise _not_a_word(text, at, at + 1, quoted=False)
    elif sign == "~":
        raise RuleSyntaxError("A ~ ends a plain word and allows one slip, as in refund~.", *bounds)
    elif at_edge:
        harmless = kind in (APOSTROPHE, INVISIBLE, MARK) or ord(sign) in _SKIN_TONES or sign.isspace()
        if not (harmless or (sign in ".!。" and at > bounds[0])):
            raise _not_a_word(text, *bounds, quoted)
    elif sign in _OPERATORS:
        raise _not_a_word(text, *bounds, quoted)


def _not_a_word(text: str, start: int, end: int, quoted: bool) -> RuleSyntaxError:
    typed = text[start:end]
    if quoted and not typed.strip():
        return RuleSyntaxError("There is no word between these quotation marks.", start - 1, end + 1)
    if typed.startswith(("-", "!")) and typed[1:2].isalpha():
        advice = f"to exclude it, write NOT {typed[1:]}"
    elif typed[0] in "=<>≠≤≥" or typed[0] == ":":
        advice = "put a column before it, as in amount > 500, [Ticket type] = bug or subject: urgent"
    else:
        pattern = re.sub(r"([\\/.+*?()|\[\]{}^$])", r"\\\1", typed)
        advice = f"combine words with AND, OR and NOT, or write /{pattern}/ for these very characters"
    return RuleSyntaxError(f"“{typed}” is not a word: {advice}.", start, end)
