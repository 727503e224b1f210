"""What is selected in a drawing, in terms of words and documents."""

from dataclasses import dataclass

from baca_gui.corpus.index import TextIndex
from baca_gui.learning.tfp.paragraphs import Numbers
from baca_gui.project.browsing.word_marks import word_marks
from baca_gui.rules.conditions.words import written_word
from baca_gui.rules.marks import Mark
from baca_gui.ui.pages.tree.drawing import TreeDrawing
from baca_gui.ui.widgets.plain import isolated, shortened
from baca_gui.wording import counted

HINT = "A branch is documents that share its words. Click a word to read them, or “+ more” to open a branch."
_TITLE_WORDS = 6


@dataclass(frozen=True, eq=False)
class TreeSelection:
    terms: tuple[int, ...]
    """With the given words of a conditional tree."""
    words: tuple[str, ...]
    path: list[int] | None
    """From below the root, if a node is selected."""
    term: int | None
    """The one word that is meant, if it is in the header table."""
    rows: Numbers
    summary: str
    title: str
    """For the list of its documents."""

    @classmethod
    def of(cls, drawing: TreeDrawing) -> "TreeSelection":
        tree, title = drawing.tree, isolated(drawing.built.side.title)
        path, terms, term, rows, summary = None, drawing.terms, None, tree.rows, HINT
        if drawing.selected is not None:
            box = int(drawing.layout.box_of[drawing.selected])
            shown = drawing.shows(drawing.selected)
            node = int(drawing.layout.node[box if shown else drawing.layout.parent[box]])
            path, rows = tree.path(node), tree.node_rows(node)
            terms = tuple(tree.term[path].tolist())
            term = terms[-1] if terms else None
            summary = "" if shown else f"{counted(drawing.numbers[box], 'node')} folded: Enter opens some"
        elif terms:
            rows, ends = tree.pattern_rows(terms), tree.pattern_ends(terms)
            term = terms[0] if len(terms) == 1 and len(ends) else None
            total = int(tree.count[ends].sum())
            summary = f"support {total:,} on {counted(len(ends), 'path')}"
            if len(terms) == 1:
                summary = f"{counted(total, drawing.built.unit)} in {counted(len(ends), 'linked node')}"
        elif drawing.step:
            rows, title = tree.rows[drawing.step - 1 : drawing.step], f"{title}, document {drawing.step:,}"
            nodes = tree.document_path(drawing.step - 1)
            new = int((tree.counts_after(drawing.step - 1)[nodes] == 0).sum())
            shared, made = counted(len(nodes) - new, "node"), counted(new, "new one")
            summary = f"Document {drawing.step:,} adds to {shared} and makes {made}."
        terms = tuple(dict.fromkeys((*terms, *tree.given))) if terms else ()
        words = tuple(map(tree.paragraph.index.spelling, terms))
        if words:
            named = " + ".join(isolated(shortened(word, 30)) for word in words[:_TITLE_WORDS])
            named += " + …" if len(words) > _TITLE_WORDS else ""
            title = f"{title}: {'the path ' if path else ''}{named}"
            summary = summary if path else f"{named}: {summary}"
        if drawing.results and (words or path is not None):
            summary = " · ".join(filter(None, [summary, drawing.results.sentence(rows)]))
        return cls(terms, words, path, term, drawing.rows_so_far(rows), summary, title)

    def marks(self, text: str, index: TextIndex, label: str | None) -> list[Mark]:
        return word_marks(text, index.analyzer, {index.terms[term] for term in self.terms}, label or "")

    @property
    def rule(self) -> str:
        return " AND ".join(map(written_word, self.words))
