"""A sweep can measure any number that its task reports."""

import numpy as np
import pytest

import lvqdash
from lvqdash import ScenarioError
from lvqdash.jobs.runner import Runner
from lvqdash.scenario import read_scenario
from lvqdash.tasks import sweep
from lvqdash.tasks.columns import is_number
from tests.support import scenario

RATES = {"key": "eta", "values": [0.5, 1]}
PRIORS = {"key": "clusters.0.p", "values": [0.6, 0.8]}
LEARNER = scenario(rule="lvq1", eta=0.5, times=None)
RUN = LEARNER | {"times": [1, 4]}
STORED = {"clusters": [{"p": 0.7, "ell": 2}, {"p": 0.3, "ell": 2}]}
SOFT = {"name": "rslvq", "v_soft": 1}
ON_SET = STORED | {"rule": SOFT, "weight_decay": 0.1}
SEARCH = LEARNER | {"task": "schedule", "key": "eta", "bounds": [0.5, 1], "alpha_max": 1}
IRIS = {"task": "data", "dataset": "iris", "rule": "lvq1", "eta": 0.1, "epochs": 1, "runs": 2}
slow = pytest.mark.slow


def swept(fields, measure, *axes):
    return lvqdash.run(fields | {"sweep": list(axes or [RATES]), "measure": measure})


def lowest_minimum(rows):
    return next(row for row in rows if row["kind"] == "minimum" and row["alpha"] == 30)


@pytest.mark.parametrize(
    ("fields", "row_of"),
    [
        (RUN | {"rule": SOFT}, None),
        (RUN | {"task": "simulation", "N": 20, "runs": 2}, None),
        (LEARNER | {"task": "asymptotics"}, None),
        (LEARNER | {"task": "walkthrough", "N": 3, "alpha_max": 2}, None),
        pytest.param(IRIS, None, marks=slow),
        pytest.param(STORED | {"task": "equilibrium", "alphas": [20, 30]}, lowest_minimum, marks=slow),
        pytest.param(STORED | {"task": "langevin", "alphas": [5]}, None, marks=slow),
        pytest.param(ON_SET | {"task": "training_set", "alphas": [2, 5]}, None, marks=slow),
        pytest.param(ON_SET | {"task": "batch", "alphas": [2], "N": 20, "runs": 2}, None, marks=slow),
        pytest.param(SEARCH, None, marks=slow),
    ],
    ids=lambda given: given.get("task", "dynamics") if isinstance(given, dict) else "",
)  # fmt: skip
def test_every_number_in_the_row_that_is_read_can_be_measured(fields, row_of, monkeypatch):
    axis = {"key": "eta", "values": [0.1]} if fields is IRIS else {"key": "clusters.0.p", "values": [0.7]}
    alone = lvqdash.run(fields)
    monkeypatch.setattr(sweep, "_whole_result", lambda scenarios, table: alone)
    row = row_of(alone.rows()) if row_of else alone.rows()[-1]
    numbers = {name: value for name, value in row.items() if is_number(value) and name != "label"}
    assert len(numbers) > 3
    assert {name: swept(fields, name, axis).measured[0, -1] for name in numbers} == pytest.approx(numbers)


@pytest.mark.parametrize("measure", ["class_error_2", "R_1_2", "cost", "best_linear_error", "auc"])
def test_a_curve_is_read_at_the_times_and_a_single_number_once_also_in_parts(measure):
    fields = RUN | {"rule": SOFT, "sweep": [PRIORS], "measure": measure}
    whole, runner = lvqdash.run(fields), Runner()
    runner.in_parts = True
    own = [[each.auc] if measure == "auc" else [row[measure] for row in each.rows()] for _, each in whole.points]
    assert whole.measured.tolist() == own
    assert [row[measure] for row in whole.rows()] == np.ravel(own).tolist()
    np.testing.assert_allclose(sweep.compute(read_scenario(fields), runner).measured, own, rtol=1e-6)


@pytest.mark.parametrize("name", ["auc", "class_error_2", "R_1_2", "Q_1_1", "delta_q", "quantisation_error"])
def test_letter_case_does_not_matter(name):
    assert swept(RUN, name.swapcase()).rows() == swept(RUN, name).rows()


