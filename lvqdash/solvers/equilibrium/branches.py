"""The branches of minima over a range of α̃, and the unstable states that continue them."""

import math
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from lvqdash.jobs.job import Packed, Progress
from lvqdash.jobs.journal import Journal
from lvqdash.solvers.equilibrium.branch import Branch, StoredBranch
from lvqdash.solvers.equilibrium.continuation import FINEST, beyond, next_minimum
from lvqdash.solvers.equilibrium.job import EnsembleJob
from lvqdash.solvers.equilibrium.minima import FoundMinima, MinimaSearch, minima_below, stepped_off
from lvqdash.solvers.equilibrium.transitions import Crossing, Phases, Transition
from lvqdash.theory.equilibrium.effort import MOST_BRANCHES, RANGE_STEPS, SEARCHES, branch_step, search_count
from lvqdash.theory.equilibrium.ensemble import Ensemble
from lvqdash.theory.equilibrium.state import ALPHA, Configuration, row_size

_BEYOND = 30.0
"""A spinodal, the α̃ at which a minimum ceases to be one, is looked for up to this factor outside the range."""
_MOST_POINTS, _MOST_NUMBERS = 600, 200_000
"""The most points of one branch, and the most numbers in all, which keeps the progress small enough to send."""
_SPLINE_ERROR = 0.02


class BranchMove(Progress):
    """The work that is still to be done at one end of a branch."""

    kind: Literal["extend", "step off", "unstable"]
    """The move extends a stable branch, steps off its end to other minima, or follows an unstable branch."""
    branch: int = Field(ge=0)
    side: Literal[0, 1]
    """This is 0 for the end at low α̃, and 1 for the other."""
    step: float = Field(gt=0, lt=10)
    """The length of the next step: in ln α̃ on a stable branch, and along the arc on an unstable one."""
    tangent: Packed = np.zeros(0)
    """The tangent at that end, once it is known."""


class BranchSet(Journal):
    """The progress of `BranchTracing`."""

    searched: int = Field(default=0, ge=0)
    """The number of α̃ at which the search for minima has ended. `search` is the progress at the next one."""
    search: FoundMinima = Field(default_factory=FoundMinima)
    found: Annotated[list[Packed], Field(max_length=400)] = []
    """The rows of minima that may lie on no branch yet."""
    agenda: Annotated[list[BranchMove], Field(max_length=400)] = []
    stable: Annotated[list[StoredBranch], Field(max_length=MOST_BRANCHES)] = []
    unstable: Annotated[list[StoredBranch], Field(max_length=2 * MOST_BRANCHES)] = []
    crossings: Annotated[list[Crossing], Field(max_length=300)] = []
    transitions: Annotated[list[Transition], Field(max_length=300)] | None = None
    """The transitions, which are None until the job is done."""

    @property
    def numbers(self) -> int:
        """Return the count of the numbers in all branches."""
        return sum(len(branch.rows) for branch in (*self.stable, *self.unstable))


