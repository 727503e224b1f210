import pytest

from baca_gui.cli import main
from baca_gui.corpus.samples import SAMPLES


@pytest.fixture
def baca(capsys):
    """Runs a command that must succeed, and gives what it printed."""

    def run(*arguments):
        status = main(list(map(str, arguments)))
        printed = capsys.readouterr()
        assert status == 0, printed.err
        return printed.out

    return run


@pytest.fixture
def refusal(capsys):
    """Runs a command that must be refused in one line, and gives that line."""

    def run(*arguments):
        assert main(list(map(str, arguments))) == 2
        (line,) = capsys.readouterr().err.splitlines()
        return line

    return run


@pytest.fixture(scope="session")
def support_model(tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "support.baca"
    assert main(["train", str(SAMPLES[0].path), "-o", str(path)]) == 0
    return path
