"""Where the learning page's data come from: the model, a built-in table or the user's own.

The page's scenario always holds clusters. With a table they are the fitted ones, so a link, a pin and the other pages
need nothing else.
"""

import re
from dataclasses import replace
from typing import Annotated, Any, NamedTuple

import numpy as np
from pydantic import Field

from lvqdash.scenario.data import OnTable, Ranking
from lvqdash.scenario.dynamics import Dynamics
from lvqdash.scenario.edits import dataset as edits
from lvqdash.scenario.edits.kept import Kept
from lvqdash.scenario.links import Link
from lvqdash.scenario.text import parse
from lvqdash.schema.errors import ScenarioError
from lvqdash.schema.values import choose, one_of
from lvqdash.tables.built_in import BUILT_IN, built_in_table
from lvqdash.tables.choice import kinds_of
from lvqdash.tables.dataset import Dataset
from lvqdash.tables.fit import Fit, fit_to
from lvqdash.tables.labels import label_column
from lvqdash.tables.table import Table
from lvqdash.web.framework.context import Context
from lvqdash.web.framework.state import PageState
from lvqdash.web.pages.learner import shown_learner
from lvqdash.web.panels.simulation import SimulatingView

SOURCES = {
    "model": "Gaussian clusters",
    **{name: each.title for name, each in BUILT_IN.items()},
    "own": "Your own table",
}
_OF_THE_TABLE = re.compile(r"view\.(source|table|choices|checked|label|seed|(dataset|column|class)\..+)")
AnyState = PageState[Dynamics, Any]


class SourceView(SimulatingView):
    source: Annotated[str, one_of(*SOURCES)] = "model"
    dataset: Dataset = Dataset()
    """Its `name` is the source."""
    table: Annotated[str, Field(pattern=r"^[0-9a-f]{0,32}$")] = ""
    """What the owner's browser calls the table. It is random, and of no use to anyone else."""
    chosen: Dataset | None = None
    """What was chosen of that table, while another source is shown."""
    unchecked: bool = False
    """That table is newly opened. Nothing is trained until its owner has seen the label and the columns."""
    rank: bool = False

    @property
    def awaits_check(self) -> bool:
        return self.unchecked and self.source == "own"


class Source(NamedTuple):
    """A table at hand, with its fit or the reason why it has none."""

    table: Table
    dataset: Dataset
    fit: Fit | None
    problem: str = ""


def _table(view: SourceView, context: Context) -> Table | None:
    if view.source == "own":
        return context.runner.table if view.table else None
    return built_in_table(view.source) if view.source in BUILT_IN else None


def source_of(view: SourceView, context: Context) -> Source | None:
    if (table := _table(view, context)) is None:
        return None
    dataset = view.dataset.model_copy(update={"name": view.source if view.source in BUILT_IN else None})
    try:
        dataset = edits.completed(table, dataset)
        return Source(table, dataset, fit_to(table, dataset, view.seed))
    except ScenarioError as error:
        return Source(table, dataset, None, f"{error.problem[0].upper()}{error.problem[1:]}.")


def refitted(state: AnyState, context: Context) -> AnyState:
    source = source_of(state.view, context)
    return (
        state.with_scenario(*edits.on_fit(state.scenario, state.view.kept, source.fit))
        if source and source.fit
        else state
    )


def as_opened(state: AnyState, context: Context) -> AnyState:
    """Return a link's state on the table's fit. A link may hold an older fit, and the pins that shared it follow."""
    source = source_of(state.view, context)
    if not source or not source.fit or edits.is_fitted(state.scenario, source.fit):
        return state
    fitted = state.with_scenario(*edits.on_fit(state.scenario, state.view.kept, source.fit))
    held = state.scenario.clusters, state.scenario.overlaps
    pins = {
        number: edits.on_fit(pin, Kept(), source.fit)[0] if (pin.clusters, pin.overlaps) == held else pin
        for number, pin in state.pins.items()
    }
    return replace(fitted, pins=pins)


def is_of_the_table(key: str) -> bool:
    return _OF_THE_TABLE.fullmatch(key) is not None


def _with(state: AnyState, **changes: Any) -> AnyState:
    return replace(state, view=state.view.model_copy(update=changes))


def with_source(state: AnyState, name: str) -> AnyState:
    view = state.view
    if name == view.source:
        return state
    own = view.dataset if view.source == "own" else view.chosen
    dataset = own if own and name == "own" else edits.afresh(view.dataset)
    kept = own if own != Dataset() and name != "own" else None
    return _with(state, source=name, dataset=dataset, chosen=kept, rank=view.rank and name != "model")


def _with_table(state: AnyState, name: Any, context: Context) -> AnyState:
    """What was chosen stays if the new table has it, as a corrected file does."""
    if not name:
        return _with(with_source(state, "model"), table="", chosen=None, unchecked=False)
    state, table = (
        with_source(state.with_view({"table": name, "main": None, "unchecked": True}), "own"),
        context.runner.table,
    )
    if table and not edits.suits(table, state.view.dataset):
        return _with(state, dataset=edits.afresh(state.view.dataset))
    return state


