"""Finding the words of a model that look like names or rare identifiers, before it is shared."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

import numpy as np

from baca_gui.corpus.index import TextIndex
from baca_gui.progress import SILENT, Progress
from baca_gui.rules.conditions import Compare, Condition, Phrase, Term
from baca_gui.rules.model import Model
from baca_gui.rules.rule_set import Flag
from baca_gui.text.analyzer import Analyzer
from baca_gui.text.languages import LANGUAGES_WITH_CAPITAL_NOUNS

NUMBER, ADDRESS, NAME, RARE = "a number or code", "in an address", "a name", "very rare"
ALONE = "in one document"
# All set by judgement.
# A name in more documents than this share, kept within these bounds, is taken for a topic.
MAX_SHARE, _BOUNDS = 0.01, (10, 50)
# Where letter case says nothing, only rarity is left to go by. In a small corpus most words are rare.
MAX_RARE_DOCUMENTS, MAX_RARE_SHARE = 2, 0.002
_DOCUMENTS_READ, _DOCUMENTS_KEPT = 6, 256
_CONTEXT = 40
_NO_NAME = re.compile(
    r"I['’]\w+|Dear|Sir|Madam|(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day|January|February|March|July"
    r"|(?:Septem|Octo|Novem|Decem)ber|Christmas"
)
_CODE = re.compile(r"\d{5}|\d.*\d.*\d(?<!^\d{3})(?<!^(?:19|20)\d\d)|[^\W\d]{3}\d\d")
_SENTENCE_START = re.compile(r"""(?:^|[.!?:\n])[\s"'“‘(\[*>-]*$""")
_TITLE = re.compile(r"\b(?:Mrs?|Ms|Miss|Dr|Prof|Herrn?|Frau|Mme|Sra?)\.? (?:\w+ )?$")
_NAME_GOES_ON = re.compile(r" (\w)\w|[ \t]*(?:\r?\n|$)")


class Identifier(NamedTuple):
    term: str
    spelling: str
    kind: str
    documents: int | None
    """How many hold it. None without the documents."""
    example: str
    written: bool
    """Whether a rule that the expert wrote uses it."""


class _Text(NamedTuple):
    written: str
    lowered: str

    @classmethod
    def of(cls, text: str) -> "_Text":
        # The one letter whose lower case is longer.
        return cls(text, text.replace("İ", "I").lower())

    def uses(self, word: "_Text") -> Iterator[tuple[int, int]]:
        """Where it stands as a whole word, in any letter case. A pattern would take far longer."""
        text, start = self.lowered, -1
        while (start := text.find(word.lowered, start + 1)) >= 0:
            end = start + len(word.lowered)
            if not (text[start - 1 : start].isalnum() or text[end : end + 1].isalnum()):
                yield start, end


def model_words(model: Model) -> dict[str, str]:
    """The spelling of every term that a stored model holds: in any rule, or in its length factor."""
    factor, rules = model.length_factor, model.rules.compacted()
    terms = [term for term, _ in factor.importance or ()] if factor else []
    words = dict(zip(terms, factor.spellings or terms, strict=True)) if factor else {}
    for tree in rules.expressions[rules.lengths == 0]:
        words |= words_in(tree, model.analyzer)
    return words | dict(zip(rules.terms, rules.spellings, strict=True))


def max_name_documents(documents: int) -> float:
    return sorted((*_BOUNDS, MAX_SHARE * documents))[1]


