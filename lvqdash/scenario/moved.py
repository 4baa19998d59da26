"""Links to the learning page that show a table or single examples, which open on the playground.

Such a link has a `Dynamics` as its scenario, and names the table or the single examples in its view. On the playground
both are a `Data`. `content/moved.py` does the same for presets and lessons.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Annotated, Any, NamedTuple

from lvqdash.scenario.common import MODEL_KEYS, Cluster
from lvqdash.scenario.data import MOST_IN_ONE_PASS, Data
from lvqdash.scenario.dimensions import least_for_points
from lvqdash.scenario.dynamics import TRAINING_TIME, Dynamics
from lvqdash.scenario.edits.kept import Kept
from lvqdash.scenario.edits.learner import with_data
from lvqdash.scenario.keys import Fields
from lvqdash.scenario.learner import Learner
from lvqdash.scenario.links import Link, read_link, repaired, write_link
from lvqdash.scenario.moved_names import (
    LEARNING_KEYS,
    PLAYED_PLOTS,
    RENAMED,
    TABLE_KEYS,
    controls_on,
    has_moved,
    names_in,
    plots_on,
)
from lvqdash.scenario.simulation import RUNS, SEED, Walkthrough
from lvqdash.schema.errors import ScenarioError
from lvqdash.schema.model import Model
from lvqdash.schema.values import one_of
from lvqdash.tables.built_in import built_in_table
from lvqdash.tables.dataset import Dataset
from lvqdash.tables.fit import fit_to
from lvqdash.tables.groups import Groups, usual_groups
from lvqdash.tables.labels import class_names, label_column, labels_in
from lvqdash.tables.table import Table

_MOST_CLASSES = 5
"""Of a table with more labels than this, a link without `classes` means the most frequent ones."""
_DIGIT_CLASSES = ((0, 1, 2, 3, 4), (5, 6, 7, 8, 9))
"""The classes that a link means if it names the digits without any."""
_LARGE_SAMPLE = {"name": "clusters", "dimension": 50, "rows": 3000}
"""A sample of Gaussian clusters with enough dimensions and rows for training to follow their theory."""


class _Choice(Model):
    """The keys of a view that say which points are trained on, and how."""

    source: Annotated[str, one_of("model", "digits", "breast_cancer", "wine", "own")] = "model"
    dataset: Dataset = Dataset()
    rank: bool = False
    runs: Annotated[int, RUNS] = 20
    seed: Annotated[int, SEED] = 0


class Moved(NamedTuple):
    """A link in the form that its page reads."""

    page: str
    """The name of the page, which is "learning" or "playground"."""
    link: Link
    notes: Sequence[str] = ()
    """A clause on each thing that could not come along."""


def check_choice(view: Mapping[str, Any]) -> None:
    """Raise `ScenarioError` at the first fault in the keys by which a view chooses its points."""
    try:
        _Choice.read(_of_choice(view))
    except ScenarioError as error:
        raise error.within("view") from None


def _of_choice(view: Mapping[str, Any]) -> Fields:
    return {key: value for key, value in view.items() if key in _Choice.known_keys()}


def _count(learner: Learner) -> Fields:
    """Return the key `K` for a `Data`, in which it is by default the number of classes."""
    if learner.prototypes:
        return {}
    return {"K": None if len(learner.labels) == len(learner.classes) else len(learner.labels)}


def single_examples(learner: Dynamics | Walkthrough, seed: int) -> Data:
    """Return the training on the examples of a walkthrough, each shown once, in the fewest dimensions that will do.

    It raises `ScenarioError` if the learner cannot be trained on actual points.
    """
    N = least_for_points(learner.mixture)
    end = min(learner.alpha_max or 0.0, MOST_IN_ONE_PASS / N)
    rows = max(round(N * end), len(learner.labels))
    dataset = {"name": "clusters", "rows": rows, "test_share": 0, "dimension": N if N > 2 else None}
    changes = {"dataset": dataset, "alpha_max": end, "order": "in_turn", "runs": 1, "seed": seed}
    return learner.as_task(Data, changes | _count(learner))


def _on_sample(learner: Dynamics, choice: _Choice) -> Data:
    """Return the training on a large sample of the learner's clusters, beside which their theory is shown."""
    return learner.as_task(Data, {"dataset": _LARGE_SAMPLE, "runs": choice.runs, "seed": choice.seed} | _count(learner))


