"""`--encoder`"""

from argparse import Namespace
from pathlib import Path

from baca_gui.cli.terminal import notify
from baca_gui.learning.unlabelled.encoder_files import fetch, needed_download
from baca_gui.progress import Progress


def install_encoder(options: Namespace, progress: Progress) -> None:
    """Only the flag starts a download: an encoder that a project names does not."""
    if options.encoder and (folder := Path(options.encoder).expanduser()).is_dir():
        options.encoder = str(folder.resolve())
    if download := needed_download(options.encoder or ""):
        notify([download.sentence])
        fetch(download, progress)
