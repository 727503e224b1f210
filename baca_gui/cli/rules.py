"""`baca rules`"""

from argparse import Namespace

from baca_gui.cli.names import names_in_file
from baca_gui.cli.outputs import check_table_output
from baca_gui.cli.terminal import notify, print_table, progress_bar
from baca_gui.project.saved_model import load_model_file
from baca_gui.serving.dictionary_files import is_dictionary
from baca_gui.serving.rule_table import rule_columns, write_rules
from baca_gui.wording import counted


def run(options: Namespace) -> None:
    with progress_bar() as progress:
        stored = load_model_file(options.model, progress)
        model = stored.model
        notices = []
        if options.output:
            check_table_output(options, stored)
            names = names_in_file(options.model, model, options.output, progress)
            notices = [*write_rules(model, options.output, progress), *names]
    notify(notices)
    if options.output:
        what = "a dictionary" if is_dictionary(options.output) else counted(len(model.rules), "rule")
        print(f"Wrote {what} to {options.output}.")
        return
    columns = rule_columns(model)
    for name in ("id", "exported", "importance", "other_baselines", "lists"):
        columns.pop(name, None)
    # On a screen, a column that says the same of every rule is only in the way.
    main = ("rule", "class", "weight", "support", "confidence")
    print_table({name: cells for name, cells in columns.items() if name in main or len(set(cells)) > 1})
