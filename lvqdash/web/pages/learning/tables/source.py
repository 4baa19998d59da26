"""The source of a page's data, which is the model, a built-in table or the user's own, and the edits that choose it.

The page's scenario always holds clusters. With a table they are the fitted ones, so a link, a pin and the other pages
need nothing else.
"""

import re
from typing import Annotated, Any, NamedTuple

import numpy as np
from pydantic import Field

from lvqdash.scenario.edits import dataset as edits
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
from lvqdash.web.framework.screen import as_sentence
from lvqdash.web.pages.learner import LearnerState
from lvqdash.web.panels.simulation import SimulatingView

SOURCES = {
    "model": "Gaussian clusters",
    **{name: each.title for name, each in BUILT_IN.items()},
    "own": "Your own table",
}
_OF_THE_TABLE = re.compile(r"view\.(source|table|choices|checked|label|seed|(dataset|column|class)\..+)")


class SourceView(SimulatingView):
    """The view of a page that can take its clusters from a table."""

    source: Annotated[str, one_of(*SOURCES)] = "model"
    dataset: Dataset = Dataset()
    """The choice of the table's rows and columns. Its `name` stays empty, since `source` holds that."""
    table: Annotated[str, Field(pattern=r"^[0-9a-f]{0,32}$")] = ""
    """The name by which the owner's browser knows its table. It is random, and of no use to anyone else."""
    chosen: Dataset | None = None
    """The choice that was made of the user's table, while another source is shown."""
    unchecked: bool = False
    """It is true of a newly opened table. Nothing is trained until its owner has seen the label and the columns."""
    rank: bool = False
    """It is true while the ranking of the rules is shown."""

    @property
    def awaits_check(self) -> bool:
        """Return whether the table that is shown is newly opened."""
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
    """Return the table that the view names, with its fit. It is None for the model, and for a table that is absent."""
    table = _table(view, context)
    if table is None:
        return None
    dataset = view.dataset.model_copy(update={"name": view.source if view.source in BUILT_IN else None})
    try:
        dataset = edits.completed(table, dataset)
        return Source(table, dataset, fit_to(table, dataset, view.seed))
    except ScenarioError as error:
        return Source(table, dataset, None, as_sentence(error.problem))


def refitted(state: LearnerState, context: Context) -> LearnerState:
    """Return the state with the clusters that are fitted to its table, if it has a usable one."""
    source = source_of(state.view, context)
    if not source or not source.fit:
        return state
    return state.with_scenario(*edits.on_fit(state.scenario, state.view.kept, source.fit))


def is_of_the_table(key: str) -> bool:
    """Return whether an edit of this key can change the table or its fit."""
    return _OF_THE_TABLE.fullmatch(key) is not None


def with_source(state: LearnerState, name: str) -> LearnerState:
    """Return the state with another source. The choice of the user's own rows and columns is kept for its return."""
    view = state.view
    if name == view.source:
        return state
    own = view.dataset if view.source == "own" else view.chosen
    dataset = own if own and name == "own" else edits.afresh(view.dataset)
    kept = own if own != Dataset() and name != "own" else None
    return state.with_view_fields(source=name, dataset=dataset, chosen=kept, rank=view.rank and name != "model")


def _with_table(state: LearnerState, name: Any, context: Context) -> LearnerState:
    """Return the state with a newly opened table, or with none if the name is empty.

    The choice of rows and columns stays if the new table has them, as a corrected file does.
    """
    if not name:
        return with_source(state, "model").with_view_fields(table="", chosen=None, unchecked=False)
    state = with_source(state.with_view({"table": name, "main": None, "unchecked": True}), "own")
    table = context.runner.table
    if table and not edits.suits(table, state.view.dataset):
        return state.with_view_fields(dataset=edits.afresh(state.view.dataset))
    return state


def _with_choices(state: LearnerState, stored: Any, context: Context) -> LearnerState:
    """Take the choices that the browser has kept with the table, as JSON, if the table has all that they name."""
    dataset = Dataset.read(parse(str(stored))).model_copy(update={"name": None})
    table = context.runner.table
    if state.view.source == "own" and table and edits.suits(table, dataset):
        return state.with_view_fields(dataset=dataset)
    return state


def _checked(state: LearnerState, context: Context) -> LearnerState:
    """Return the state once the owner has checked the table. A guessed label is then named in links and exports."""
    source = source_of(state.view, context)
    if state.view.source != "own" or not source or not source.fit:
        return state
    dataset = state.view.dataset.model_copy(update={"label": source.fit.choice.label})
    return state.with_view_fields(unchecked=False, dataset=dataset)


def _chosen(source: Source, dataset: Dataset, key: str, value: Any) -> Dataset:
    """Return the dataset after an edit of the label's column, of one label's class, or of one column's tick."""
    table = source.table
    _, part, *index = key.split(".", 2)
    if part == "label":
        return edits.with_label_column(table, dataset, value)
    if part == "class":
        return edits.with_class(table, dataset, index[0], value)
    rows = np.flatnonzero(source.fit.choice.splitter.classes >= 0) if source.fit else None
    unguided = dataset.model_copy(update={"leave_out": (), "keep": ()})
    kinds = kinds_of(table, unguided, label_column(table, dataset), rows)
    is_identifier = index[0] in (str(place) for place, kind in enumerate(kinds) if kind == "identifier")
    return edits.with_column(table, dataset, index[0], value in (True, "true"), is_identifier)


def edited(state: LearnerState, key: str, value: Any, context: Context) -> LearnerState:
    """Return the state after an edit whose key `is_of_the_table`, with its clusters fitted anew."""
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
        state = state.with_view_fields(dataset=_chosen(source, named, key, value).model_copy(update={"name": None}))
    else:
        raise ScenarioError("there is no table")
    return refitted(state, context)


def are_alike(one: LearnerState, other: LearnerState) -> bool:
    """Return whether two states have the same dataset and the same learner, whatever their clusters are."""
    first, second = (each.scenario.model_dump(exclude={"clusters", "overlaps"}) for each in (one, other))
    return one.view.dataset == other.view.dataset and first == second
