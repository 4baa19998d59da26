"""The learning page: curves that follow the sliders."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Annotated, Any, ClassVar

from dash import html

from lvqdash.content.schema import Preset
from lvqdash.figures.parts import packed
from lvqdash.figures.plot import Plot
from lvqdash.figures.text import LOSSES
from lvqdash.figures.theme import Theme
from lvqdash.prices.limit import affordable
from lvqdash.scenario.common import Scenario
from lvqdash.scenario.data import OnTable
from lvqdash.scenario.dynamics import TRAINING_TIME, Dynamics
from lvqdash.scenario.links import Link
from lvqdash.scenario.rule_search import RuleSearch
from lvqdash.scenario.simulation import DIMENSION, RUNS, SEED, STORED_SET, Sample, Simulation
from lvqdash.scenario.walkthrough import Walkthrough
from lvqdash.schema.errors import ScenarioError
from lvqdash.schema.values import one_of
from lvqdash.tables.dataset import TEST_SHARE
from lvqdash.tables.table import Table
from lvqdash.tasks.dynamics import DynamicsResult
from lvqdash.web.framework import controls
from lvqdash.web.framework.context import Context, Plots
from lvqdash.web.framework.page import Edits
from lvqdash.web.framework.revision import Revision
from lvqdash.web.framework.scenario_page import Places
from lvqdash.web.framework.screen import Screen, Slot, Timeline
from lvqdash.web.framework.state import PageState
from lvqdash.web.pages.learner import LearnerPage, shown_learner
from lvqdash.web.pages.learning import real_training, remarks, rule_search, single_run, source, table_panel
from lvqdash.web.pages.learning.source import SourceView
from lvqdash.web.panels.data import show_plane_picker
from lvqdash.web.panels.formulas import rule_in_formulas
from lvqdash.web.panels.pins import pinned, show_pins
from lvqdash.web.panels.simulation import PAGE_SECONDS, refusal, simulate_controls
from lvqdash.web.panels.steps import OtherPage, step_buttons

TABS = {
    "order": "Order parameters",
    "window": "Window",
    "cost": "Cost",
    "geometry": "Geometry",
    "dimensions": "Why it is hard",
    "rule": "The rule in formulas",
}
_MAIN_TITLES = {"theory": "The theory", "walkthrough": "Single examples", "run": "One run"}
_MAIN_PLOTS = {
    "theory": ("curve", "plane"),
    "walkthrough": ("walkthrough", "kmeans"),
    "run": ("run_curve", "run_plane"),
}
_OF_THE_RUN = ("curve", "plane", "R", "Q", "window", "penalty", "cost", "classes", "wins", "distance", "angle")
_OF_THE_SAMPLE = ("span", "learnt", "random", "shares")
_MEASURED_TIMES = 80


class LearningView(SourceView):
    tab: Annotated[str, one_of(*TABS)] = "order"
    log_time: bool = False
    point: remarks.OpenedPoint | None = None
    main: Annotated[str, one_of(*_MAIN_PLOTS)] = "theory"
    dimension: Annotated[int, single_run.RUN_DIMENSION] = 2
    training_set: Annotated[float, STORED_SET] = 0.0
    search: bool = False
    found: bool = False
    """The rule is what a search has ended with."""

    work_keys: ClassVar[tuple[str, ...]] = (
        *SourceView.work_keys, "main", "dimension", "search", "training_set", "source", "dataset", "table", "rank",
    )  # fmt: skip


LearningState = PageState[Dynamics, LearningView]


def _simulation(theory: DynamicsResult, view: LearningView) -> tuple[Simulation | None, str]:
    """As far as the theory goes, once that is whole; or why there is none."""
    if not view.simulate or view.search or not theory.complete:
        return None, ""
    end = max(float(theory.times[-1]), TRAINING_TIME.limits[0])
    changes = {"alpha_max": end, "N": view.N, "runs": view.runs, "seed": view.seed, "points": _MEASURED_TIMES}
    changes |= {"training_set": view.training_set} if view.training_set else {}
    try:
        return affordable(theory.scenario.as_task(Simulation, changes), PAGE_SECONDS), ""
    except ScenarioError as error:
        return None, refusal(error)


def _plots(state: LearningState, simulation: Simulation | None, trainings: real_training.Trainings | None) -> Plots:
    scenario, view = state.scenario, state.view
    options = view.options()._replace(log_time=view.log_time)
    beside = pinned(state) | ({"simulation": simulation} if simulation else {})

    def of_sample(name: str) -> Plot:
        return Plot(name, scenario.as_task(Sample, {"N": view.N, "seed": view.seed}), options=options)

    names = [*_OF_THE_RUN, *["gaps"] * (len(scenario.labels) == 2), *["editor"] * scenario.rule.is_drawn]
    of_run: Plots = {name: partial(Plot, name, scenario, beside, options) for name in names}
    of_single_run = single_run.plots(scenario, pinned(state), view.dimension, view.seed, options)
    of_table = real_training.plots(state, trainings, options) if trainings else {}
    return {**of_run, **{name: partial(of_sample, name) for name in _OF_THE_SAMPLE}, **of_single_run, **of_table}


def _main_plots(view: LearningView, scenario: Dynamics, table: Table | None, theme: Theme) -> tuple[str, ...]:
    """A drawn rule's editor takes the place of the plane, and so does a ranking. A phone or a projector fits two."""
    if view.main != "theory":
        return _MAIN_PLOTS[view.main]
    if table and view.rank:
        return ("curve", "ranking")
    second = "editor" if scenario.rule.is_drawn else "plane"
    if table and not theme.compact and theme.scale == 1:
        return ("curve", second, "prototypes")
    return ("curve", "prototypes" if table and table.image and second == "plane" else second)


