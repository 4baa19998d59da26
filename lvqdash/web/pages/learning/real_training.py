"""What the learning page shows of training on a table."""

from collections.abc import Mapping
from functools import partial
from typing import Any, NamedTuple, TypeVar

from dash import html

from lvqdash.figures.inputs import Options
from lvqdash.figures.plot import Plot
from lvqdash.figures.text import format_number
from lvqdash.prices.limit import check_training
from lvqdash.scenario.common import Scenario
from lvqdash.scenario.data import Data, OnTable, Ranking
from lvqdash.scenario.dynamics import Dynamics
from lvqdash.scenario.edits.dataset import is_fitted
from lvqdash.scenario.edits.learner import with_setting
from lvqdash.scenario.links import Address, write_link
from lvqdash.schema.errors import ScenarioError
from lvqdash.tables.fit import FOLDS
from lvqdash.tasks.data import DataResult
from lvqdash.tasks.ranking import RankingResult
from lvqdash.web.framework import controls
from lvqdash.web.framework.context import Context, Plots
from lvqdash.web.framework.screen import Screen
from lvqdash.web.framework.wording import in_words
from lvqdash.web.pages.learning.source import AnyState, Source, SourceView
from lvqdash.web.panels.simulation import PAGE_SECONDS

Task = TypeVar("Task", bound=OnTable)
_MEASURED_TIMES = 60
_METHOD = (
    f"Each rule's η and width are chosen by {FOLDS}-fold cross-validation on the training rows, which also gives the "
    "order. ± is one standard error, and a difference is within noise if it is less than two of its own. The theory "
    "is of the training rows."
)
_NO_TABLE = "Drop a CSV, TSV or xlsx file here, with a row for each example and a column of labels."
_ONLY_THE_MODEL = (
    "This link carries only the model, and not its table. The rows stayed in their owner's browser; "
    "drop the file here to train on them."
)


class Trainings(NamedTuple):
    """The scenarios of a state; one that cannot be run is None, and `refusal` says why."""

    data: Data | None
    pins: Mapping[str, Scenario]
    ranking: Ranking | None
    refusal: str


def about_absent_table(view: SourceView) -> str:
    return "" if view.source != "own" else _ONLY_THE_MODEL if view.table else _NO_TABLE


def rank_button() -> html.Button:
    help_text = "Ranks the rules by real training, each at its best η and width."
    marks = controls.attributes(data_control="view.rank", data_name="Which rule?")
    return controls.button("view.rank", "Which rule?", "true", title=help_text, **marks)


def ranking_card() -> html.Figure:
    def shown(key: str) -> dict[str, Any]:
        return controls.attributes(data_control=key)

    use = controls.button("ranking.use", "Use the first", title="Sets its rule, width and η.", **shown("ranking.use"))
    close = controls.button("view.rank", "×", "false", "Close the ranking", "quiet", **shown("ranking.close"))
    return controls.plot("ranking", use, close, under=html.P(_METHOD))


def _task(kind: type[Task], scenario: Dynamics, state: AnyState, source: Source, **changes: Any) -> Task:
    assert source.fit
    keys = {"clusters": None, "overlaps": None, "runs": state.view.runs, "seed": state.view.seed}
    task = scenario.as_task(kind, keys | {"dataset": source.dataset.to_dict()} | changes)
    check_training(task, source.fit, len(scenario.labels), PAGE_SECONDS)
    return task


def trainings(state: AnyState, source: Source) -> Trainings:
    scenario, refusals = state.scenario, []

    def stated(kind: type[Task], learner: Dynamics, **changes: Any) -> Task | None:
        try:
            return _task(kind, learner, state, source, **changes)
        except ScenarioError as error:
            refusals.append(f"Not {'ranked' if kind is Ranking else 'trained'}: {in_words(error)}.")
            return None

    data = stated(Data, scenario, points=_MEASURED_TIMES)
    # So that the ranking stays while the user tries its rules.
    neutral = {"rule": scenario.rule.to_dict() if scenario.rule.is_drawn else "lvq1", "eta": 0.5}
    ranking = stated(Ranking, scenario, **neutral) if state.view.rank else None
    refusal = refusals[-1] if refusals else ""
    pins = {
        f"pin{number}": (source.fit and is_fitted(pin, source.fit) and stated(Data, pin, points=_MEASURED_TIMES)) or pin
        for number, pin in sorted(state.pins.items())
    }
    return Trainings(data, pins, ranking, refusal)


def plots(state: AnyState, stated: Trainings, options: Options) -> Plots:
    def absent(name: str, title: str) -> Plot:
        return Plot(name, state.scenario, title=title, refusal="Not trained")

    found = {"prototypes": partial(absent, "prototypes", "The prototypes")}
    if stated.data:
        found = {name: partial(Plot, name, stated.data, stated.pins, options) for name in ("curve", "plane")}
        found["prototypes"] = partial(Plot, "prototypes", stated.data, options=options)
    if state.view.rank:
        found["ranking"] = (
            partial(Plot, "ranking", stated.ranking) if stated.ranking else partial(absent, "ranking", "Which rule?")
        )
    return found


def _real_errors(result: DataResult) -> list[str]:
    """For the headline, once a run has reached the end."""
    loss = result.scenario.loss
    if not len(result.times) or result.stopped_at is not None:
        return []

    def spelt(name: str) -> str:
        value = getattr(result, name)[-1]
        return f"{value:.3f}" if loss == "error" else format_number(value)

    held_out = f"held out {spelt(f'test_{loss}')} ± {spelt(f'test_{loss}_uncertainty')}"
    return [held_out, f"training rows {spelt(f'train_{loss}')}"]


def _show_ranking(state: AnyState, result: RankingResult, screen: Screen) -> None:
    screen.remark = result.verdict or "Each rule is being trained at several settings."
    if result.table and not state.view.hide:
        best = with_setting(state.scenario, state.view.kept, result.table[0].rule, result.table[0].eta)
        if best[0] != state.scenario:
            screen.values["ranking.use"] = True
            screen.links["ranking.use"] = Address("/", write_link(state.with_scenario(*best).link()))


def show(state: AnyState, stated: Trainings, theory: str, context: Context, screen: Screen) -> None:
    """`theory` is what that ends with."""
    real = list[str]()
    if stated.data:
        result: DataResult = context.result(stated.data)
        real, screen.remark = _real_errors(result), " ".join(filter(None, [result.message, result.verdict]))
    screen.headline = " · ".join([state.scenario.rule.title, *real, f"theory {theory}"])
    if stated.ranking:
        _show_ranking(state, context.result(stated.ranking), screen)
    screen.remark = stated.refusal or screen.remark
    screen.values["ranking.close" if state.view.rank else "view.rank"] = True
