import random
from functools import cache

import numpy as np
import pytest

from baca_gui import BacaError, read_corpus
from baca_gui.corpus.corpus import Corpus
from baca_gui.corpus.reading import read_table
from baca_gui.corpus.writing import write_table
from baca_gui.project import jobs, storage
from baca_gui.project.screening import judging
from baca_gui.project.screening.export import write_screening
from baca_gui.project.screening.judging import Judgement
from baca_gui.project.screening.pool import with_unread
from baca_gui.project.screening.progress import prisma_counts, standing
from baca_gui.project.screening_log import Target
from tests.learning.tfp.topics import documents

TEXTS, TOPICS = documents(200)
YES, NO, UNSURE = Judgement


def started(texts=TEXTS, known=(0,), words=""):
    labels = [("sport",) * (row in known) for row in range(len(texts))]
    return judging.start(jobs.start(Corpus("pool", texts, labels)), "sport", words).state


def read_on(state, count):
    ranking = judging.rank(state)
    for number in range(count):
        ranking = ranking if number % 5 else judging.rank(state, ranking.ranker)
        row = int(ranking.order(judging.unread(state))[0])
        state = judging.judge(state, row, YES if TOPICS[row] == "sport" else NO).state
    return state


@cache
def nearly_done():
    return read_on(started(), 160)


@pytest.mark.parametrize("beginning", [{}, {"known": (), "words": "sport1, sport7"}])
def test_one_document_or_a_few_words_are_enough(beginning):
    assert standing(read_on(started(**beginning), 50)).found >= 46


def test_words_that_no_document_holds_are_refused():
    with pytest.raises(BacaError, match="No document holds"):
        started(known=(), words="zebra")
    with pytest.raises(BacaError, match="one relevant document, or from a few words"):
        started(known=())


def test_stopping_is_allowed_only_after_a_long_run_without_finds():
    early = standing(read_on(started(), 60))
    assert not early.may_stop and early.verdict.startswith("Read on") and 60 + early.still_to_read <= 160
    late = standing(nearly_done())
    assert late.may_stop and (late.read, late.found, late.unread, late.curve[-1]) == (160, 49, 39, 49)


def test_documents_picked_from_the_bottom_are_no_evidence():
    state = started()
    for row in [row for row, topic in enumerate(TOPICS) if topic != "sport"]:
        state = judging.judge(state, row, NO, offered=False).state
    assert standing(state).confidence == 0


def test_an_unsure_document_may_be_relevant():
    state = read_on(started(), 110)
    row = int(judging.rank(state).order(judging.unread(state))[0])
    assert standing(judging.judge(state, row, UNSURE).state).confidence < standing(state).confidence


def test_added_documents_or_another_class_start_the_test_again():
    texts = documents(8, seed=1)[0]
    added = jobs.add_documents(nearly_done(), Corpus("more", texts, [()] * 8)).state
    assert standing(added).confidence == 0 and standing(judging.judge(added, 201, NO).state).confidence < 0.2
    assert standing(judging.start(nearly_done(), "food", "food1").state).confidence == 0
    assert standing(jobs.map_classes(nearly_done(), {"sport": "games"}).state).may_stop


def test_everything_is_saved(tmp_path):
    state = judging.judge(read_on(started(known=(), words="sport1"), 6), 1, NO, "Wrong topic").state
    storage.save_project(state, tmp_path / "p.baca")
    assert storage.load_project(tmp_path / "p.baca").screening == state.screening
    storage.save_project(started(known=(), words="sport1"), tmp_path / "new.baca")
    assert TOPICS[judging.rank(storage.load_project(tmp_path / "new.baca")).scores.argmax()] == "sport"


@pytest.mark.parametrize("known", [(0,), (0, 4, 8)])
def test_rules_are_learnt_from_fewer_than_five(known):
    state = started(known=known)
    state = jobs.train(state, state.settings).state
    chosen = state.model.classify(state.dataset.index).chosen[:, 0]
    assert chosen[list(known)].all() and chosen[::4].sum() > 0.8 * chosen.sum() and "only" in state.notices[0]


