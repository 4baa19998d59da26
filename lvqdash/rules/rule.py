"""What a learning rule is, and how one is chosen by its name."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Self

import numpy as np
from pydantic import BeforeValidator, ModelWrapValidatorHandler, model_validator

from lvqdash.kernels import Flags, Floats
from lvqdash.rules.costs import PairCost
from lvqdash.rules.regions import Averaging, Region
from lvqdash.schema.errors import Key, Range, RuleName, ScenarioError, invalid
from lvqdash.schema.model import Model
from lvqdash.schema.parameters import Parameter, Schedule, parameters_of
from lvqdash.schema.values import choose, plain_name

RULES: dict[str, type["Rule"]] = {}


def rule_name(value: object) -> str:
    """The name of a rule, from that name or from one of its titles."""
    if isinstance(value, str) and value in RULES:
        return value
    titles = {title: name for name, rule in RULES.items() for title in (*rule.titles, *rule.windowless_titles)}
    return choose(value, map(RuleName, RULES), titles | {"k-means": "vq"})


def rule_type(fields: Mapping[Any, Any]) -> type["Rule"]:
    given = {str(key).strip().lower(): value for key, value in fields.items()}
    if given.get("function") is not None:
        return next(kind for kind in Rule.__subclasses__() if not kind.has_theory)
    if (name := given.get("name")) is None:
        raise invalid("is required", "name")
    try:
        return RULES[rule_name(name)]
    except ScenarioError as error:
        raise error.within("name") from None


class Rule(Model):
    """A rule with its own parameters. `Rule(name="lvq21", delta=5)` gives an object of the class of that name.

    To add one, subclass this in a module of its own, and list that in `rules/__init__.py`. Its fields are its keys in
    a scenario. At most one is a `Parameter`, which may follow a schedule and is handed to `modulate`.

    A rule states its f twice, and tests hold one against the other: `modulate` for one example, and `regions` for the
    theory's averages. Other code asks a rule for the traits below, and never for its name.
    """

    name: Annotated[str, BeforeValidator(rule_name)]

    identifier: ClassVar[str]
    """Its `name`."""
    titles: ClassVar[tuple[str, ...]]
    """Its title, and then the one that it has with a window, if that is another."""
    windowless_titles: ClassVar[tuple[str, ...]] = ()
    """Further titles, which it has only without a window."""
    full_name: ClassVar[str] = ""
    """What the title stands for, in the menu and the glossary."""
    summary: ClassVar[str]
    """In plain words, without TeX."""
    formula: ClassVar[str]
    """f, in TeX."""
    notation: ClassVar[str] = ""
    """What the formulas' own symbols mean, with TeX between $ signs."""
    cost_formula: ClassVar[str] = ""
    """The cost per example that it descends, in TeX."""
    averaging: ClassVar[Averaging] = Averaging.STEPS
    supervised: ClassVar[bool] = True
    soft: ClassVar[bool] = False
    """Its parameter also scales the step, so that η/parameter is the rate that matters."""
    window: ClassVar[float] = 0.0
    """The half-width in d_J − d_W of the window as drawn, in units of the parameter."""
    has_critical_window: ClassVar[bool] = False
    """Two prototypes diverge below a width δ_c, and settle above it."""
    has_critical_rate: ClassVar[bool] = False
    """The prototypes never specialise above a rate η_c."""
    is_drawn: ClassVar[bool] = False
    """The user shapes it, and its `stairs` say how."""
    is_own: ClassVar[bool] = False
    """The user has made it, as a drawing or a function, so that its name alone does not say what it does."""
    has_theory: ClassVar[bool] = True
    """If not, it can only be simulated, and sees whole distances where others need only their differences."""
    parameter_key: ClassVar[str | None] = None
    declaration: ClassVar[Parameter | None] = None
    """The key and the declaration of its `Parameter`; both follow from its fields."""

    @staticmethod
    def modulate(d: Floats, right: Flags, parameter: float, f: Floats) -> None:
        """A kernel that sets the non-zero entries of f, given the distances and which prototypes are right."""
        raise NotImplementedError

    def regions(self, right: Sequence[bool]) -> Iterator[Region]:
        """The regions in which f is not zero. As a static method, it lets all objects of a class share their tables."""
        raise NotImplementedError

    def pair_cost(self, parameter: float) -> PairCost | None:
        """The cost that it descends with two prototypes, if the theory of a stored training set covers that."""
        return None

    @classmethod
    def has_pair_cost(cls) -> bool:
        return cls.pair_cost is not Rule.pair_cost

    def compiled(self, labels: Sequence[Any], classes: Sequence[Any]) -> Callable[..., None]:
        """`modulate` for the simulation's compiled loop, given the prototypes' labels."""
        return self.modulate

    def faults_explained(self) -> AbstractContextManager[None]:
        """Around calls of that kernel, if it is the user's own code."""
        return nullcontext()

    @property
    def stairs(self) -> Floats:
        """[(where it begins in d_J − d_W, f_J, f_W), step]. Only a drawn rule has any."""
        return np.zeros((3, 0))

    @property
    def strength(self) -> float:
        """The largest |f|, where no softness scales it."""
        return 1.0

    @property
    def parameter(self) -> float | Schedule | None:
        return getattr(self, self.field_name(self.parameter_key)) if self.parameter_key else None

    @property
    def title(self) -> str:
        return self.titles[0 if self.parameter is None else -1]

    @property
    def has_hard_window(self) -> bool:
        return self.averaging == Averaging.STEPS and self.parameter is not None

    @classmethod
    def __pydantic_init_subclass__(cls, **options: Any) -> None:
        super().__pydantic_init_subclass__(**options)
        cls.parameter_key, cls.declaration = next(iter(parameters_of(cls).items()), (None, None))
        if "identifier" in vars(cls):
            RULES[cls.identifier] = cls

    @classmethod
    def long_title(cls) -> str:
        return ": ".join(filter(None, [cls.titles[0], "" if cls.is_own else cls.full_name]))

    @classmethod
    def usual(cls) -> Self:
        """With its parameter where the slider starts."""
        return cls.read({cls.parameter_key: cls.declaration.default} if cls.declaration else {})

    @classmethod
    def variants(cls) -> Iterable[type[Model]]:
        return RULES.values() if cls is Rule else [cls]

    if TYPE_CHECKING:  # else a type checker would allow `name` alone

        def __init__(self, /, **fields: Any) -> None: ...

    def __new__(cls, /, **fields: Any) -> Self:
        chosen: Any = rule_type(fields) if cls is Rule else cls
        return super().__new__(chosen)

    @model_validator(mode="wrap")
    @classmethod
    def _of_its_class(cls, given: Any, validate: ModelWrapValidatorHandler[Self]) -> Any:
        given = {"name": given} if isinstance(given, str) else {"function": given} if callable(given) else given
        return rule_type(given).read(given) if cls is Rule and isinstance(given, Mapping) else validate(given)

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
        """Another rule's key may be given as unset or off."""
        if key == owner.parameter_key and value is not None:
            takes = Key(cls.parameter_key) if cls.parameter_key else "no parameter"
            raise invalid(["is not used by ", RuleName(cls.identifier), ", which takes ", takes], key)
        if str(value).lower() not in ("none", "false", "0", "no", "off"):
            raise invalid(["is for ", RuleName(owner.identifier), " alone, not ", RuleName(cls.identifier)], key)

    def __getattr__(self, name: str) -> Any:
        """The other rules' keys read as None."""
        if any(name in rule.model_fields for rule in RULES.values()):
            return None
        raise AttributeError(f"{type(self).__name__} has no attribute {name!r}")

    def model_copy(self, *, update: Mapping[str, Any] | None = None, deep: bool = False) -> Any:
        """A new name makes an object of another class."""
        changes = dict(update or {})
        chosen = rule_type(changes if "name" in changes else self.to_dict() | changes)
        replaced = {chosen._spellings.get(key.lower()) for key in changes}
        kept = {key: value for key, value in self.to_dict().items() if key in set(chosen.known_keys()) - replaced}
        return chosen.read(kept | changes)
