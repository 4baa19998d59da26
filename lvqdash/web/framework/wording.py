"""A refusal in the words of a page. The library and the command line name keys; a page names its controls.

`schema/errors.py` describes the parts and the forms of a problem, which are worded here.
"""

from collections.abc import Sequence

from lvqdash.figures.text import subscript
from lvqdash.rules import RULES
from lvqdash.scenario import TASKS
from lvqdash.scenario.equilibrium import SET_SIZE
from lvqdash.scenario.training_set import SIZE, OnStoredSet
from lvqdash.schema.errors import ANY_NUMBER, AtPoint, Control, Form, Guess, Key, Part, Range, RuleName, ScenarioError
from lvqdash.schema.parameters import Parameter, key_pattern, parameters_of
from lvqdash.web.framework.state import View

CELL_LIMITS = {"overlaps": (-1.0, 1.0), "init.R": (-1e6, 1e6), "init.Q": (-1e9, 1e9)}
"""The limits of the numbers that may be typed into each table."""
_NAMES = {
    "version": "the link's version",
    "task": "the kind of page",
    "clusters": "the table of clusters",
    "clusters.*": "cluster {}",
    "clusters.*.label": "the label of cluster {}",
    "overlaps": "the table of overlaps",
    "features": "the list of groups of features",
    "features.*": "group {} of the features",
    "features.*.share": "the share ψ of group {} of the features",
    "features.*.variance": "the variance u of group {} of the features",
    "features.*.signal": "the signal μ of group {} of the features",
    "features.*.overlaps": "the table of overlaps of group {} of the features",
    "drift.shape": "the course of the drift",
    "drift.time": "the time of the drift's change",
    "metric_rate": "the metric's rate ρ",
    "prototypes": "the row of the prototypes' labels",
    "K": "the number of prototypes K",
    "rule": "the rule",
    "rule.normalised": "Sato and Yamada's form",
    "rule.edges": "the list of edges",
    "rule.right": "the list of heights f_J",
    "rule.wrong": "the list of heights f_W",
    "rule.edges.*": "edge {}",
    "rule.right.*": "f_J on step {}",
    "rule.wrong.*": "f_W on step {}",
    "rule.function": "a rule's function",
    "init": "the start",
    "init.R": "the start R(0)",
    "init.Q": "the start Q(0)",
    "init.at": "the place of the start",
    "rule.rows": "the number of the grid's rows",
    "order": "the order of the examples",
    "source": "the choice of data",
    "dataset": "what is taken of the data",
    "dataset.name": "the choice of data",
    "dataset.points": "the list of painted points",
    "dataset.whiten": "the switch Whiten",
    "dataset.classes": "the list of classes",
    "times": "the list of times",
    "bounds": "the range of the search",
    "sweep": "the sweep",
    "sweep.*.values": "the values",
    "measure": "the measure",
    "lesson": "the lesson",
    "step": "the step",
    "guess": "the prediction",
    "typed": "the number given",
    "reading": "the text to read",
    "view": "the view",
    "view.across": "the range to vary",
    "view.across.key": "the parameter to vary",
    "view.up": "the second range to vary",
    "view.up.key": "the second parameter to vary",
    "view.at": "the list of times",
    "view.beta": "the simulation's inverse temperature β",
    "view.course": "your schedule",
    "view.searched": "the choice of what to search for",
    "view.search": "the search for the best rule",
    "view.found": "the mark of the best rule found",
    "view.cursor": "the time shown",
    "view.hide": "the switch that hides the numbers",
    "view.hide_curves": "the switch that hides the curves",
    "view.preset": "the chosen preset",
    "view.kept": "a setting kept for later",
    "view.ranges": "a range kept for later",
    "view.searches": "a search kept for later",
    "view.start": "the task's first state",
    "view.main": "the choice of main plots",
    "view.dimension": "the dimension N of the single run",
    "view.log_time": "the switch for log time",
    "view.simulate": "the switch Simulate",
    "view.low": "the range's lower end",
    "view.high": "the range's upper end",
    "view.x": "the plane's first direction",
    "view.y": "the plane's second direction",
    "view.state": "the chosen valley",
    "view.relief": "the landscape's style",
    "view.against": "the phase diagram's axis",
    "view.set": "the study of the training set",
    "view.set.low": "the smallest training set",
    "view.set.high": "the largest training set",
    "view.set.second": "the second plot",
    "view.set.hot": "the switch Hot limit",
    "view.set.annealed": "the switch Annealed",
    "view.set.simulate": "the switch Simulate",
    "view.set.place": "the point of the phase diagram",
    "view.beside": "the second plot",
    "view.model": "the clusters kept for later",
    "view.painted": "the painted points kept for later",
    "view.brush": "the brush",
    "view.table": "the name of your table",
    "view.own": "the choice of your schedule",
    "view.chosen": "a choice kept for later",
    "view.plots": "the list of plots",
    "view.sliders": "the list of controls",
    **{f"view.{key}": f"the {key}" for key in ("tab", "title", "question", "study", "measure", "quantity", "zoom")},
    **{f"view.{key}": f"the chosen {key}" for key in ("cluster", "point")},
}
"""The names of the controls that are not a declared `Parameter`, or that a page calls by another name.

Each `{}` is filled with an index in the key, counted from 1.
"""


