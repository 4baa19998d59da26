"""A refusal in the words of a page. The library and the command line name keys; a page names its controls."""

import re
from collections.abc import Callable

from lvqdash.figures.text import subscript
from lvqdash.rules import RULES
from lvqdash.scenario import TASKS
from lvqdash.scenario.equilibrium import SET_SIZE
from lvqdash.scenario.training_set import SIZE, OnStoredSet
from lvqdash.schema.errors import ScenarioError
from lvqdash.schema.parameters import Parameter, parameters_of

CELL_LIMITS = {"overlaps": (-1.0, 1.0), "init.R": (-1e6, 1e6), "init.Q": (-1e9, 1e9)}
"""What may be typed into each table."""
_PARAMETERS = {
    # The study of the training set keeps its keys under `view.set`, and gives two of them another meaning.
    "set." * issubclass(task, OnStoredSet) + key: each
    for task in TASKS.values()
    for key, each in parameters_of(task).items()
} | {"alphas": SET_SIZE, "set.alpha": SIZE}
_NAMES = {
    "version": "the link's version",
    "task": "the kind of page",
    "clusters": "the table of clusters",
    "clusters.*": "cluster {}",
    "clusters.*.label": "the label of cluster {}",
    "overlaps": "the table of overlaps",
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
    "view.state": "the chosen minimum",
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
    "view.source": "the choice of data",
    "view.table": "the name of your table",
    "view.own": "the choice of your schedule",
    "view.chosen": "a choice kept for later",
    "view.rank": "the ranking of the rules",
    "view.dataset": "what is taken of the table",
    "view.dataset.whiten": "the switch Whiten",
    "view.dataset.classes": "the list of classes",
    "view.plots": "the list of plots",
    "view.sliders": "the list of controls",
    **{f"view.{key}": f"the {key}" for key in ("tab", "title", "question", "study", "measure", "quantity", "zoom")},
    **{f"view.{key}": f"the chosen {key}" for key in ("cluster", "point")},
}
_QUOTED = r"(?<!\w)'[^']*'|\"[^\"]*\"|`lvqdash[^`]*`|lvqdash run.*"
"""What the user typed, or is to type."""
_PREDICATE = re.compile(r"(must|may|is|has|cannot|can|stands)\b")


def _pattern(key: str) -> str:
    return re.sub(r"\.\d+(?=\.|$)", ".*", key)


def _numbers(key: str) -> list[int]:
    return [int(part) for part in key.split(".") if part.isdecimal()]


def _symbol(key: str, parameter: Parameter) -> str:
    return parameter.symbol + "".join(map(subscript, _numbers(key)))


def _named(key: str) -> tuple[str, str, Parameter | None]:
    """The longest beginning of a key that a control stands for, that control's name, and its declaration."""
    parts = key.split(".")
    for own in (".".join(parts[:length]) for length in range(len(parts), 0, -1)):
        if name := _NAMES.get(_pattern(own)):
            return own, name.format(*(number + 1 for number in _numbers(own))), None
        if parameter := _PARAMETERS.get(_pattern(own).removeprefix("view.")):
            return own, f"the {parameter.name.lower()} {_symbol(own, parameter)}", parameter
    return key, "", None


def control_name(key: str) -> str:
    return _named(key)[1]


def _outside_quotes(pattern: str, replacement: Callable[[str], str], text: str) -> str:
    return re.sub(f"({_QUOTED})|{pattern}", lambda found: found[1] or replacement(found[0]), text)


def _word_for(written: str) -> str:
    """A key, or a rule's name, inside a sentence. Those that are English words stay."""
    key = written.strip("`")
    if key in RULES and not RULES[key].is_drawn:
        return RULES[key].titles[0]
    for whole in (key, f"rule.{key}"):
        if (parameter := _PARAMETERS.get(_pattern(whole))) and key not in ("drift", "runs", "seed"):
            return _symbol(key, parameter)
    return (control_name(key) if "." in key or key != written else "") or written


def _spelt_out(written: str) -> str:
    value = float(written)
    return (f"{value:,.0f}" if abs(value) >= 1 else f"{value:.12f}".rstrip("0").rstrip(".")).replace("-", "−")


def problem_in_words(error: ScenarioError) -> str:
    """Without keys, and with the limits of the control in place of those of any number."""
    own, _, parameter = _named(error.key)
    problem = error.problem
    if limits := CELL_LIMITS.get(own, parameter and parameter.limits):
        problem = problem.replace(f"from {-1e12:g} to {1e12:g}", "from {:g} to {:g}".format(*limits))
    problem = problem.replace(f" from {-1e12:g} to {1e12:g}", "")
    problem = _outside_quotes(r"`?\b[a-z][a-z_0-9]*(\.[\w*]+)*\b`?", _word_for, problem)
    return _outside_quotes(r"(?:(?<=from )|(?<=to ))(-?\d(\.\d+)?e[+-]\d\d|-1\b)", _spelt_out, problem)


def in_words(error: ScenarioError) -> str:
    """A clause that begins with the control at fault."""
    if error.problem.startswith("unknown key"):
        guess = re.search(r"did you mean '[^']*'\?", error.problem)
        return f"there is no setting {error.key.rpartition('.')[2]!r}" + (f" ({guess[0]})" if guess else "")
    if point := re.fullmatch(r"at (.+?): (?:([\w.*]+): )?(.+)", error.problem):
        where, what = problem_in_words(ScenarioError(point[1])), in_words(ScenarioError(point[3], point[2] or ""))
        return re.sub(r"(?<=\d)\.0\b", "", f"at {where}, {what}")
    (own, name, _), problem = _named(error.key), problem_in_words(error)
    if own in CELL_LIMITS and problem.startswith("must be a number"):
        name = f"each entry of {name}"
    if _PREDICATE.match(problem):
        return f"{name or 'a setting'} {problem}"
    return f"for {name}, {problem}" if name and problem.startswith(("'", "the comma")) else problem


def refusal_of(key: str, error: ScenarioError) -> str:
    """What the browser puts after the name of the control with this key. A fault of another control names that one."""
    typed, faulty = (f".{_pattern(each).removeprefix('view.')}." for each in (key, error.key))
    if not error.key or faulty in typed or faulty.startswith(typed):
        return problem_in_words(error)
    return in_words(error)
