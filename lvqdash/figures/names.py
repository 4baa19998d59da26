"""Names for a rule, and for a scenario by how it differs from others.

A scenario is described by facts, such as "η = 0.5", which are compared by their keys. Every declared parameter gives a
fact. A key such as "labels of 3" holds a count, and so is compared only among scenarios with the same count.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from lvqdash.figures.text import format_number, subscript
from lvqdash.rules import Rule
from lvqdash.rules.som import SelfOrganisingMap
from lvqdash.rules.steps import Steps
from lvqdash.scenario.common import Scenario
from lvqdash.scenario.data import OnTable
from lvqdash.scenario.edits.features import has_sliders
from lvqdash.scenario.edits.priors import scheduled, starting_priors
from lvqdash.scenario.equilibrium import StoredSet
from lvqdash.scenario.features import FeatureGroup
from lvqdash.scenario.keys import Fields, lookup
from lvqdash.scenario.learner import Learner
from lvqdash.schema.parameters import parameters_of
from lvqdash.tables.dataset import DEFAULT_ROWS, NOISE
from lvqdash.tables.fit import treatment_of

_STEP_NAMES = {"edges": "edge {}", "right": "f_J on step {}", "wrong": "f_W on step {}"}
_DATA_WORDS = {None: "your table", "breast_cancer": "breast cancer", "clusters": "Gaussian clusters", "xor": "XOR"}
"""The words for the data whose `dataset.name` would not do."""
_START_WORDS: dict[Any, str] = {
    None: "the usual start", "origin": "start at the origin", "rows": "start on rows", "means": "start on the means",
}  # fmt: skip
_MOST_NAMED = 3
_MOST_EXPLAINED = 2
"""A name of more facts than this has no room to say what its symbols stand for."""
_DIGITS = (4, 7, 12)
"""The numbers of digits that are tried in turn, until two different values have different names."""


class _Fact(NamedTuple):
    """A thing in which scenarios can differ, as the value that is compared and the words that state it."""

    value: Any
    words: str
    meaning: str = ""
    """The name of the symbol with which the words begin, if they do."""


def _schedule_words(schedule: Mapping[str, list[float]], time: str, digits: int) -> str:
    numbers = schedule["values"]
    values = [format_number(each, digits) for each in numbers]
    times = [format_number(each, digits) for each in schedule["times"]]
    if len(set(values)) == 1:
        return f"stays at {values[0]}"
    if len(values) > 2 and values[2:] == values[:-2]:
        return f"swings between {values[0]} and {values[1]}, first turning at {time} = {times[1]}"
    change = f"from {values[0]} to {values[-1]}"
    if len(values) > 2:
        ends = numbers[0], numbers[-1]
        beyond = [format_number(each, digits) for each in (min(numbers), max(numbers)) if each not in ends]
        return f"from {values[0]} via {' and '.join(beyond)} to {values[-1]}" if beyond else change
    if times[0] == times[1]:
        return f"switches {change} at {time} = {times[1]}"
    if times[0] == "0":
        return f"ramps {change} by {time} = {times[1]}"
    return f"ramps {change} over {time} = {'–'.join(times)}"


def equation(symbol: str, value: Any, time: str = "α", digits: int = _DIGITS[0]) -> str:
    """Return the words for a setting, whose `value` is a number or a schedule's dict. `time` is the symbol of time."""
    if isinstance(value, dict):
        return f"{symbol} {_schedule_words(value, time, digits)}"
    if value == 0 and symbol.startswith("η"):
        return f"{symbol} → 0"
    return f"{symbol} = {format_number(value, digits)}"


def rule_words(rule: Rule) -> str:
    """Return a rule's title and its settings."""
    parts = [rule.windowless_titles[0] if rule.windowless_titles and rule.parameter is None else rule.title]
    if rule.normalised:
        parts.append("normalised")
    if rule.declaration and rule.parameter is not None:
        parts.append(equation(rule.declaration.symbol, rule.to_dict()[str(rule.parameter_key)]))
    if drawing := _drawing_facts(rule, _DIGITS[0]):
        parts.append(drawing["count"].words)
    if isinstance(rule, SelfOrganisingMap):
        parts.append(_grid_words(rule))
    return ", ".join(parts)


def _counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count} {noun}s"


def _grid_words(rule: SelfOrganisingMap) -> str:
    return "chain" if rule.rows == 1 else f"grid of {rule.rows} rows"


def step_name(part: str, index: int) -> str:
    """Return the name of an entry of a drawn rule's `edges`, `right` or `wrong`."""
    return _STEP_NAMES[part].format(index + 1)


