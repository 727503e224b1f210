from dataclasses import replace

import numpy as np
import pytest
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.metrics import f1_score
from sklearn.svm import LinearSVC

from baca_gui.corpus.examples import Examples
from baca_gui.errors import BacaError, Cancelled
from baca_gui.evaluation.recall import Recall, estimate_recall
from baca_gui.learning import svm, training
from baca_gui.learning.method import TrainingInput
from baca_gui.learning.tfp import method
from baca_gui.progress import Progress
from baca_gui.rules.edits import Ban, Edits
from baca_gui.rules.matching import with_counts
from baca_gui.rules.rule_set import Flag
from baca_gui.settings import Settings
from tests.learning.tfp.topics import documents, indexed, search

TEXTS, TOPICS = documents()
NEW_TEXTS, NEW_TOPICS = documents(200, seed=1)
SPORT = np.array(TOPICS) == "sport"
SEARCH = search(TEXTS, TOPICS)
LABELLED = Examples.of(SEARCH.index, [(topic,) for topic in TOPICS])
FIND = Settings(method="tfp", positive="sport")
LEARN = Settings(method="tfp")


def learn(examples, settings, edits=None):
    inputs = TrainingInput.of(examples, settings, edits)
    candidates = method.mine(inputs)
    return candidates, method.fit(candidates, inputs)


def model_of(examples, settings, edits=None):
    return learn(examples, settings, edits)[1].model


def sport_f1(model):
    return f1_score(np.array(NEW_TOPICS) == "sport", model.classify_texts(NEW_TEXTS).label == 0)


def weights(model):
    return dict(zip(model.rules.ids.tolist(), model.rules.weight.tolist(), strict=True))


def decisions(model, index):
    return model.classify(index).scores @ [1, -1]


def test_hidden_positives_are_found():
    candidates, result = learn(SEARCH, FIND)
    found = candidates.negatives
    assert sport_f1(result.model) > 0.95
    assert len(found.reliable) > 240
    assert SPORT[found.reliable].mean() < 0.05
    assert SEARCH.index.terms[found.positive_words[0].term].startswith("sport")
    assert 0 < len(candidates.dictionary) < candidates.vocabulary_size


def test_1_dnfc_follows_its_definition():
    examples = search(*documents(own_share=0.6))
    candidates, result = learn(examples, FIND.changed(negatives="1-dnfc"))
    found, holds, known = candidates.negatives, examples.index.matrix().toarray() > 0, examples.labelled
    rates = holds[known].mean(axis=0)
    positive = (rates > holds[~known].mean(axis=0)) & (rates > found.word_rate)
    assert 0.2 < found.word_rate < 1
    assert {word.term for word in found.positive_words} == set(np.flatnonzero(positive))
    assert set(found.reliable) == set(np.flatnonzero(~known & ~holds[:, positive].any(axis=1)))
    assert f1_score(SPORT, result.model.classify(examples.index).label == 0) > 0.95


def test_the_svm_moves_more_of_the_pool_to_the_negatives():
    # A third of the other documents mention one sport word, so 1-DNFC cannot rely on them.
    texts, topics = documents(own_share=0.6)
    examples = search([text + " sport1" * (row % 3 == 1) for row, text in enumerate(texts)], topics)
    settings = FIND.changed(negatives="1-dnfc")
    candidates, _ = learn(examples, settings)
    assert len(candidates.negatives.reliable) == candidates.rounds[0] < candidates.rounds[-1]
    assert not SPORT[candidates.problems[0].negatives].any()
    assert learn(examples, settings.changed(svm_rounds=1))[0].rounds == candidates.rounds[:1]


@pytest.mark.parametrize(("examples", "settings"), [(SEARCH, FIND), (LABELLED, LEARN)])
def test_the_vote_count_gives_scikit_learns_decision_function(examples, settings):
    candidates, result = learn(examples, settings)
    counts = examples.index.matrix()[:, candidates.dictionary.terms].astype(float)
    vectors = TfidfTransformer(sublinear_tf=True).fit_transform(counts)
    scores = result.model.classify(examples.index).scores
    for number, problem in enumerate(candidates.problems):
        sizes = len(problem.positives), len(problem.negatives)
        costs = dict(zip((1, 0), np.divide(problem.weights, sizes), strict=True))
        peer = LinearSVC(dual=False, tol=svm.TOLERANCE, class_weight=costs)
        peer.fit(vectors[np.r_[problem.positives, problem.negatives]], np.repeat([1, 0], sizes))
        ours = scores @ [1, -1] + candidates.cut if settings.positive else scores[:, number]
        # Each word's contribution is rounded to a thousandth.
        assert ours == pytest.approx(peer.decision_function(vectors), abs=0.015)
    assert (result.model.rules.weight > 0).all() == bool(settings.positive)


