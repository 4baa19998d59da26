"""The edits that open and forget the user's table, and that choose a table's columns and classes."""

import re
from dataclasses import replace
from typing import Any

import numpy as np

from lvqdash.scenario.edits import dataset as edits
from lvqdash.scenario.edits.on_rows import with_usual_start
from lvqdash.scenario.edits.sources import dataset_for
from lvqdash.scenario.text import parse
from lvqdash.schema.errors import ScenarioError
from lvqdash.tables.choice import kinds_of
from lvqdash.tables.dataset import Dataset
from lvqdash.tables.fit import Fit
from lvqdash.tables.labels import label_column
from lvqdash.tables.table import Table
from lvqdash.web.framework.context import Context
from lvqdash.web.pages.playground.source import source_of, suited, with_dataset, with_source
from lvqdash.web.pages.playground.view import PlaygroundState

OF_THE_TABLE = re.compile(r"view\.(table|choices|checked|label|(column|class)\..+)")
"""This matches the keys of these edits."""


def _with_table(state: PlaygroundState, name: Any, context: Context) -> PlaygroundState:
    """Return the state with a newly opened table, or with none if the name is empty.

    The choice of rows and columns stays if the new table has them, as a corrected file does.
    """
    if not name:
        if state.scenario.dataset.is_own:
            state = with_source(state, "moons", context)
        pins = {number: pin for number, pin in state.pins.items() if not pin.dataset.is_own}
        model = None if state.view.model and state.view.model.epoch else state.view.model
        return replace(state, pins=pins).with_view_fields(table="", chosen=None, unchecked=False, model=model)
    was_own = state.scenario.dataset.is_own
    state = with_source(state.with_view({"table": name, "unchecked": True}), "own", context)
    table, dataset = context.runner.table, state.scenario.dataset
    if table and not edits.suits(table, dataset):
        state = replace(state, scenario=state.scenario.read(with_usual_start(state.scenario.to_dict())))
        return suited(with_dataset(state, dataset_for(None, dataset)), None, context)
    return suited(state, None, context) if was_own else state


def _remembered(table: Table, dataset: Dataset, stored: Any) -> Dataset:
    """Return the choices that the browser has kept with the table, as JSON, if the table has all that they name."""
    kept = Dataset.read(parse(str(stored)))
    return kept if dataset.is_own and kept.is_own and edits.suits(table, kept) else dataset


def _chosen(table: Table, fit: Fit | None, dataset: Dataset, key: str, value: Any) -> Dataset:
    """Return the dataset after an edit of the label's column, of one label's class, or of one column's tick."""
    _, part, *index = key.split(".", 2)
    if part == "choices":
        return _remembered(table, dataset, value)
    if part == "label":
        return edits.with_label_column(table, dataset, value)
    if part == "class":
        return edits.with_class(table, dataset, index[0], value)
    rows = np.flatnonzero(fit.choice.splitter.classes >= 0) if fit else None
    unguided = dataset.model_copy(update={"leave_out": (), "keep": ()})
    kinds = kinds_of(table, unguided, label_column(table, dataset), rows)
    is_identifier = index[0] in (str(place) for place, kind in enumerate(kinds) if kind == "identifier")
    return edits.with_column(table, dataset, index[0], value in (True, "true"), is_identifier)


def _checked(state: PlaygroundState, fit: Fit | None) -> PlaygroundState:
    """Return the state once the owner has checked the table. A guessed label is then named in links and exports."""
    dataset = state.scenario.dataset
    if not dataset.is_own or not fit:
        return state
    named = {"label": fit.choice.label} if fit.is_labelled else {"labelled": False}
    return with_dataset(state, dataset.model_copy(update=named)).with_view_fields(unchecked=False)


def edited(state: PlaygroundState, key: str, value: Any, context: Context) -> PlaygroundState:
    """Return the state after an edit whose key is `OF_THE_TABLE`."""
    if key == "view.table":
        return _with_table(state, value, context)
    table, fit, _ = source_of(state, context)
    if key == "view.checked":
        return _checked(state, fit)
    if table is None or table.is_made:
        raise ScenarioError("there is no table")
    return suited(with_dataset(state, _chosen(table, fit, state.scenario.dataset, key, value)), fit, context)
