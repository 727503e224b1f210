"""`baca explain`"""

import sys
from argparse import Namespace

from baca_gui.cli.terminal import print_json
from baca_gui.errors import BacaError
from baca_gui.project.saved_model import load_model_file
from baca_gui.rules.explanation import explain


def run(options: Namespace) -> None:
    model = load_model_file(options.model).model
    explanation = explain(model, _standard_input() if options.text == "-" else options.text)
    if options.json:
        print_json(explanation.to_json())
    else:
        print(explanation)


def _standard_input() -> str:
    """As UTF-8 everywhere: on Windows, Python would read a pipe in the local code page."""
    try:
        return sys.stdin.buffer.read().decode("utf-8-sig")
    except UnicodeDecodeError:
        raise BacaError("Standard input is not UTF-8: convert it, or give the text after --text.") from None