def test_one_versus_all_labels_and_counts():
    model = model_of(LABELLED, LEARN)
    assert model.label_names(model.classify_texts(NEW_TEXTS)) == [(topic,) for topic in NEW_TOPICS]
    recounted = with_counts(model.rules, LABELLED)
    assert (model.rules.support == recounted.support).all()
    assert model.rules.confidence == pytest.approx(recounted.confidence)


def test_several_labels_a_class_of_all_and_a_class_of_none():
    labels = [(topic, "all", *["fun"] * (topic in ("sport", "food"))) for topic in TOPICS]
    model = model_of(Examples.of(SEARCH.index, labels, extra=["none"]), LEARN)
    # No word speaks for the class that every document has, so no rule can give it.
    expected = [set(each) - {"all"} for each in labels]
    assert list(map(set, model.label_names(model.classify(SEARCH.index)))) == expected


def test_without_a_pool_it_is_two_class_learning():
    examples = Examples.of(SEARCH.index, [(topic,) for topic in TOPICS], "sport")
    candidates, result = learn(examples, FIND)
    assert (candidates.rounds, candidates.cut, result.notices) == ((300,), 0, ())
    assert sport_f1(result.model) == 1
    assert method.reliable_examples(examples, FIND) == (examples, ())


def test_judged_negatives_push_their_like_down():
    texts = [text + " rumour gossip" * 3 * (row >= 320) for row, text in enumerate(TEXTS)]
    examples = search(texts, TOPICS)
    near_misses = np.flatnonzero(SPORT)[-20:]
    truth = examples.truth.copy()
    truth[near_misses[:10], 1] = True
    candidates, result = learn(replace(examples, truth=truth), FIND)
    assert set(near_misses[:10]) <= set(candidates.problems[0].negatives)
    before, after = (decisions(m, examples.index) for m in (model_of(examples, FIND), result.model))
    others = np.flatnonzero(SPORT)[30:-20]

    def gap(scores):
        return scores[others].mean() - scores[near_misses[10:]].mean()

    assert gap(after) > gap(before) + 0.1


def test_positives_from_a_review_do_not_serve_as_spies():
    texts, topics = documents(1200, own_share=0.05)
    examples, sport = search(texts, topics, 20), np.array(topics) == "sport"
    scores = np.where(examples.labelled, -np.inf, decisions(model_of(examples, FIND), examples.index))
    reviewed = scores >= np.sort(scores)[-80]
    judged = replace(examples, truth=examples.truth | (np.c_[sport, ~sport] & reviewed[:, None]))
    marked = replace(judged, picked=reviewed).take(np.arange(len(texts)))
    blind, told = (model_of(each, FIND).classify(judged.index).label == 0 for each in (judged, marked))
    assert told[sport].mean() > blind[sport].mean()
    assert estimate_recall(marked, lambda each, _: model_of(each, FIND)).held_out == 20


@pytest.mark.parametrize(("examples", "settings"), [(SEARCH, FIND), (LABELLED, LEARN)])
def test_row_order_and_threads_change_nothing(examples, settings, monkeypatch):
    monkeypatch.setenv("BACA_THREADS", "3")
    expected = weights(model_of(examples, settings))
    order = np.random.default_rng(0).permutation(len(TEXTS))
    shuffled = replace(examples, index=indexed([TEXTS[row] for row in order]), truth=examples.truth[order])
    monkeypatch.setenv("BACA_THREADS", "1")
    assert weights(model_of(shuffled, settings)) == pytest.approx(expected)


@pytest.mark.parametrize(("examples", "settings"), [(SEARCH, FIND), (LABELLED, LEARN)])
def test_a_corpus_too_large_for_one_fit_gives_nearly_the_same_labels(examples, settings, monkeypatch):
    whole = model_of(examples, settings).classify_texts(NEW_TEXTS).label
    monkeypatch.setattr(svm, "MAX_ENTRIES", 8000)
    assert (model_of(examples, settings).classify_texts(NEW_TEXTS).label == whole).mean() > 0.97


@pytest.mark.parametrize(("examples", "settings"), [(SEARCH, FIND), (LABELLED, LEARN)])
def test_the_experts_edits_are_respected(examples, settings):
    plain = model_of(examples, settings)
    rules = plain.rules.take(plain.rules.labels == examples.classes.index("sport"))
    words, pinned = rules.texts(), rules.take([1]).flagged(Flag.PINNED)
    assert weights(model_of(examples, settings, Edits(pinned))) == weights(plain)

    typed = pinned.flagged(Flag.FIXED).changed(weight=9.0)
    edits = Edits(
        rules.take([0]).flagged(Flag.DELETED).joined(typed), (Ban(words[2]), Ban(words[3], "sport"))
    )
    model = model_of(examples, settings, edits)
    assert not model.rules.among(rules.ids[[0, 2, 3]]).any()
    assert words[2] not in model.rules.texts()
    assert model.rules.weight[model.rules.among(typed.ids)].tolist() == [9.0]
    # The other words make up for a deleted one.
    without = weights(model_of(examples, settings, Edits(rules.take(range(10)).flagged(Flag.DELETED))))
    assert without[int(rules.ids[10])] > rules.weight[10]


