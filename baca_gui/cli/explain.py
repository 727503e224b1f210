"""`baca explain`"""

import sys
from argparse import Namespace

from baca_gui.cli.terminal import print_json
from baca_gui.corpus.column_table import ColumnTable
from baca_gui.errors import BacaError
from baca_gui.project.saved_model import load_model_file
from baca_gui.rules.explanation import explain


def run(options: Namespace) -> None:
    model = load_model_file(options.model).model
    if not all("=" in each for each in options.column):
        raise BacaError("Give each --column as NAME=VALUE, such as tier=gold.")
    columns = ColumnTable.of_row(dict(each.split("=", 1) for each in options.column))
    for name in model.rules.columns:
        if columns.find(name) is None:
            raise BacaError(f'A rule needs the column "{name}": give it as --column "{name}=VALUE".')
    explanation = explain(model, _standard_input() if options.text == "-" else options.text, columns)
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