def _on_table(learner: Dynamics, dataset: Dataset, choice: _Choice) -> Data:
    changes = dict.fromkeys(MODEL_KEYS) | {"dataset": dataset.to_dict()}
    changes |= dict.fromkeys(learner.alterations)
    return learner.as_task(Data, changes | {"runs": choice.runs, "seed": choice.seed} | _count(learner))


def _frequent_classes(learner: Dynamics, dataset: Dataset, table: Table | None) -> Groups | None:
    """Return the classes of the user's table that the learner's clusters are named after, unless those may be all.

    Without the table, a name that is cut short does not tell its label.
    """
    if len(learner.classes) < _MOST_CLASSES:
        return None
    if table is None:
        is_cut = any("…" in str(label) for label in learner.classes)
        return None if is_cut else tuple((label,) for label in learner.classes)
    with suppress(ScenarioError):
        column = label_column(table, dataset)
        groups = () if column is None else usual_groups(labels_in(table.columns[column]))
        if len(groups) > _MOST_CLASSES:
            named = zip(groups, class_names(groups), strict=True)
            return tuple(group for group, name in named if name in learner.classes) or None
    return None


def _dataset(learner: Dynamics, choice: _Choice, table: Table | None) -> Dataset:
    """Return the dataset of a choice of a table, with the classes that a link may leave unsaid."""
    dataset = choice.dataset
    if choice.source == "own":
        return dataset.model_copy(update={"classes": dataset.classes or _frequent_classes(learner, dataset, table)})
    usual = _DIGIT_CLASSES if choice.source == "digits" else None
    return dataset.model_copy(update={"name": choice.source, "classes": dataset.classes or usual})


def _on_fit(learner: Dynamics, dataset: Dataset, seed: int) -> Dynamics:
    """Return the learner on the clusters of a built-in table, for which its own may be mere stand-ins.

    If each class had one prototype, each new class gets one. Otherwise their number stays, as long as it is enough for
    the classes. The learner stays as it is if there is no fit, and for the user's table, whose fit it has.
    """
    if dataset.name is None:
        return learner
    try:
        fit = fit_to(built_in_table(dataset.name), dataset, seed)
        if learner.clusters == tuple(map(Cluster.read, fit.model["clusters"])):
            return learner
        K, classes = len(learner.labels), len(fit.means)
        count = classes if len(learner.classes) == K else max(K, classes)
        data = Dynamics.read(fit.model | {"K": count, "rule": "vq", "eta": 1, "alpha_max": learner.end})
    except ScenarioError:
        return learner
    fitted, _ = with_data(learner.as_task(Dynamics, dict.fromkeys(learner.alterations, 0)), Kept(), data)
    if fitted.classes == learner.classes:
        return fitted
    return fitted.as_task(Dynamics, {"prototypes": None, "K": count if count > 2 else None})


def _data_of(learner: Dynamics) -> tuple[Any, ...]:
    return learner.clusters, learner.overlaps, learner.features, learner.alterations


def _up_to_its_end(learner: Dynamics) -> Dynamics:
    return learner.as_task(Dynamics, {"alpha_max": max(learner.end, TRAINING_TIME.limits[0])})


