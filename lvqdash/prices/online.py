"""The prices of the on-line theory."""

from functools import lru_cache

from lvqdash.rules import Rule
from lvqdash.scenario.learner import Learner
from lvqdash.theory.averages.tables import Labels, evaluation_cost, rank_table, table


@lru_cache(maxsize=64)
def _averaging_price(rule: Rule, prototypes: Labels, clusters: Labels) -> float:
    edges_of_window = 2 if rule.has_hard_window else 1
    return len(clusters) * evaluation_cost(table(rule, prototypes, clusters)) * edges_of_window


@lru_cache(maxsize=8)
def _competing_price(K: int) -> float:
    return evaluation_cost(rank_table(K, 1, 0.0))


def flow_price(learner: Learner) -> float:
    """Return the price of one evaluation of the differential equations."""
    if not learner.rule.has_theory:
        return 0.0
    return 3 + _averaging_price(learner.rule, learner.labels, learner.cluster_labels)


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
    return len(learner.clusters) * learner.table.edges.shape[1] * gaps * by_prototypes[len(learner.labels)]


def linear_search_price(M: int) -> float:
    """Return the price of a full search for the best linear decision among M clusters. Two need none."""
    return 0 if M == 2 else 6000 + 16 * M**3


def linear_refining_price(M: int) -> float:
    """Return the price of the best linear decision for one row of priors, once those for similar priors are known."""
    return 60 + 1.5 * M**2
