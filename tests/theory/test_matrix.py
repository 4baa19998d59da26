"""The theory of a learned matrix, against exact limits and plain training on Gaussian clusters."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import ortho_group

import lvqdash
from lvqdash.status import Status
from lvqdash.theory.matrix.flow import Gaussians
from lvqdash.theory.matrix.integrate import Position, Problem, Run
from lvqdash.theory.matrix.state import State, packed_size
from tests.support import THREE_CLUSTERS, UNLIKE, two_clusters

GLVQ = {"name": "glvq", "v_g": 3}
STEPS = {"name": "steps", "edges": [-2, 0, 3], "right": [0, 0.5, 1, 0], "wrong": [0, -0.5, -1, 0]}


def problem_of(learner, clusters, metric_rate=0.0):
    course = replace(learner.course(learner.end), metric_rate=metric_rate)
    return Problem(clusters, learner.table(), learner.right, course, np.array(learner.times), budget=2000)


def solved(problem, start):
    """Return the errors as [time, cluster], the relevances as [time, column], and the last position."""
    run = Run(problem, Position(start))
    while not run.has_ended:
        run.step()
    return *np.split(np.array(run.rows), [len(problem.right)], axis=1), run.position


def in_dimensions(learner, N):
    """Return a learner's clusters in N dimensions, and its start, whose rest is spread evenly over all coordinates."""
    mixture, (R, Q) = learner.mixture, learner.start
    B, variances = [], []
    for share, T, v in zip(mixture.shares, mixture.group_T, mixture.variances, strict=True):
        sizes, axes = np.linalg.eigh(T)
        B.append(axes * np.sqrt(sizes.clip(0)) @ np.eye(len(T), round(share * N)))
        variances += [v] * round(share * N)
    B, covariances = np.hstack(B), np.array(variances).T[:, None] * np.eye(N)
    clusters = Gaussians(learner.priors(np.zeros(1))[0], mixture.ell[:, None] * B, covariances)
    w = R @ np.linalg.pinv(B).T
    return clusters, State(w, np.eye(N), np.kron(Q - w @ w.T, np.eye(N) / N))


FALLING = {"times": [0, 2, 2, 5], "values": [2, 1, 0.5, 0.2]}
PLAIN_METRIC = {
    "glvq": {"rule": GLVQ},
    "lfm": {"rule": "lfm"},
    "coinciding": {"rule": "lfm", "init": {"off_plane": 0}},
    "groups": {"rule": {"name": "lvq21", "delta": 2}, "features": UNLIKE},
    "schedules": {"rule": {"name": "glvq", "v_g": {"times": [1, 4], "values": [5, 2]}}, "eta": FALLING},
    "decay": {"rule": STEPS, "weight_decay": 0.2},
    "three": {"rule": {"name": "rslvq", "v_soft": 1.5}, "K": 3, "init": {"asymmetry": 0.1}, **THREE_CLUSTERS},
    "five": {"rule": GLVQ, "K": 5, "features": UNLIKE, "init": {"asymmetry": 0.1}},
}


@pytest.mark.parametrize("changes", PLAIN_METRIC.values(), ids=PLAIN_METRIC)
def test_without_a_rate_for_the_metric_it_is_the_on_line_theory(changes):
    """The equations for the traces of C close at any N, so ten dimensions give the limit of many."""
    fields = {"clusters": two_clusters(v=(0.8, 1.5)), "eta": 1, "times": [0.01, 0.5, 2, 3, 8]}
    learner = lvqdash.Dynamics.read(fields | changes)
    clusters, start = in_dimensions(learner, 10)
    errors, relevances, last = solved(replace(problem_of(learner, clusters), tolerance=1e-5), start)
    exact = lvqdash.run(learner)
    assert errors @ clusters.priors == pytest.approx(exact.error, abs=1e-4)
    assert last.state.lengths == pytest.approx(np.diag(exact.Q[-1]), rel=1e-3)
    assert relevances == pytest.approx(1)


def tilted(N, seed=0):
    """Return two clusters whose covariances differ and share no axes, and a start for two prototypes."""
    random = np.random.default_rng(seed)
    roots = np.eye(N) + random.normal(0, 0.5 / N**0.5, (2, N, N))
    clusters = Gaussians(np.array([0.6, 0.4]), np.eye(2, N) * [[1.5], [1]], roots @ roots.transpose(0, 2, 1))
    return clusters, State(random.normal(0, 0.3 / N**0.5, (2, N)), np.eye(N), np.zeros((2 * N, 2 * N)))


def learner_of(rule, eta, times):
    return lvqdash.Dynamics(clusters=two_clusters(), rule=rule, eta=eta, times=times)


