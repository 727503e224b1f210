"""scikit-learn estimators on the same engine as the window and the command line."""

from baca_gui.estimators.classifiers import BacaClassifier, TfpClassifier, load_model

__all__ = ["BacaClassifier", "TfpClassifier", "load_model"]
