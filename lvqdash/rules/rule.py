"""What a learning rule is, and how one is chosen by its name."""

import textwrap
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Self

import numpy as np
from pydantic import BeforeValidator, Field, ModelWrapValidatorHandler, model_validator

from lvqdash.kernels import Flags, Floats
from lvqdash.rules.costs import PairCost
from lvqdash.rules.regions import Averaging, Region
from lvqdash.schema.documented import Documented
from lvqdash.schema.errors import Key, Range, RuleName, ScenarioError, invalid
from lvqdash.schema.model import Model
from lvqdash.schema.parameters import Parameter, Schedule, parameters_of
from lvqdash.schema.values import choose, plain_name

RULES: dict[str, type["Rule"]] = {}
"""The class of each rule by its name, in the order of the menu."""
_WITH_METRIC = {
    "grlvq": "GRLVQ is GLVQ with a learned relevance for each group of features",
    "gmlvq": "GMLVQ is GLVQ with a learned matrix, on the playground or in the task data",
}
"""What each of these names stands for. They are no rules of their own here."""


def rule_name(value: object, key: str = "") -> str:
    """Return the name of a rule, given that name or one of its titles. Anything else raises an error for `key`."""
    if isinstance(value, str) and value in RULES:
        return value
    if title := _WITH_METRIC.get(plain_name(value) if isinstance(value, str) else ""):
        advice = [RuleName("glvq"), " with ", Key("rule.v_g"), " = 5, and set ", Key("metric_rate"), " = 0.2"]
        raise ScenarioError([f"{title}; choose ", *advice], key)
    titles = {title: name for name, rule in RULES.items() for title in (*rule.titles, *rule.windowless_titles)}
    return choose(value, map(RuleName, RULES), titles | {"k-means": "vq"}, key)


def rule_type(fields: Mapping[Any, Any]) -> type["Rule"]:
    """Return the class of rule that these fields describe, before they are checked."""
    given = {str(key).strip().lower(): value for key, value in fields.items()}
    if given.get("function") is not None:
        # This finds `Function`, which is not in `RULES` and whose module imports this one.
        return next(kind for kind in Rule.__subclasses__() if "function" in kind.model_fields)
    if given.get("name") is None:
        raise invalid("is required", "name")
    return RULES[rule_name(given["name"], key="name")]


