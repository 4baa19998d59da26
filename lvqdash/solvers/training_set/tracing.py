"""The lowest state at each size of the training set, and where its kind changes."""

import math
from collections.abc import Iterator, Sequence
from itertools import groupby, islice, pairwise, product
from typing import NamedTuple

from lvqdash.rules.costs import Shape
from lvqdash.solvers.training_set import starts
from lvqdash.solvers.training_set.continuation import Solver
from lvqdash.theory.training_set.state import Phase, Solution, can_run_away, clusters_unlabelled

_PRECISION, _ROUGHLY = 2e-6, 1e-3
"""In ln α, of a change of phase and of the place where the theory turns exact."""
_SLIVER = 1 + 5e-5
_BOUNDARIES = ((3, 0), (20, 0), (3, 2), (3, -2), (20, 2), (20, -2))


class Kind(NamedTuple):
    phase: Phase | None
    """None where no state is found, although there must be one."""
    exact: bool


class Stretch(NamedTuple):
    begin: float
    end: float
    kind: Kind


class Tracing:
    """Branches are begun on a fixed lattice of sizes, so that what is found does not depend on the sizes asked for."""

    def __init__(self, solver: Solver, alphas: Sequence[float]) -> None:
        self.solver, self.setting, self.bounds = solver, solver.setting, (min(alphas), max(alphas))
        self.unlabelled, heat = clusters_unlabelled(self.setting), 1 / (self.setting.beta * self.setting.v.min())
        low, high = min(self.bounds[0] / 3, 1), max(self.bounds[1], 1e4, 300 * heat)
        powers = range(math.ceil(math.log(low, 3)), math.ceil(math.log(high, 3)) + 1)
        self.lattice = {3.0**power for power in powers}
        self.alphas = sorted({*alphas, *self.lattice}, reverse=True)
        self.states: dict[float, list[Solution]] = {alpha: [] for alpha in self.alphas}
        """The stable ones."""
        self.symmetric: dict[float, Solution | None] = {}
        if self.unlabelled:
            self._search_unlabelled()
        else:
            self._search_supervised()

    def _is_new(self, state: Solution | None) -> bool:
        return bool(state and state.is_stable and not any(map(state.is_same, self.states[state.alpha])))

    def _spread(self, state: Solution | None) -> bool:
        """Note a new state, and its branch in both directions."""
        if not state or not self._is_new(state) or (self.unlabelled and state.is_symmetric):
            return False
        self.states[state.alpha].append(state)
        index = self.alphas.index(state.alpha)
        for way in (self.alphas[index + 1 :], self.alphas[:index][::-1]):
            path = [state]
            for alpha in way:
                if not (following := self.solver.followed(path, alpha)) or not self._is_new(following):
                    break
                self.states[alpha].append(following)
                path.append(following)
        return True

    def _search_supervised(self) -> None:
        """RSLVQ has one solution. GLVQ can have several: its boundary may cut the data, or keep clear of them."""
        setting, solver = self.setting, self.solver
        for alpha in self.alphas:
            if not self.states[alpha] or (alpha == self.alphas[-1] and setting.shape == Shape.PROBIT):
                self._spread(solver.from_strong_decay(alpha))
        for alpha in self.alphas if setting.shape == Shape.PROBIT else ():
            for length, aside in _BOUNDARIES if alpha in self.lattice or not self.states[alpha] else ():
                self._spread(solver.from_start(alpha, starts.separating(setting, alpha, length, aside), patience=3))

    def _symmetric_at(self, alpha: float, near: Solution | None) -> Solution | None:
        """The unspecialised state while that does not freeze, and else the glass; stable or not."""
        setting = self.setting
        can_wander = setting.beta * setting.sharpness**2 * (setting.p @ setting.v) < 1 + 2 * setting.kappa

        def solved(frozen: bool) -> Solution | None:
            state = None
            if near and bool(near.q) == frozen:
                state = self.solver.from_start(alpha, near.z, symmetric=True, patience=12)
            return state or self.solver.from_start(alpha, starts.symmetric(setting, alpha, frozen), True, 12)

        return state if can_wander and (state := solved(False)) and state.is_exact else solved(True)

    def _may_lack_a_state(self, alpha: float) -> bool:
        """Beside a symmetric solution that is unstable there is a lower state, unless a prototype runs away."""
        lowest, symmetric = self.lowest(alpha), self.symmetric[alpha]
        return not lowest or bool(symmetric and symmetric.f < lowest.f)

    def _search_unlabelled(self) -> None:
        setting, solver, near = self.setting, self.solver, None
        for alpha in self.alphas:
            self.symmetric[alpha] = near = self._symmetric_at(alpha, near)
            self.states[alpha] += [near] if near and near.is_stable else []
        for (alpha, share), between in product(((self.alphas[0], 1), (27.0, 0.5), (3.0, 0.2)), (True, False)):
            self._spread(solver.from_start(alpha, starts.specialised(setting, alpha, share, 0, between)))
        for alpha in sorted(self.lattice):
            for z in starts.one_sided(setting, alpha):
                if all(state.phase != Phase.LOPSIDED for state in self.states[alpha]):
                    self._spread(solver.from_start(alpha, z, patience=2))
        for index, alpha in enumerate(self.alphas):
            around = self.alphas[max(index - 1, 0) : index + 2]
            if self._may_lack_a_state(alpha) and (
                alpha in self.lattice or not all(map(self._may_lack_a_state, around))
            ):
                next(filter(self._spread, self._further(alpha, around)), None)

    def _further(self, alpha: float, around: Sequence[float]) -> Iterator[Solution | None]:
        """From many more starts, among them the states at the sizes `around` this one."""
        beside = [state for other in around for state in self.states[other] if not state.is_symmetric]
        guesses = starts.further(self.setting, alpha, list(filter(None, [self.symmetric[alpha], *beside])))
        return (self.solver.from_start(alpha, z, patience=3 if can_run_away(self.setting) else 9) for z in guesses)

    def lowest(self, alpha: float) -> Solution | None:
        return min(self.states[alpha], key=lambda state: state.f, default=None)

    def kind(self, alpha: float) -> Kind:
        if state := self.lowest(alpha):
            return Kind(state.phase, state.is_exact)
        return Kind(Phase.RUNAWAY if can_run_away(self.setting) else None, False)

    def _halved(self, low: float, high: float) -> float:
        """The size between two others, with its states."""
        alpha = math.sqrt(low * high)
        near = self._symmetric_at(alpha, self.symmetric[high] or self.symmetric[low]) if self.unlabelled else None
        self.symmetric[alpha] = near
        self.states[alpha] = [near] if near and near.is_stable else []
        for state in (self.lowest(high), self.lowest(low)):
            if state and not (self.unlabelled and state.is_symmetric):
                following = self.solver.followed([state], alpha, least=0.2 * math.log(high / low))
                self.states[alpha] += [following] if following and self._is_new(following) else []
        is_wide = high > _SLIVER**20 * low and self.lowest(low) and self.lowest(high)
        if self.unlabelled and is_wide and not self.states[alpha]:
            self.states[alpha] += islice(
                (state for state in self._further(alpha, (low, high)) if state and self._is_new(state)), 1
            )
        return alpha

    def _changes(self, low: float, high: float) -> Iterator[tuple[float, Kind]]:
        if self.kind(low) == self.kind(high):
            return
        if math.log(high / low) < (_PRECISION if self.kind(low).phase != self.kind(high).phase else _ROUGHLY):
            yield math.sqrt(low * high), self.kind(high)
            return
        middle = self._halved(low, high)
        yield from self._changes(low, middle)
        yield from self._changes(middle, high)

    def stretches(self) -> list[Stretch]:
        """From the least size asked for to the largest."""
        low, high = self.bounds
        inside = [alpha for alpha in reversed(self.alphas) if low <= alpha <= high]
        begins = [(low, self.kind(low)), *(change for pair in pairwise(inside) for change in self._changes(*pair))]
        # At a continuous transition the two states are too alike for Newton's method, which leaves slivers.
        ends = [*(begin for begin, _ in begins[1:]), math.inf]
        kept = [each for each, end in zip(begins, ends, strict=True) if end > _SLIVER * each[0] or each[0] == low]
        begins = [next(group) for _, group in groupby(kept, lambda each: each[1])]
        return [Stretch(begin, end, kind) for (begin, kind), (end, _) in pairwise([*begins, (high, begins[0][1])])]
