"""A rule given as a Python function. It can be simulated, and has no theory. It is in no menu, link or file."""

import inspect
import math
import pickle
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from types import CodeType
from typing import Annotated, Any, Self

import numba
import numpy as np
from pydantic import Field, PlainSerializer, PlainValidator

from lvqdash.kernels import Flags, Floats, Ints
from lvqdash.rules.rule import Rule
from lvqdash.schema.errors import ScenarioError, invalid

_KEY = "rule.function"
_MOST_KEPT = 16
_compiled: dict[Any, Any] = {}


class _Named(str):
    """A function's name, as a scenario's dict holds it. The function stays attached until the dict leaves Python."""

    function: Callable[..., Any]

    @classmethod
    def of(cls, function: Callable[..., Any]) -> Self:
        named = cls(function.__name__)
        named.function = function
        return named


def _required(function: Callable[..., Any]) -> int:
    """Return how many arguments of a function have no default."""
    return sum(each.default is each.empty for each in inspect.signature(function).parameters.values())


def _checked(given: Any) -> Callable[..., Any]:
    """Return the plain Python function behind what was given, or raise `ScenarioError`."""
    if isinstance(given, str) and not isinstance(given, _Named):
        raise invalid("can only be given in Python, as the function itself: code never comes from a file or link")
    function = given.function if isinstance(given, _Named) else getattr(given, "py_func", given)
    if not inspect.isfunction(function):
        raise invalid(f"must be a plain function, made with def or lambda, not a {type(given).__name__}")
    if _required(function) not in (1, 3):
        raise ScenarioError(f"{function.__name__} must take (d, labels, label), or (d) alone if it uses no labels")
    return function


def _names(code: CodeType) -> set[str]:
    """Return the global names and attributes that some code uses, those of the functions inside it included."""
    return set(code.co_names).union(*(_names(inner) for inner in code.co_consts if isinstance(inner, CodeType)))


def _constants(function: Callable[..., Any]) -> list[Any]:
    """Return the values that Numba freezes into a compiled function. In a notebook they can change between two runs."""
    names = sorted(_names(function.__code__))
    values = [*map(function.__globals__.get, names), *(cell.cell_contents for cell in function.__closure__ or ())]
    values += [vars(module).get(name) for module in values if inspect.ismodule(module) for name in names]
    data = (int, float, tuple, np.generic, np.ndarray)
    return [pickle.dumps(value) if isinstance(value, data) else id(value) for value in (*values, function.__defaults__)]


def _cause(error: Exception) -> str:
    """Return the gist of Numba's report, with the line of the user's code that it is about."""
    report = re.sub(r"\x1b\[[\d;]*m", "", str(error))
    gist = next((line for line in report.splitlines() if line.strip() and not line.startswith("Failed in")), report)
    places = re.findall(r'File "(.*?)", line (\d+)', report)
    own = [line for path, line in places if not re.search(r"rules.function\.py$|numba", path)]
    return gist.strip().rstrip(":.") + (f" (line {own[0]})" if own else "")


def _kernel_for(function: Callable[..., Any], labels: Ints) -> Any:
    """Compile the user's function into a kernel like `Rule.modulate`, for prototypes with these labels."""
    vector = numba.float64[::1]
    refusal = f"{function.__name__} cannot be compiled"
    try:
        own = numba.njit(boundscheck=True, error_model="numpy")(function)
        call = numba.njit((vector, numba.types.Array(numba.int64, 1, "C", readonly=True), numba.int64))(
            (lambda d, labels, label: own(d, labels, label)) if _required(function) == 3 else lambda d, _, __: own(d)
        )
    except Exception as error:  # Numba has no one class for all that it refuses
        advice = "Numba takes numbers, NumPy arrays and loops; mark a function that it calls with @numba.njit"
        raise ScenarioError(f"{refusal}: {_cause(error)}. {advice}", _KEY) from error

    def modulate(d: Floats, right: Flags, parameter: float, f: Floats) -> None:
        label = 0
        for S in range(len(d)):
            label = labels[S] if right[S] else label
        strengths = call(d, labels, label)
        if len(strengths) != len(f):
            raise ValueError("it must return one number for each prototype")
        for S in range(len(f)):
            f[S] = strengths[S]
            if not math.isfinite(f[S]):
                raise ValueError("it returned NaN or infinity")

    try:
        return numba.njit(numba.none(vector, numba.boolean[::1], numba.float64, vector))(modulate)
    except numba.TypingError as error:
        problem = "it must return a list or an array, with one number for each prototype"
        raise ScenarioError(f"{refusal}: {problem}", _KEY) from error


class Function(Rule):
    """A rule whose f is computed by the user's own function. `Rule` says what that takes and returns."""

    name: str = "function"
    function: Annotated[
        Callable[..., Any], PlainValidator(_checked), PlainSerializer(lambda given: given.__name__, when_used="json")
    ] = Field(description="The user's function, which returns f for each prototype.")

    has_theory = False
    is_own = True

    @classmethod
    def _prepare(cls, fields: dict[str, Any]) -> dict[str, Any]:
        return fields | {"name": "function"}

    @property
    def supervised(self) -> bool:  # type: ignore[override]
        return _required(self.function) == 3

    @property
    def title(self) -> str:
        return self.function.__name__

    def to_dict(self) -> dict[str, Any]:
        return {"name": self.name, "function": _Named.of(self.function)}

    def compiled(self, labels: Sequence[Any], classes: Sequence[Any]) -> Callable[..., None]:
        """Return the function as a kernel. Labels that are names reach it as the numbers of their classes, from 1."""
        known = list(dict.fromkeys([*classes, *labels]))
        numbers = labels if all(isinstance(label, int) for label in known) else [known.index(x) + 1 for x in labels]
        key = (self.function, *numbers, *_constants(self.function))
        if key not in _compiled:
            if len(_compiled) >= _MOST_KEPT:
                _compiled.clear()
            _compiled[key] = _kernel_for(self.function, np.array(numbers, dtype=np.int64))
        return _compiled[key]

    @contextmanager
    def faults_explained(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            raise ScenarioError(f"{self.title} failed on an example: {str(error) or repr(error)}", _KEY) from error