def find_identifiers(
    model: Model,
    index: TextIndex | None = None,
    texts: Sequence[str] = (),
    progress: Progress = SILENT,
    words: dict[str, str] | None = None,
) -> list[Identifier]:
    """Among the model's words, or these spellings by term; the likeliest first.

    Without the documents, it has only the spellings to go by.
    """
    words = model_words(model) if words is None else words
    own = np.flatnonzero(model.rules.has(Flag.WRITTEN)).tolist()
    written = {term for row in own for term in words_in(model.rules.expression(row), model.analyzer)}
    stop_words = set(model.analyzer.stop_words)
    capitals = model.analyzer.language not in LANGUAGES_WITH_CAPITAL_NOUNS
    holders = index.matrix().tocsc() if index is not None else None
    limit = max_name_documents(len(texts))
    rare = min(MAX_RARE_DOCUMENTS, MAX_RARE_SHARE * len(texts))
    cells = _cells_by_term(model, index)
    in_rare_names = _terms_of_full_names(model, limit)
    read = lru_cache(_DOCUMENTS_KEPT)(lambda row: _Text.of(texts[row]))
    found = []
    for done, (term, spelling) in enumerate(words.items()):
        progress.report("Looking for names", done / len(words))
        if spelling.lower() in stop_words or _NO_NAME.fullmatch(spelling):
            continue
        count, kind, example = None, NAME if capitals and _is_capitalised(spelling) else "", ""
        rows = np.empty(0, np.intp)
        if index is not None and holders is not None:
            if (number := index.term_id(term)) >= 0:
                rows = holders.indices[holders.indptr[number] : holders.indptr[number + 1]]
            count, example = max((len(rows), ""), cells.get(term, (0, "")))
            if count > limit and term not in in_rare_names and not _CODE.search(spelling):
                continue
        if len(rows):
            sample = [read(row) for row in rows[:: max(1, len(rows) // _DOCUMENTS_READ)][:_DOCUMENTS_READ]]
            kind, example = _judged(spelling, sample, len(rows) <= rare, capitals)
        if count == 1 and term not in written:
            # Whatever it looks like, it tells of that one document. A written word came from the expert.
            kind = kind or ALONE
        if kind := NUMBER if _CODE.search(spelling) else kind:
            found.append(Identifier(term, spelling, kind, count, example, term in written))
    order = (NUMBER, ADDRESS, NAME, RARE, ALONE)
    return sorted(found, key=lambda each: (order.index(each.kind), each.documents or 0, each.spelling))


def words_in(condition: Condition, analyzer: Analyzer) -> dict[str, str]:
    """By stem, every word that it spells out: also in an exact form, a wildcard, a value or a pattern."""
    leaves = list(condition.words())
    text = "\n".join(
        [*condition.literals(), *(each.spelling for each in leaves if not isinstance(each, Term))]
    )
    others = {word.term: text[word.start : word.end] for word in analyzer.typed_words(text)} if text else {}
    return others | {leaf.term: leaf.spelling for leaf in leaves if isinstance(leaf, Term)}


def _terms_of_full_names(model: Model, limit: float) -> set[str]:
    """A common first name and a common surname can be one person: the phrase's own rarity counts."""
    rules = model.rules
    return {
        word.text
        for tree in rules.expressions[(rules.lengths == 0) & (rules.support <= limit)]
        if isinstance(tree, Phrase)
        and len(words := list(tree.words())) > 1
        and all(_is_capitalised(each.spelling) for each in words)
        for word in words
    }


def _cells_by_term(model: Model, index: TextIndex | None) -> dict[str, tuple[int, str]]:
    """For the words of rules such as `tier = Gold`: how many documents have that value, and the rule."""
    found: dict[str, tuple[int, str]] = {}
    for row in model.rules.literals:
        for test in _comparisons(model.rules.expression(row)):
            if index is not None and index.columns.find(test.column):
                count = int(index.columns.equal_to(test.column, test.value).sum())
                found |= dict.fromkeys(words_in(test, model.analyzer), (count, test.written()))
    return found


def _comparisons(condition: Condition) -> list[Compare]:
    inner = [test for part in condition.parts for test in _comparisons(part)]
    return [condition] if isinstance(condition, Compare) else inner


def _is_capitalised(word: str) -> bool:
    """Not an abbreviation, which is all in capitals."""
    return word[:1].isupper() and not word.isupper()


def _judged(spelling: str, texts: Sequence[_Text], rare: bool, capitals: bool) -> tuple[str, str]:
    """What most of its uses look like, and one of them."""
    word = _Text.of(spelling)
    votes: Counter[str] = Counter()
    examples: dict[str, str] = {}
    for text in texts:
        for start, end in islice(text.uses(word), 3):
            before, use = text.written[max(0, start - _CONTEXT) : start], text.written[start:end]
            after = text.written[end : end + _CONTEXT]
            kind = _kind_of_use(before, use, after, capitals)
            if kind is not None:
                votes[kind] += 1
            if (kind or "") not in examples:
                whole = before if len(before) < _CONTEXT else re.sub(r"^\S*\s", "… ", before)
                examples[kind or ""] = " ".join(f"{whole}{use}{after}".split())
    kind = max((NAME, ADDRESS), key=votes.__getitem__)
    if votes[NAME] + votes[ADDRESS] > 2 * votes[""]:
        return kind, examples[kind]
    caseless = spelling.lower() == spelling.upper() or all(text.written == text.lowered for text in texts)
    rare = rare and caseless and len(spelling) > 1 and not spelling.isdigit()
    return RARE if rare else "", examples.get("") or next(iter(examples.values()), "")


def _kind_of_use(before: str, word: str, after: str, capitals: bool) -> str | None:
    """Empty for an ordinary word, and None where this use does not tell."""
    if re.match(r"[\w.+-]*@\w", after) or before.endswith("@"):
        return ADDRESS
    if not _is_capitalised(word):
        return ""
    if _TITLE.search(before):
        return NAME
    if not capitals:
        return ""
    if not _SENTENCE_START.search(before):
        return NAME
    # A sentence starts with a capital anyway, but not with two, and is seldom one word on a line.
    following = _NAME_GOES_ON.match(after)
    return NAME if following and (following[1] or "A").isupper() else None
