"""The estimates of the tasks in which prototypes learn on line or on a stored set."""

from lvqdash.jobs.job import LONGEST_STEP
from lvqdash.kernels import MOST_PROTOTYPES
from lvqdash.prices import training
from lvqdash.prices.estimate import FEWER_PARTS, Estimate, estimate
from lvqdash.prices.online import curves_price, flow_price
from lvqdash.rules.costs import Shape
from lvqdash.scenario.data import MOST_COLUMNS_IN_THEORY, MOST_IN_PATH, PLANES, RUNS_A_FOLD, Data, OnTable, Ranking
from lvqdash.scenario.dynamics import Asymptotics, Comparison, Dynamics, Timed
from lvqdash.scenario.learner import Learner
from lvqdash.scenario.searches import MOST_ROUNDS, RuleSearch, ScheduleSearch
from lvqdash.scenario.simulation import Simulation, Walkthrough
from lvqdash.scenario.training_set import Batch, TrainingSet
from lvqdash.simulation.batch import SAMPLED, STARTS, WARM_UP
from lvqdash.tables.built_in import built_in_table
from lvqdash.tables.dataset import DEFAULT_ROWS
from lvqdash.tables.fit import FOLDS
from lvqdash.theory.matrix.state import packed_size

_K_MEANS_PASSES = 40
"""Batch k-means usually costs as much as measuring the rows so many times."""


def _of_curves(learner: Learner, count: int) -> Estimate:
    return Estimate(1e-6 * curves_price(learner, count), flow_price(learner))


@estimate.register
def _curve(scenario: Timed) -> Estimate:
    K, M, groups = len(scenario.labels), len(scenario.clusters), len(scenario.mixture.groups)
    of_a_group = len(scenario.start_state) // groups
    numbers = scenario.time_count * ((K + 1) * (M + 4) + (groups - 1) * of_a_group)
    return _of_curves(scenario, 1)._replace(numbers_held=numbers)


@estimate.register
def _asymptotics(scenario: Asymptotics) -> Estimate:
    """A page notes each evaluation for the Jacobian at a root, which counts only with many groups of features."""
    return _of_curves(scenario, 4)._replace(numbers_held=2 * len(scenario.start_state) ** 2)


@estimate.register
def _schedule(scenario: ScheduleSearch) -> Estimate:
    return _of_curves(scenario, 400)._replace(key="K")


@estimate.register
def _rule_search(scenario: RuleSearch) -> Estimate:
    """Each round solves one run for each height, with about half the evaluations of a whole curve."""
    seconds = MOST_ROUNDS * (scenario.rule.stairs.shape[1] + 1) * 1e-6 * curves_price(scenario)
    return Estimate(seconds, flow_price(scenario), advice="use fewer steps, prototypes or clusters", key="K")


@estimate.register
def _comparison(scenario: Comparison) -> Estimate:
    usual = _curve(scenario.as_task(Dynamics, {"rule": {"name": "lvq21", "delta": 1}, "eta": 1}))
    own, at_root = _curve(scenario), 2 * len(scenario.start_state) ** 2
    if scenario.rule.is_own:
        return Estimate(35 * usual.seconds + 4 * own.seconds, own.longest_step, 6 * own.numbers_held + at_root)
    return Estimate(35 * usual.seconds, own.longest_step, 5 * own.numbers_held + at_root)


@estimate.register
def _simulation(scenario: Simulation) -> Estimate:
    drawing = training.drawing_price(scenario.N, scenario.stored)
    measuring = training.measuring_price(scenario)
    storing = drawing + scenario.time_count * training.checking_price(scenario)
    one_run = scenario.N * scenario.end * training.example_price(scenario) + measuring + storing
    # Its six tables are written in digits, which take twice the room.
    numbers, advice = 12 * _curve(scenario).numbers_held, FEWER_PARTS
    prototypes = 2 * len(scenario.labels) * scenario.N if scenario.stored else 0
    if scenario.stored and (scenario.mixture.is_round or prototypes > numbers or 2 * drawing > LONGEST_STEP):
        advice = "lower N or the size of the stored set"
    elif not scenario.mixture.is_round:
        advice += ", or fewer groups of features"
    elif len(scenario.knots) > 20:
        advice += ", or a schedule that turns less often"
    examples = f"{scenario.runs * scenario.N * scenario.end:.2g}".replace("+0", "").replace("+", "")
    return Estimate(
        1e-6 * scenario.runs * one_run, max(measuring, flow_price(scenario), 2 * drawing), numbers + prototypes, advice,
        "runs", advice_on_time=f"lower N, the runs or the training time, which make {examples} examples",
        depends_on=("K", "rule", "N", "runs", "alpha_max", "points", "training_set"),
    )  # fmt: skip


