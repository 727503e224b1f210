"""The versions of all that decides how a spelling becomes a stem."""

from dataclasses import dataclass
from functools import cache
from importlib import metadata

from baca_gui import __version__


@dataclass(frozen=True)
class Versions:
    """The versions of the software that wrote a file. Each is empty where the file does not say."""

    baca: str
    stemmer: str
    icu: str

    @staticmethod
    @cache
    def installed() -> "Versions":
        import icu4py

        return Versions(__version__, metadata.version("PyStemmer"), icu4py.icu_version)

    def differences(self) -> str:
        """Where these differ from the installed ones, such as `PyStemmer 3.0.0 (now 3.1.0)`."""
        names = {"baca": "BACA", "stemmer": "PyStemmer", "icu": "ICU"}
        pairs = ((name, getattr(self, key), getattr(self.installed(), key)) for key, name in names.items())
        return ", ".join(f"{name} {then} (now {now})" for name, then, now in pairs if then and then != now)