def test_candidates_serve_only_the_settings_that_made_them():
    candidates, _ = learn(SEARCH, FIND)
    assert candidates.serves(FIND.changed(min_margin=0.5, rules_per_class=3))
    for change in ({"seed": 1}, {"positive_support": 9}, {"negatives": "1-dnfc"}, {"svm_cost": 1.0}):
        assert not candidates.serves(FIND.changed(**change))


def test_the_dictionary_selects_features():
    terms, allowed = np.array(LABELLED.index.terms), TrainingInput.of(LABELLED, LEARN).allowed
    whole, best = (method.dictionary(LABELLED, LEARN, allowed, size=size) for size in (None, 20))
    assert best.sum() == (best & whole).sum() == 20
    assert not any(term.startswith("any") for term in terms[best])
    settings = Settings(features="tfp", positive_support=30)
    used = training.train(LABELLED, settings).model.rules.compacted().terms
    assert set() < set(used) <= set(terms[method.dictionary(LABELLED, settings, allowed)])


def test_too_many_weights_cut_the_dictionary(monkeypatch):
    monkeypatch.setattr(method, "MAX_WEIGHTS", 200)
    _, result = learn(LABELLED, LEARN)
    assert 0 < len(result.model.rules) <= 200
    assert "50 most telling words" in result.notices[0]


def test_weighted_rules_learn_from_reliable_examples():
    result = training.train(SEARCH, Settings(positive="sport"))
    assert sport_f1(result.model) > 0.9
    assert any("30 known positives" in notice for notice in result.notices)


def test_short_texts_need_no_settings():
    texts, topics = documents(own_share=0.8)
    examples = search([" ".join(text.split()[:10]) for text in texts], topics)
    assert f1_score(SPORT, model_of(examples, FIND).classify(examples.index).label == 0) > 0.85


def test_recall_is_estimated_from_hidden_positives():
    hidden = []

    def train(examples, _progress):
        hidden.extend(np.flatnonzero(SEARCH.labelled & ~examples.labelled))
        return model_of(examples, FIND)

    recall = estimate_recall(SEARCH, train)
    assert sorted(hidden) == np.flatnonzero(SEARCH.labelled).tolist()
    assert 0.7 < recall.low < recall.estimate <= recall.high
    assert (Recall.of(40, 50).low, Recall.of(40, 50).high) == pytest.approx((0.6696, 0.8876), abs=1e-4)
    with pytest.raises(BacaError, match="Too few"):
        estimate_recall(search(TEXTS, TOPICS, 5), train)


@pytest.mark.parametrize(
    ("examples", "settings", "message"),
    [
        (search(TEXTS, TOPICS, 0), FIND, 'No document is labelled "sport"'),
        (search(TEXTS, TOPICS, 4), FIND, "label at least 5"),
        (search(TEXTS[:9], ["sport"] * 9), FIND, "no pool"),
        (search(["goal team"] * 40, ["sport"] * 40, 9), FIND, "no reliable negatives"),
        (search([f"w{row}" for row in range(40)], ["sport"] * 40, 9), FIND, "no reliable negatives"),
        (SEARCH, FIND.changed(positive_support=9000), "support of 9000 .* lower the support"),
        (LABELLED, LEARN.changed(positive_support=9000), "any class: lower the support"),
        (LABELLED.take(np.flatnonzero(SPORT)), LEARN, "label a second class"),
    ],
)
def test_bad_input_names_the_cause(examples, settings, message):
    with pytest.raises(BacaError, match=message):
        learn(examples, settings)


@pytest.mark.parametrize(
    ("examples", "settings", "notice"),
    [
        (search(TEXTS, TOPICS, 8), FIND, "Only 8 documents"),
        (search(TEXTS, ["sport"] * 400, 60), FIND, "differ clearly"),
        (SEARCH, FIND.changed(negatives="1-dnfc"), "0.2, so it was raised to"),
        (SEARCH, FIND.changed(negatives="1-dnfc", positive_word_rate=1.0), "no positive word"),
        (Examples.of(indexed([*TEXTS, "lone"]), [(t,) for t in [*TOPICS, "odd"]]), LEARN, 'pattern of "odd"'),
    ],
)
def test_weak_input_gets_a_notice(examples, settings, notice):
    assert notice in " ".join(learn(examples, settings)[1].notices)


@pytest.mark.parametrize("stage", ["Finding reliable", "Finding patterns", "Training the SVM", "Placing"])
def test_every_stage_can_be_cancelled(stage):
    progress = Progress(lambda name, _: name.startswith(stage) and progress.cancel())
    with pytest.raises(Cancelled):
        training.train(SEARCH, FIND, progress=progress)