def test_turning_the_clusters_turns_the_matrix():
    (clusters, start), turn = tilted(5), ortho_group.rvs(5, random_state=1)
    problem = problem_of(learner_of(GLVQ, 1, [0, 1, 10]), clusters, metric_rate=0.5)
    turned = Gaussians(clusters.priors, clusters.means @ turn, turn.T @ clusters.covariances @ turn)
    errors, relevances, last = solved(problem, start)
    other = solved(replace(problem, clusters=turned), start._replace(w=start.w @ turn))
    assert np.ptp(relevances[-1]) > 0.5
    assert relevances.sum(axis=1) == pytest.approx(5)
    assert other[0] == pytest.approx(errors)
    assert other[1][-1] == pytest.approx(np.diag(turn.T @ last.state.metric @ turn))
    assert other[2].state.metric == pytest.approx(turn.T @ last.state.metric @ turn)


def trained(clusters, start, f_of, eta, rho, alpha, runs):
    """Return w and Λ of each run of plain GMLVQ with two prototypes. `f_of` takes d_J − d_W and returns f_J."""
    random, N = np.random.default_rng(0), start.shape[1]
    w, omega = np.tile(start, (runs, 1, 1)), np.tile(np.eye(N), (runs, 1, 1))
    roots = np.linalg.cholesky(clusters.covariances)
    for _ in range(round(alpha * N)):
        label = (random.random(runs) > clusters.priors[0]).astype(int)
        xi = clusters.means[label] + (roots[label] @ random.normal(size=(runs, N, 1)))[..., 0]
        x, sign = xi[:, None] - w, 1 - 2 * label
        y = x @ omega.transpose(0, 2, 1)
        f = sign * f_of(sign * np.sum(y[:, 0] ** 2 - y[:, 1] ** 2, axis=1))
        pulls = eta / N * np.column_stack([f, -f])[..., None] * y
        w, omega = w + pulls @ omega, omega - rho * pulls.transpose(0, 2, 1) @ x
        omega *= np.sqrt(N / np.sum(omega**2, axis=(1, 2), keepdims=True))
    return w, omega.transpose(0, 2, 1) @ omega


def bell(gap):
    return 2 / 3 * np.exp(-((gap / 3) ** 2) / 2) / np.sqrt(2 * np.pi)


@pytest.mark.parametrize(("rule", "f_of"), [(GLVQ, bell), ({"name": "lvq21", "delta": 2}, lambda gap: abs(gap) < 2)])
def test_it_is_exact_for_small_steps(rule, f_of):
    clusters, start = tilted(4)
    w, metrics = trained(clusters, start.w, f_of, eta=0.005, rho=2, alpha=800, runs=100)
    state = solved(problem_of(learner_of(rule, 0.005, [800]), clusters, metric_rate=2), start)[2].state
    assert np.abs(state.metric - np.eye(4)).max() > 0.5
    assert state.metric == pytest.approx(metrics.mean(axis=0), abs=0.04)
    assert state.w == pytest.approx(w.mean(axis=0), abs=0.015)


def test_the_prototypes_scatter_as_in_training():
    clusters, start = tilted(30)
    w, metrics = trained(clusters, start.w, bell, eta=1, rho=0.2, alpha=5, runs=600)
    state = solved(problem_of(learner_of(GLVQ, 1, [5]), clusters, metric_rate=0.2), start)[2].state
    scatter = np.einsum("sitj,ij->st", np.cov(w.reshape(-1, 60).T).reshape(2, 30, 2, 30), state.metric)
    assert np.einsum("sitj,ij->st", state.C.reshape(2, 30, 2, 30), state.metric) == pytest.approx(scatter, rel=0.1)
    assert np.linalg.norm(state.metric - metrics.mean(axis=0)) < 0.1 * np.linalg.norm(state.metric - np.eye(30))


def test_a_run_ends_when_its_budget_is_spent():
    clusters, start = tilted(4)
    problem = replace(problem_of(learner_of("lfm", 5, [0, 1000]), clusters, metric_rate=1), budget=30)
    errors, _, last = solved(problem, start)
    assert (last.status, len(errors)) == (Status.STOPPED, 1)
    assert 0 < last.time < 1000


def test_a_packed_state_loses_nothing():
    random = np.random.default_rng(0)
    state = State(random.random((2, 3)), random.random((3, 3)), np.cov(random.random((6, 9))))
    assert len(state.packed()) == packed_size(2, 3)
    assert State.unpacked(state.packed(), 2, 3).vector() == pytest.approx(state.vector(), rel=1e-14)
    with pytest.raises(ValueError, match="reshape"):
        State.unpacked(state.packed()[:-1], 2, 3)
