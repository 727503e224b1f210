"""What all compiled kernels share."""

import gc
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numpy as np
from numba import extending, njit, types
from numba.core.compiler_lock import global_compiler_lock

from baca_gui.shipped_kernels import cache_for

Function = TypeVar("Function", bound=Callable[..., Any])

# Untyped, because the compiler supplies each intrinsic's first argument.
intrinsic: Any = extending.intrinsic
# For indices: numba checks a signed one for counting from the end, and then cannot vectorise.
unsigned: Any = np.uint64


def kernel(function: Function) -> Function:
    """Compile to serial code that frees the GIL: numba's own threading aborts when entered twice."""
    options: dict[str, Any] = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
    compiled: Any = njit(**options)(function)
    _compile_sooner(compiled)
    # With neither the install nor a home folder writable, there is no cache, and each run compiles anew.
    with suppress(RuntimeError):
        compiled._cache = cache_for(function)
    return cast(Function, compiled)


def _compile_sooner(compiled: Any) -> None:
    template_for, compile_for = compiled.get_call_template, compiled.compile

    def without_literals(arguments: Any, keywords: Any) -> Any:
        """numba would compile a callee again for each constant that it is given, as for a counter's 0."""
        return template_for(tuple(map(types.unliteral, arguments)), keywords)

    def without_collections(signature: Any) -> Any:
        """The compiler makes so many objects that looking for garbage would take a seventh of its time."""
        with global_compiler_lock:
            collecting = gc.isenabled()
            gc.disable()
            try:
                return compile_for(signature)
            finally:
                if collecting:
                    gc.enable()

    compiled.get_call_template, compiled.compile = without_literals, without_collections


def steps(function: Function) -> Function:
    """For a function that only makes arrays and calls kernels. Python runs it as it is, with nothing more to
    compile, and another kernel may call it too."""
    return cast(Function, extending.register_jitable(error_model="numpy")(function))


@intrinsic
def popcount(_typing: Any, _bits: Any) -> Any:
    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.ctpop(arguments[0])

    return types.int64(types.uint64), generate


@intrinsic
def lowest_bit(_typing: Any, _bits: Any) -> Any:
    """The position of the lowest set bit."""

    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], context.get_constant(types.boolean, False))

    return types.int64(types.uint64), generate


@intrinsic
def is_set(_typing: Any, flag: Any) -> Any:
    """Read `Progress.cancel_flag` atomically: the compiler would hoist a plain read out of the loop."""

    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        data = context.make_array(flag)(context, builder, arguments[0]).data
        value = builder.load_atomic(data, "monotonic", 1, typ=context.get_data_type(types.uint8))
        return builder.icmp_unsigned("!=", value, value.type(0))

    return types.boolean(flag), generate
