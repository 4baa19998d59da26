"""Naming a rule, and a scenario by how it differs from others."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from lvqdash.figures.text import format_number, subscript
from lvqdash.rules import Rule
from lvqdash.scenario.common import Scenario
from lvqdash.scenario.edits.priors import scheduled, starting_priors
from lvqdash.scenario.equilibrium import StoredSet
from lvqdash.scenario.keys import lookup
from lvqdash.scenario.learner import Learner
from lvqdash.schema.parameters import parameters_of

_MOST_NAMED = 3
_DIGITS = (4, 7, 12)
"""More are shown only where fewer would give two values the same name."""


class _Fact(NamedTuple):
    value: Any
    words: str


def _schedule_words(schedule: Mapping[str, list[float]], time: str, digits: int) -> str:
    times, values = ([format_number(each, digits) for each in schedule[part]] for part in ("times", "values"))
    if len(set(values)) == 1:
        return f"stays at {values[0]}"
    if len(values) > 2 and values[2:] == values[:-2]:
        return f"swings between {values[0]} and {values[1]}, first turning at {time} = {times[1]}"
    if len(values) > 2:
        (low, high), ends = (pick(schedule["values"]) for pick in (min, max)), schedule["values"][:: len(values) - 1]
        beyond = [format_number(each, digits) for each in (low, high) if each not in ends]
        return f"from {values[0]} {'via ' * bool(beyond)}{' and '.join(beyond)} to {values[-1]}".replace("  ", " ")
    change = f"from {values[0]} to {values[1]}"
    if times[0] == times[1]:
        return f"switches {change} at {time} = {times[1]}"
    return f"ramps {change} " + (f"by {time} = {times[1]}" if times[0] == "0" else f"over {time} = {'–'.join(times)}")


def equation(symbol: str, value: Any, time: str = "α", digits: int = _DIGITS[0]) -> str:
    """For a number or a schedule."""
    if isinstance(value, dict):
        return f"{symbol} {_schedule_words(value, time, digits)}"
    if value == 0 and symbol.startswith("η"):
        return f"{symbol} → 0"
    return f"{symbol} = {format_number(value, digits)}"


def rule_words(rule: Rule) -> str:
    """Its title and its parameter."""
    windowless = rule.windowless_titles if rule.parameter is None else ()
    parts, declared = (
        [windowless[0] if windowless else rule.title, *["normalised"] * bool(rule.normalised)],
        rule.declaration,
    )
    if declared and rule.parameter is not None:
        parts.append(equation(declared.symbol, rule.to_dict()[str(rule.parameter_key)]))
    return ", ".join([*parts, _count_words(rule)] if rule.is_drawn else parts)


def _count_words(rule: Rule) -> str:
    return f"{len(rule.right)} step{'s' * bool(rule.edges)}"


def step_name(part: str, index: int) -> str:
    """Of an entry of a drawn rule's `edges`, `right` or `wrong`."""
    return {"edges": "edge {}", "right": "f_J on step {}", "wrong": "f_W on step {}"}[part].format(index + 1)


def _steps(rule: Rule, digits: int) -> dict[str, _Fact]:
    return {"count": _Fact(len(rule.edges), _count_words(rule))} | {
        f"{part} {index} of {len(rule.edges)}": _Fact(value, equation(step_name(part, index), value, digits=digits))
        for part in ("edges", "right", "wrong")
        for index, value in enumerate(getattr(rule, part))
    }


def _numbers(scenario: Scenario, digits: int) -> dict[str, _Fact]:
    """The facts that a slider sets."""
    fields, M, facts = scenario.to_dict(), len(scenario.clusters), dict[str, _Fact]()

    def fact(symbol: str, value: Any) -> _Fact:
        return _Fact(value, equation(symbol, value, scenario.time_symbol, digits))

    for key, parameter in parameters_of(type(scenario)).items():
        values = [lookup(fields, key.replace("*", str(sigma))) for sigma in range(M if "*" in key else 1)]
        if key == "clusters.*.p":
            changing, starts = scheduled(fields["clusters"]), starting_priors(fields["clusters"])
            for sigma in [changing or 0] if M == 2 else range(M):
                value = values[sigma] if sigma == changing else starts[sigma]
                symbol = f"p{subscript(sigma)}" + "(0)" * (changing not in (None, sigma))
                facts[f"{key}{sigma}"] = fact(symbol, value)
        elif key == "clusters.*.ell" and len(set(values)) == 1:
            facts[key] = fact(parameter.symbol, values[0])
        elif "*" in key:
            facts |= {f"{key}{s}": fact(parameter.symbol + subscript(s), value) for s, value in enumerate(values)}
        elif values[0] is not None and key != "K":
            facts[key] = fact(parameter.symbol, values[0])
        elif parameter.unlimited and isinstance(scenario, Learner) and key == f"rule.{scenario.rule.parameter_key}":
            facts[key] = _Fact(None, f"no {parameter.name.lower()}")
    return facts