@estimate.register
def _walkthrough(scenario: Walkthrough) -> Estimate:
    price = scenario.count * training.walkthrough_price(scenario)
    return Estimate(1e-6 * price, price, depends_on=("K", "N", "alpha_max"))


def estimate_on_table(scenario: OnTable, K: int, rows: int, N: int) -> Estimate:
    """Return the cost of training K prototypes on a table that has so many rows, and N columns."""
    runs, times = scenario.runs, scenario.time_count
    if isinstance(scenario, Data):
        times = min(scenario.points or times, times)
    if isinstance(scenario, Ranking):
        settings = list(map(len, scenario.entrants.values()))
        runs, times = FOLDS * RUNS_A_FOLD * sum(settings) + runs * len(settings), 4
    examples = scenario.epochs * rows * (1 - scenario.dataset.test_share) if scenario.epochs else N * scenario.end
    measuring = training.rows_price(K, rows, N)
    one_run = 1000 + examples * training.row_step_price(K, N) + times * measuring
    once, numbers = _K_MEANS_PASSES * measuring, max(MOST_IN_PATH, 5 * K * N) + 500 * K
    advice = "take fewer prototypes or columns"
    if scenario.metric_rate:
        advice += ", or learn no metric"
        of_matrix = training.matrix_price(N)
        one_run += examples * training.matrix_step_price(scenario, K, N) + times * of_matrix
        once += PLANES * training.plane_price(N)
        measuring += of_matrix
        # The first run's matrix, that of the run under way, the planes, and three tallies of the relevances.
        numbers += 2 * N**2 + PLANES * (3 * N + 2 * K) + 6 * times * N
    return Estimate(
        1e-6 * (runs * one_run + once), measuring, numbers,
        advice, "runs", advice_on_time="lower the runs or the training time",
        depends_on=("K", "runs", "alpha_max", "epochs", "points", "dataset.rows", "dataset.dimension", "metric_rate"),
    )  # fmt: skip


@estimate.register
def _on_table(scenario: OnTable) -> Estimate:
    """The user's table is not known yet, so one of a usual size stands in for it."""
    dataset, K = scenario.dataset, scenario.count or 2
    if dataset.name is None:
        rows, N = 2000, 60
    elif dataset.is_made:
        rows, N = len(dataset.points or ()) or dataset.rows or DEFAULT_ROWS, scenario.dimension
    else:
        table = built_in_table(dataset.name)
        rows, N = len(table.lines), len(table.columns) - 1
    cost = estimate_on_table(scenario, K, rows, N)
    if scenario.metric_rate and isinstance(scenario, Data) and K <= MOST_PROTOTYPES and N <= MOST_COLUMNS_IN_THEORY:
        # The theory of the matrix takes some hundred evaluations, which multiply K³ pairs of N × N matrices.
        seconds, numbers = 0.1 + 1.5e-8 * (K**3 + 10) * N**3, packed_size(K, N) + scenario.time_count * N
        return cost._replace(seconds=cost.seconds + seconds, numbers_held=cost.numbers_held + numbers)
    return cost


@estimate.register
def _training_set(scenario: TrainingSet) -> Estimate:
    M, sizes = len(scenario.clusters), len(scenario.alphas)
    searching = 25 if scenario.cost.shape == Shape.PROBIT or scenario.beta else 4
    numbers = (200 + 3 * sizes) * (M + 20)
    return Estimate(5e-4 * M * (searching + 0.3 * sizes), numbers_held=numbers, depends_on=("rule",))


@estimate.register
def _batch(scenario: Batch) -> Estimate:
    N, passes = scenario.N, 150 if scenario.rule.supervised else 40 * STARTS
    if scenario.beta:
        passes += WARM_UP + SAMPLED
    one_run = sum(training.drawing_price(N, P) + 1.3 * passes * training.pass_price(N, P) for P in scenario.sizes)
    return Estimate(
        1e-6 * scenario.runs * one_run,
        longest_step=2 * training.drawing_price(N, max(scenario.sizes)),  # each part draws the examples anew
        numbers_held=scenario.runs * len(scenario.alphas) * (2 * len(scenario.clusters) + 12) + 40 * N,
        advice="lower N, the runs or the largest training set",
        depends_on=("rule", "N", "runs", "alphas"),
    )
