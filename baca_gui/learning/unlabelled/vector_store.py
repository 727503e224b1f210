"""An encoder's vectors on disk, so that a document is encoded once. Only the user can read them."""

import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress

from platformdirs import user_cache_path

# About 170 MB. The oldest go first.
MAX_VECTORS = 200_000


@contextmanager
def _database() -> Iterator[sqlite3.Connection]:
    folder = user_cache_path("baca", appauthor=False) / "vectors"
    folder.mkdir(0o700, parents=True, exist_ok=True)
    with closing(sqlite3.connect(folder / "vectors.sqlite", timeout=1)) as database, database:
        database.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB UNIQUE, vector BLOB)")
        yield database


def stored(keys: Sequence[bytes]) -> dict[bytes, bytes]:
    """Those that it has. A store that cannot be read or written only costs time."""
    found: dict[bytes, bytes] = {}
    with suppress(sqlite3.Error, OSError), _database() as database:
        for key in keys:
            found.update(database.execute("SELECT key, vector FROM vectors WHERE key = ?", (key,)))
    return found


def store(vectors: Mapping[bytes, bytes]) -> None:
    with suppress(sqlite3.Error, OSError), _database() as database:
        database.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?)", vectors.items())
        database.execute(
            "DELETE FROM vectors WHERE rowid <= (SELECT max(rowid) FROM vectors) - ?", (MAX_VECTORS,)
        )