def _facts(scenario: Scenario, digits: int) -> dict[str, _Fact]:
    """For each thing that can differ, its value and how to say it, the most telling first."""
    K, M, facts = len(scenario.labels), len(scenario.clusters), dict[str, _Fact]()
    if isinstance(scenario, Learner):
        rule, start = scenario.rule, scenario.init
        facts["rule"] = _Fact((rule.name, rule.has_theory or rule.title), rule.title)
        facts |= _steps(rule, digits) if rule.is_drawn else {}
        if "normalised" in rule.known_keys():
            facts["normalised"] = _Fact(bool(rule.normalised), "normalised" if rule.normalised else "not normalised")
        facts["init"] = _Fact((start.R, start.Q), "another start" if start.R or start.Q else "start at the origin")
    if isinstance(scenario, StoredSet):
        facts["alphas"] = _Fact(scenario.alphas, equation("α̃", scenario.alphas[0], digits=digits))
    facts |= {"K": _Fact(K, f"K = {K}"), "M": _Fact(M, f"{M} cluster{'s' * (M > 1)}")} | _numbers(scenario, digits)
    facts[f"overlaps of {M}"] = _Fact(scenario.mixture.T.tolist(), "other overlaps")
    facts[f"classes of {M}"] = _Fact(scenario.cluster_labels, "classes " + ", ".join(map(str, scenario.cluster_labels)))
    facts[f"labels of {K}"] = _Fact(scenario.labels, "labels " + ", ".join(map(str, scenario.labels)))
    return facts


class _Described:
    """A scenario with its facts, which are compared with those of many others."""

    def __init__(self, scenario: Scenario) -> None:
        self.scenario, self.facts = scenario, _facts(scenario, _DIGITS[0])

    def differing(self, other: "_Described") -> list[str]:
        """The facts' keys. Those that follow from another difference, as the labels do from K, are left out."""
        keys = []
        for key, fact in self.facts.items():
            implied = " of " in key or (key == "normalised" and not fact.value)
            keys += [key] * (other.facts[key].value != fact.value if key in other.facts else not implied)
        return keys

    def _words(self, key: str, others: Sequence["_Described"]) -> str:
        own = self.facts[key]
        alike = [
            other for other in others if (fact := other.facts.get(key)) and fact != own and fact.words == own.words
        ]
        for digits in _DIGITS[1:] if alike else ():
            words = _facts(self.scenario, digits)[key].words
            if all(_facts(other.scenario, digits)[key].words != words for other in alike):
                return words
        return own.words

    def name(self, keys: Sequence[str], others: Sequence["_Described"], alike: str = "") -> str:
        """Return a few of these facts, among them one that tells the scenario from each of the others.

        A scenario that equals the first of them is called `alike`.
        """
        chosen: list[str] = []
        for differing in map(self.differing, others if len(keys) > _MOST_NAMED else ()):
            if not any(key in differing for key in chosen):
                chosen += [key for key in keys if key in differing][:1]
        chosen += [key for key in keys if key not in chosen][: max(_MOST_NAMED - len(chosen), 0)]
        if len(drawn := [key for key in keys if key.startswith(("edges ", "right ", "wrong "))]) > 2:
            # A list of heights tells less than a look at the plot.
            rest = [key for key in keys if key not in drawn]
            return f"{self.name(rest, others)}, other steps" if rest else "other steps"
        said = [self._words(key, others) for key in keys if key in chosen]
        if not said:
            return alike if self.scenario.filled() == others[0].scenario.filled() else "other settings"
        return ", ".join(said) + (f" and {len(keys) - len(said)} more" if len(keys) > len(said) else "")


def _whole_name(scenario: Scenario) -> str:
    """Return the name of a run that has nothing to differ from."""
    if isinstance(scenario, StoredSet):
        return scenario.cost.title
    return rule_words(scenario.rule) if isinstance(scenario, Learner) else scenario.task


_described = lru_cache(maxsize=64)(_Described)


@lru_cache(maxsize=64)
def difference(scenario: Scenario, *others: Scenario) -> str:
    """What is true of `scenario` and not of all the others, in a few words; `v_G` stands for a subscript."""
    own, theirs = _described(scenario), list(map(_described, others))
    differing = {key for other in theirs for key in own.differing(other)}
    return own.name([key for key in own.facts if key in differing], theirs, _whole_name(scenario))


@lru_cache(maxsize=64)
def _pin_names(scenarios: tuple[Scenario, ...], alike: str) -> list[str]:
    shown, *pins = map(_described, scenarios)
    return [pin.name(pin.differing(shown), [shown, *pins[:i], *pins[i + 1 :]], alike) for i, pin in enumerate(pins)]


def pin_names(pins: Mapping[int, Scenario], shown: Scenario, alike: str = "") -> dict[int, str]:
    """Return a name of its own for each pin, by its number. Where words cannot tell two apart, the number does.

    A pin that equals the scenario shown is called `alike`, or by default a name that needs no page beside it.
    """
    names = _pin_names((shown, *pins.values()), alike or f"{_whole_name(shown)}, pinned") if pins else []
    return {n: name + f" (pin {n})" * (names.count(name) > 1) for n, name in zip(pins, names, strict=True)}