class _Former:
    """The state that a link to the learning page describes, mended from `default` where it is damaged.

    `plots` and `sliders` are those of an iframe or of a lesson's step, and are empty for the whole page.
    """

    def __init__(
        self, link: Link, default: Fields, plots: Sequence[str], sliders: Sequence[str], table: Table | None
    ) -> None:
        self.view, self.plots, self.sliders = link.view, plots, sliders
        self.choice, view_errors = repaired(_Choice, _of_choice(link.view), {})
        learner, errors = repaired(Dynamics, link.scenario if link.has_scenario else default, default)
        self.faults = [*link.faults, *map(str, errors), *(str(error.within("view")) for error in view_errors)]
        self.learner = _up_to_its_end(learner)
        self.pins = {}
        for number, fields in link.pins.items():
            pin, errors = repaired(Dynamics, fields, learner.to_dict())
            self.pins[number] = _up_to_its_end(pin)
            self.faults += [f"in pin {number}, {error}" for error in errors if str(error) not in self.faults]
        self.dataset = None if self.choice.source == "model" else _dataset(learner, self.choice, table)
        if self.dataset:
            self._fit(self.dataset)

    def _fit(self, dataset: Dataset) -> None:
        """Put the learner on the table's clusters, and with it the pins that share its data."""
        for number, pin in self.pins.items():
            if _data_of(pin) == _data_of(self.learner):
                self.pins[number] = _on_fit(pin, dataset, self.choice.seed)
        self.learner = _on_fit(self.learner, dataset, self.choice.seed)

    @property
    def plays(self) -> bool:
        """Return whether single examples are shown. A table goes before them."""
        if self.dataset:
            return False
        return bool(set(self.plots) & set(PLAYED_PLOTS)) if self.plots else self.view.get("main") == "walkthrough"

    @property
    def needs_points(self) -> bool:
        """Return whether a table or single examples are shown, or the few controls on offer lead to a table."""
        return self.dataset is not None or self.plays or "view.source" in self.sliders

    def _trained(self, learner: Dynamics) -> Data:
        if self.dataset and _data_of(learner) == _data_of(self.learner):
            return _on_table(learner, self.dataset, self.choice)
        return single_examples(learner, self.choice.seed) if self.plays else _on_sample(learner, self.choice)

    def on_playground(self) -> Moved:
        """Return the state on the playground, or raise `ScenarioError` if its learner cannot be trained there."""
        scenario, pins, notes = self._trained(self.learner), {}, []
        for number, pin in self.pins.items():
            try:
                pins[number] = self._trained(pin).brief()
            except ScenarioError:
                notes.append(f"pin {number} is left out, since it cannot be trained on actual points")
        view = {key: value for key, value in self.view.items() if key not in LEARNING_KEYS}
        if view.get("tab", "rule") != "rule":
            view["tab"] = "theory"
        if self.plays:
            view["beside"] = "kmeans"
        if self.dataset:
            view.setdefault("tab", "prototypes")
        if self.dataset and self.choice.rank:
            view["beside"] = "ranking"
        if self.choice.source == "own" and view.get("table"):
            fitted = self.learner.brief()
            view["model"] = {key: fitted[key] for key in MODEL_KEYS if key in fitted}
        return Moved("playground", Link(scenario.brief(), view, pins, self.faults), notes)

    def on_learning(self) -> Moved:
        """Return the state on the learning page, which shows the theory of a table's clusters."""
        view = {key: value for key, value in self.view.items() if key not in TABLE_KEYS}
        if view.get("main") == "walkthrough":
            del view["main"]
        pins = {number: pin.brief() for number, pin in self.pins.items()}
        return Moved("learning", Link(self.learner.brief(), view, pins, self.faults))


def moved_to(page: str, link: Link, default: Fields, plots: Sequence[str], table: Table | None = None) -> Link | None:
    """Return a link to the learning page as a state of this `page`, or None if its learner cannot be shown there.

    `plots` are those that are shown of it, by their names on either page.
    """
    plots = ["walkthrough" if name == RENAMED["walkthrough"] else name for name in plots]
    former = _Former(link, default, plots, (), table)
    try:
        return (former.on_playground() if page == "playground" else former.on_learning()).link
    except ScenarioError:
        return None


def moved(
    link: Link, default: Fields, table: Table | None = None, plots: Sequence[str] = (), sliders: Sequence[str] = ()
) -> Moved:
    """Return the page that shows a link to the learning page, and the link in the form that it reads.

    Args:
        link: Any link to the learning page. One that has nothing of a table or of single examples is returned as it is.
        default: The scenario that a link without one means.
        table: The user's own table, if it is at hand.
        plots: The plots of a lesson's step. Those of an iframe are in the link.
        sliders: The controls of that step.
    """
    if link.scenario.get("task", "dynamics") != "dynamics" or not has_moved(link.view, plots, sliders):
        return Moved("learning", link)
    plots, sliders = plots or names_in(link.view, "plots"), sliders or names_in(link.view, "sliders")
    former = _Former(link, default, plots, sliders, table)
    place = former.on_learning()
    if former.needs_points:
        with suppress(ScenarioError):
            place = former.on_playground()
    view = dict(place.link.view)
    view["plots"] = plots_on(place.page, names_in(view, "plots"))
    view["sliders"] = controls_on(place.page, names_in(view, "sliders"), on_table=former.dataset is not None)
    if view.get("start"):
        start = moved_to(place.page, read_link(str(view["start"])), default, plots, table)
        view["start"] = write_link(start) if start else ""
    filled = {key: value for key, value in view.items() if value not in ([], "")}
    return place._replace(link=replace(place.link, view=filled))
