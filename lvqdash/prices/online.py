"""The prices of the on-line theory."""

from functools import lru_cache

import numpy as np

from lvqdash.rules import Rule
from lvqdash.rules.regions import Averaging
from lvqdash.scenario.learner import Learner
from lvqdash.theory.averages.tables import Labels, RuleTable, rank_table, table
from lvqdash.theory.linear import has_closed_form
from lvqdash.theory.mixture import Mixture


def averages_price(table: RuleTable) -> float:
    """Return the price of one cluster's averages."""
    rows, K = table.values.shape[1:]
    if table.averaging == Averaging.SOFTMAX:
        return {2: 1.0, 3: 15.0}.get(K, 0.09 * rows)
    dimensions = np.sum(table.edges[0, :, :, 0] >= 0, axis=1)
    orthants = rows / 2 + 1 if table.averaging == Averaging.STAIRS else 1
    if table.averaging == Averaging.RANKS and K > 3:
        orthants = 0.5  # an order and its reverse share their quadrature
    return 0.5 + orthants * float(np.sum(np.array([0.05, 0.1, 0.4, 2.8, 14.0])[dimensions]))


@lru_cache(maxsize=8)
def _competing_price(K: int) -> float:
    return averages_price(rank_table(K, 1, 0.0))


@lru_cache(maxsize=16)
def _rule_price(rule: Rule, prototypes: Labels, examples: Labels) -> float:
    edges_of_window = 2 if rule.has_hard_window else 1
    return len(examples) * averages_price(table(rule, prototypes, examples)) * edges_of_window


def flow_price(learner: Learner) -> float:
    """Return the price of one evaluation of the differential equations."""
    if not learner.rule.has_theory:
        return 0.0
    K, kinds = len(learner.labels), len(learner.shown_labels)
    further_groups = (len(learner.mixture.groups) - 1) * (0.3 + 0.003 * kinds * K**2 * (K + len(learner.clusters)))
    return 3 + further_groups + _rule_price(learner.rule, learner.labels, learner.shown_labels)


def errors_price(learner: Learner) -> float:
    """Return the price of the errors of one state."""
    return len(learner.clusters) * _competing_price(len(learner.labels))


def solving_price(learner: Learner, evaluations: int, stages: int) -> float:
    """Return the price of so many evaluations, where the solver starts afresh in each of the `stages`."""
    return 600 + 50 * stages + evaluations * flow_price(learner)


def curves_price(learner: Learner, count: int = 1) -> float:
    """Return the likely price of so many learning curves, before they are solved."""
    knots = len(learner.knots)
    return solving_price(learner, 800 * count + 30 * knots, count + knots)


def gap_density_price(learner: Learner, gaps: int) -> float:
    """Return the price of the density of d_J − d_W in one state, at so many values of it."""
    by_prototypes = {2: 0.05, 3: 0.15, 4: 0.5, 5: 4.0}
    return len(learner.clusters) * learner.table().edges.shape[1] * gaps * by_prototypes[len(learner.labels)]


def linear_search_price(mixture: Mixture) -> float:
    """Return the price of a full search for the best linear decision, which is 0 where that has a closed form."""
    if has_closed_form(mixture):
        return 0
    return 6000 + 16 * len(mixture.v) ** 3 + (0 if mixture.is_round else min(150 * mixture.B.shape[1] ** 2, 100_000))


def linear_refining_price(mixture: Mixture) -> float:
    """Return the price of the best linear decision for one row of priors, once those for similar priors are known."""
    return 60 + 1.5 * max(mixture.B.shape) ** 2
