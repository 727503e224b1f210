"""What both of the app's programs do first."""

import multiprocessing
import os
import sys
from pathlib import Path

import truststore


def prepare() -> None:
    multiprocessing.freeze_support()
    # By its name, and not as the only entry: file managers add files of their own.
    folder = Path(sys._MEIPASS, "kernels")
    os.environ["BACA_KERNELS"] = str(folder / (folder / "build.txt").read_text("ascii"))
    # Python's own OpenSSL would look for certificates where the building machine kept them.
    truststore.inject_into_ssl()
    # The loader has read this already. A browser that BACA opens must not get the app's libraries.
    if sys.platform == "linux":
        os.environ.pop("LD_LIBRARY_PATH", None)
        if original := os.environ.get("LD_LIBRARY_PATH_ORIG"):
            os.environ["LD_LIBRARY_PATH"] = original
