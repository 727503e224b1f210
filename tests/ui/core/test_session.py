import threading

import pytest

from baca_gui import BacaError, read_corpus
from baca_gui.corpus.samples import SAMPLES
from baca_gui.errors import NO_MEMORY
from baca_gui.project import jobs
from baca_gui.project.editing import commands, rule_commands
from baca_gui.settings import Settings, SupportRange
from baca_gui.ui.core.session import Session


@pytest.fixture(scope="module")
def trained():
    return jobs.train(jobs.start(read_corpus(SAMPLES[0].path)), Settings()).state


@pytest.fixture
def session(qapp, trained):
    session = Session()
    session.open(trained)
    yield session
    session.stop()
    assert session.worker.join(30)


def wait(qtbot, session):
    qtbot.waitUntil(lambda: session.idle, timeout=60_000)


def steps(session):
    return [step.label for step in session.history.steps]


def held(gate):
    def job(state, progress):
        gate.wait(30)
        return jobs.train(state, state.settings.changed(rules_per_class=5), progress)

    return job


def test_a_drag_is_one_step_and_is_refitted_afterwards(qtbot, session, trained):
    for support in (30, 12, 4):
        session.apply(commands.set_support, "Billing", SupportRange(support, support), gesture="drag")
    assert steps(session) == ["Open", 'Support of "Billing": 4'] and session.state.pending
    wait(qtbot, session)
    assert not session.state.pending
    session.undo()
    assert session.state is trained


def test_an_edit_made_while_training_is_kept(qtbot, session):
    gate = threading.Event()
    session.transform(held(gate))
    session.apply(rule_commands.write_rule, "zebra", "Legal")
    gate.set()
    wait(qtbot, session)
    assert steps(session) == ["Open", "Add “zebra”", "Train: Weighted rules"]
    assert "zebra" in session.state.model.rules.texts()


def test_a_cancelled_job_changes_nothing_even_when_it_ends_later(qtbot, session, trained):
    gate = threading.Event()
    session.transform(held(gate))
    session.worker.cancel(session.worker.shown.lane)
    assert session.idle
    gate.set()
    assert session.worker.join(30)
    qtbot.wait(10)
    assert session.state is trained and not session.transforming


def test_a_failed_job_reports_its_sentence_and_changes_nothing(qtbot, session, trained):
    def job(state, progress):
        raise BacaError("No good.")

    with qtbot.waitSignal(session.failed) as failure:
        session.transform(job)
    assert failure.args == ["No good."] and session.state is trained


def test_the_model_to_use_includes_an_edit_made_while_it_was_being_refitted(qtbot, session):
    models = []
    session.apply(rule_commands.write_rule, "okapi", "Legal")
    session.with_model(models.append)
    session.apply(rule_commands.write_rule, "zebra", "Legal")
    wait(qtbot, session)
    assert ["zebra" in model.rules.texts() for model in models] == [True]


@pytest.mark.parametrize("ending", ["cancelled", "failed", "out of memory"])
def test_jobs_behind_one_that_ends_badly_still_run(qtbot, session, ending):
    gate, models, said = threading.Event(), [], []

    def first(state, progress):
        gate.wait(30)
        raise MemoryError if ending == "out of memory" else BacaError("No good.")

    session.failed.connect(said.append)
    session.transform(first)
    session.transform(held(gate))
    session.with_model(models.append)
    if ending == "cancelled":
        session.worker.cancel(session.worker.shown.lane)
    gate.set()
    wait(qtbot, session)
    assert steps(session) == ["Open", "Train: Weighted rules"] and models == [session.state.calibrated]
    expected = {"cancelled": [], "failed": ["No good."], "out of memory": [NO_MEMORY]}
    assert said == expected[ending]


def test_what_waited_for_a_cancelled_refit_is_said_not_to_be_done(qtbot, session):
    models = []
    session.apply(rule_commands.write_rule, "zebra", "Legal")
    session.with_model(models.append)
    with qtbot.waitSignal(session.failed) as failure:
        session.worker.cancel(session.worker.shown.lane)
    assert "was not done" in failure.args[0] and not models
