"""The app comes with a folder of compiled kernels, and keeps any others in the user's cache folder."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Any

from llvmlite import binding
from numba.core import caching, config
from platformdirs import user_cache_path

from baca_gui.kernel_cache import CheckedFiles, KernelCache

# What x86-64-v3 adds to every x86-64 processor. Most made since 2013 have it all.
_X86_V3 = "avx avx2 bmi bmi2 cx16 f16c fma lzcnt movbe popcnt sahf sse3 sse4.1 sse4.2 ssse3 xsave"
# Set by the app's launcher, and by its build, which also sets the second to fill the folder.
_SHIPPED, _FILLING = "BACA_KERNELS", "BACA_FILL_KERNELS"


def shared_processor(triple: str, features: dict[str, bool]) -> str | None:
    """The kind of processor that shipped kernels are compiled for, if this one is of that kind."""
    if not triple.startswith("x86_64"):
        return "generic"
    return "x86-64-v3" if all(features.get(each) for each in _X86_V3.split()) else None


class _AppLocator(caching._CacheLocator):
    """numba's own goes by the source file, which the app lacks. The shipped folder is named for its build."""

    def __init__(self, function: Any) -> None:
        self._line, shipped = function.__code__.co_firstlineno, Path(os.environ[_SHIPPED])
        own = user_cache_path("baca", appauthor=False) / "kernels" / shipped.name
        package = function.__module__.rpartition(".")[0]
        self.shipped, self._build = shipped / package, shipped.name
        self._writable = self.shipped if _FILLING in os.environ else own / package

    @classmethod
    def from_function(cls, py_func: Any, py_file: str) -> "_AppLocator":
        return cls(py_func)

    def get_cache_path(self) -> str:
        return str(self._writable)

    def get_source_stamp(self) -> str:
        return self._build

    def get_disambiguator(self) -> str:
        return str(self._line)


class _AppCacheImpl(caching.CompileResultCacheImpl):
    _locator_classes: Any = [_AppLocator]  # noqa: RUF012


class _AppCache(KernelCache):
    _impl_class: Any = _AppCacheImpl

    def __init__(self, function: Any) -> None:
        super().__init__(function)
        # The build's name stands for all the sources.
        self._cache_file.full_stamp = None
        locator, name = self._impl.locator, self._impl.filename_base
        self._shipped = CheckedFiles(str(locator.shipped), name, locator.get_source_stamp())

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        with suppress(Exception):
            target_context.refresh()
            # The key names the processor, so code for another one is never loaded.
            if (data := self._shipped.load(self._index_key(sig, target_context.codegen()))) is not None:
                return self._impl.rebuild(target_context, data)
        return super().load_overload(sig, target_context)


def cache_for(function: Any) -> KernelCache:
    return _AppCache(function) if _SHIPPED in os.environ else KernelCache(function)


def _compile_for_shared_processor() -> None:
    # LLVM cannot list every processor's features.
    features = {}
    with suppress(RuntimeError):
        features = binding.get_host_cpu_features()
    name = shared_processor(binding.get_process_triple(), features)
    if name and "NUMBA_CPU_NAME" not in os.environ:
        os.environ.update(NUMBA_CPU_NAME=name, NUMBA_CPU_FEATURES="")
        config.reload_config()


if _SHIPPED in os.environ:
    _compile_for_shared_processor()