def test_a_point_that_lacks_the_number_has_none():
    def known(fields, measure, axis):
        return np.isfinite(swept(fields, measure, axis).measured[:, -1]).tolist()

    assert known(RUN, "R_3_1", {"key": "K", "values": [2, 3]}) == [False, True]
    assert known(RUN, "cost", {"key": "rule", "values": ["lvq1", SOFT]}) == [False, True]
    assert known(RUN, "least_error", {"key": "clusters.0.v", "values": [2, 1]}) == [False, True]
    diverging, rates = RUN | {"rule": "lvq21", "times": [30]}, {"key": "eta", "values": [0.01, 3]}
    assert known(diverging, "class_error_1", rates) == known(diverging, "auc", rates) == [True, False]
    assert known(diverging, "stopped_at", rates) == [False, True]
    assert swept(RUN, "stopped_at").message == "No point of this sweep has a value of stopped_at."


@pytest.mark.parametrize(
    ("fields", "measure", "words", "solved"),
    [
        (RUN, "clas_error_2", "is not known; did you mean 'class_error_2'", 0),
        (RUN, "class_error_3", "class_error has the entries class_error_1 to class_error_2, and no class_error_3", 0),
        (RUN, "class_error", "class_error has the entries", 0),
        (RUN, "class_error_0", "class_error has the entries class_error_1 to class_error_2, and no class_error_0", 0),
        (RUN, "R.0.1", "R has the entries R_1_1 to R_2_2", 0),
        (RUN | {"task": "simulation"}, "plateau_length", "only for each run; set each_run", 0),
        (LEARNER | {"task": "asymptotics"}, "growth_rate", "did you mean 'growth_rates_1'", 0),
        (RUN, "error_std", "is not known; did you mean 'error'", 0),
        (RUN, "relevances_1", "is not reported with these settings; allowed: error", 0),
        (RUN, "time_unit", "is not a single number", 0),
        (RUN, ["error"], "must be the name of a number", 0),
        (RUN | {"task": "simulation"}, "limit", "'limit' is not known", 0),
        (LEARNER | {"task": "asymptotics"}, "behaviour", "is not a single number", 0),
        (LEARNER | {"task": "asymptotics"}, "critical_delta", "is not reported with these settings", 0),
        (RUN | {"task": "comparison"}, "error", "has rows for each rule, so no single row is the one to measure", 0),
        (STORED | {"task": "transitions", "alphas": [1, 9]}, "alpha_c", "allowed: transitions", 0),
        (STORED | {"task": "equilibrium", "alphas": [1, 9]}, "alpha_c", "in the lowest minimum at the last α̃", 0),
        (LEARNER | {"task": "asymptotics"}, "R_3_1", "R has the entries R_1_1 to R_2_2", 0),
        (LEARNER | {"task": "asymptotics"}, "growth_rates_99", "growth_rates has the entries growth_rates_1 to", 1),
        (IRIS, "class_error_4", "class_error_1 to class_error_3", 0),
        (IRIS, "auc", "is not reported with these settings", 1),
    ],
)
def test_a_name_that_no_point_can_have_is_refused_early(fields, measure, words, solved, monkeypatch):
    calls, solve = [], sweep._whole_result
    monkeypatch.setattr(sweep, "_whole_result", lambda point, table: calls.append(point) or solve(point, table))
    with pytest.raises(ScenarioError) as raised:
        swept(fields, measure, RATES if fields is IRIS else PRIORS)
    assert (raised.value.key, len(calls)) == ("measure", solved)
    assert words in raised.value.problem


def stars(figure):
    return [(trace.name, trace.x[0]) for trace in figure.data if trace.marker and trace.marker.symbol == "star"]


def test_the_figure_words_the_measure_and_stars_only_what_is_best():
    named = RUN | {"clusters": [{"p": 0.7, "label": "ill"}, {"p": 0.3, "label": "<b>"}], "times": [4]}
    errors, overlaps, areas = (swept(named, name).figure("sweep") for name in ("class_error_2", "R_1_2", "auc"))
    titles = [figure.layout.yaxis.title.text for figure in (errors, overlaps, areas)]
    assert titles == ["error on class &lt;b&gt;", "overlap R₁₂", "area under the ROC curve"]
    assert [[name.split(":")[0] for name, _ in stars(each)] for each in (errors, overlaps, areas)] == [
        ["least"], [], ["largest"],
    ]  # fmt: skip
    assert stars(areas)[0][1] == areas.data[0].x[np.argmax(areas.data[0].y)]
    spread = swept(IRIS, "class_error_2").figure("sweep")
    assert spread.layout.yaxis.title.text == "error on versicolor"


def test_among_several_curves_no_star_stands_where_the_range_ends():
    rates = {"key": "eta", "values": [0.001, 0.1, 1]}
    result = swept(LEARNER | {"times": [3, 100]}, "error", rates)
    assert result.measured.argmin(axis=0).tolist() == [1, 2]
    assert stars(result.figure("sweep")) == [("least", 0.1)]
