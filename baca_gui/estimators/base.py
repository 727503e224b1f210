"""What both estimators do: they differ only in their parameters and in how they read labels."""

from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted

from baca_gui.corpus.cells import cell_texts
from baca_gui.corpus.column_table import ColumnTable, check_columns
from baca_gui.corpus.examples import Examples, opposite, truth_table
from baca_gui.corpus.index import TextIndex
from baca_gui.errors import BacaError
from baca_gui.estimators.inputs import (
    Documents,
    Targets,
    as_documents,
    class_array,
    encoder_name,
    name_of,
    seed_words,
    support_choices,
    target_choices,
    word_lists,
)
from baca_gui.estimators.probabilities import NOT_CALIBRATED, LazyCalibration, probabilities
from baca_gui.evaluation.label_noise import wrong_labels_notice
from baca_gui.evaluation.metrics import rightly_labelled
from baca_gui.evaluation.target_precision import MarginEvidence, out_of_fold, out_of_reach, with_targets
from baca_gui.learning import training
from baca_gui.learning.unlabelled.encoder_files import install
from baca_gui.learning.unlabelled.seeds import seed_rules
from baca_gui.rules.edits import Edits
from baca_gui.rules.explanation import Explanation, explain
from baca_gui.rules.model import Model
from baca_gui.rules.votes import Predictions
from baca_gui.serving.rule_table import rule_columns
from baca_gui.settings import SETTINGS, Settings
from baca_gui.text.analyzer import Analyzer
from baca_gui.wording import listed

if TYPE_CHECKING:
    import pandas as pd

COMMONEST = "commonest"


