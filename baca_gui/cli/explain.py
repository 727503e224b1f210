"""`baca explain`"""

import sys
from argparse import Namespace

from baca_gui.cli.terminal import print_json
from baca_gui.project.storage import load_model_file
from baca_gui.rules.explanation import explain


def run(options: Namespace) -> None:
    model = load_model_file(options.model).model
    explanation = explain(model, sys.stdin.read() if options.text == "-" else options.text)
    if options.json:
        print_json(explanation.to_json())
    else:
        print(explanation)
