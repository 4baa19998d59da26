"""The controls of a drawn rule, besides the grips in its plot."""

from typing import Any, NamedTuple

from dash import html

from lvqdash.rules.steps import Steps
from lvqdash.scenario.common import MODEL_KEYS
from lvqdash.scenario.edits.kept import Kept
from lvqdash.scenario.keys import Fields
from lvqdash.scenario.learner import Learner
from lvqdash.scenario.links import Address, Link, write_link
from lvqdash.web.framework import controls
from lvqdash.web.framework.screen import Screen, Slot

_RATE_IN_A_PLANE = 0.05


class OtherPage(NamedTuple):
    """The page to which a drawing can be taken. A built-in rule needs no such way, since it is in every page's menu."""

    words: str
    help: str
    path: str
    view: Fields


def step_buttons() -> html.Div:
    """Return the buttons that add and remove a step, for the card of the editor."""
    add = "Cuts the widest step in two. A double click on the plot cuts where you point."
    remove = "Joins the two steps that are most alike. A double click on an edge's grip, or Delete, removes that edge."
    return html.Div([
        controls.button("rule.split", "Add a step", kind="quiet", title=add),
        controls.button("rule.merge", "Remove one", label="Remove one step", kind="quiet", title=remove),
    ], className="row", **controls.attributes(data_control="rule.steps", data_name="Add and remove steps"))  # fmt: skip


def _row(step: int) -> tuple[str, list[Any]]:
    """Return a step's row in the grid. The first step has no edge of its own."""
    number, edge = step + 1, step - 1
    begins = controls.cell(f"rule.edges.{edge}", f"Edge {step}, where step {number} begins") if step else "−∞"
    heights = [
        controls.cell(f"rule.{key}.{step}", f"{symbol} on step {number}")
        for key, symbol in (("right", "f J"), ("wrong", "f W"))
    ]
    remove = controls.button("rule.merge", "×", edge, f"Remove edge {step}", "quiet") if step else ""
    return str(number), [begins, *heights, remove]


def _typing(count: int, other: OtherPage | None) -> html.Div:
    """Return the grid in which so many steps are typed, and the buttons that take them to other pages."""
    grid = controls.grid(
        "Steps along the gap d_J − d_W", ["from", "right f_J", "wrong f_W", ""], map(_row, range(count))
    )
    marks = controls.attributes(data_control="rule.table", data_name="Type the steps")
    parts: list[Any] = [html.Div(controls.more("Type the steps", grid), **marks)]
    if other:
        to_points = "Takes your rule to the playground, where it learns from points that you can see."
        parts += [
            controls.button("rule.onward", other.words, kind="quiet", control="rule.onward", title=other.help),
            controls.button("rule.play", "Try it on points →", kind="quiet", control="rule.play", title=to_points),
        ]
    return html.Div(parts, className="drawn")


def _on_points(scenario: Learner) -> Address:
    """Return the playground with a learner's rule and metric, on points that are drawn from its clusters."""
    fields = {key: value for key, value in scenario.brief().items() if key in (*MODEL_KEYS, "rule", "metric_rate")}
    eta = float(f"{_RATE_IN_A_PLANE / max(scenario.rule.strength, 1):.2g}")
    fields |= {"dataset": {"name": "clusters"}, "eta": eta, "epochs": 5, "runs": 1}
    return Address("/playground", write_link(Link({"task": "data"} | fields, {"beside": "editor"})))


def show_steps(scenario: Learner, kept: Kept, other: OtherPage | None, screen: Screen) -> None:
    """Fill the slot `typed-steps`, which is empty unless the rule is drawn, and offer a drawing that was put aside.

    A page that names an `other` one offers to take the drawing there, and to the playground.
    """
    rule = scenario.rule
    if kept.drawing not in (None, rule):
        screen.values["rule.restore"] = True
    screen.slots["typed-steps"] = Slot()
    if isinstance(rule, Steps):
        count = len(rule.right)
        screen.slots["typed-steps"] = Slot([count, other], lambda: _typing(count, other))
        screen.values |= {"rule.steps": True, "rule.table": True}
        if other:
            screen.values |= {"rule.onward": True, "rule.play": True}
            screen.links["rule.onward"] = Address(other.path, write_link(Link(scenario.brief(), other.view)))
            screen.links["rule.play"] = _on_points(scenario)
        for key in ("edges", "right", "wrong"):
            screen.values |= {f"rule.{key}.{index}": value for index, value in enumerate(getattr(rule, key))}
