"""numba's disk cache, made harmless: an entry that is damaged or cannot be written is compiled again."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import Any

from numba.core import caching, sigutils
from numba.core.runtime import rtsys

from baca_gui.kernel_sources import source_stamp

# It follows the pickled data, which a reader stops short of.
_MARK = b"crc:"


def _checksum(data: bytes) -> bytes:
    return _MARK + zlib.crc32(data).to_bytes(4)


def _check(path: str) -> None:
    """A changed byte can unpickle well, then crash as machine code. A file cut short does not unpickle."""
    with suppress(FileNotFoundError):
        data = Path(path).read_bytes()
        if data[-8:-4] == _MARK and data[-8:] != _checksum(data[:-8]):
            raise ValueError(f"{path} is damaged")


class CheckedFiles(caching.IndexDataCacheFile):
    full_stamp: Any = None
    """Called on first use, since a kernel may be defined before those that it calls."""

    @contextmanager
    def _open_for_write(self, filepath: str) -> Iterator[BytesIO]:
        buffer = BytesIO()
        yield buffer
        with super()._open_for_write(filepath) as file:
            file.write(buffer.getvalue() + _checksum(buffer.getvalue()))

    def _load_index(self) -> Any:
        try:
            if self.full_stamp:
                self._source_stamp, self.full_stamp = self.full_stamp(), None
            _check(self._index_path)
            return super()._load_index()
        except Exception:
            return {}

    def _load_data(self, name: str) -> Any:
        _check(self._data_path(name))
        return super()._load_data(name)


class KernelCache(caching.FunctionCache):
    def __init__(self, function: Any) -> None:
        super().__init__(function)
        stamp = self._impl.locator.get_source_stamp()
        self._cache_file = CheckedFiles(self.cache_path, self._impl.filename_base, stamp)
        self._cache_file.full_stamp = partial(source_stamp, function, self._impl.locator)

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        # Unpickling damaged bytes can raise anything.
        with suppress(Exception):
            # numba would first import its whole library, and SciPy's. Compiled code needs only the runtime.
            rtsys.initialize(target_context)
            found = self._load_overload(sig, target_context)
            # Two processes that compile at once can give one file's name to different signatures.
            if found.signature.args == tuple(sigutils.normalize_signature(sig)[0]):
                return found
        return None

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(OSError):
            super().save_overload(sig, data)
