"""The estimators' parameters. Each is the setting of that name, and has its default."""

import os
from typing import Any, cast

from baca_gui.corpus.examples import opposite
from baca_gui.estimators.base import COMMONEST, RuleEstimator
from baca_gui.estimators.inputs import Targets, name_of
from baca_gui.learning.training import Mined
from baca_gui.settings import SETTINGS, Settings

_DEFAULT = Settings()


def _store(estimator: RuleEstimator, arguments: dict[str, Any]) -> None:
    for name in estimator._get_param_names():
        setattr(estimator, name, arguments[name])


class BacaClassifier(RuleEstimator):
    """Readable rules for raw texts, by any of the three methods.

    `support` is a number, a range such as "6:5", or a mapping of classes to those.
    `text_columns` names the text in a DataFrame. Without it, the text is found as it is in a file.
    `fallback` is what `predict` gives where no rule matches: by default, the commonest class.
    `target_precision` is a share such as 0.95, or a mapping of classes to those. Closer calls then get None,
    or a `fallback` that you name.
    `seeds` maps classes to a few words or rules each, so that no label is needed.
    `lists` maps names to words and phrases, for seeds such as "LIST(fraud)".
    `encoder` is a folder, or the name of a model that `fit` downloads if it is not on this machine.
    """

    def __init__(
        self,
        method: str = _DEFAULT.method,
        *,
        only_my_rules: bool = _DEFAULT.only_my_rules,
        rules_per_class: int | str = _DEFAULT.rules_per_class,
        learn_columns: Any = _DEFAULT.learn_columns,
        language: str = _DEFAULT.language,
        text_columns: Any = None,
        support: Any = None,
        seeds: Any = None,
        lists: Any = None,
        encoder: Any = _DEFAULT.encoder,
        max_words: int = _DEFAULT.max_words,
        fallback: Any = COMMONEST,
        min_margin: float = _DEFAULT.min_margin,
        target_precision: Any = _DEFAULT.target_precision,
        seed: int = _DEFAULT.seed,
        strip_private: bool = _DEFAULT.strip_private,
        strip_html: bool = _DEFAULT.strip_html,
        strip_quotes: bool = _DEFAULT.strip_quotes,
        strip_repeated: bool = _DEFAULT.strip_repeated,
        word_repetition: int = _DEFAULT.word_repetition,
        document_repetition: int = _DEFAULT.document_repetition,
        stop_word_share: float = _DEFAULT.stop_word_share,
        min_confidence: float = _DEFAULT.min_confidence,
        most_word_sets: int = _DEFAULT.most_word_sets,
        positive: Any = None,
        features: str = _DEFAULT.features,
        negatives: str = _DEFAULT.negatives,
        positive_word_rate: float = _DEFAULT.positive_word_rate,
        paragraph_length: int = _DEFAULT.paragraph_length,
        positive_support: int = _DEFAULT.positive_support,
        negative_support: int = _DEFAULT.negative_support,
        svm_cost: float = _DEFAULT.svm_cost,
        svm_rounds: int = _DEFAULT.svm_rounds,
    ) -> None:
        _store(self, locals())


class TfpClassifier(RuleEstimator):
    """The TFP-tree method. Labels of 1 and 0 mean positive and unlabelled.

    With other labels, `positive` names the class to find and None means unlabelled; without `positive`,
    every class is learnt against the rest.
    """

    positive: Any
    dictionary_: list[str]

    def __init__(
        self,
        *,
        positive: Any = None,
        negatives: str = _DEFAULT.negatives,
        positive_word_rate: float = _DEFAULT.positive_word_rate,
        paragraph_length: int = _DEFAULT.paragraph_length,
        positive_support: int = _DEFAULT.positive_support,
        negative_support: int = _DEFAULT.negative_support,
        svm_cost: float = _DEFAULT.svm_cost,
        svm_rounds: int = _DEFAULT.svm_rounds,
        language: str = _DEFAULT.language,
        text_columns: Any = None,
        fallback: Any = COMMONEST,
        min_margin: float = _DEFAULT.min_margin,
        target_precision: Any = _DEFAULT.target_precision,
        seed: int = _DEFAULT.seed,
        strip_private: bool = _DEFAULT.strip_private,
        strip_html: bool = _DEFAULT.strip_html,
        strip_quotes: bool = _DEFAULT.strip_quotes,
        strip_repeated: bool = _DEFAULT.strip_repeated,
    ) -> None:
        _store(self, locals())

    def _inputs(self, targets: Targets) -> tuple[Settings, list[tuple[str, ...]]]:
        values = targets.classes
        flags = not targets.columns and (set(values) <= {0, 1} or set(values) <= {-1, 1})
        if not flags or self.positive not in (None, 1):
            return self._settings(targets, method="tfp"), targets.names
        positive = name_of(1, values)
        names: list[tuple[str, ...]] = [(positive,) if 1 in each else () for each in targets.labels]
        return self._settings(targets, method="tfp", positive=positive), names

    def _keep(self, mined: Mined) -> None:
        terms = cast(Any, mined.candidates).dictionary.terms
        self.dictionary_ = list(map(mined.source.index.spelling, terms.tolist()))


def load_model(path: str | os.PathLike[str], fallback: Any = None) -> BacaClassifier:
    """The model of a project or a model file, with the expert's edits, ready to predict.

    As on the command line, a document that it does not decide on gets no label: None.
    With `fallback="commonest"`, the class with the highest baseline stands in.
    """
    from baca_gui.project.saved_model import load_model_file

    stored = load_model_file(path)
    model, settings = stored.model, stored.settings
    thresholds = settings.thresholds
    support = {None: str(thresholds.default)} | {name: str(each) for name, each in thresholds.by_class}
    parameters = {name: getattr(settings, name) for name in SETTINGS}
    # The model does not need it, and a name in somebody's file must not start a download.
    del parameters["encoder"]
    if settings.class_precision:
        parameters["target_precision"] = {None: settings.target_precision, **dict(settings.class_precision)}
    estimator = BacaClassifier(**parameters, support=support, fallback=fallback)
    likeliest = (
        model.classes.index(opposite(settings.positive)) if settings.positive else model.baselines.argmax()
    )
    estimator._adopt(model, list(model.classes), int(likeliest))
    estimator._trained_on = tuple(stored.text_columns)
    return estimator
