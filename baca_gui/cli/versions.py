"""`baca versions`"""

from argparse import Namespace
from dataclasses import replace

from baca_gui.cli.terminal import notify, print_json, print_table, progress_bar
from baca_gui.errors import BacaError
from baca_gui.progress import Progress
from baca_gui.project import jobs, storage
from baca_gui.project.saved_model import load_model_file
from baca_gui.project.versions import naming
from baca_gui.project.versions.restoring import restore
from baca_gui.project.versions.sides import versions_in
from baca_gui.rules.diff import fingerprint


def run(options: Namespace) -> None:
    if options.note is not None and options.name is None and options.rename is None:
        raise BacaError("A note belongs to a version: give --name or --rename too.")
    with progress_bar() as progress:
        if any(each is not None for each in (options.name, options.rename, options.restore, options.delete)):
            _change(options, progress)
        current = fingerprint(load_model_file(options.model, progress).model)
    rows = [
        {"name": each.name, "named": each.when, "fingerprint": each.fingerprint}
        | {"rules": each.rules, "note": each.note}
        for each in versions_in(options.model)
    ]
    if options.json:
        print_json({"fingerprint": current, "versions": rows})
        return
    print(f"The model in {options.model} has the fingerprint {current}.")
    if rows:
        print()
        columns = {name: [each[name] for each in rows] for name in rows[0]}
        print_table(columns | {"note": [" ".join(str(each).split()) for each in columns["note"]]})


def _change(options: Namespace, progress: Progress) -> None:
    state, stamp = storage.open_project(options.model, progress)
    notify(stamp.notices)
    state = jobs.refit(state, progress)
    if options.name is not None:
        state = replace(state, versions=naming.named(state, options.name, options.note or "", progress))
    elif options.rename is not None:
        old, new = options.rename
        state = replace(state, versions=naming.renamed(state.versions, old, new, options.note))
    elif options.delete is not None:
        state = replace(state, versions=naming.without(state.versions, options.delete))
    else:
        state = restore(state, options.restore, progress).state
        notify(state.notices)
    storage.save_project(state, options.model, progress, stamp)
