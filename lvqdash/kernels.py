"""Compiling with Numba.

A kernel is a function that Numba compiles at its first use, and that `kernel_cache` keeps between starts. Mark one with
the decorator `kernel`, `lean_kernel` or `compact_kernel`.
"""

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
MOST_GROUPS = 8
"""The most groups of features."""
SCRATCH_SIZE = 200
"""The most floats that one call of `scratch` can give."""
assert (3 * MOST_PROTOTYPES + 2) * MOST_PROTOTYPES <= SCRATCH_SIZE, "too little for `flow`, which needs the most"


def kernel(function: Function, **options: Any) -> Function:
    """Return the function as a kernel, which is compiled at its first use.

    A division by zero in it gives infinity or NaN, as in NumPy. The GIL stays held, since taking it back for each short
    call is 100 times slower. The `options` go to Numba.
    """
    options.setdefault("_nrt", True)  # or a kernel would inherit it from the first one that calls it
    config = numba.config
    usual = config.CACHE_DIR, config.CACHE_LOCATOR_CLASSES
    config.CACHE_DIR, config.CACHE_LOCATOR_CLASSES = str(kernel_folder()), f"{Locator.__module__}.{Locator.__name__}"
    try:
        compiled: Any = numba.njit(cache=True, error_model="numpy", **options)(function)
    finally:
        config.CACHE_DIR, config.CACHE_LOCATOR_CLASSES = usual
    if hasattr(kept := compiled._cache, "_cache_file"):
        kept._cache_file.__class__ = CheckedFiles
    return cast(Function, compiled)


def lean_kernel(function: Function) -> Function:
    """Return the function as a kernel that may not make an array, except by `scratch`.

    It then need not count references, which costs more than the arithmetic of two prototypes. For the same reason it
    must not return an array, or a part of one.
    """
    return kernel(function, _nrt=False)


def inlined_kernel(function: Function) -> Function:
    """Return the function as a lean kernel that becomes part of each caller, for a loop that cannot afford a call."""
    return kernel(function, _nrt=False, forceinline=True)


def summing_kernel(function: Function) -> Function:
    """Return the function as a lean kernel that may add in any order, which lets it add several numbers at once."""
    return kernel(function, _nrt=False, fastmath={"reassoc", "contract"})


def view_kernel(function: Function) -> Function:
    """Return the function as a kernel that becomes part of each caller, and may return views made by `numba.carray`."""
    return kernel(function, forceinline=True)


class _LowerForSize(Lower):
    """Numba's code generator, which here asks LLVM to keep the function small."""

    def pre_lower(self) -> None:
        super().pre_lower()
        self.function.attributes.add("optsize")


@register_pass(mutates_CFG=True, analysis_only=False)
class _LoweringForSize(NativeLowering):
    """The compiler's pass that uses `_LowerForSize`."""

    _name, lowering_class = "lowering_for_size", _LowerForSize


class _CompilerForSize(Compiler):
    """Numba's compiler, with `_LoweringForSize` in place of the usual pass."""

    def define_pipelines(self) -> list[Any]:
        (pipeline,) = super().define_pipelines()
        pipeline.passes = [(_LoweringForSize if one is NativeLowering else one, what) for one, what in pipeline.passes]
        return [pipeline]


def compact_kernel(function: Function) -> Function:
    """Return the function as a kernel whose loops are not unrolled.

    It is for loops that are too short to gain from that. It compiles faster, and so do its callers.
    """
    return kernel(function, pipeline_class=_CompilerForSize)


@intrinsic
def scratch(_: object, size: Any) -> Any:
    """Return the address of `size` floats on the stack, which `numba.carray` turns into an array.

    It can be called only in a kernel. The floats are not set to 0, and last until that kernel returns.
    """

    def allocate(context: Any, builder: Any, _: object, arguments: Any) -> Any:
        with cgutils.if_unlikely(builder, builder.icmp_signed(">", arguments[0], arguments[0].type(SCRATCH_SIZE))):
            context.call_conv.return_user_exc(builder, AssertionError, ("a kernel needs more than SCRATCH_SIZE",))
        return cgutils.alloca_once(builder, context.get_value_type(numba.float64), size=SCRATCH_SIZE)

    return numba.types.CPointer(numba.float64)(numba.int64), allocate


@intrinsic
def address_of(_: object, array: Any) -> Any:
    """Return the address of an array's first float. `numba.carray` makes views of it that need no reference count."""

    def read(context: Any, builder: Any, _: object, arguments: Any) -> Any:
        return context.make_array(array)(context, builder, arguments[0]).data

    return numba.types.CPointer(numba.float64)(array), read


@view_kernel
def array_at(address: Any, shape: Any) -> Floats:
    """Return the floats at an address as an array. Unlike `numba.carray` itself, it can be called in a lean kernel."""
    return numba.carray(address, shape)


class NotCompiled(Exception):
    """A kernel was called that another process is still compiling."""


def before_compiling(action: Callable[[], None]) -> None:
    """Call `action` before every later compiling of a kernel. If it raises, so does the call of the kernel."""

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
    """Arrange for one line on standard error when a kernel is first found missing from the cache."""
    before_compiling(_say_once)