def _drawing_facts(rule: Rule, digits: int) -> dict[str, _Fact]:
    """Return the number of a drawn rule's steps, and each edge and height. Other rules have no such facts."""
    if not isinstance(rule, Steps):
        return {}
    count = len(rule.right)
    facts = {"count": _Fact(count, _counted(count, "step"))}
    for part in _STEP_NAMES:
        for index, value in enumerate(getattr(rule, part)):
            facts[f"{part} {index} of {count}"] = _Fact(value, equation(step_name(part, index), value, digits=digits))
    return facts


def _priors(clusters: Sequence[Fields]) -> Iterator[tuple[int, str, Any]]:
    """Yield the cluster, the symbol and the value of each prior. Of two priors, one says all."""
    if not clusters:
        return
    changing, starts = scheduled(clusters), starting_priors(clusters)
    for sigma in [changing or 0] if len(clusters) == 2 else range(len(clusters)):
        symbol = f"p{subscript(sigma)}"
        if sigma == changing:
            yield sigma, symbol, clusters[sigma]["p"]
        else:
            yield sigma, symbol if changing is None else f"{symbol}(0)", starts[sigma]


def _parameter_facts(scenario: Scenario, digits: int) -> dict[str, _Fact]:
    """Return a fact for each declared parameter. One of the clusters, whose key has a `*`, gives a fact for each.

    Those of the groups of features are left to `_feature_facts`.
    """
    fields = scenario.to_dict()
    facts = {}

    def add(key: str, name: str, symbol: str, value: Any) -> None:
        facts[key] = _Fact(value, equation(symbol, value, scenario.time_symbol, digits), name.lower())

    for key, parameter in parameters_of(type(scenario)).items():
        if key == "clusters.*.p":
            for sigma, symbol, value in _priors(fields.get("clusters", ())):
                add(f"{key}{sigma}", parameter.name, symbol, value)
        elif key.startswith("features."):
            continue
        elif key == "metric_rate":
            if rate := fields[key]:
                add(key, "metric's rate", parameter.symbol, rate)
            else:
                facts[key] = _Fact(0, "no learned metric")
        elif "*" in key:
            values = [lookup(fields, key.replace("*", str(sigma))) for sigma in range(len(scenario.clusters))]
            if key == "clusters.*.ell" and len(set(values)) == 1:
                add(key, parameter.name, parameter.symbol, values[0])
            else:
                for sigma, value in enumerate(values):
                    add(f"{key}{sigma}", parameter.name, parameter.symbol + subscript(sigma), value)
        elif key != "K" and (value := lookup(fields, key)) is not None:
            add(key, parameter.name, parameter.symbol, value)
        elif parameter.unlimited and isinstance(scenario, Learner) and key == f"rule.{scenario.rule.parameter_key}":
            facts[key] = _Fact(None, f"no {parameter.name.lower()}")
    return facts


def _rule_facts(rule: Rule, digits: int) -> dict[str, _Fact]:
    facts = {"rule": _Fact((rule.name, rule.has_theory or rule.title), rule.title)} | _drawing_facts(rule, digits)
    if "normalised" in rule.known_keys():
        facts["normalised"] = _Fact(bool(rule.normalised), "normalised" if rule.normalised else "not normalised")
    if isinstance(rule, SelfOrganisingMap):
        facts["grid"] = _Fact(rule.rows, _grid_words(rule))
    return facts


def _cluster_facts(scenario: Scenario) -> dict[str, _Fact]:
    """Return the facts of the clusters that are no declared parameters."""
    M, labels = len(scenario.clusters), scenario.cluster_labels
    return {
        f"overlaps of {M}": _Fact(scenario.mixture.T.round(9).tolist(), "other overlaps"),
        f"classes of {M}": _Fact(labels, "classes " + ", ".join(map(str, labels))),
    }


def _feature_facts(scenario: Scenario, digits: int) -> dict[str, _Fact]:
    """Return the facts of the groups of features. Two groups are told by the settings of the second, the noisy one."""
    groups = scenario.features or ()
    if not has_sliders(groups):
        words = f"{_counted(len(groups), 'group')} of features" if groups else "round clusters"
        return {"groups": _Fact(len(groups), words), f"features of {len(groups)}": _Fact(groups, "other features")}
    quiet, noisy = groups
    facts = {}
    for key, value in (("share", noisy.share), ("variance", noisy.variance), ("signal", noisy.signal_or_share)):
        words = equation(parameters_of(FeatureGroup)[key].symbol, value, digits=digits)
        facts[f"noisy {key}"] = _Fact(value, words, f"noisy features' {key}")
    return facts | {"variance of quiet features": _Fact(quiet.variance, "other quiet features")}


