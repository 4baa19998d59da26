"""The controls of a drawn rule, besides the grips in its plot."""

from typing import Any

from dash import html

from lvqdash.rules import Rule
from lvqdash.scenario.edits.kept import Kept
from lvqdash.web.framework import controls
from lvqdash.web.framework.screen import Screen, Slot


def step_buttons() -> html.Div:
    add = "Cuts the widest step in two. A double click on the plot cuts where you point."
    remove = "Joins the two steps that are most alike. A double click on an edge's grip, or Delete, removes that edge."
    return html.Div([
        controls.button("rule.split", "Add a step", kind="quiet", title=add),
        controls.button("rule.merge", "Remove one", label="Remove one step", kind="quiet", title=remove),
    ], className="row", **controls.attributes(data_control="rule.steps"))  # fmt: skip


def _row(step: int) -> tuple[str, list[Any]]:
    number, edge = step + 1, step - 1
    begins = controls.cell(f"rule.edges.{edge}", f"Edge {step}, where step {number} begins") if step else "−∞"
    heights = [
        controls.cell(f"rule.{key}.{step}", f"{symbol} on step {number}")
        for key, symbol in (("right", "f J"), ("wrong", "f W"))
    ]
    remove = controls.button("rule.merge", "×", edge, f"Remove edge {step}", "quiet") if step else ""
    return str(number), [begins, *heights, remove]


def _typing(count: int) -> html.Div:
    table = controls.grid("Steps along d_J − d_W", ["from", "f_J", "f_W", ""], map(_row, range(count)))
    return html.Div(controls.more("Type the steps", table), **controls.attributes(data_control="rule.table"))


def restore_button() -> html.Button:
    help_text = "Returns to the rule that you drew before you chose another."
    marks = {"data-control": "rule.restore"}
    return controls.button("rule.restore", "Restore your drawing", kind="quiet", title=help_text, **marks)


def show_steps(rule: Rule, kept: Kept, screen: Screen) -> None:
    """Fills the slot `typed-steps`."""
    count = rule.stairs.shape[1]
    screen.slots["typed-steps"] = Slot(count, lambda: _typing(count) if count else [])
    screen.values |= {"rule.restore": True} if kept.drawing not in (None, rule) else {}
    if count:
        screen.values |= {"rule.steps": True, "rule.table": True}
        for key in ("edges", "right", "wrong"):
            screen.values |= {f"rule.{key}.{index}": value for index, value in enumerate(getattr(rule, key))}
