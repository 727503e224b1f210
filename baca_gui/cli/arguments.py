"""The subcommands and their flags."""

from argparse import ArgumentParser, BooleanOptionalAction
from pathlib import Path
from typing import Any, NoReturn

from baca_gui import __version__
from baca_gui.errors import BacaError
from baca_gui.settings import SETTINGS
from baca_gui.settings.methods import methods_reading


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise BacaError(f"{message[0].upper()}{message[1:]}: see {self.prog} --help.")


def parser() -> ArgumentParser:
    top = _Parser(prog="baca", description="Classify text with rules that a person can read and correct.")
    top.add_argument("--version", action="version", version=f"baca {__version__}")
    commands = top.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, summary: str, *, model: bool = True, json: bool = False) -> ArgumentParser:
        added = commands.add_parser(name, help=summary, description=summary)
        if model:
            added.add_argument("model", type=Path, metavar="P.baca", help="a project or a model file")
        if json:
            added.add_argument("--json", action="store_true", help="print JSON")
        return added

    inspect = command("inspect", "Show how a corpus is read, and what is in it.", model=False, json=True)
    _add_corpus(inspect)

    search = command("search", "List the documents that a rule matches.", model=False, json=True)
    _add_corpus(search, "a file or folder of documents, or a project")
    search.add_argument("rule", metavar="RULE", help="such as 'tier = gold AND (stolen OR lost)'")
    search.add_argument("--language", default="auto", metavar="auto|none|CODE", help="of the documents")

    train = command("train", "Learn rules from every labelled document.", model=False)
    _add_corpus(train, "a file or folder of documents, or a project to train again with its edits")
    train.add_argument("-o", "--output", type=Path, required=True, metavar="P.baca", help="the file to write")
    train.add_argument("--model-only", action="store_true", help="leave the documents out, for sharing")
    train.add_argument("--remove-names", action="store_true", help="ban the words that may point to a person")
    train.add_argument("--force", action="store_true", help="overwrite a project or model that was worked on")
    train.add_argument(
        "--pool", type=Path, metavar="FILE", help="unlabelled documents to learn from, or to search"
    )
    _add_rule_import(train)
    _add_settings(train)

    queue = command("next", "Write the unlabelled documents that are most worth labelling.", model=False)
    _add_corpus(queue, "a file or folder of documents, or a project")
    queue.add_argument("-n", type=int, default=50, dest="count", metavar="N", help="how many (default: 50)")
    _add_table(queue, required=True)
    settings = queue.add_argument_group("settings")
    for name in ("language", "encoder", "positive"):
        _add_setting(settings, name)

    rules = command("rules", "List the rules, or write them to a table.")
    _add_table(rules, required=False)

    explain = command("explain", "Show why a text gets its label.", json=True)
    explain.add_argument("--text", required=True, help="the text, or - to read it from standard input")
    explain.add_argument(
        "--column",
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="a cell for rules to read; repeatable",
    )

    predict = command("predict", "Write every row and column with its label, margin, reason and confidence.")
    _add_corpus(predict, labelled=False)
    _add_table(predict, required=True)
    predict.add_argument(
        "--scheduler",
        metavar="ADDRESS",
        help="classify a folder of Parquet or JSON Lines shards on this Dask cluster; -o is then a folder",
    )

    evaluate = command("evaluate", "Score the model on labelled documents.", json=True)
    _add_corpus(evaluate, "labelled documents; without them, the figures that the window shows", needed=False)
    evaluate.add_argument("--report", type=Path, metavar="FILE.html", help="also write a report")

    drift = command("drift", "Say what changed in new documents: topics, rules, withheld labels.", json=True)
    _add_corpus(drift, labelled=False)
    check = drift.add_argument_group("checking a random sample", "-o writes one, with a column to fill in.")
    _add_table(check, required=False)
    check.add_argument("-n", type=int, default=100, dest="count", metavar="N", help="its size (default: 100)")
    check.add_argument("--checked", type=Path, metavar="FILE", help="a filled-in sample: gives the precision")

    suspects = command("suspects", "Write the labels that are most likely wrong.", model=False)
    _add_corpus(suspects, "a file or folder of labelled documents, or a project")
    _add_table(suspects, required=True)
    _add_versions(
        command("versions", "List a project's versions, or name, restore or delete one.", json=True)
    )
    _add_diff(
        command("diff", "Compare two models: rules, settings, figures and labels.", model=False, json=True)
    )
    return top


def _add_versions(command: ArgumentParser) -> None:
    one = command.add_mutually_exclusive_group()
    one.add_argument("--name", help="keep the project's model as a version of this name")
    one.add_argument("--restore", metavar="NAME", help="make that version the model again")
    one.add_argument("--rename", nargs=2, metavar=("NAME", "NEW"))
    one.add_argument("--delete", metavar="NAME")
    command.add_argument("--note", metavar="TEXT", help="with --name or --rename")