def _plots_of_tab(view: LearningView, scenario: Dynamics, main: Sequence[str], on_table: bool) -> list[str]:
    two, rule = len(scenario.labels) == 2, scenario.rule
    displaced = [name for name in ["plane", *["prototypes"] * on_table] if name not in main and view.main == "theory"]
    shape = "editor" if rule.is_drawn and "editor" not in main else "window"
    return {
        "order": [*displaced, "R", "Q"],
        "window": [shape, *["gaps"] * two, *["penalty"] * rule.soft],
        "cost": ["cost", "classes" if rule.supervised else "wins"],
        "geometry": ["distance", "angle" if two and rule.supervised else "wins"],
        "dimensions": list(_OF_THE_SAMPLE),
    }.get(view.tab, [])


def _card(name: str, plane_picker: Slot, of_images: bool = False) -> html.Figure:
    if name == "prototypes" and of_images:
        return controls.plot(name, kind="images")
    if name in ("curve", "run_curve"):
        return controls.plot(
            name, controls.switch("view.log_time", "log time", "Spread out the early times, on all plots.")
        )
    if name in ("plane", "kmeans", "run_plane"):
        return controls.plot(name, plane_picker.build())
    if name == "ranking":
        return real_training.ranking_card()
    return controls.plot(name, *[step_buttons()] * (name == "editor"))


def _details(scenario: Dynamics, view: LearningView, names: Sequence[str], plane_picker: Slot) -> Slot:
    if view.tab == "rule":
        shape = [scenario.rule.title, scenario.rule.normalised]
        return Slot(shape, lambda: controls.cards(rule_in_formulas(scenario.rule)))
    picker = plane_picker.shape if "plane" in names else None
    return Slot([names, picker], lambda: controls.cards(_card(name, plane_picker) for name in names))


def _transport() -> html.Div:
    def step(name: str, label: str, key: str) -> html.Button:
        marks = controls.attributes(aria_label=label, aria_keyshortcuts=key)
        return html.Button(id=name, className="icon step for-steps", title=label, **marks)

    return html.Div([
        step("step-back", "Previous example", "ArrowLeft"),
        html.Button(id="play", className="icon primary", **controls.attributes(aria_label="Play")),
        step("step-forward", "Next example", "ArrowRight"),
        html.Button("Fast", id="fast", className="quiet for-steps", **controls.attributes(aria_pressed="false")),
    ], className="transport")  # fmt: skip


def _toolbar() -> html.Div:
    player = html.Div([
        _transport(),
        controls.Input(type="range", id="scrub", min=0, max=1000, aria_label="Time shown"),
        html.Output(id="readout", **controls.attributes(aria_live="off")),
    ], className="player", **controls.attributes(data_control="player"))  # fmt: skip
    offer = controls.button("view.simulate", "Check by simulation", "true", kind="primary", **{"data-control": "offer"})
    buttons = [offer, real_training.rank_button(), rule_search.button(), controls.button("pin.add", "Pin this run")]
    return html.Div([player, *buttons], className="toolbar")