def _dataset_facts(scenario: OnTable, digits: int) -> dict[str, _Fact]:
    """Return the facts of the points. Those that only some data have are compared only among the same data."""
    dataset = scenario.dataset
    name, points, has_labels = dataset.name, dataset.points or (), dataset.labelled is not False
    words = _counted(len(points), "drawn point") if name == "drawn" else _DATA_WORDS.get(name, str(name))
    standardised, whitened = treatment_of(dataset, dataset.is_made, has_labels)
    rows, noise = dataset.rows or DEFAULT_ROWS, NOISE.default if dataset.noise is None else dataset.noise
    treatment = "whitened" if whitened else "standardised" if standardised else "not standardised"
    classes = f"{len(dataset.classes)} chosen classes" if dataset.classes else "all classes"
    particular = {
        "rows": _Fact(rows, _counted(rows, "point")),
        "noise": _Fact(noise, equation(NOISE.symbol, noise, digits=digits), NOISE.name.lower()),
        "dimension": _Fact(scenario.dimension, equation("N", scenario.dimension), "dimension"),
        "label": _Fact(dataset.label, "labels from another column"),
        "classes": _Fact(dataset.classes, classes),
        "columns": _Fact((dataset.leave_out, dataset.keep, dataset.decimal), "other columns"),
        "treatment": _Fact(treatment, treatment),
    }
    facts = {"data": _Fact((name, len(points)), words), f"points of {len(points)}": _Fact(points, "other points")}
    facts["labelled"] = _Fact(has_labels, "with labels" if has_labels else "without labels")
    facts |= {f"{key} of {name}": fact for key, fact in particular.items()}
    share = f"{format_number(100 * dataset.test_share, digits)} % held out"
    return facts | {"held out": _Fact(dataset.test_share, share)}


def _table_facts(scenario: OnTable, digits: int) -> dict[str, _Fact]:
    """Return all the facts of training on actual points, with the most telling first."""
    start, K, rule = scenario.init, scenario.count, scenario.rule
    facts = _rule_facts(rule, digits) | _dataset_facts(scenario, digits)
    facts["K"] = _Fact(K, f"K = {K}", "prototypes") if K else _Fact(None, "the usual K")
    place = "another start" if start.points or start.is_spelt_out else _START_WORDS[start.at]
    facts["init"] = _Fact((start.at, start.R, start.Q), place)
    for key, fact in _parameter_facts(scenario, digits).items():
        if key.startswith("clusters."):
            facts[f"{key} of {len(scenario.clusters)}"] = fact
        elif key == "lambda_decay":
            if rule.lam:
                facts[f"{key} of a neighbourhood"] = fact
        elif not key.startswith("dataset."):
            facts[key] = fact
    if scenario.epochs is not None:
        length = format_number(scenario.epochs, digits)
        facts["epochs"] = _Fact(scenario.epochs, "1 epoch" if length == "1" else f"{length} epochs")
    facts["order"] = _Fact(scenario.order, "rows in turn" if scenario.order == "in_turn" else "rows at random")
    facts["seed"] = _Fact(scenario.seed, f"seed {scenario.seed}")
    facts["runs"] = _Fact(scenario.runs, _counted(scenario.runs, "run"))
    facts[f"labels of {K}"] = _Fact(scenario.prototypes, "other labels")
    if scenario.is_on_clusters:
        facts["M of clusters"] = _Fact(len(scenario.clusters), _counted(len(scenario.clusters), "cluster"))
        shape = "noisy features" if scenario.features else "round clusters"
        facts |= _cluster_facts(scenario) | {"features of clusters": _Fact(scenario.features, shape)}
    return facts


def _facts(scenario: Scenario, digits: int) -> dict[str, _Fact]:
    """Return all the facts of a scenario, with the most telling first."""
    if isinstance(scenario, OnTable):
        return _table_facts(scenario, digits)
    K, M = len(scenario.labels), len(scenario.clusters)
    facts: dict[str, _Fact] = {}
    if isinstance(scenario, Learner):
        start = scenario.init
        facts |= _rule_facts(scenario.rule, digits)
        facts["init"] = _Fact((start.R, start.Q), "another start" if start.R or start.Q else "start at the origin")
    if isinstance(scenario, StoredSet):
        facts["alphas"] = _Fact(scenario.alphas, equation("α̃", scenario.alphas[0], digits=digits), "training set")
    facts["K"] = _Fact(K, f"K = {K}", "prototypes")
    facts["M"] = _Fact(M, _counted(M, "cluster"))
    facts |= _parameter_facts(scenario, digits) | _feature_facts(scenario, digits) | _cluster_facts(scenario)
    facts[f"labels of {K}"] = _Fact(scenario.labels, "labels " + ", ".join(map(str, scenario.labels)))
    return facts


