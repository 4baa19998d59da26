"""A few lines of Python that compute a plot again."""

from pprint import pformat
from textwrap import indent

from lvqdash.figures.inputs import Options
from lvqdash.figures.parts import Figure
from lvqdash.figures.plot import Plot
from lvqdash.scenario.common import Scenario
from lvqdash.scenario.data import OnTable
from lvqdash.version import __version__


def _entry(key: str, value: object) -> str:
    lead = f"    {key!r}: "
    return f"{lead}{indent(pformat(value, width=76, compact=True, sort_dicts=False), ' ' * len(lead)).lstrip()},\n"


def _running(scenario: Scenario, name: str, table: str) -> str:
    """Return the statement that runs a scenario and gives its result this `name`."""
    fields = "".join(_entry(key, value) for key, value in scenario.brief().items())
    data = f", data={table!r}" if isinstance(scenario, OnTable) and not scenario.dataset.name else ""
    return f"{name} = lvqdash.run({{\n{fields}}}{data})"


def _printing(figure: Figure) -> str:
    """Return the statements that print the numbers of a table, of curves, or of a map with its curves."""
    ground = figure["data"][0] if figure["data"] else {}
    if ground.get("type") == "table":
        return "for row in result.rows():\n    print(row)"
    curves = "for curve in figure.data:\n    print(curve.name, curve.x, curve.y)"
    if "z" not in ground:
        return curves
    return f"{curves}\nprint(figure.data[0].{'z' if ground['z'].stands_for is None else 'customdata'})"


def as_python(plot: Plot, drawn: Figure, table: str = "", unfinished: str = "") -> str:
    """Return a program that computes a plot again and prints its numbers. `drawn` is the plot's figure on the page.

    In the program, `result` belongs to the plot's scenario, and `result_2` and so on to the scenarios beside it.
    `table` names the user's file, and `unfinished` says where the page was stopped, if it was.
    """
    names = {role: f"result_{number}" for number, role in enumerate(plot.beside, 2)}
    lines = [f"# On the page: {unfinished} This program does all that it asks for."] if unfinished else []
    lines += [f"import lvqdash  # version {__version__}\n", _running(plot.scenario, "result", table)]
    lines += [_running(plot.beside[role], name, table) for role, name in names.items()]
    if plot.refusal:
        return "\n".join([*lines, "print(result.rows())\n"])
    beside = ", ".join(f"{role!r}: {name}" for role, name in names.items())
    options = [f"{key}={value!r}" for key, value in plot.options._asdict().items() if value != getattr(Options(), key)]
    arguments = [repr(plot.figure), f"{{{beside}}}"] if beside else [repr(plot.figure)]
    lines.append("\n# figure.show() draws the plot, and result.rows() has all the numbers.")
    lines.append(f"figure = result.figure({', '.join(arguments + options)})")
    return "\n".join([*lines, _printing(drawn), ""])
