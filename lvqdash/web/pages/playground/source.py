"""The rows of a scenario, and the edits that choose other data. What is left waits in the view for its return."""

from dataclasses import replace
from typing import Any, NamedTuple

from lvqdash.scenario.common import Scenario
from lvqdash.scenario.edits import features, on_rows, painting, sources
from lvqdash.scenario.edits.data import returning_groups
from lvqdash.scenario.edits.dataset import completed
from lvqdash.scenario.edits.kept import Kept
from lvqdash.scenario.keys import lookup
from lvqdash.scenario.links import Link, read_link
from lvqdash.schema.errors import ScenarioError
from lvqdash.schema.values import choose
from lvqdash.solvers.data.setup import model_of
from lvqdash.tables.built_in import BUILT_IN
from lvqdash.tables.dataset import Dataset
from lvqdash.tables.fit import Fit, fit_to
from lvqdash.tables.shapes import SHAPES
from lvqdash.tables.table import Table
from lvqdash.tasks.on_table import table_for
from lvqdash.web.framework.context import Context
from lvqdash.web.pages.playground.view import Clusters, PlaygroundState

SOURCES = {
    "Shapes": {name: shape.title for name, shape in SHAPES.items()},
    "Points of your choice": {"clusters": "Gaussian clusters", "drawn": "Paint your own"},
    "Tables": {name: table.title for name, table in BUILT_IN.items()} | {"own": "Your own table"},
}
"""The titles of the data by their names, under the headings of the menu."""
_USUAL_CLUSTERS = {"clusters": [{"p": 0.5, "ell": 2}, {"p": 0.5, "ell": 2}]}


class Source(NamedTuple):
    """The table of a scenario and the fit to it, as far as there are any, or else the reason why not."""

    table: Table | None = None
    fit: Fit | None = None
    problem: ScenarioError | None = None


def source_of(state: PlaygroundState, context: Context) -> Source:
    """Return the rows of the state's scenario. The user's table counts only if the view names it."""
    scenario, table = state.scenario, None
    if scenario.dataset.is_own and not (state.view.table and context.runner.table):
        return Source()
    try:
        table = table_for(scenario, context.runner)
        return Source(table, fit_to(table, scenario.dataset, scenario.seed))
    except ScenarioError as error:
        return Source(table, None, error)


def suited(state: PlaygroundState, before: Fit | None, context: Context) -> PlaygroundState:
    """Return a state whose rows have changed, with a learner that suits them. It was made for the rows `before`."""
    if state.scenario.dataset.is_own and (table := source_of(state, context).table):
        try:
            dataset = completed(table, state.scenario.dataset)
        except ScenarioError:
            return state
        state = with_dataset(state, dataset)
    fit = source_of(state, context).fit
    return state.with_scenario(*on_rows.suited(state.scenario, state.view.kept, before, fit)) if fit else state


def with_dataset(state: PlaygroundState, dataset: Dataset) -> PlaygroundState:
    """Return the state with another choice from the same data."""
    return replace(state, scenario=state.scenario.model_copy(update={"dataset": dataset}))


def _model_in(scenario: Scenario) -> Clusters:
    return Clusters(clusters=scenario.clusters, overlaps=scenario.overlaps, features=scenario.features)


def put_aside(state: PlaygroundState) -> dict[str, Any]:
    """Return the fields of the view that hold the user's data, once the scenario's own have joined them."""
    scenario, view, dataset = state.scenario, state.view, state.scenario.dataset
    aside = {key: getattr(view, key) for key in ("table", "unchecked", "chosen", "model", "painted")}
    if dataset.is_own:
        aside["chosen"] = None if dataset == Dataset() else dataset
    elif scenario.is_on_clusters:
        aside["model"] = _model_in(scenario)
    elif dataset.points and not view.copied:
        aside["painted"] = dataset.points
    return aside


def with_source(state: PlaygroundState, value: Any, context: Context) -> PlaygroundState:
    """Return the state with the data of this name in `SOURCES`."""
    name = choose(value, [name for group in SOURCES.values() for name in group])
    if name == (state.scenario.dataset.name or "own"):
        return state
    before, old = source_of(state, context), state.scenario.dataset
    state = state.with_view_fields(**put_aside(state), copied=False)
    view, dataset = state.view, sources.dataset_for(None if name == "own" else name, old)
    model = view.model.as_fields() if view.model else _USUAL_CLUSTERS
    if name == "own":
        dataset = view.chosen or dataset
        state = state.with_view_fields(chosen=None, model=None if view.table else view.model)
    elif name == "clusters":
        state = state.with_view_fields(model=None)
    elif name == "drawn":
        points = view.painted or (painting.copied(before.table) if before.table else ())
        labelled = old.labelled if old.is_made else None
        dataset = dataset.model_copy(update={"points": points or None, "labelled": labelled})
        state = state.with_view_fields(painted=(), copied=bool(points) and not view.painted)
    classes = len(before.fit.labels) if before.fit else 0
    state = replace(state, scenario=sources.on_dataset(state.scenario, dataset, model, classes))
    state = suited(state, before.fit, context)
    fit = source_of(state, context).fit
    if fit is None or (before.fit and before.fit.N == fit.N and old.is_made == dataset.is_made):
        return state
    return replace(state, scenario=sources.with_modest_steps(state.scenario, fit))


def _model_from(link: Link, state: PlaygroundState) -> Clusters:
    """Return the clusters of another page's link.

    An equilibrium has round ones only. They get the groups of features that it has kept, or else those that they had.
    """
    given = on_rows.clusters_in(link.scenario)
    if link.scenario.get("task") != "equilibrium":
        return _model_in(given)
    groups: features.Groups | None = Kept.read(lookup(link.view, "kept") or {}).features
    own = _model_in(state.scenario) if state.scenario.is_on_clusters else state.view.model
    if own and not own.epoch:
        groups = returning_groups(groups, own.features, on_rows.clusters_in(own.as_fields()), given)
    return _model_in(on_rows.clusters_in(features.with_groups(given.to_dict(), groups)))


def with_clusters_of(state: PlaygroundState, link: Any, context: Context) -> PlaygroundState:
    """Return the state with the clusters of another page's link. They wait in the view, unless clusters are shown."""
    scenario, model = state.scenario, _model_from(read_link(str(link)), state)
    if not scenario.is_on_clusters:
        return state if scenario.dataset.is_own and state.view.table else state.with_view_fields(model=model)
    if _model_in(scenario) == model:
        return state
    kept = state.view.kept if model.features else features.put_aside(scenario.features, state.view.kept)
    changed = state.with_scenario(on_rows.on_other_clusters(scenario, model.as_fields()), kept)
    return suited(changed, source_of(state, context).fit, context)


def with_fitted_model(state: PlaygroundState, context: Context) -> PlaygroundState:
    """Return the state with the model of the user's table in its view, for those who get the link without the rows."""
    if not state.scenario.dataset.is_own:
        return state
    table, fit, _ = source_of(state, context)
    if table is None:
        return state
    model = model_of(state.scenario, fit) if fit else None
    if not fit or not model:
        return state.with_view_fields(model=None)
    return state.with_view_fields(model=Clusters.read(model | {"epoch": len(fit.train.xi) / fit.N}))
