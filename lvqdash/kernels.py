"""Compiling with Numba."""

import sys
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import cgutils, event
from numba.core.compiler import Compiler
from numba.core.compiler_machinery import register_pass
from numba.core.lowering import Lower
from numba.core.typed_passes import NativeLowering
from numba.extending import intrinsic
from numpy.typing import NDArray

from lvqdash.kernel_cache import CheckedFiles, Locator, kernel_folder

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]
Function = TypeVar("Function", bound=Callable[..., Any])

MOST_PROTOTYPES = 5
SCRATCH_SIZE = 200
assert (4 * MOST_PROTOTYPES + 2) * MOST_PROTOTYPES <= SCRATCH_SIZE, "too little for `flow`, which needs the most"


def kernel(function: Function, allocates: bool = True, compiler: type = Compiler) -> Function:
    """Compile on first use. The GIL stays held: taking it back for each short call is 100 times slower."""
    config = numba.config
    usual = config.CACHE_DIR, config.CACHE_LOCATOR_CLASSES
    config.CACHE_DIR, config.CACHE_LOCATOR_CLASSES = str(kernel_folder()), f"{Locator.__module__}.{Locator.__name__}"
    try:
        compiled: Any = numba.njit(cache=True, error_model="numpy", _nrt=allocates, pipeline_class=compiler)(function)
    finally:
        config.CACHE_DIR, config.CACHE_LOCATOR_CLASSES = usual
    if hasattr(kept := compiled._cache, "_cache_file"):
        kept._cache_file.__class__ = CheckedFiles
    return cast(Function, compiled)


def lean_kernel(function: Function) -> Function:
    """One that makes no array, and so need not count references, which costs more than two prototypes' arithmetic."""
    return kernel(function, allocates=False)


class _LowerForSize(Lower):
    def pre_lower(self) -> None:
        super().pre_lower()
        self.function.attributes.add("optsize")


@register_pass(mutates_CFG=True, analysis_only=False)
class _LoweringForSize(NativeLowering):
    _name, lowering_class = "lowering_for_size", _LowerForSize


class _CompilerForSize(Compiler):
    def define_pipelines(self) -> list[Any]:
        (pipeline,) = super().define_pipelines()
        pipeline.passes = [(_LoweringForSize if one is NativeLowering else one, what) for one, what in pipeline.passes]
        return [pipeline]


def compact_kernel(function: Function) -> Function:
    """One whose loops are too short to gain from unrolling. It compiles faster, and so do its callers."""
    return kernel(function, compiler=_CompilerForSize)


@intrinsic
def scratch(_: object, size: Any) -> Any:
    """The address of `size` floats on the stack, for `numba.carray`."""

    def allocate(context: Any, builder: Any, _: object, arguments: Any) -> Any:
        with cgutils.if_unlikely(builder, builder.icmp_signed(">", arguments[0], arguments[0].type(SCRATCH_SIZE))):
            context.call_conv.return_user_exc(builder, AssertionError, ("a kernel needs more than SCRATCH_SIZE",))
        return cgutils.alloca_once(builder, context.get_value_type(numba.float64), size=SCRATCH_SIZE)

    return numba.types.CPointer(numba.float64)(numba.int64), allocate


class NotCompiled(Exception):
    """A kernel was called that another process is still compiling."""


def before_compiling(action: Callable[[], None]) -> None:
    """From now on, call `action` whenever a kernel is not in the cache. If it raises, so does the kernel's call."""

    class Listener(event.Listener):
        def on_start(self, _: object) -> None:
            action()

        def on_end(self, _: object) -> None:
            """Do nothing."""

    event.register("numba:compile", Listener())


@cache
def _say_once() -> None:
    print("lvqdash: compiling the kernels. This takes up to a minute, once.", file=sys.stderr, flush=True)


@cache
def announce_compiling() -> None:
    """From now on, say so when a kernel is not in the cache."""
    before_compiling(_say_once)
