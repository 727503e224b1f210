"""How far two people agree on the documents that both labelled."""

from typing import NamedTuple

from baca_gui.corpus.labels import spelling_key
from baca_gui.corpus.origins import MIN_SAMPLE
from baca_gui.project.merging.labels import LabelComparison
from baca_gui.wording import counted


class Agreement(NamedTuple):
    documents: int
    agreed: int
    kappa: float | None
    """Cohen's. None where every label is the same, so that chance alone would agree too."""

    def sentence(self) -> str:
        said = (
            f"You each labelled {counted(self.documents, 'document')} without seeing the other's label, "
            f"and agree on {self.agreed:,} ({self.agreed / self.documents:.0%})."
        )
        if self.kappa is None:
            return f"{said} With just one class among them, there is no kappa."
        few = ", which says little with so few" if self.documents < MIN_SAMPLE else ""
        return f"{said} Cohen's kappa is {self.kappa:.2f}{few}."


def agreement(labels: LabelComparison) -> Agreement | None:
    """Several labels agree only if all do. Copies of a text are labelled in one go, so they count once."""
    ours, theirs = labels.sides.ours, labels.sides.theirs
    rows = {spelling_key(ours.texts[row]): row for row in reversed(labels.independent().tolist())}.values()
    if not rows:
        return None
    from sklearn.metrics import cohen_kappa_score

    numbers: dict[frozenset[str], int] = {}
    first, second = (
        [numbers.setdefault(frozenset(side.labels[row]), len(numbers)) for row in rows]
        for side in (ours, theirs)
    )
    kappa = float(cohen_kappa_score(first, second)) if len(numbers) > 1 else None
    return Agreement(len(rows), sum(map(int.__eq__, first, second)), kappa)
