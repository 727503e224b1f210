"""Killing a process that saves a project over and over."""

import subprocess
import sys
import time
from dataclasses import replace
from itertools import count
from pathlib import Path

from baca_gui.project import storage


def kill_while_saving(path, delay):
    """Returns once the process is dead. Each of its saves puts its number in the notices."""
    command = [sys.executable, "-m", __name__, str(path)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, cwd=Path(__file__).parents[3]) as child:
        try:
            assert child.stdout.readline().strip() == b"saving"
            time.sleep(delay)
            assert child.poll() is None
        finally:
            child.kill()


if __name__ == "__main__":
    state = storage.load_project(sys.argv[1])
    print("saving", flush=True)
    for number in count():
        storage.save_project(replace(state, notices=(str(number),)), sys.argv[1])