def _parameters_of_tasks() -> dict[str, Parameter]:
    """Return the parameters of all tasks by their keys.

    The tasks on a stored set give two keys another meaning. Their study keeps its keys under `view.set`.
    """
    found = {"alphas": SET_SIZE, "set.alpha": SIZE}
    for task in TASKS.values():
        if issubclass(task, OnStoredSet):
            found = parameters_of(task) | found | parameters_of(task, "set.")
        else:
            found |= parameters_of(task)
    return found


_PARAMETERS = _parameters_of_tasks()


def _parameter_of_view(view: type[View], key: str) -> Parameter | None:
    """Return the parameter that this class of view, or any subclass, declares as a field of this name."""
    if key in view.known_keys():
        return parameters_of(view).get(key)
    return next(filter(None, (_parameter_of_view(subclass, key) for subclass in view.__subclasses__())), None)


def _indices(key: str) -> list[int]:
    return [int(part) for part in key.split(".") if part.isdecimal()]


def _symbol(key: str, parameter: Parameter) -> str:
    return parameter.symbol + "".join(map(subscript, _indices(key)))


def _control(key: str) -> tuple[str, str, Parameter | None]:
    """Return the longest beginning of a key that a control stands for, that control's name, and its declaration."""
    own = key
    while own:
        pattern = key_pattern(own)
        if name := _NAMES.get(pattern):
            return own, name.format(*(index + 1 for index in _indices(own))), None
        declared = pattern.removeprefix("view.")
        if parameter := _PARAMETERS.get(declared) or _parameter_of_view(View, declared):
            return own, f"the {parameter.name.lower()} {_symbol(own, parameter)}", parameter
        own = own.rpartition(".")[0]
    return key, "", None


def control_name(key: str) -> str:
    """Return what a page calls the control of a key, such as "the prior p₁", or "" if there is none."""
    return _control(key)[1]


def _key_in_words(key: str) -> str:
    """Return what stands for a key inside a sentence. A key that is a plain word, such as `drift`, stays."""
    pattern = key_pattern(key)
    parameter = _PARAMETERS.get(pattern) or _PARAMETERS.get(f"rule.{pattern}")
    if parameter and key != parameter.name.lower():
        return _symbol(key, parameter)
    if "." in key:
        return control_name(key) or key
    return key


def _limit_in_words(limit: float) -> str:
    """Return a limit without an exponent. A limit that is written out, and −1, get a typographic minus."""
    written = f"{limit:g}"
    if "e" not in written and limit != -1:
        return written
    rounded = float(written)
    written = f"{rounded:,.0f}" if abs(rounded) >= 1 else f"{rounded:.12f}".rstrip("0").rstrip(".")
    return written.replace("-", "−")


def _without_zeros(parts: Sequence[Part]) -> list[Part]:
    """Return the parts with 2 in place of 2.0, since a sweep's values are floats even where they were typed whole."""
    return [str(part).removesuffix(".0") if isinstance(part, float) else part for part in parts]


def _part_in_words(part: Part, limits: tuple[float, float] | None = None) -> str:
    """Return a page's words for one part of a problem. `limits` are those of the control at fault, if it has any."""
    match part:
        case Key():
            return _key_in_words(part)
        case Control(key):
            return control_name(key)
        case RuleName() if part in RULES and not RULES[part].is_own:
            return RULES[part].titles[0]
        case Range():
            shown = limits if part == ANY_NUMBER else part
            return " from {} to {}".format(*map(_limit_in_words, shown)) if shown else ""
        case AtPoint(where, cause):
            place = "".join(map(_part_in_words, _without_zeros(where)))
            return f"at {place}, {in_words(ScenarioError(_without_zeros(cause.parts), cause.key, cause.form))}"
    return str(part)


def problem_in_words(error: ScenarioError) -> str:
    """Return the problem in a page's words, without the name of the control at fault."""
    own, _, parameter = _control(error.key)
    limits = parameter.limits if parameter else CELL_LIMITS.get(own)
    return "".join(_part_in_words(part, limits) for part in error.parts)


def in_words(error: ScenarioError) -> str:
    """Return the problem as a clause that needs no context, such as "the prior p₁ must be a number from 0 to 1"."""
    own, name, _ = _control(error.key)
    problem = problem_in_words(error)
    match error.form:
        case Form.PREDICATE if own in CELL_LIMITS and any(isinstance(part, Range) for part in error.parts):
            return f"each entry of {name} {problem}"
        case Form.PREDICATE:
            return f"{name or 'a setting'} {problem}"
        case Form.ABOUT_VALUE if name:
            return f"for {name}, {problem}"
        case Form.UNKNOWN_KEY:
            guesses = [f"({part})" for part in error.parts if isinstance(part, Guess)]
            return " ".join([f"there is no setting {error.key.rpartition('.')[2]!r}", *guesses])
    return problem


def refusal_of(key: str, error: ScenarioError) -> str:
    """Return what the browser puts after the name of the control with this key, whose edit was refused.

    If the fault lies with another control, the text names that one.
    """
    typed, faulty = (f".{key_pattern(each).removeprefix('view.')}." for each in (key, error.key))
    if not error.key or faulty in typed or faulty.startswith(typed):
        return problem_in_words(error)
    return in_words(error)
