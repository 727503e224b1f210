"""Undo and redo: a list of labelled states, and which one is current."""

from collections.abc import Hashable
from copy import copy
from dataclasses import dataclass, replace

from baca_gui.corpus.index import TextIndex
from baca_gui.project.state import Change, State
from baca_gui.project.versions.version import Version, joined

MAX_STEPS = 500
# An index of fewer words takes too little memory to be worth building again.
MIN_RELEASED_WORDS = 50_000


@dataclass(eq=False)
class Step:
    """One undo step."""

    label: str
    state: State


class History:
    def __init__(self, first: Change) -> None:
        self.steps = [Step(*first)]
        self.position = 0
        self._saved: Step | None = self.steps[0]
        self._gesture: Hashable | None = None

    @property
    def state(self) -> State:
        return self.steps[self.position].state

    @property
    def previous(self) -> State | None:
        return self.steps[self.position - 1].state if self.position else None

    @property
    def step(self) -> Step:
        return self.steps[self.position]

    @property
    def undo_label(self) -> str | None:
        return self.step.label if self.position else None

    @property
    def redo_label(self) -> str | None:
        return self.steps[self.position + 1].label if self.position + 1 < len(self.steps) else None

    @property
    def unsaved(self) -> bool:
        return self.step is not self._saved

    def mark_saved(self, step: Step | None) -> None:
        """`step` is the one that was current when saving began; None if no file holds any of them."""
        self._saved = step

    def before(self, gesture: Hashable | None) -> State:
        """The state that a command starts from: each move of a gesture starts from where the first did."""
        return self.steps[self.position - self._continues(gesture)].state

    def push(self, change: Change, gesture: Hashable | None = None) -> None:
        """The moves of one gesture, such as a drag, replace each other and make one step."""
        if not self._continues(gesture):
            change.state.guidance.record(self.state, change.state)
        versions = joined(self.state.versions, change.state.versions)
        if versions is not self.state.versions:
            self.set_versions(versions)
        del self.steps[self.position + 1 - self._continues(gesture) :]
        self.steps.append(Step(change.label, _with_versions(change.state, versions)))
        del self.steps[:-MAX_STEPS]
        self.go_to(len(self.steps) - 1)
        self._gesture = gesture

    def amend(self, state: State) -> None:
        """Completes the current step with the worker's result."""
        self.step.state = _with_versions(state, self.state.versions)

    def set_versions(self, versions: tuple[Version, ...]) -> None:
        """In every step, so that going back and working on from there loses none."""
        for step in self.steps:
            step.state = _with_versions(step.state, versions)
        self._saved = None

    def go_to(self, position: int) -> None:
        self.position = max(0, min(position, len(self.steps) - 1))
        self._gesture = None
        self._lighten()

    def released_at(self, position: int) -> list[TextIndex]:
        """The indexes that showing this step needs, and that must be built again first."""
        shown = self.steps[max(0, position - 1) : position + 1]
        return [step.state.dataset.index for step in shown if step.state.dataset.index.released]

    def _continues(self, gesture: Hashable | None) -> bool:
        return gesture is not None and gesture == self._gesture

    def _lighten(self) -> None:
        near = [step.state for step in self.steps[max(0, self.position - 1) : self.position + 2]]
        in_use = [*near, *(state.twin for state in near if state.twin)]
        documents, mined = {state.dataset for state in in_use}, {state.mined for state in in_use}
        indexes = {each.index for each in documents}

        def lightened(state: State) -> State:
            if state.dataset not in documents:
                state.dataset.forget_copies()
            index = state.dataset.index
            if index not in indexes and not index.released and len(index.tokens) >= MIN_RELEASED_WORDS:
                index.release()
            twin = state.twin and lightened(state.twin)
            kept = state.mined if state.mined in mined else None
            return (
                state if kept is state.mined and twin is state.twin else replace(state, mined=kept, twin=twin)
            )

        for step in self.steps:
            if step.state not in near:
                step.state.forget_evaluation()
                step.state = lightened(step.state)


def _with_versions(state: State, versions: tuple[Version, ...]) -> State:
    if state.versions is not versions:
        # Unlike `replace`, this keeps the figures that were measured.
        state = copy(state)
        object.__setattr__(state, "versions", versions)
    return state
