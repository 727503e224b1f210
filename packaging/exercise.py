"""Uses BACA widely, so that the kernels which the app will need are compiled. build.py runs it."""

import contextlib
import csv
import gc
import io
import os
import pkgutil
import random
import sys
import tempfile
import time
from importlib import import_module
from pathlib import Path

import baca_gui
from baca_gui import cli
from baca_gui.corpus.samples import SAMPLES
from baca_gui.progress import SILENT

RULES = ('"my order" OR ref*d NEAR/5 card', "refund~ OR wom?n OR EXACT(card)", "<EMAIL> OR /ORD-\\d+/ OR 👎")
MAIL = (
    "<p>Dear Ann Lee,</p>\n{} {} 👎 I am not happy about ORD-{}, $25 on 2026-03-01.\n\nKind regards,\n"
    "Sam Hill\nsam@example.org\nThis message is confidential and meant for its addressee alone.\n> {}"
)


def write_mails(path: Path, count: int, labelled: int) -> Path:
    """More documents, and messier ones, than any sample has: some kernels run only on such."""
    with SAMPLES[0].path.open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    chance = random.Random(0)
    with path.open("w", encoding="utf-8", newline="") as file:
        table = csv.writer(file)
        table.writerow(["date", "channel", "text", "label"])
        for number in range(count):
            one, *others = chance.sample(rows, 3)
            text = MAIL.format(one["text"], others[0]["text"][:60], number, others[1]["text"])
            table.writerow([one["date"], one["channel"], text, one["label"] if number < labelled else ""])
    return path


def write_chinese(path: Path) -> Path:
    """A language without spaces is cut into words by other kernels."""
    rows = [f"我的包裹第{number}天还没有到,物流\n请给我退款{number}元,账单\n" for number in range(20)]
    path.write_text("text,label\n" + "".join(rows), "utf-8")
    return path


def baca(*arguments: object) -> None:
    with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()) as said:
        status = cli.main([str(each) for each in arguments])
    if status:
        sys.exit(f"baca {arguments} failed: {said.getvalue()}")


def use_commands(folder: Path) -> list[Path]:
    """Returns the projects that it trained."""
    support, persian, _, residents = (each.path for each in SAMPLES[:4])
    mails, few = write_mails(folder / "mails.csv", 3000, 3000), write_mails(folder / "few.csv", 600, 60)
    trainings = [
        (support,),
        (persian,),
        (write_chinese(folder / "chinese.csv"),),
        (mails, "--strip-quotes", "--learn-columns", "channel", "--target-precision", "0.95"),
        (few,),
        (support, "--method", "paper", "--word-repetition", "1", "--support", "3:2"),
        (support, "--method", "tfp"),
        (few, "--positive", "Billing"),
        (few, "--positive", "Billing", "--method", "tfp"),
    ]
    projects = [folder / f"{number}.baca" for number in range(len(trainings))]
    for project, (corpus, *flags) in zip(projects, trainings, strict=True):
        baca("train", corpus, "-o", project, *flags)
        baca("predict", project, corpus, "-o", project.with_suffix(".csv"))
        baca("explain", project, "--text", "I was charged twice", "--column", "channel=chat")
    baca("evaluate", projects[0], "--report", folder / "report.html")
    baca("suspects", support, "-o", folder / "suspects.csv")
    baca("next", residents, "-n", 10, "-o", folder / "first.csv")
    baca("next", few, "-n", 10, "-o", folder / "next.csv")
    for rule in RULES:
        baca("search", mails, rule)
    return projects


def use_window(paths: list[Path], folder: Path) -> None:
    """Shows every tab of every page."""
    from PySide6.QtCore import QSettings, qInstallMessageHandler
    from PySide6.QtWidgets import QApplication, QTabBar

    from baca_gui.project.editing import rule_commands
    from baca_gui.ui.shell import launch

    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(folder))
    launch.warm_up(SILENT)
    # As in the application, where a collection on a worker could delete a widget.
    gc.disable()
    qInstallMessageHandler(lambda *_: None)
    application = QApplication([])
    window = launch.open_window(application)
    session = window.session

    def wait() -> None:
        application.processEvents()
        while not session.idle:
            time.sleep(0.005)
            application.processEvents()

    for path in paths:
        if session.history:
            session.history.mark_saved(session.history.step)
        window.opener.open_path(path)
        wait()
        if path == paths[0]:
            for rule in RULES:
                session.apply(rule_commands.write_rule, rule, session.state.classes[0])
        for name in launch.PAGES:
            page = window.go_to(name)
            wait()
            for bar in page.findChildren(QTabBar):
                for tab in range(bar.count()):
                    bar.setCurrentIndex(tab)
                    wait()
    session.stop()


def unused_kernels() -> list[str]:
    from baca_gui.kernel_cache import KernelCache

    for module in pkgutil.walk_packages(baca_gui.__path__, "baca_gui."):
        import_module(module.name)
    caches = [each for each in gc.get_objects() if issubclass(type(each), KernelCache)]
    return sorted(each._impl.filename_base for each in caches if not each._cache_file._load_index())


if __name__ == "__main__":
    from baca_gui.ui.widgets import dialogs

    # Nobody is there to answer.
    dialogs.present = lambda dialog: ""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        os.environ.update(QT_QPA_PLATFORM="offscreen", BACA_RECOVERY_FOLDER=name)
        use_window([*use_commands(Path(name)), SAMPLES[3].path], Path(name))
    print("Left to compile on first use:", ", ".join(unused_kernels()) or "none", flush=True)
    # The window was never closed.
    os._exit(0)
