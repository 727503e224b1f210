"""BACA is installed either by pip or as a self-contained app, whose users have no pip."""

import sys

from baca_gui.errors import BacaError


def is_app() -> bool:
    return getattr(sys, "frozen", False)


def lacking_extra(subject: str, extra: str) -> BacaError:
    if is_app():
        return BacaError(
            f"{subject} cannot be used in the BACA app. It needs BACA installed with Python: "
            'see "Install BACA" in the guide.'
        )
    return BacaError(f'{subject} needs the extra "{extra}": in BACA\'s folder, run pip install ".[{extra}]".')