class RuleEstimator(ClassifierMixin, BaseEstimator):
    fallback: Any
    target_precision: Any
    text_columns: Any = None
    _trained_on: tuple[str, ...] = ()
    _kept_choices: tuple[Any, NDArray[Any]] | None = None
    model_: Model
    classes_: NDArray[Any]
    notices_: tuple[str, ...]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = tags.input_tags.one_d_array = tags.classifier_tags.multi_label = True
        tags.input_tags.two_d_array = False
        return tags

    def fit(self, X: Any, y: Any) -> Self:
        """`y` has a label or a tuple of labels for each text, or is a 0/1 matrix. None means unlabelled."""
        texts, columns, text_columns = as_documents(X, self.text_columns)
        targets = Targets.of(y, len(texts))
        seeds = seed_words(getattr(self, "seeds", None), targets.classes)
        values = replace(targets, labels=[*targets.labels, tuple(seeds)]).classes
        settings, names = self._inputs(targets)
        install(settings.encoder if settings.uses("encoder") else "")
        choices = support_choices(getattr(self, "support", None), values)
        settings = training.with_support(settings, choices, values)
        settings = with_targets(settings, target_choices(self.target_precision, values), values)
        index = TextIndex.build(texts, Analyzer.for_texts(texts, settings), columns=columns)
        examples = Examples.of(index, names, settings.positive, map(str, values))
        examples = examples if settings.positive else examples.with_unlabelled_aside(texts)
        lists = word_lists(getattr(self, "lists", None), index.analyzer)
        named = {str(value): words for value, words in seeds.items()}
        edits = Edits(seed_rules(named, index.analyzer, index.columns, lists))
        if settings.only_my_rules and not len(edits.rules):
            raise BacaError("With only_my_rules, give the rules of each class as seeds.")
        settings = training.within_reach(examples, settings, edits)
        mined = training.mine(examples, settings, edits)
        result = training.fit(mined, settings, edits)
        # Compacted, so that a pickle holds no word that was mined and not used.
        model = result.model.with_rules(result.model.rules.compacted())
        model = _with_margins(model, examples, settings, edits)
        commonest = 1 if settings.positive else int(mined.inputs.examples.class_sizes.argmax())
        commonest = commonest if mined.inputs.examples.labelled.any() else -1
        self._adopt(model, _model_values(examples.classes, values, settings.positive), commonest)
        self.notices_ = (*targets.notices, *result.notices, *out_of_reach(settings, model))
        self.notices_ += wrong_labels_notice(examples, settings, model)
        self._as_matrix, self._trained_on = bool(targets.columns), text_columns
        self._calibration = LazyCalibration.of(model, examples, settings, edits)
        self._keep(mined)
        return self

    def _inputs(self, targets: Targets) -> tuple[Settings, list[tuple[str, ...]]]:
        return self._settings(targets), targets.names

    def _settings(self, targets: Targets, **fixed: Any) -> Settings:
        chosen = {name: value for name, value in self.get_params().items() if name in SETTINGS}
        del chosen["target_precision"]
        chosen["encoder"] = encoder_name(chosen.get("encoder"))
        chosen["positive"] = (
            "" if chosen["positive"] is None else name_of(chosen["positive"], targets.classes)
        )
        return Settings(**chosen | fixed)

    def _keep(self, mined: training.Mined) -> None:
        """A chance to take what is worth keeping from training."""

    def _adopt(self, model: Model, values: list[Any], commonest: int) -> None:
        """`values` has the user's label for each of the model's classes."""
        self._values, self._kept_choices = class_array(values), None
        self._order = np.argsort(self._values.astype(str) if self._values.dtype == object else self._values)
        self.model_, self.classes_, self._commonest = model, self._values[self._order], commonest
        self.notices_, self._as_matrix = (), False
        self._calibration = LazyCalibration(fitted=model.calibration)

    def _predictions(self, X: Any) -> Predictions:
        texts, columns, _ = self._documents(X)
        return self.model_.classify_texts(texts, reasons=False, columns=columns)

    def _documents(self, X: Any) -> Documents:
        if "model_" not in vars(self):  # The check itself takes as long as classifying a short text.
            check_is_fitted(self)
        documents = as_documents(X, self.text_columns, self._trained_on)
        if needed := self.model_.rules.columns:
            if not documents.columns:
                raise BacaError(f"The rules need {listed(needed)} besides the text: pass a DataFrame.")
            check_columns(needed, documents.columns, "The DataFrame")
        return documents

    def _fallback(self) -> Any:
        if isinstance(self.fallback, str) and self.fallback == COMMONEST:
            if self.target_precision or self._commonest < 0:
                # A guess at the close calls would undo the target, and without labels no class is commonest.
                return None
            return self._values[self._commonest : self._commonest + 1].tolist()[0]
        return self.fallback

    def predict(self, X: Any) -> NDArray[Any]:
        """`fallback` where there is no label. Multi-label answers take the form that `y` had."""
        texts, columns, _ = self._documents(X)
        if not (self._as_matrix or self.model_.multi_label):
            return self._choices()[self.model_.first_labels(texts, columns)]
        predictions = self.model_.classify_texts(texts, reasons=False, columns=columns)
        fallback = self._fallback()
        values = self._values.tolist()
        if self._as_matrix:
            chosen = predictions.chosen.copy()
            chosen[predictions.label < 0] = [value == fallback for value in values]
            return chosen[:, self._order].astype(int)
        value_of = dict(zip(self.model_.classes, values, strict=True))
        none = () if fallback is None else (fallback,)
        answers = (tuple(map(value_of.get, names)) or none for names in self.model_.label_names(predictions))
        return np.fromiter(answers, object, len(predictions))

    def _choices(self) -> NDArray[Any]:
        """The answer for each class, then for none. Kept until a parameter or `fit` changes the fallback."""
        fallback, kept = self._fallback(), self._kept_choices
        if (
            kept is None
            or type(kept[0]) is not type(fallback)
            or not (kept[0] is fallback or kept[0] == fallback)
        ):
            values = [*self._values.tolist(), fallback]
            kept = self._kept_choices = (
                fallback,
                np.array(values, object) if fallback is None else class_array(values),
            )
        return kept[1]

    def decision_function(self, X: Any) -> NDArray[np.float64]:
        """Scores, not probabilities, in the order of `classes_`. With two classes, the second's lead."""
        scores = self._predictions(X).scores[:, self._order]
        if len(self.classes_) == 2 and not (self.model_.multi_label or self._as_matrix):
            return scores[:, 1] - scores[:, 0]
        return scores

    def _has_probabilities(self) -> bool:
        if hasattr(self, "model_") and not self._calibration.possible:
            raise AttributeError(NOT_CALIBRATED)
        return True

    @available_if(_has_probabilities)
    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        """Calibrated probabilities, in the order of `classes_`. The first call fits the calibration."""
        predictions, values = self._predictions(X), self._values.tolist()
        model = self.model_.with_calibration(self._calibration.get())
        if model.calibration is None:
            raise BacaError(NOT_CALIBRATED)
        fallback = values.index(self._fallback()) if self._fallback() in values else -1
        return probabilities(model, predictions, fallback)[:, self._order]

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The share of labelled documents for which `predict` gives all their labels and no other."""
        predicted = self.predict(X)
        truth, given = (Targets.of(each, len(predicted), self._values).labels for each in (y, predicted))
        if self._values.dtype.kind == "U":
            # A saved model's classes are text, even where its file had numbers.
            truth = [tuple(cell_texts(each)) for each in truth]
        if getattr(self, "positive", None) not in (None, "") and not self._as_matrix:
            found, rest = self._values.tolist()
            truth = [each and (found if found in each else rest,) for each in truth]
        classes = list({value for each in {*truth, *given} for value in each})
        table = truth_table(truth, classes)
        weights = table.any(axis=1) * (1.0 if sample_weight is None else np.asarray(sample_weight))
        if not weights.any():
            raise BacaError("No document has a label to score against.")
        return float(np.average(rightly_labelled(table, truth_table(given, classes)), weights=weights))

    def explain(self, text: Any) -> Explanation:
        """Of a string or a DataFrame's row. Print it, or read its `label`, `confidence` and `ledger`."""
        import pandas as pd

        check_is_fitted(self)
        given = pd.DataFrame([text]) if isinstance(text, pd.Series | dict) else text
        if not (isinstance(given, str) or (isinstance(given, pd.DataFrame) and len(given) == 1)):
            raise BacaError("Pass one text to explain, as a string or a row of a DataFrame.")
        texts, columns, _ = self._documents([given] if isinstance(given, str) else given)
        explanation = explain(self.model_, texts[0], ColumnTable(columns, 1))
        return replace(explanation, calibrate=self._calibration.get)

    @property
    def rules_(self) -> "pd.DataFrame":
        """The table that `baca rules` writes."""
        import pandas as pd

        check_is_fitted(self)
        return pd.DataFrame(rule_columns(self.model_))


def _with_margins(model: Model, examples: Examples, settings: Settings, edits: Edits) -> Model:
    if not settings.has_target:
        return model
    evidence = MarginEvidence(model.classes)
    # Among unlabelled documents, or with too few for the folds, no precision can be shown.
    if examples.labelled.all() or not settings.positive:
        with suppress(BacaError):
            labelled = examples.take(np.flatnonzero(examples.labelled))
            evidence = MarginEvidence(model.classes, (out_of_fold(labelled, settings, edits)[1],))
    return model.with_margins(evidence.margins(settings))


def _model_values(names: tuple[str, ...], values: list[Any], positive: str) -> list[Any]:
    value_of = {str(value): value for value in values}
    others = [value for name, value in value_of.items() if name != positive]
    if positive and len(others) == 1:
        value_of[opposite(positive)] = others[0]
    return [value_of.get(name, name) for name in names]
