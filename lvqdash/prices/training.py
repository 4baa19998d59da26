"""The prices of training that is carried out: on new examples, on a stored set of P, or on the rows of a table."""

from lvqdash.prices.online import errors_price
from lvqdash.rules.rslvq import RSLVQ
from lvqdash.scenario.dimensions import spans_of
from lvqdash.scenario.learner import Learner
from lvqdash.scenario.simulation import Simulation


def drawing_price(N: int, P: int) -> float:
    """Return the price of drawing P examples with N coordinates."""
    return 0.012 * N * P


def step_price(K: int, N: int) -> float:
    """Return the price of training K prototypes on one example, with all N coordinates."""
    return 0.06 + 0.0015 * K * N


def row_step_price(K: int, N: int) -> float:
    """Return the same for a row of a table, where the prototypes may be so many that ranking them counts."""
    return step_price(K, N) + K * (0.01 + 0.0003 * K)


def rows_price(K: int, rows: int, N: int) -> float:
    """Return the price of the errors on so many rows of a table, at one time."""
    return rows * K * (0.006 + 0.0001 * N)


def matrix_step_price(learner: Learner, K: int, N: int) -> float:
    """Return what a learned matrix adds to the price of one example. Under RSLVQ all prototypes move, and else two."""
    moving = K if isinstance(learner.rule, RSLVQ) else 2
    return 0.1 + (K + 2 * moving + 2) * N * (0.003 + 0.00015 * N)


def matrix_price(N: int) -> float:
    """Return what a learned matrix adds to the price of measuring at one time."""
    return 10 + 0.008 * N**2 + 0.00003 * N**3


def plane_price(N: int) -> float:
    """Return the price of a learned matrix's eigenvectors at one time."""
    return 20 + 0.1 * N**2 + 0.0002 * N**3


def pass_price(N: int, P: int) -> float:
    """Return the price of one pass of batch training over a stored set."""
    return 60 + 0.1 * N + P * (0.02 + 0.0006 * N)


def walkthrough_price(learner: Learner) -> float:
    """Return the price of one example of a walkthrough, with the errors after it."""
    return 50 + errors_price(learner)


def example_price(simulation: Simulation) -> float:
    """Return the price of training on one example of a simulation."""
    K, mixture = len(simulation.labels), simulation.mixture
    if simulation.stored:
        return step_price(K, simulation.N) * (3 if simulation.learns_relevances else 1)

    def of_group(r: int) -> float:
        drifting = 0.006 * r * (K + r) * (2 * K + r) + 0.1 if simulation.fastest_drift and r else 0
        return 0.08 + 0.012 * K * (K + r) + drifting

    if mixture.is_round:
        return of_group(len(simulation.clusters))
    return sum(map(of_group, spans_of(mixture).tolist()))


def measuring_price(simulation: Simulation) -> float:
    """Return the price of the errors of one simulated run, at all its times."""
    further_groups = 0.5 * (len(simulation.mixture.groups) - 1)
    return 500 + simulation.time_count * (errors_price(simulation) + further_groups)


def checking_price(simulation: Simulation) -> float:
    """Return the price of the errors on a simulation's stored set at one time, or 0 if it has none."""
    if not simulation.stored:
        return 0.0
    return 170 + 80 * len(simulation.mixture.groups) + simulation.stored * (0.1 + 0.0015 * simulation.N)
