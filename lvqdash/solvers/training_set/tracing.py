"""The lowest state at each size of the training set, and where its kind changes."""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise, product
from typing import NamedTuple, TypeGuard

from lvqdash.rules.costs import Shape
from lvqdash.solvers.training_set import starts
from lvqdash.solvers.training_set.continuation import Solver
from lvqdash.theory.training_set.state import Phase, Solution, can_run_away, is_unsupervised

_PRECISION, _ROUGHLY = 2e-6, 1e-3
"""The precision in ln α of a change of phase, and that of the place where the theory turns exact."""
_SLIVER = 1 + 5e-5
"""A stretch whose ends are in a ratio below this is an artefact, and is dropped."""
_BOUNDARIES = ((3, 0), (20, 0), (3, 2), (3, -2), (20, 2), (20, -2))
"""The pairs (length, aside) with which `starts.separating` looks for further states of GLVQ."""


class Kind(NamedTuple):
    """The phase of the lowest state at some size, and whether the theory is exact there."""

    phase: Phase | None
    """It is None where no state is found, although there must be one."""
    exact: bool


class Stretch(NamedTuple):
    """A range of α in which the lowest state is of one kind."""

    begin: float
    end: float
    kind: Kind


class Tracing:
    """The states of one setting at the sizes that are asked for. Constructing it does the search.

    A branch is one state as it changes with α. Branches are begun on a fixed lattice of sizes, so that what is found
    does not depend on the sizes asked for.

    Attributes:
        bounds: The least and the largest size asked for.
        lattice: The powers of 3 from below those bounds to far above them.
        alphas: The sizes asked for and those of the lattice, from the largest down.
        states: The stable solutions at each size.
        symmetric: The solution with ρ = b = 0 at each size, stable or not. Only VQ and Neural Gas have one.
    """

    def __init__(self, solver: Solver, alphas: Sequence[float]) -> None:
        self.solver, self.setting = solver, solver.setting
        self.unsupervised = is_unsupervised(self.setting)
        self.bounds = min(alphas), max(alphas)
        heat = 1 / (self.setting.beta * self.setting.v.min())
        low, high = min(self.bounds[0] / 3, 1), max(self.bounds[1], 1e4, 300 * heat)
        powers = range(math.ceil(math.log(low, 3)), math.ceil(math.log(high, 3)) + 1)
        self.lattice = {3.0**power for power in powers}
        self.alphas = sorted({*alphas, *self.lattice}, reverse=True)
        self.states: dict[float, list[Solution]] = {alpha: [] for alpha in self.alphas}
        self.symmetric: dict[float, Solution | None] = {}
        if self.unsupervised:
            self._search_unsupervised()
        else:
            self._search_supervised()

    def _keep(self, state: Solution | None) -> TypeGuard[Solution]:
        """Add a solution to the `states` if it is stable and new, and return whether it was added."""
        if not state or not state.is_stable or any(map(state.is_same, self.states[state.alpha])):
            return False
        self.states[state.alpha].append(state)
        return True

    def _spread(self, state: Solution | None) -> bool:
        """Keep a state and follow its branch in both directions. Return whether it was kept.

        It is not if it is unstable, known already, or the symmetric state of VQ or Neural Gas.
        """
        if not state or (self.unsupervised and state.is_symmetric) or not self._keep(state):
            return False
        index = self.alphas.index(state.alpha)
        for way in (self.alphas[index + 1 :], self.alphas[:index][::-1]):
            path = [state]
            for alpha in way:
                following = self.solver.followed(path, alpha)
                if not self._keep(following):
                    break
                path.append(following)
        return True

    def _search_supervised(self) -> None:
        """Find the states of a supervised cost.

        RSLVQ has one solution. GLVQ can have several: its boundary may cut the data, or keep clear of them.
        """
        setting, solver = self.setting, self.solver
        may_have_several = setting.shape == Shape.PROBIT
        for alpha in self.alphas:
            if not self.states[alpha] or (may_have_several and alpha == self.alphas[-1]):
                self._spread(solver.from_strong_decay(alpha))
        for alpha in self.alphas:
            if may_have_several and (alpha in self.lattice or not self.states[alpha]):
                for length, aside in _BOUNDARIES:
                    self._spread(solver.from_start(alpha, starts.separating(setting, alpha, length, aside), patience=3))

    def _find_symmetric(self, alpha: float, near: Solution | None) -> Solution | None:
        """Note and return the symmetric solution at a size, starting from that at a `near` size if there is one.

        It is the unspecialised state as long as that does not freeze, and else the glass.
        """
        setting = self.setting
        can_wander = setting.beta * setting.sharpness**2 * (setting.p @ setting.v) < 1 + 2 * setting.kappa

        def solved(frozen: bool) -> Solution | None:
            state = None
            if near and bool(near.q) == frozen:
                state = self.solver.from_start(alpha, near.z, symmetric=True, patience=12)
            return state or self.solver.from_start(alpha, starts.symmetric(setting, alpha, frozen), True, 12)

        state = solved(frozen=False) if can_wander else None
        if not state or not state.is_exact:
            state = solved(frozen=True)
        self.symmetric[alpha] = state
        self._keep(state)
        return state

    def _may_lack_a_state(self, alpha: float) -> bool:
        """Return whether no state is known at a size, or an unstable symmetric solution lies below all that are.

        Beside an unstable symmetric solution there is a lower state, unless a prototype runs away.
        """
        lowest, symmetric = self.lowest(alpha), self.symmetric[alpha]
        return not lowest or bool(symmetric and symmetric.f < lowest.f)

    def _search_unsupervised(self) -> None:
        """Find the states of VQ or Neural Gas: the symmetric, the specialised, the lopsided, and any still missing."""
        setting, solver = self.setting, self.solver
        near = None
        for alpha in self.alphas:
            near = self._find_symmetric(alpha, near)
        for (alpha, share), between in product(((self.alphas[0], 1), (27.0, 0.5), (3.0, 0.2)), (True, False)):
            self._spread(solver.from_start(alpha, starts.specialised(setting, alpha, share, 0, between)))
        for alpha in sorted(self.lattice):
            for z in starts.one_sided(setting, alpha):
                if all(state.phase != Phase.LOPSIDED for state in self.states[alpha]):
                    self._spread(solver.from_start(alpha, z, patience=2))
        for index, alpha in enumerate(self.alphas):
            around = self.alphas[max(index - 1, 0) : index + 2]
            if not self._may_lack_a_state(alpha):
                continue
            # Deep inside a gap, only the sizes on the lattice are worth the search.
            if alpha in self.lattice or not all(map(self._may_lack_a_state, around)):
                self._search_further(alpha, around, self._spread)

    def _search_further(self, alpha: float, around: Sequence[float], take: Callable[[Solution | None], bool]) -> None:
        """Solve from many more starts, among them the states at the sizes `around`, until `take` accepts a solution."""
        beside = [state for other in around for state in self.states[other] if not state.is_symmetric]
        for z in starts.further(self.setting, alpha, list(filter(None, [self.symmetric[alpha], *beside]))):
            if take(self.solver.from_start(alpha, z, patience=3 if can_run_away(self.setting) else 9)):
                return

    def lowest(self, alpha: float) -> Solution | None:
        """Return the state of least free energy at one of the sizes, or None if none was found."""
        return min(self.states[alpha], key=lambda state: state.f, default=None)

    def kind(self, alpha: float) -> Kind:
        """Return the kind of the lowest state at one of the sizes."""
        if state := self.lowest(alpha):
            return Kind(state.phase, state.is_exact)
        return Kind(Phase.RUNAWAY if can_run_away(self.setting) else None, False)

    def _halved(self, low: float, high: float) -> float:
        """Find the states at the geometric mean of two sizes, and return that size."""
        alpha = math.sqrt(low * high)
        self.states[alpha] = []
        if self.unsupervised:
            self._find_symmetric(alpha, self.symmetric[high] or self.symmetric[low])
        for state in (self.lowest(high), self.lowest(low)):
            if state and not (self.unsupervised and state.is_symmetric):
                self._keep(self.solver.followed([state], alpha, least=0.2 * math.log(high / low)))
        is_wide = high > _SLIVER**20 * low and self.lowest(low) and self.lowest(high)
        if self.unsupervised and is_wide and not self.states[alpha]:
            self._search_further(alpha, (low, high), self._keep)
        return alpha

    def _changes(self, low: float, high: float) -> Iterator[tuple[float, Kind]]:
        """Yield each size between two others at which the kind changes, with the kind above it, by bisection."""
        if self.kind(low) == self.kind(high):
            return
        if math.log(high / low) < (_PRECISION if self.kind(low).phase != self.kind(high).phase else _ROUGHLY):
            yield math.sqrt(low * high), self.kind(high)
            return
        middle = self._halved(low, high)
        yield from self._changes(low, middle)
        yield from self._changes(middle, high)

    def stretches(self) -> list[Stretch]:
        """Return the stretches of one kind, from the least size asked for to the largest."""
        low, high = self.bounds
        inside = [alpha for alpha in reversed(self.alphas) if low <= alpha <= high]
        changes = [change for below, above in pairwise(inside) for change in self._changes(below, above)]
        found = [Stretch(low, high, self.kind(low))]
        for (begin, kind), (end, _) in pairwise([*changes, (math.inf, self.kind(high))]):
            # At a continuous transition the two states are too alike for Newton's method, which leaves slivers.
            if end > _SLIVER * begin and kind != found[-1].kind:
                found[-1] = found[-1]._replace(end=begin)
                found.append(Stretch(begin, high, kind))
        return found