class LearningPage(LearnerPage[LearningView]):
    name, path, title = "learning", "/", "Learning"
    view_type = LearningView
    other_page = OtherPage(
        "Study it →", "Takes your rule to the studies, beside the built-in ones.", "/studies", {"study": "rules"}
    )

    def frame(self, presets: html.Div, slot: Places) -> list[Any]:
        sliders = {
            "N": DIMENSION,
            "runs": RUNS,
            "seed": SEED,
            "training_set": STORED_SET,
            "dataset.test_share": TEST_SHARE,
        }
        help_text = "Train prototypes on random examples, beside the theory."
        simulation = simulate_controls(help_text, sliders, controls.text("training-title"))
        choices = "The theory for N → ∞, one example at a time in two dimensions, or one run at any N over the theory."
        main = controls.select("view.main", "Main plots", _MAIN_TITLES, choices)
        columns = controls.two_columns(
            panel=self.panel(presets, slot, simulation, main, source=table_panel.source_picker()),
            stage=[slot("stage")],
            under=[controls.slider("view.dimension", single_run.RUN_DIMENSION), _toolbar(), slot("pins")],
            details=[controls.tabs("view.tab", "Further plots", TABS), slot("details")],
        )
        return [*columns, table_panel.table_dialog(slot)]

    def link_for(self, scenario: Scenario) -> Link | None:
        if isinstance(scenario, OnTable) and not scenario.sweep:
            return source.link_for(scenario)
        if scenario.sweep or not isinstance(scenario, (Dynamics, Simulation, Sample, Walkthrough, RuleSearch)):
            return None
        if isinstance(scenario, RuleSearch):
            return Link(shown_learner(scenario).to_dict(), {"search": True})
        if isinstance(scenario, Walkthrough):
            main = {"main": "walkthrough" if scenario.N == 2 else "run", "dimension": scenario.N, "seed": scenario.seed}
            return Link(shown_learner(scenario).to_dict(), main)
        view = {key: value for key, value in scenario.to_dict().items() if key in ("N", "runs", "seed", "training_set")}
        view |= {"simulate": isinstance(scenario, Simulation)} | (
            {"tab": "dimensions"} if scenario.task == "sample" else {}
        )
        return Link(shown_learner(scenario).to_dict(), view)

    def edit(self, state: LearningState, key: str, value: Any, context: Context) -> LearningState:
        """The point that was opened is of one scenario, and goes with it."""
        if key == rule_search.KEY and LearningView.read({"search": value}).search:
            state = state.with_view({"point": None})
            return rule_search.begun(state)
        if source.is_of_the_table(key):
            edited = source.edited(state, key, value, context)
        else:
            edited = source.after_edit(state, super().edit(state, key, value, context), key, context)
        if edited.view.point and edited.scenario != state.scenario and key != "preset":
            return replace(edited, view=edited.view.edited({"point": None}))
        return edited

    def edit_cells(self, state: LearningState, cells: Mapping[str, Any]) -> LearningState:
        return source.left_if_changed(state, super().edit_cells(state, cells))

    def side_effects(self, before: LearningState, after: LearningState, key: str) -> list[str]:
        notes, view = super().side_effects(before, after, key), after.view
        if key == "pin.add" and view.simulate and view.training_set and view.source == "model":
            notes.append("A pin keeps the theory, in which every example is new, and not the runs on the stored set.")
        return source.side_effects(before, after, key, notes)

    def is_preset(self, state: LearningState, preset: Preset) -> bool:
        """One that names a table has clusters only as a stand-in."""
        if state.view.source == "model":
            return "source" not in preset.view and super().is_preset(state, preset)
        return preset.view.get("source") == state.view.source and source.are_alike(state, self.read(preset.as_link()))

    def revised(self, state: LearningState, edits: Edits, context: Context) -> Revision[Dynamics, LearningView]:
        state = source.as_opened(state, context)
        if state.view.search and any(rule_search.ends_search(key) for key, _ in edits):
            state = rule_search.ended(state, context)
        revision = super().revised(state, edits, context)
        after = revision.state
        if after.view.found and after.scenario != state.scenario:
            revision.state = after.with_view({"found": None})
        if after.view.search and ((search := rule_search.result_of(after, context)) is None or search.complete):
            revision.state = rule_search.ended(after, context)
        return revision

    def _show_controls(self, state: LearningState, table: source.Source | None, context: Context) -> Screen:
        scenario, view, screen = state.scenario, state.view, Screen()
        self.show_panel(state, screen)
        table_panel.show_source(view, table, context.in_view.get("preview", False), screen)
        show_pins(state, context.theme, screen, beside_runs=view.simulate and not table)
        named = {*context.only, *_MAIN_PLOTS[view.main]}
        shown = [
            *["seed"] * (not named.isdisjoint(single_run.OF_WALKTHROUGH | single_run.OF_ONE_RUN)),
            *["dimension"] * (not named.isdisjoint(single_run.OF_ONE_RUN)),
            "tab",
            "main",
            "log_time",
            *(["runs", "seed"] if table else ["simulate", *["N", "runs", "seed", "training_set"] * view.simulate]),
            *["N"] * (view.tab == "dimensions"),
        ]
        screen.values |= {f"view.{key}": getattr(view, key) for key in shown} | {"player": True}
        screen.values |= {rule_search.KEY: True} if scenario.rule.is_drawn else {}
        screen.texts["training-title"] = "Real training" if table else "Simulation"
        return screen

    def _show_waiting(self, is_usable: bool, screen: Screen, context: Context) -> Screen:
        """No curve is shown, since it would be taken for the table's."""
        card = Slot(["waiting", is_usable], partial(table_panel.waiting_card, is_usable))
        screen.slots |= {"stage": card, "details": Slot()}
        screen.values = {key: value for key, value in screen.values.items() if key not in ("player", "view.tab")}
        screen.headline, screen.figures = "Choose the columns and classes", context.figures({}, [])
        return screen

    def show(self, state: LearningState, context: Context) -> Screen:
        state, table = source.refitted(state, context), source.source_of(state.view, context)
        if search := rule_search.result_of(state, context):
            state = rule_search.at_best(state, search)
        scenario, view, screen = state.scenario, state.view, self._show_controls(state, table, context)
        description = self.show_preset(state, context, screen)
        if table and (not table.fit or view.awaits_check):
            return self._show_waiting(table.fit is not None, screen, context)
        trainings = real_training.trainings(state, table) if table and not search else None
        show_plane_picker(scenario, view, screen)
        rows = table.table if table and trainings else None
        main, picker = _main_plots(view, scenario, rows, context.theme), screen.slots.pop("plane-picker")
        further = _plots_of_tab(view, scenario, main, bool(trainings))
        images = bool(rows and rows.image)
        screen.slots["stage"] = Slot([main, picker.shape, images], lambda: [_card(n, picker, images) for n in main])
        screen.slots["details"] = _details(scenario, view, further, picker)
        result: DynamicsResult = context.result(scenario)
        doubt = result.doubt
        simulation, refused = (None, "") if table else _simulation(result, view)
        screen.plots = _plots(state, simulation, trainings)
        screen.figures = context.figures(screen.plots, [*main, *further])

        runs = context.result(simulation) if simulation else None
        point = remarks.about_point(view.point, scenario, context) if view.point else ""
        warning = refused or (remarks.about_runs(runs) if runs else "") or point or result.message
        searching = rule_search.SEARCHING if search else rule_search.FOUND if view.found else ""
        absent = real_training.about_absent_table(view) if not table else ""
        screen.headline = remarks.headline(result, runs, "Best found" if search or view.found else scenario.rule.title)
        screen.remark = absent or warning or searching or description or remarks.usual(result, view.kept)
        if trainings:
            real_training.show(state, trainings, remarks.at_the_end(result), context, screen)

        screen.values |= {"stop": rule_search.KEY} if search else {}
        screen.values |= {"offer": True} if doubt and not view.simulate and not table else {}
        values, symbol = packed(getattr(result, scenario.loss)), LOSSES[scenario.loss].symbol
        symbol = f"theory {symbol}" if table or (simulation and simulation.stored) else symbol
        screen.timeline = Timeline(packed(result.times, "f8"), values, scenario.time_symbol, symbol, view.log_time)
        single_run.show(screen, context.only or main, pinned(state), result, context)
        return screen
