"""The part that all pages with Gaussian clusters have in common."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from types import ModuleType
from typing import Any, ClassVar, TypeVar

from lvqdash.figures.text import subscript
from lvqdash.kernels import MOST_PROTOTYPES
from lvqdash.scenario.common import MODEL_KEYS, Scenario
from lvqdash.scenario.data import Data
from lvqdash.scenario.dynamics import Dynamics
from lvqdash.scenario.edits.data import returning_groups
from lvqdash.scenario.edits.features import Groups
from lvqdash.scenario.edits.kept import Kept
from lvqdash.scenario.edits.priors import scheduled, starting_priors
from lvqdash.scenario.equilibrium import Equilibrium
from lvqdash.scenario.keys import Fields, lookup
from lvqdash.scenario.links import Link, read_link
from lvqdash.scenario.matrices import MOST_CLUSTERS
from lvqdash.schema.values import whole_number
from lvqdash.web.framework.context import Context
from lvqdash.web.framework.scenario_page import BEGIN_ANEW, ScenarioPage
from lvqdash.web.framework.state import PageState, S
from lvqdash.web.panels.data import DataView

V = TypeVar("V", bound=DataView)


def is_adjusted(before: PageState[S, V], after: PageState[S, V], key: str) -> bool:
    """Return whether an edit has worked on the scenario, and has not simply left it or put another in its place."""
    return before.scenario is not after.scenario and key not in (*BEGIN_ANEW, "pin.open")


def _notes_on_clusters(before: Scenario, after: Scenario, key: str, typed: tuple[int, ...]) -> Iterator[str]:
    """Yield what else has changed in the clusters. `typed` lists those whose prior the user has set."""
    old, new = before.to_dict()["clusters"], after.to_dict()["clusters"]
    sigma = scheduled(old)
    if sigma is not None and key != "priors.shape" and scheduled(new) is None:
        yield f"p{subscript(sigma)} no longer follows a schedule."
    if key.startswith("clusters.") and key.endswith(".p"):
        priors = enumerate(zip(starting_priors(old), starting_priors(new), strict=True))
        moved = [s for s, (was, now) in priors if s in typed and key != f"clusters.{s}.p" and abs(was - now) > 1e-9]
        if moved:
            names = " and ".join(f"p{subscript(s)}" for s in moved)
            yield f"{names} gave way, so that the priors sum to 1."
    if key == "clusters.*.ell" and len(set(before.mixture.ell)) > 1:
        yield "The clusters had different separations, and now all have this one."


def _from_points(data: Data, K: int) -> Fields:
    """Return a learner on the clusters that the playground draws its points from. It keeps a page's K if it can."""
    model = {key: data.to_dict().get(key) for key in MODEL_KEYS}
    K = max(K, min(len(data.classes), MOST_PROTOTYPES))
    return model | {"K": K, "rule": "vq", "eta": 1, "alpha_max": data.end or data.last_knot or 1}


class ClustersPage(ScenarioPage[S, V]):
    """A page whose clusters the user can edit, and take along from another page.

    When the user comes from another page, the browser sends that page's link as an edit of the key `data`.
    """

    grids: ClassVar[tuple[str, ...]] = ("overlaps",)
    edits: ModuleType
    """The module in `scenario/edits/` that has `with_data` and `with_cells` for the page's kind of scenario."""

    def edit_cells(self, state: PageState[S, V], cells: Mapping[str, Any]) -> PageState[S, V]:
        return replace(state, scenario=self.edits.with_cells(state.scenario, cells))

    def groups_of(self, state: PageState[S, V]) -> Groups | None:
        """Return the groups of features that belong to the state's clusters."""
        return state.scenario.features

    def _with_clusters_of(self, state: PageState[S, V], link: Link) -> PageState[S, V]:
        """Return the state with the clusters of another page's link.

        Only a learner's page can make the clusters round. After any other, they have the groups of features that it
        has kept for them, or else those that they had here.
        """
        fields, kept = link.scenario, state.view.kept
        task = fields.get("task")
        if task == "equilibrium":
            data: Scenario = Equilibrium.read(fields)
            theirs = Kept.read(lookup(link.view, "kept") or {}).features
        elif task == "data":
            if "clusters" not in fields:
                return state
            data, theirs = Dynamics.read(_from_points(Data.read(fields), len(state.scenario.labels))), None
        else:
            return state.with_scenario(*self.edits.with_data(state.scenario, kept, Dynamics.read(fields)))
        groups = returning_groups(theirs, self.groups_of(state), state.scenario, data)
        return state.with_scenario(*self.edits.with_data(state.scenario, kept, data, groups))

    def edit(self, state: PageState[S, V], key: str, value: Any, context: Context) -> PageState[S, V]:
        if key == "data":
            return self._with_clusters_of(state, read_link(str(value)))
        state = super().edit(state, key, value, context)
        if key == "clusters.remove":
            return replace(state, view=state.view.without_cluster(whole_number(value, 0, MOST_CLUSTERS)))
        return state

    def side_effects(self, before: PageState[S, V], after: PageState[S, V], key: str) -> Iterator[str]:
        yield from super().side_effects(before, after, key)
        if is_adjusted(before, after, key):
            yield from _notes_on_clusters(before.scenario, after.scenario, key, before.view.kept.typed)