def _add_diff(command: ArgumentParser) -> None:
    command.add_argument("before", metavar="A.baca", help="a project, a model, or a version: P.baca@NAME")
    command.add_argument("after", metavar="B.baca", help="likewise")
    _add_corpus(command, "documents to compare them on (default: those of B, or else of A)", needed=False)
    command.add_argument("--report", type=Path, metavar="FILE.html", help="also write a page to sign off")
    command.add_argument("--quote", action="store_true", help="quote some documents on that page")
    command.add_argument("--keep-names", action="store_true", help="show words that may be private there")


def _add_rule_import(command: ArgumentParser) -> None:
    group = command.add_argument_group("importing rules")
    group.add_argument(
        "--import-rules",
        type=Path,
        metavar="FILE",
        help="a dictionary to add, or a rule table: what was changed since its export is applied",
    )
    group.add_argument(
        "--import-lists", type=Path, metavar="FILE", help="a dictionary whose categories become named lists"
    )
    group.add_argument(
        "--on-conflict", choices=("table", "project"), help="which wins where both changed the same thing"
    )
    group.add_argument(
        "--delete-missing", action="store_true", help="delete the rules that a much shortened table lacks"
    )


def _add_table(command: Any, required: bool) -> None:
    formats = ".csv, .tsv, .xlsx, .json, .jsonl or .parquet"
    command.add_argument("-o", "--output", type=Path, required=required, metavar="FILE", help=formats)
    command.add_argument("--force", action="store_true", help="overwrite a table that was worked on")


def _add_corpus(
    command: ArgumentParser,
    summary: str = "a file or folder of documents",
    labelled: bool = True,
    needed: bool = True,
) -> None:
    command.add_argument("corpus", type=Path, nargs=None if needed else "?", metavar="CORPUS", help=summary)
    group = command.add_argument_group("reading the corpus", "Each is detected unless it is given.")
    group.add_argument("--text-column", action="append", dest="text_columns", metavar="C", help="repeatable")
    if labelled:
        group.add_argument("--label-column", metavar="C", help='"A + B" for several; "" for none')
        group.add_argument("--label-separator", metavar="S", help='between labels in a cell; "" for none')
        group.add_argument("--verdict-column", metavar="C", help='accepts or rejects labels; "" for none')
    group.add_argument("--sheet", metavar="NAME", help="of a workbook")
    group.add_argument("--header-row", type=int, metavar="N", help="counted from 1; 0 for none")
    group.add_argument("--header-rows", type=int, metavar="N", help="how many rows the header takes")
    group.add_argument("--separator", metavar="S", help="between columns, such as ; or tab")
    group.add_argument("--encoding", metavar="NAME", help="such as utf-8 or cp1256")


def _word_or_number(text: str) -> int | str:
    return int(text) if text.strip().isdecimal() else text.strip().lower()


def _add_settings(command: ArgumentParser) -> None:
    group = command.add_argument_group("settings")
    group.add_argument(
        "--support",
        action="append",
        default=[],
        metavar="[CLASS=]START[:FLOOR]",
        help="The least number of training documents that a rule must match, for one class or the rest. "
        "Repeatable. Only the paper method takes a range. (default: 2; paper 6:5)",
    )
    group.add_argument(
        "--target-precision",
        action="append",
        default=[],
        dest="targets",
        metavar="[CLASS=]X",
        help="The share of the labels given that must be right, such as 0.95, for one class or the rest; "
        "0 for no target. Closer calls get no label. Repeatable. (default: none)",
    )
    command.set_defaults(target_precision=None)
    for name in SETTINGS:
        if name != "target_precision":
            _add_setting(group, name)


def _add_setting(group: Any, name: str) -> None:
    setting = SETTINGS[name]
    kind = type(setting.default)
    scope = f"; for {', '.join(methods)}" if (methods := methods_reading(name)) else ""
    default = "none" if setting.default in ("", ()) else setting.default
    details: dict[str, Any] = {"help": f"{setting.help} (default: {default}{scope})".replace("%", "%%")}
    if kind is bool:
        details["action"] = BooleanOptionalAction
    elif setting.or_number:
        details |= {"type": _word_or_number, "metavar": f"{setting.default}|N"}
    elif kind is tuple:
        details |= {"action": "append", "metavar": "C", "help": f"Repeatable. {details['help']}"}
    elif setting.choices:
        details["choices"] = setting.choices
    else:
        words = {"positive": "CLASS", "language": "auto|none|CODE", "encoder": "NAME_OR_FOLDER"}
        details |= {"type": kind, "metavar": words.get(name, "N" if kind is int else "X")}
    group.add_argument(f"--{name.replace('_', '-')}", **details)