def test_the_export_has_every_record_with_its_columns_and_the_counts_add_up(tmp_path):
    titles, abstracts = [f"Study {row}" for row in range(40)], TEXTS[:40]
    titles[5], abstracts[6] = "", ""
    columns = {
        "pmid": list(map(str, range(42))),
        "title": [*titles, "STUDY 1", "Study 0"],
        "abstract": [*abstracts, TEXTS[1], TEXTS[0]],
    }
    write_table(tmp_path / "in.csv", columns | {"label": ["sport"] + [""] * 41})
    corpus = read_corpus(tmp_path / "in.csv", text_columns=("title", "abstract"), label_column="label")
    state = judging.start(jobs.start(corpus), "sport").state
    for row, *how in [(4, YES), (1, NO, "Wrong topic"), (2, NO, "wrong  TOPIC"), (3, NO), (7, UNSURE)]:
        state = judging.judge(state, row, *how).state
    write_screening(state, tmp_path / "out.csv")
    table = read_table(tmp_path / "out.csv")
    rows = [dict(zip(table.header, row, strict=True)) for row in table.rows]
    by_id = sorted(rows, key=lambda row: int(row["pmid"]))
    assert {name: [row[name] for row in by_id] for name in columns} == columns
    assert [row["judged"] for row in rows[:4]] == ["relevant", "relevant", "unsure", ""]
    assert [row["rank"] for row in rows if row["rank"]] == [str(rank) for rank in range(1, 35)]
    assert [by_id[40][name] for name in ("judged", "excluded because", "duplicate of")] == [
        "not relevant",
        "Wrong topic",
        "2",
    ]
    assert (by_id[41]["judged"], by_id[41]["duplicate of"]) == ("relevant", "1")
    assert list(prisma_counts(state).values()) == [42, 2, 1, 34, 5, 3, 2, 1, 1, 1, 2]
    assert ["Excluded: Wrong topic", "2"] in read_table(tmp_path / "out PRISMA.csv").rows

    (tmp_path / "refs PRISMA.csv").write_text("mine")
    write_screening(state, tmp_path / "refs.ris")
    again = read_corpus(tmp_path / "refs.ris")
    assert len(again) == 42 and again.class_sizes == {"not relevant": 4, "relevant": 3}
    assert "N1  - BACA excluded because: Wrong topic" in (tmp_path / "refs.ris").read_text("utf-8")
    assert (tmp_path / "refs PRISMA.csv").read_text() == "mine" and (tmp_path / "refs PRISMA 2.csv").exists()


def test_a_method_that_needs_more_known_documents_does_not_stop_screening():
    labels = [("sport",), *((topic,) if topic != "sport" else () for topic in TOPICS[1:])]
    state = jobs.start(Corpus("pool", TEXTS, labels))
    state = judging.start(jobs.train(state, state.settings.with_method("tfp")).state, "sport").state
    assert state.working is None and judging.is_screening(state) and standing(read_on(state, 3)).found == 3


@pytest.mark.parametrize("seed", range(3))
def test_the_counts_add_up_after_any_judgements(seed):
    chance = random.Random(seed)
    state = started([TEXTS[0], *chance.choices([*TEXTS[:15], ""], k=30)])
    for _ in range(60):
        row = chance.choice(np.flatnonzero(judging.records(state)).tolist())
        how = chance.choice(list(Judgement)), chance.choice(["", "a", "b"]), chance.random() < 0.8
        state = judging.judge(state, row, *how).state
        assert judging.judgement_of(state, row) == how[0]
        total, *parts, screened, excluded = list(prisma_counts(state).values())[:6]
        *reasons, unsure, included, _ = list(prisma_counts(state).values())[6:]
        assert total == sum(parts) + screened and screened == excluded + unsure + included
        assert excluded == sum(reasons) and standing(state).read == screened