def _with_choices(state: AnyState, stored: Any, context: Context) -> AnyState:
    """Take the choices that the browser has kept with the table, as JSON, if the table has all that they name."""
    dataset, table = Dataset.read(parse(str(stored))).model_copy(update={"name": None}), context.runner.table
    return (
        _with(state, dataset=dataset) if state.view.source == "own" and table and edits.suits(table, dataset) else state
    )


def _checked(state: AnyState, context: Context) -> AnyState:
    """The label that was a guess becomes the user's choice, so that links and exports name it."""
    source = source_of(state.view, context)
    if state.view.source != "own" or not source or not source.fit:
        return state
    return _with(
        state, unchecked=False, dataset=state.view.dataset.model_copy(update={"label": source.fit.choice.label})
    )


def _chosen(source: Source, dataset: Dataset, key: str, value: Any) -> Dataset:
    table, (_, part, *index) = source.table, key.split(".", 2)
    if part == "label":
        return edits.with_label_column(table, dataset, value)
    if part == "class":
        return edits.with_class(table, dataset, index[0], value)
    rows = np.flatnonzero(source.fit.choice.splitter.classes >= 0) if source.fit else None
    unguided = dataset.model_copy(update={"leave_out": (), "keep": ()})
    kinds = kinds_of(table, unguided, label_column(table, dataset), rows)
    is_identifier = index[0] in (str(place) for place, kind in enumerate(kinds) if kind == "identifier")
    return edits.with_column(table, dataset, index[0], value in (True, "true"), is_identifier)


def edited(state: AnyState, key: str, value: Any, context: Context) -> AnyState:
    """For a key that `is_of_the_table`."""
    if key == "view.source":
        state = with_source(state, choose(value, SOURCES))
    elif key == "view.table":
        state = _with_table(state, value, context)
    elif key == "view.choices":
        state = _with_choices(state, value, context)
    elif key == "view.checked":
        state = _checked(state, context)
    elif key == "view.dataset.decimal":
        state = state.with_view({"dataset.decimal": None if value == "file" else value})
    elif key.startswith(("view.seed", "view.dataset.")):
        state = state.with_view({key.removeprefix("view."): value})
    elif source := source_of(state.view, context):
        named = state.view.dataset.model_copy(update={"name": source.dataset.name})
        state = _with(state, dataset=_chosen(source, named, key, value).model_copy(update={"name": None}))
    else:
        raise ScenarioError("there is no table")
    return refitted(state, context)


def after_edit(before: AnyState, after: AnyState, key: str, context: Context) -> AnyState:
    """The user's table stays at hand through a preset."""
    if key in ("preset", "reset"):
        own = with_source(before, "model").view.chosen
        chosen = None if after.view.source == "own" else own
        return refitted(_with(after, table=before.view.table, chosen=chosen, unchecked=before.view.unchecked), context)
    return left_if_changed(before, after)


def left_if_changed(before: AnyState, after: AnyState) -> AnyState:
    """Other clusters are no longer the table's."""
    old, new = ((each.scenario.clusters, each.scenario.overlaps, each.scenario.drift) for each in (before, after))
    return after if old == new else with_source(after, "model")


def are_alike(one: AnyState, other: AnyState) -> bool:
    """But for their clusters."""
    learners = (each.scenario.model_dump(exclude={"clusters", "overlaps"}) for each in (one, other))
    return one.view.dataset == other.view.dataset and next(learners) == next(learners)


def link_for(scenario: OnTable) -> Link:
    """The clusters are a stand-in with the right labels, until the page fits them."""
    labels = list(dict.fromkeys(scenario.prototypes or ()))
    labels = labels if len(labels) > 1 else [1, 2]
    model = {"clusters": [{"p": 1 / len(labels), "label": label} for label in labels]}
    if name := scenario.dataset.name:
        table = built_in_table(name)
        learner = scenario.learner(fit_to(table, edits.completed(table, scenario.dataset), scenario.seed), Dynamics)
    else:
        learner = scenario.as_task(Dynamics, model | {"init": scenario.init.to_dict() | {"R": None, "Q": None}})
    view = {"source": name or "own", "dataset": scenario.dataset.to_dict() | {"name": None}, "runs": scenario.runs}
    return Link(shown_learner(learner).to_dict(), view | {"seed": scenario.seed, "rank": isinstance(scenario, Ranking)})


def side_effects(before: AnyState, after: AnyState, key: str, usual: list[str]) -> list[str]:
    if is_of_the_table(key):
        lost = [note for note in usual if "label" not in note and not note.startswith("K is")]
        has_drift_gone = before.scenario.drift != after.scenario.drift
        return lost + ["The drift is now 0: a table's rows stay as they are."] * has_drift_gone
    left = before.view.source != after.view.source and key not in ("preset", "reset")
    return usual + ["These are no longer the clusters that were fitted to the table, so real training is off."] * left