class _Described:
    """A scenario with its facts, which are compared with those of many others."""

    def __init__(self, scenario: Scenario) -> None:
        self.scenario, self.facts = scenario, _facts(scenario, _DIGITS[0])

    def differing(self, other: "_Described") -> list[str]:
        """Return the keys of the facts that are not true of the other scenario.

        Those that follow from another difference, as the labels do from K, are left out.
        """
        keys = []
        for key, fact in self.facts.items():
            if key in other.facts:
                differs = other.facts[key].value != fact.value
            else:
                differs = " of " not in key and (key != "normalised" or fact.value)
            if differs:
                keys.append(key)
        return keys

    def _words(self, key: str, others: Sequence["_Described"]) -> str:
        """Return the words for a fact, with enough digits to tell it from the same fact of the others."""
        own = self.facts[key]
        sharing = [other for other in others if key in other.facts and other.facts[key].words == own.words]
        alike = [other for other in sharing if other.facts[key] != own]
        if alike:
            for digits in _DIGITS[1:]:
                words = _facts(self.scenario, digits)[key].words
                if all(_facts(other.scenario, digits)[key].words != words for other in alike):
                    return words
        return own.words

    def _telling(self, keys: Sequence[str], others: Sequence["_Described"]) -> Sequence[str]:
        """Return a few of these keys, among them one that tells the scenario from each of the others."""
        if len(keys) <= _MOST_NAMED:
            return keys
        chosen: list[str] = []
        for differing in map(self.differing, others):
            if not any(key in differing for key in chosen):
                chosen += [key for key in keys if key in differing][:1]
        chosen += [key for key in keys if key not in chosen][: max(_MOST_NAMED - len(chosen), 0)]
        return [key for key in keys if key in chosen]

    def name(
        self, keys: Sequence[str], others: Sequence["_Described"], alike: str = "", explained: bool = False
    ) -> str:
        """Return a name from the facts with these keys. A scenario that equals the first other is called `alike`.

        If the name is to be `explained` and is short, each symbol follows its meaning, as in "window δ = 5".
        """
        rest = [key for key in keys if key.split()[0] not in _STEP_NAMES]
        if len(keys) - len(rest) > 2:
            # A list of heights tells less than a look at the plot.
            return f"{self.name(rest, others)}, other steps" if rest else "other steps"
        if not keys:
            return alike if self.scenario.filled() == others[0].scenario.filled() else "other settings"
        said = [self._words(key, others) for key in self._telling(keys, others)]
        if explained and len(keys) <= _MOST_EXPLAINED:
            said = [f"{self.facts[key].meaning} {words}".strip() for key, words in zip(keys, said, strict=True)]
        name = ", ".join(said)
        return f"{name} and {len(keys) - len(said)} more" if len(keys) > len(said) else name


def _whole_name(scenario: Scenario) -> str:
    """Return the name of a run that has nothing to differ from."""
    if isinstance(scenario, StoredSet):
        return scenario.cost.title
    return rule_words(scenario.rule) if isinstance(scenario, Learner) else scenario.task


_described = lru_cache(maxsize=64)(_Described)


@lru_cache(maxsize=64)
def difference(scenario: Scenario, *others: Scenario) -> str:
    """Return in a few words what is true of `scenario` and not of all the others. `v_G` stands for a subscript."""
    own, theirs = _described(scenario), list(map(_described, others))
    differing = {key for other in theirs for key in own.differing(other)}
    return own.name([key for key in own.facts if key in differing], theirs, _whole_name(scenario))


@lru_cache(maxsize=64)
def _pin_names(scenarios: tuple[Scenario, ...], alike: str, explained: bool) -> list[str]:
    """Return the names of all the scenarios but the first, which is the one shown."""
    shown, *pins = map(_described, scenarios)
    return [
        pin.name(pin.differing(shown), [shown, *pins[:i], *pins[i + 1 :]], alike, explained)
        for i, pin in enumerate(pins)
    ]


def pin_names(
    pins: Mapping[int, Scenario], shown: Scenario, alike: str = "", explained: bool = False
) -> dict[int, str]:
    """Return a name of its own for each pin, by its number. Where words cannot tell two apart, the number does.

    A pin that equals the scenario shown is called `alike`, or by default a name that needs no page beside it.
    Names that are `explained` say what their symbols stand for. A plot's legend has no room for that.
    """
    if not pins:
        return {}
    names = _pin_names((shown, *pins.values()), alike or f"{_whole_name(shown)}, pinned", explained)
    return {n: f"{name} (pin {n})" if names.count(name) > 1 else name for n, name in zip(pins, names, strict=True)}