class BranchTracing(EnsembleJob[BranchSet]):
    """The job that finds all branches from the α̃ `low` to `high`, and the transitions between them.

    It searches at a few α̃, at most `searches`, continues each new minimum both ways until it ends, and steps off each
    end. For a diagram, `with_unstable` also follows the unstable states that continue the ends.
    """

    label = "Following the branches"
    progress_type = BranchSet

    def __init__(
        self, ensemble: Ensemble, low: float, high: float, with_unstable: bool = False, searches: int = SEARCHES
    ) -> None:
        super().__init__(ensemble, "branches", low, high, with_unstable, searches)
        self.low, self.high, self.with_unstable = low, high, with_unstable
        self.step = max(branch_step(low, high, with_unstable), 10 * FINEST)
        # From high α̃ down: that is where most minima are.
        nodes = np.geomspace(high, low, search_count(ensemble, low, high, searches)).tolist()
        self.searches = [MinimaSearch(ensemble, alpha) for alpha in nodes]

    def branches(self, progress: BranchSet) -> list[Branch]:
        """Return the stable branches, ordered by where they begin."""
        self.ensemble.charge("branch", len(progress.stable))
        return sorted((Branch(self.ensemble, stored) for stored in progress.stable), key=lambda branch: branch.low)

    def move(self, progress: BranchSet) -> None:
        # Branches under way are completed first, or a minimum that lies ahead of one would start it again.
        if progress.found and not (progress.agenda and progress.agenda[-1].kind == "extend"):
            self._admit(progress)
        elif progress.agenda:
            move = progress.agenda[-1]
            {"extend": self._extend, "step off": self._step_off, "unstable": self._follow}[move.kind](progress, move)
        elif progress.searched < len(self.searches):
            self._search(progress)
        else:
            self._conclude(progress)

    def _search(self, progress: BranchSet) -> None:
        """Make one move of the search for minima, and queue those that it finds."""
        search, known = self.searches[progress.searched], len(progress.search.minima)
        search.move(progress.search)
        progress.found += progress.search.minima[known:]
        if search.is_done(progress.search):
            progress.searched, progress.search = progress.searched + 1, FoundMinima()
        progress.share = 0.99 * ((progress.searched + progress.search.share) / len(self.searches))

    def _is_traced(self, progress: BranchSet, state: Configuration) -> bool:
        """Return whether a known branch passes through the state."""
        gaps = [(abs(branch.f([state.alpha])[0] - state.f), branch) for branch in self.branches(progress)]
        near = (branch for gap, branch in sorted(gaps, key=lambda pair: pair[0]) if gap < _SPLINE_ERROR)
        return any((other := branch.at(state.alpha)) and other.resembles(state, 2e-4) for branch in near)

    def _admit(self, progress: BranchSet) -> None:
        """Start a branch at a minimum, unless one passes through it."""
        state, count = Configuration.from_row(self.ensemble, progress.found[0]), len(progress.stable)
        if count < MOST_BRANCHES and progress.numbers < _MOST_NUMBERS and not self._is_traced(progress, state):
            progress.agenda += [BranchMove(kind="extend", branch=count, side=side, step=self.step) for side in (0, 1)]
            progress.stable.append(StoredBranch(rows=state.row))
        del progress.found[0]

    def _extend(self, progress: BranchSet, move: BranchMove) -> None:
        """Try one step further at an end of a stable branch. Where even the finest step fails, the branch has ended."""
        stored, up = progress.stable[move.branch], move.side == 1
        branch = Branch(self.ensemble, stored)
        state = branch.state(-move.side)
        stops = [self.low, self.high, self.high * _BEYOND] if up else [self.high, self.low, self.low / _BEYOND]
        stop = next((alpha for alpha in stops if (alpha > state.alpha if up else alpha < state.alpha)), None)
        if stop is None or len(branch.rows) > _MOST_POINTS:
            progress.agenda.pop()
            return
        if len(move.tangent):
            state.tangent = move.tangent
        alpha = min(state.alpha * math.exp(move.step), stop) if up else max(state.alpha / math.exp(move.step), stop)
        if following := next_minimum(state, alpha):
            stored.rows, move.tangent = self._grown(branch, following, up), following.tangent
            is_beyond_range = stop == stops[-1] and not self.low < alpha < self.high
            move.step = min(1.3 * move.step, 0.4 if is_beyond_range else self.step)
        elif move.step > FINEST:
            move.step, move.tangent = move.step / 3, state.tangent
        else:
            stored.ended = (stored.ended[0], True) if up else (True, stored.ended[1])
            progress.agenda.pop()
            if self.low <= state.alpha <= self.high:
                progress.agenda.insert(0, move.model_copy(update={"kind": "step off"}))

    def _grown(self, branch: Branch, state: Configuration, up: bool) -> Packed:
        """Return the flat rows of a branch with a new end. Outside the range only the end itself is kept."""
        rows = branch.rows if up else branch.rows[::-1]
        if len(rows) > 1 and not self.low <= rows[-1, ALPHA] <= self.high:
            rows = rows[:-1]
        rows = np.vstack([rows, state.row])
        return (rows if up else rows[::-1]).ravel()

    def _step_off(self, progress: BranchSet, move: BranchMove) -> None:
        """Queue the minima that lie downhill just past the end of a branch, and start the unstable branch there."""
        branch, side = Branch(self.ensemble, progress.stable[move.branch]), move.side
        end = branch.state(-side)
        seen: list[Packed] = []
        alpha = end.alpha * math.exp(2e-4 if side else -2e-4)
        found = [state.row for x in stepped_off(end) for state in minima_below(self.ensemble, alpha, x, seen)]
        progress.found += found
        progress.agenda.pop()
        # The chord from a point a little way back gives the direction in which to go on.
        inwards = branch.rows[::-1] if side else branch.rows
        back = next((row for row in inwards if abs(math.log(row[ALPHA] / end.alpha)) > 30 * FINEST), None)
        if self.with_unstable and back is not None:
            progress.agenda.insert(0, BranchMove(kind="unstable", branch=len(progress.unstable), side=side, step=0.01))
            progress.unstable.append(StoredBranch(rows=np.concatenate([back, end.row])))

    def _follow(self, progress: BranchSet, move: BranchMove) -> None:
        """Try one step further along an unstable branch."""
        stored = progress.unstable[move.branch]
        branch = Branch(self.ensemble, stored)
        state, step = beyond(branch.state(-2), branch.state(-1), move.step, self.step)
        if state is None:
            goes_on = step > 1e-4
        elif state.modes[0][0] > 0:
            # It joins the ends of two branches, and is drawn from the other one.
            goes_on = False
            if move.side == 0:
                stored.rows = stored.rows[: 2 * row_size(self.ensemble)]
        else:
            stored.rows = np.concatenate([stored.rows, state.row])
            goes_on = self.low < state.alpha < self.high and len(branch.rows) + 1 < 3 * RANGE_STEPS
        move.step = step
        if not goes_on or progress.numbers >= _MOST_NUMBERS:
            progress.agenda.pop()

    def _conclude(self, progress: BranchSet) -> None:
        phases = Phases(self.branches(progress), self.low, self.high)
        crossings = phases.crossings(exact=True)
        progress.crossings, progress.transitions = crossings, phases.transitions(crossings)
        progress.share = 1.0