class Rule(Documented):
    """A learning rule with its own parameters.

    An example ξ moves each prototype S by Δw_S = (η/N) f_S (ξ − w_S). The rule gives the strengths f from the squared
    distances d_S = (ξ − w_S)². A prototype is called right if it has the example's label, and wrong otherwise. J is the
    nearest right one, and W the nearest wrong one.

        Rule(name="lvq1")
        Rule(name="lvq21", delta=5)
        Rule(name="ng", lam=Schedule(times=[0, 50], values=[2, 0]))
        Rule(name="som", lam=1, rows=4)
        Rule(name="steps", edges=[-2], right=[0, 1], wrong=[0, -1])
        Rule(function=lambda d: 1.0 * (d == d.min()))

    In the rule `steps`, the edges rise, and `right` and `wrong` each have one entry more than there are edges.

    A function returns f for each prototype. It takes `(d, labels, label)`: the squared distances, the prototypes'
    labels and the example's label; or `(d)` alone if it uses no labels. Numba must be able to compile it. It has no
    theory, so only `Simulation`, `Data` and `Ranking` take it.

    To add a rule to the package, subclass this in a module of its own, and list that in `rules/__init__.py`. Its fields
    are its keys in a scenario. At most one is a `Parameter`, which may follow a schedule and is handed to `modulate`.
    The theory reads it as the rule's `averaging` says, which by default is as the width of a hard window.

    A rule states its f twice, and tests hold one against the other: `modulate` for one example, and `regions` for the
    theory's averages. Other code asks a rule for its traits, such as `supervised`, and never for its name.
    """

    name: Annotated[str, BeforeValidator(rule_name)] = Field(
        description="The name of the rule, or its title, such as `lvq21` or `LVQ 2.1`."
    )

    identifier: ClassVar[str]
    """The `name` of the rules of this class."""
    titles: ClassVar[tuple[str, ...]]
    """The title, followed by the one that it has with a window, if that is another."""
    windowless_titles: ClassVar[tuple[str, ...]] = ()
    """Further titles, which it has only without a window."""
    full_name: ClassVar[str] = ""
    """The words that the title stands for, in the menu and the glossary."""
    summary: ClassVar[str] = ""
    """A description in plain words, without TeX."""
    formula: ClassVar[str]
    """The formula for f, in TeX."""
    notation: ClassVar[str] = ""
    """The meaning of the formulas' own symbols, with TeX between $ signs."""
    cost_formula: ClassVar[str] = ""
    """The cost per example that it descends, in TeX."""
    averaging: ClassVar[Averaging] = Averaging.STEPS
    """The way in which the theory takes its averages."""
    supervised: ClassVar[bool] = True
    """It uses the examples' labels."""
    soft: ClassVar[bool] = False
    """Its parameter is a softness, which also scales the step, so that η/parameter is the rate that matters."""
    is_balanced: ClassVar[bool] = False
    """Its f sum to 0, or can be drawn so. Then the ξ² in the distances cancels, which a learned metric needs."""
    window: ClassVar[float] = 0.0
    """The half-width in d_J − d_W of the window as drawn, in units of the parameter."""
    has_critical_window: ClassVar[bool] = False
    """Two prototypes diverge below a width δ_c, and settle above it."""
    has_critical_rate: ClassVar[bool] = False
    """The prototypes never specialise above a rate η_c."""
    is_own: ClassVar[bool] = False
    """The user has made it, as a drawing or a function, so that its name alone does not say what it does."""
    has_theory: ClassVar[bool] = True
    """The theory covers it.

    A rule without one can only be simulated, and sees whole distances where the others need only their differences.
    """
    is_map: ClassVar[bool] = False
    """Its prototypes sit on a `grid`. It is trained only on actual points."""
    parameter_key: ClassVar[str | None] = None
    """The key of its `Parameter`, which is found among its fields."""
    declaration: ClassVar[Parameter | None] = None
    """The `Parameter` itself."""

    @staticmethod
    def modulate(d: Floats, right: Flags, parameter: float, f: Floats) -> None:
        """Set the entries of f that are not zero, for one example. A rule overrides this with a Numba kernel.

        `d`, `right` and `f` have an entry for each prototype: its squared distance, whether it has the example's label,
        and its strength, which is 0 to begin with. `parameter` is the value at this time, or ∞ if there is none.
        """
        raise NotImplementedError

    def regions(self, right: Sequence[bool]) -> Iterator[Region]:
        """Yield the regions in which f is not zero, given which prototypes have the example's label.

        If a rule makes this a static method, all objects of its class share their tables of regions.
        """
        raise NotImplementedError

    def pair_cost(self, parameter: float) -> PairCost | None:
        """Return the cost that it descends with two prototypes, if the theory of a stored training set covers that."""
        return None

    @classmethod
    def has_pair_cost(cls) -> bool:
        """Return whether the theory of a stored training set covers rules of this class."""
        return cls.pair_cost is not Rule.pair_cost

    def compiled(self, labels: Sequence[Any], classes: Sequence[Any]) -> Callable[..., None]:
        """Return the kernel that the simulation calls for `modulate`, given the prototypes' labels and the classes."""
        return self.modulate

    def faults_explained(self) -> AbstractContextManager[None]:
        """Return a context for calls of that kernel, which turns a fault in the user's code into `ScenarioError`."""
        return nullcontext()

    @property
    def stairs(self) -> Floats:
        """Return the steps of a drawn rule, in an array of the shape [3, step]; any other rule has no steps.

        The rows hold the value of d_J − d_W at which each step begins, its f_J, and its f_W.
        """
        return np.zeros((3, 0))

    def grid(self, K: int) -> Floats:
        """Return the squared distances on the grid between a map's K prototypes, as [K, K]. Other rules have none."""
        return np.zeros((0, 0))

    @property
    def strength(self) -> float:
        """Return the largest |f|, for a rule whose f is not scaled by a softness."""
        return 1.0

    @property
    def can_learn_metric(self) -> bool:
        """Return whether the f of this very rule sum to 0."""
        return self.is_balanced

    @property
    def parameter(self) -> float | Schedule | None:
        """Return the value of its `Parameter`, or None if it has none or that is left out."""
        return getattr(self, self.field_name(self.parameter_key)) if self.parameter_key else None

    @property
    def title(self) -> str:
        """Return its name as a page shows it, such as LFM without a window and LFM-W with one."""
        return self.titles[0 if self.parameter is None else -1]

    @property
    def has_hard_window(self) -> bool:
        """Return whether it ignores all examples outside a window of the width `parameter`."""
        return self.averaging == Averaging.STEPS and self.parameter is not None

    @classmethod
    def __pydantic_init_subclass__(cls, **options: Any) -> None:
        """Find a new rule's parameter, and enter the rule into `RULES` and into the help of `Rule`."""
        super().__pydantic_init_subclass__(**options)
        cls.parameter_key, cls.declaration = next(iter(parameters_of(cls).items()), (None, None))
        if "identifier" in vars(cls):
            RULES[cls.identifier] = cls
            _, *own_fields = cls.field_entries()
            heading = textwrap.fill(f"The rule `{cls.identifier}` ({cls.long_title()}). {cls.summary}", 100)
            Rule.__doc__ = "\n".join([str(Rule.__doc__), "", heading, *own_fields])

    @classmethod
    def long_title(cls) -> str:
        """Return the title together with what it stands for, as in "LFM: learning from mistakes"."""
        return f"{cls.titles[0]}: {cls.full_name}" if cls.full_name and not cls.is_own else cls.titles[0]

    @classmethod
    def usual(cls) -> Self:
        """Return a rule of this class with its parameter where the slider starts."""
        return cls.read({cls.parameter_key: cls.declaration.default} if cls.declaration else {})

    @classmethod
    def variants(cls) -> Iterable[type[Model]]:
        """Return the classes that a field of this type may hold, which for `Rule` are those of all rules."""
        return RULES.values() if cls is Rule else [cls]

    if TYPE_CHECKING:  # Without this, a type checker would allow no argument but `name`.

        def __init__(self, /, **fields: Any) -> None: ...

    def __new__(cls, /, **fields: Any) -> Self:
        chosen: Any = rule_type(fields) if cls is Rule else cls
        return super().__new__(chosen)

    @model_validator(mode="wrap")
    @classmethod
    def _of_its_class(cls, given: Any, validate: ModelWrapValidatorHandler[Self]) -> Any:
        """Read a name, a function or a dict as a rule of the class that it stands for."""
        if isinstance(given, str):
            given = {"name": given}
        elif callable(given):
            given = {"function": given}
        if cls is Rule and isinstance(given, Mapping):
            return rule_type(given).read(given)
        return validate(given)

    @classmethod
    def _prepare(cls, fields: dict[str, Any]) -> dict[str, Any]:
        for written in [key for key in fields if key not in cls.known_keys()]:
            for owner in (rule for rule in RULES.values() if written.lower() in rule._spellings):
                cls._refuse(owner, owner._spellings[written.lower()], fields.pop(written, None))
        key = cls.parameter_key or ""
        if key in fields:
            for title in cls.windowless_titles:
                if plain_name(str(fields.get("name"))) == plain_name(title):
                    raise ScenarioError([f"{title} has no window; with one, name it ", RuleName(cls.identifier)], key)
        elif cls.declaration and not cls.declaration.unlimited:
            limits = Range(*cls.declaration.limits)
            raise invalid(["is required for ", RuleName(cls.identifier), ": a number", limits], key)
        return {"name": cls.identifier} | fields

    @classmethod
    def _refuse(cls, owner: type["Rule"], key: str, value: object) -> None:
        """Refuse a key that belongs to the rule `owner`, unless its value only says that it is unset or off."""
        if key == owner.parameter_key and value is not None:
            takes = Key(cls.parameter_key) if cls.parameter_key else "no parameter"
            raise invalid(["is not used by ", RuleName(cls.identifier), ", which takes ", takes], key)
        if str(value).lower() not in ("none", "false", "0", "no", "off"):
            raise invalid(["is for ", RuleName(owner.identifier), " alone, not ", RuleName(cls.identifier)], key)

    def __getattr__(self, name: str) -> Any:
        """Return None for a field that only other rules have."""
        if any(name in rule.model_fields for rule in RULES.values()):
            return None
        raise AttributeError(f"{type(self).__name__} has no attribute {name!r}")

    def model_copy(self, *, update: Mapping[str, Any] | None = None, deep: bool = False) -> Any:
        """Return a checked copy with some fields changed. A new name makes an object of another class."""
        changes = dict(update or {})
        chosen = rule_type(changes if "name" in changes else self.to_dict() | changes)
        replaced = {chosen._spellings.get(key.lower()) for key in changes}
        kept = {key: value for key, value in self.to_dict().items() if key in chosen.known_keys() - replaced}
        return chosen.read(kept | changes)
