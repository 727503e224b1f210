"""The order in which the Label page offers documents: useful ones, with random checks in between."""

from baca_gui.corpus.near_duplicates import groups
from baca_gui.corpus.origins import MIN_SAMPLE
from baca_gui.progress import SILENT, Progress
from baca_gui.project import unlabelled
from baca_gui.project.dataset import MIN_TO_HOLD_BACK, Dataset
from baca_gui.project.labelling.answers import Offer, copies
from baca_gui.project.measuring import sampling
from baca_gui.project.state import State

# All set by judgement.
AHEAD = 24
# Every other document is a check until there is a figure, and then every fourth.
USEFUL_BEFORE_FIGURE, USEFUL_AFTER_FIGURE = 1, 3
# With this many documents to score on, the interval is within five points of the figure.
MAX_CHECKS = 400
# The next documents of the draw are not offered as useful, or the user would be asked about them twice.
MAX_RESERVED, MAX_RESERVED_SHARE = 300, 0.25


def useful_rows(state: State, progress: Progress = SILENT) -> list[int]:
    """Slow: it asks the teacher."""
    count = min(MAX_RESERVED, int(MAX_RESERVED_SHARE * len(state.dataset.pool_rows)))
    reserved = sampling.draw(state.dataset, count).tolist() if wants_checks(state.dataset) else []
    rows = unlabelled.next_rows(state, AHEAD, reserved, progress)
    return list(
        (rows if len(rows) or not reserved else unlabelled.next_rows(state, AHEAD, (), progress)).tolist()
    )


def wants_checks(dataset: Dataset) -> bool:
    return len(dataset.held_back_rows) < MAX_CHECKS


class LabelQueue:
    """Holds rows that were chosen ahead of time, so that the next document is known at once."""

    def __init__(self) -> None:
        self.useful: list[int] = []
        self.only_checks = False
        self._checks: list[int] = []
        self._since_check = 0
        self._pace: int | None = USEFUL_BEFORE_FIGURE

    def follow(self, state: State, redraw: bool) -> None:
        """`redraw` says that the project has changed in some other way than by an answer."""
        dataset = state.dataset
        if redraw or len(self._checks) < 3:
            self._checks = sampling.draw(dataset, AHEAD).tolist()
        labels = state.corpus.labels
        self.useful = [row for row in self.useful if not labels[row] and row not in state.unsure]
        has_figure = len(dataset.held_back_rows) >= MIN_SAMPLE
        self._pace = USEFUL_AFTER_FIGURE if has_figure else USEFUL_BEFORE_FIGURE
        # Asking again about a document is the price of a fair draw, and no use where no figure can come.
        repeat = bool(self._checks and labels[self._checks[0]])
        if not wants_checks(dataset) or (repeat and len(labels) < MIN_TO_HOLD_BACK):
            self._pace = None

    def take(self, dataset: Dataset, useful: list[int], answered: list[int]) -> None:
        """They may have been chosen before the last few of the `answered` rows were."""
        group = groups(dataset.index)
        done = set(group[answered].tolist())
        self.useful = [row for row in useful if group[row] not in done]

    def stands(self, state: State, offer: Offer) -> bool:
        """Whether a document that was offered still waits for its answer."""
        if offer.check:
            return self._checks[:1] == [offer.row]
        return not (self.only_checks or state.corpus.labels[offer.row] or offer.row in state.unsure)

    def first(self, useful_to_come: bool = False) -> Offer | None:
        """Checks fill in when the useful documents have run out and more are being chosen."""
        due = self._pace is not None and self._since_check >= self._pace
        fills_in = useful_to_come and self._pace is not None
        if self._checks and (self.only_checks or (due if self.useful else fills_in)):
            return Offer(self._checks[0], check=True)
        return Offer(self.useful[0]) if self.useful and not self.only_checks else None

    def answered(self, dataset: Dataset, offer: Offer, skipped: bool = False) -> None:
        group = groups(dataset.index)
        self.useful = [row for row in self.useful if group[row] != group[offer.row]]
        if offer.check:
            # A near-duplicate that was drawn too is asked about in its turn; a copy has its answer.
            gone = copies(dataset, offer.row)
            self._checks = [row for row in self._checks if row not in gone]
        self._since_check = 0 if offer.check else self._since_check + (not skipped)

    def taken_back(self, offer: Offer) -> None:
        if offer.check:
            self._since_check = self._pace or 0
        else:
            self.useful = [offer.row, *(row for row in self.useful if row != offer.row)]
            self._since_check = max(0, self._since_check - 1)