def test_no_text_is_lost_when_the_pool_has_other_columns(tmp_path):
    write_table(tmp_path / "known.csv", {"title": ["One", "Two"], "abstract": [TEXTS[0], TEXTS[4]]})
    known = read_corpus(tmp_path / "known.csv", text_columns=("title", "abstract"), label_column="")
    corpus = with_unread(known, Corpus("pool", TEXTS[5:15], [()] * 10), "sport")
    state = judging.start(jobs.start(known), "sport", corpus=corpus).state
    write_screening(state, tmp_path / "out.csv")
    assert {cell for row in read_table(tmp_path / "out.csv").rows for cell in row} > {"Two", *TEXTS[4:15]}
    write_screening(state, tmp_path / "out.ris")
    assert set(map(str.strip, read_corpus(tmp_path / "out.ris").texts)) == set(corpus.texts)


def test_the_target_decides_when_to_stop_and_a_late_change_stays_on_record(tmp_path):
    def aiming(state, *target):
        return judging.set_target(state, Target(*target)).state

    def exported(state):
        storage.save_project(state, tmp_path / "p.baca")
        write_screening(storage.open_project(tmp_path / "p.baca")[0], tmp_path / "out.csv")
        return [row for row in read_table(tmp_path / "out PRISMA.csv").rows if "Stopping" in row[0]]

    state = read_on(aiming(aiming(started(), 80, 80), 99, 99), 100)
    assert not standing(state).may_stop and "once 99 relevant ones" in standing(state).verdict
    assert [row[1] for row in exported(state)] == ["99", "99"]
    ahead = [
        standing(aiming(state, *each)).still_to_read for each in ((99, 99), (95, 99), (95, 80), (80, 80))
    ]
    assert ahead == sorted(set(ahead), reverse=True)

    lowered = aiming(aiming(state, 90, 90), 80, 90)
    assert standing(lowered).verdict.startswith("You may stop: at least 80%")
    recall, confidence, change = exported(lowered)
    assert (recall[1], confidence[1], change[1]) == ("80", "90", "100")
    assert "99% recall at 99% confidence" in change[0]
    assert exported(aiming(lowered, 99, 99)) == exported(state)
    with pytest.raises(BacaError, match="from 50 to 99"):
        aiming(state, 100, 95)


def test_records_with_one_doi_are_read_once_unless_they_are_other_studies(tmp_path):
    records = [
        ("Known paper", TEXTS[0], ""),
        ("Aspirin for migraine", "", "10.1000/AB.1"),
        ("Aspirin for Migraine: a trial.", TEXTS[1], "https://doi.org/10.1000%2Fab.1"),
        ("Aspirin for migraine", "", ""),
        ("Aspirin for migraine", TEXTS[2], "10.1000/ab.12"),
        ("P1 Triptans in the young", TEXTS[3], "10.1000/supplement"),
        ("P2 Sleep in the old", TEXTS[4], "10.1000/supplement"),
    ]
    entry = "TY  - JOUR\nTI  - {}\nAB  - {}\nDO  - {}\nER  - \n"
    (tmp_path / "in.ris").write_text("".join(entry.format(*each) for each in records))
    state = judging.with_known(jobs.start(read_corpus(tmp_path / "in.ris")), [0], "sport")
    state = judging.start(state, "sport").state
    assert np.flatnonzero(judging.unread(state)).tolist() == [2, 4, 5, 6]
    state = judging.judge(state, 2, YES).state
    assert [judging.judgement_of(state, row) for row in range(1, 5)] == [YES, YES, YES, None]
    assert judging.standing_for(state)[1:4].tolist() == [2, 2, 2] and standing(state).found == 1
    assert prisma_counts(state)["Duplicate records removed"] == 2
