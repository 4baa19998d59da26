"""Every number in the built-in lessons' answers, held against what the step computes."""

import math
import re
from functools import cache

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.stats import norm

import lvqdash
from lvqdash.content.loader import built_in
from lvqdash.figures.theme import Theme
from lvqdash.rules import RULES
from lvqdash.web.framework.context import Context
from lvqdash.web.framework.jobs import RequestRunner
from lvqdash.web.site import LESSONS
from tests.content.runs import RARE_CLASS, run_of, theory_of

EXERCISES = {
    f"{name.partition('-')[0]}.{number}": exercise
    for name, lesson in built_in().lessons.items()
    for number, exercise in enumerate(LESSONS.exercises(lesson), 1)
}


def of(quantity, **changes):
    """A quantity after some changes; in their keys, __ is a dot and ALL a star."""
    return lambda value: value(quantity, {k.replace("__", ".").replace("ALL", "*"): v for k, v in changes.items()})


def per_decade(value):
    return (value("plateau_length", {"init.asymmetry": 1e-9}) - value("plateau_length", {})) / 3


def power_of_time(value):
    early, late = (value("delta_q", {"alpha_max": time}) for time in (1e6, 1e8))
    return math.log(late / early) / math.log(100)


def first_with_one_minimum(value):
    return next(lam for lam in (0.1, 0.2, 0.25, 0.3, 0.35, 0.4) if value("minima", {"lambda": lam}) == 1)


def best_of(quantity, key, *values):
    return lambda value: min(values, key=lambda each: value(quantity, {key: each}))


def at_the_best_rate(**changes):
    return lambda value: value("limit", changes | {"eta": value("best", changes)})


def above_fisher(**changes):
    return lambda value: of("error", **changes)(value) - of("best_linear_error", **changes)(value)


def relevance(place, group, **changes):
    """A group's last relevance in a step on the learning page."""
    return lambda _: theory_of(place, **changes).relevances[-1, group]


def error_if_round(run):
    return lvqdash.run(run.fitted.to_dict() | {"features": None}).error[-1]


def weight_of_the_plane(run):
    return np.linalg.eigvalsh(run.relevance_matrix)[-2:].sum() / np.trace(run.relevance_matrix)


@cache
def ranking():
    dataset = {"name": "digits", "classes": [range(5), range(5, 10)], "whiten": False}
    return lvqdash.run({"task": "ranking", "dataset": dataset, "alpha_max": 40}).table


def ranked(place, title):
    def error(_):
        assert (ranking()[place].title, [row.within_noise for row in ranking()]) == (title, [True] * 3 + [False] * 2)
        assert max(ranking(), key=lambda row: row.theory_error).title == "LVQ1"
        return ranking()[place].test_error

    return error


def from_run(place, read, **changes):
    """A number that no quantity names, read from the library's run of a step."""
    return lambda _: read(run_of(place, **changes))


# For each answer, its numbers in turn. A string says that the number is a setting or a name, and what of.
NUMBERS = {
    "0.2": {"1": "of 1/n"},
    "0.5": {"1": "of 1/√N"},
    "0.6": {"100": "epochs", "25 %": of("held_out_error", epochs=100), "8": "K"},
    "1.1": {"1": "of 1/√N"},
    "1.2": {"0.079": of("best_linear_error"), "0.240": of("best_linear_error", clusters__ALL__ell=1)},
    "1.3": {"3.4": of("Q_1_1"), "5.2": of("Q_1_1", eta=3), "1.74": of("R_1_1"), "1.77": of("R_1_1", eta=3)},
    "1.4": {"0.05": "η", "60": "α", "1,000": "α", "21.1 %": of("error", eta=0.05, alpha_max=1000)},
    "1.5": {"1": "of 1/√N"},
    "1.6": {"1": best_of("error", "eta", 0.3, 0.5, 0.7, 1, 1.5, 2, 3)},
    "2.1": {"1": "the class", "20 %": of("limit", clusters__0__p=0.8)},
    "2.4": {"10": (of("best"), 1), "3": of("best", alpha_max=20)},
    "3.1": {"32 %": of("error", eta=0.1), "31.55 %": of("limit", eta=0.1), "0": "η"},
    "3.2": {"4": of("critical_delta")},
    "3.4": {"20": "v_soft", "20.6 %": of("error", rule__v_soft=20), "20.4 %": of("best_linear_error"), "0": "v_soft"},
    "3.5": {"2": "δ", "1,000": "α"},
    "4.2": {"17": per_decade, "0": "a"},
    "4.3": {"1": "of 1/√N"},
    "4.4": {"1.91": of("critical_eta")},
    "4.5": {"1e-6": "a"},
    "5.2": {"3.72": of("alpha_c"), "2.33": of("alpha_c", clusters__ALL__ell=1.2)},
    "5.3": {"4.369": of("alpha_s"), "4.374": of("alpha_c"), "4.407": of("alpha_d")},
    "5.4": {"1.75": of("appears")},
    "6.3": {"0.3": (first_with_one_minimum, 0.051), "0.5": "λ"},
    "6.4": {"17.4": of("alpha_c", **{"lambda": 1}), "0": "λ"},
    "6.5": {"0.3": best_of("quantisation_error", "rule.lambda", 0.1, 0.2, 0.3, 0.4, 0.5, 1)},
    "7.1": {"17.36 %": of("error"), "27.10 %": of("error", rule__wrong__1=0), "1": "the class"},
    "7.3": {"23.38 %": of("error"), "22.28 %": of("error", view__search=True), "22.08 %": of("least_error")},
    "7.5": {"1": "f_J", "0.5": "η", "16.67 %": of("error", rule__wrong__0=-0.25, rule__wrong__1=-0.25)},
    "8.2": {
        "33.0 %": of("test_error"),
        "32.8 %": of("test_error", view__set__alpha=2),
        "3": (lambda value: next(a for a in (2, 2.5, 3, 4) if value("train_error", {"view.set.alpha": a}) > 1e-3), 0),
        "23.4 %": of("test_error", view__set__alpha=10),
        "10": "α",
    },
    "8.3": {
        "0.15": "κ",
        "28.1 %": of("test_error", view__set__weight_decay=0.15),
        "9.32 %": of("train_error", view__set__weight_decay=0.15),
    },
    "8.4": {"0.81": of("match", view__set__alpha=20)},
    "8.5": {
        "1.38": lambda value: -value("e_train", {"clusters.*.ell": 0}),
        "0.18": of("e_test", clusters__ALL__ell=0),
    },
    "9.1": {"8.85 %": of("error"), "9.11 %": of("training_rows_error"), "12.4 %": of("held_out_error")},
    "9.2": {"0.017": of("held_out_error", rule__name="lfm"), "0.061": of("held_out_error")},
    "9.3": {
        "9.11 %": of("training_rows_error"),
        "13.9 %": from_run("9.3", error_if_round, dataset={"whiten": False}),
        "19.4 %": of("error", dataset__whiten=False),
        "17.4 %": of("training_rows_error", dataset__whiten=False),
    },
    "9.4": {"0.18": ranked(-1, "LVQ1"), "0.13": ranked(0, "GLVQ")},
    "9.5": {
        "15.0 %": of("held_out_error", dataset__test_share=0.9),
        "4.58 %": of("training_rows_error", dataset__test_share=0.9),
        "4.33 %": of("error", dataset__test_share=0.9),
    },
    "9.6": {"10.6 %": of("held_out_error"), "7.4 %": of("held_out_error", K=30)},
    "9.7": {"5.58 %": of("error"), "1.48 %": of("training_rows_error")},
    "10.1": {"0.444": of("distortion"), "0.442": of("k_means_distortion")},
    "10.2": {"1.55": of("distortion", epochs=100), "0.2": of("distortion", start__0=[-1.7, -1.7])},
    "10.3": {"2.14": of("distortion")},
    "10.4": {"30": "the shrinking", "0.444": of("distortion", lambda_decay=30)},
    "10.5": {"0.30": of("distortion"), "0.20": of("distortion", rule__lambda=0.3), "3": "λ"},
    "11.1": {
        "18 %": of("training_rows_error"),
        "6 %": of("training_rows_error", K=64),
        "16 %": of("held_out_error"),
        "22 %": of("held_out_error", K=64),
    },
    "11.2": {
        "17 %": of("class_error_2"),
        "42 %": of("class_error_2", clusters__0__p=0.9),
        "9.9 %": of("held_out_error", clusters__0__p=0.9),
        "1": "the class",
        "10 %": from_run("11.2", lambda run: run.confusion[1].sum() / run.confusion.sum(), clusters=RARE_CLASS),
    },
    "11.3": {"45": from_run("11.3", lambda run: run.confusion.sum())},
    "11.4": {
        "1 %": of("class_error_1"),
        "55 %": from_run("11.4", lambda run: run.roc[run.roc[:, 1] == 1, 0].min()),
        "0.98": of("auc"),
        "0.5": "the area under the diagonal",
    },
    "11.6": {
        "17": from_run("11.6", lambda run: run.confusion[1, 0], dataset={"test_share": 0.5}),
        "106": from_run("11.6", lambda run: run.confusion[1].sum(), dataset={"test_share": 0.5}),
    },
    "12.1": {
        "7.86 %": of("best_linear_error"),
        "15.1 %": of("best_linear_error", features__1__variance=16),
        "8.40 %": of("error"),
        "32.5 %": of("error", features__1__variance=16),
    },
    "12.2": {"32.4 %": of("error"), "31.5 %": of("error", eta=0.05), "15.1 %": of("best_linear_error")},
    "12.3": {
        "1": "μ",
        "36.2 %": of("error"),
        "0.164": above_fisher(features__1__signal=0.5),
        "0": "μ",
        "0.025": above_fisher(features__1__signal=0),
    },
    "12.4": {"32.0 %": of("error"), "17.2 %": of("error", rule__delta=2)},
    "12.5": {"2": "δ", "1,000": "α", "15.6 %": of("error", alpha_max=1000)},
    "12.6": {
        "5": (lambda value: (2 * norm.ppf(value("best_linear_error", {"features.1.variance": 4}))) ** 2, 1e-6),
        "13.2 %": of("best_linear_error", features__1__variance=4),
        # Features of a huge variance are as good as thrown away.
        "15.9 %": of("best_linear_error", features__1__variance=1e4),
    },
    "13.1": {
        "24.0 %": of("best_linear_error", features__1__variance=10),
        "24.9 %": of("error"),
        "38.4 %": of("error", features__1__variance=10),
    },
    "13.2": {
        "38.4 %": of("error"),
        "24.9 %": of("error", metric_rate=0.2),
        "24.0 %": of("best_linear_error"),
        "7.7": relevance("13.2", 0, metric_rate=0.2),
        "0.25": relevance("13.2", 1, metric_rate=0.2),
    },
    "13.3": {
        "1.6": relevance("13.3", 1, features__1__variance=0.25),
        "0.4": relevance("13.3", 0, features__1__variance=0.25),
    },
    "13.4": {"0.5": "ρ", "25.8 %": of("error", metric_rate=0.5)},
    "13.5": {"73 %": from_run("13.5", weight_of_the_plane)},
    "13.6": {
        "8": "a digit",
        "3": "a digit",
        "0.93": from_run("13.6", lambda run: np.corrcoef(run.relevances[-1], run.theory_relevances[-1])[0, 1]),
    },
    "13.7": {
        "13.8 %": of("held_out_error", metric_rate=0),
        "13.2 %": from_run("13.7", lambda run: run.test_error[-1]),
        "9.66 %": from_run("13.7", lambda run: run.theory_error[-1]),
        "9.96 %": from_run("13.7", lambda run: run.train_error[-1]),
    },
    "14.1": {"25.0 %": of("limit", drift=0.2), "17.7 %": of("limit"), "15.9 %": of("best_linear_error", drift=0.2)},
    "14.2": {"17.7 %": of("error", alpha_max=30), "25.0 %": of("error")},
    "14.3": {
        "0.6": of("best"),
        "2.5": of("best", drift=0.2),
        "18.3 %": at_the_best_rate(),
        "23.2 %": at_the_best_rate(drift=0.2),
    },
    "14.4": {
        "40.7 %": of("error"),
        "30.5 %": of("error", weight_decay=1),
        "32.5 %": of("error", weight_decay=5),
        "0": "c",
        "1": "γ",
        "17.7 %": of("error", drift=0),
        "21.8 %": of("error", drift=0, weight_decay=1),
    },
    "14.5": {
        "1": "the class",
        "2": "the class",
        "7.9 %": of("class_error_1", alpha_max=30.001),
        "33 %": of("class_error_2", alpha_max=30.001),
        "12.9 %": of("error", alpha_max=29.999),
        "27.9 %": of("error", alpha_max=30.001),
    },
    "14.6": {
        "21.4 %": of("class_error_1", weight_decay=0.2),
        "33 %": of("class_error_1"),
        "7.8 %": of("class_error_2"),
        "18.3 %": of("class_error_2", weight_decay=0.2),
        "18.9 %": of("error", weight_decay=0.2),
        "12.8 %": of("error"),
    },
    "14.7": {"5": "η", "1": "γ", "26.8 %": of("error", eta=5)},
}
SOLUTIONS = {
    "14.7": {"eta": 5},
    "13.4": {"metric_rate": 0.5},
    "12.5": {"alpha_max": 1000},
    "10.4": {"lambda_decay": 30},
    "8.3": {"view.set.weight_decay": 0.15},
    "7.5": {"rule.wrong.0": -0.25, "rule.wrong.1": -0.25},
    "1.6": {"eta": 1},
    "3.5": {"rule.delta": 2, "alpha_max": 1000},
    "6.5": {"rule.lambda": 0.3},
}


class Finishing(RequestRunner):
    has_room = True


@pytest.fixture
def values_of(shared_cache):
    def for_step(place):
        exercise, context = EXERCISES[place], Context(Theme(), Finishing(shared_cache, {}, advance=True))

        def value(quantity, changes):
            revision = exercise.revised(exercise.first, list(changes.items()), context)
            found = exercise.value(quantity, revision.state, context)
            assert (revision.refused, found.complete) == ({}, True)
            return found.number

        return value

    return for_step


def numbers_in(answer):
    named = re.sub(r"LVQ ?\d(\.1)?|step \d+|\(lesson:.*?\)", "", answer)
    return set(re.findall(r"(?<![\w.])\d+(?:,\d{3})*(?:\.\d+)?(?:e-\d+)?(?: %)?", named))


def test_no_number_of_an_answer_is_left_unchecked():
    quoted = {place: numbers_in(exercise.step.answer) for place, exercise in EXERCISES.items()}
    assert {place: each for place, each in quoted.items() if each} == {place: set(n) for place, n in NUMBERS.items()}


@pytest.mark.parametrize(
    "place", [place for place, n in NUMBERS.items() if not all(isinstance(c, str) for c in n.values())]
)
def test_the_numbers_of_an_answer_are_right(place, values_of):
    value, computed, quoted = values_of(place), {}, {}
    for number, claim in NUMBERS[place].items():
        if not isinstance(claim, str):
            digits, scale = number.removesuffix(" %"), 100 if number.endswith("%") else 1
            compute, within = claim if isinstance(claim, tuple) else (claim, 0.5 * 10 ** -len(digits.partition(".")[2]))
            computed[number], quoted[number] = scale * compute(value), pytest.approx(float(digits), abs=within)
    assert computed == quoted


def test_what_answers_say_in_words(values_of):
    assert power_of_time(values_of("2.3")) == pytest.approx(1 / 3, abs=0.01)
    assert 3 * per_decade(values_of("4.2")) == pytest.approx(50, abs=3)
    rate = values_of("1.4")
    assert rate("error", {"eta": 0.05}) > rate("error", {}) < rate("error", {"eta": 3})
    plateau = [values_of("4.5")("plateau_length", {"init.asymmetry": a}) for a in (1e-4, 1e-5, 1e-6)]
    assert plateau[1] - plateau[0] == pytest.approx(plateau[2] - plateau[1], abs=1)
    fork = [values_of("5.5")("alpha_c", {"clusters.0.p": p}) for p in (0.5, 0.6, 0.8)]
    assert fork == sorted(fork)


@pytest.mark.parametrize("place", [place for place, exercise in EXERCISES.items() if exercise.step.goal])
def test_a_goal_is_missed_at_first_and_reached_as_its_answer_says(place, values_of):
    step, value = EXERCISES[place].step, values_of(place)
    assert [step.goal.is_met_by(value(step.goal.of, changes)) for changes in ({}, SOLUTIONS[place])] == [False, True]
    assert set(SOLUTIONS[place]) <= set(step.sliders) or "editor" in step.plots
    assert f"{step.goal.below:g}".replace("-", "−") in step.question


@pytest.mark.parametrize("place", [place for place, exercise in EXERCISES.items() if exercise.step.number])
def test_a_number_cannot_be_read_off_before_the_slider_is_moved(place, values_of):
    step, value = EXERCISES[place].step, values_of(place)
    right = value(step.number.of, dict(step.number.edits))
    assert abs(value(step.number.of, {}) - right) > 2 * step.number.margin(right)
    assert set(dict(step.number.edits)) <= set(step.sliders)


@pytest.mark.parametrize(
    ("place", "pattern"),
    [("2.5", r"window at ([\d.]+)()"), ("8.4", r"about (\d\.\d+)()"), ("9.5", r"gets ([\d.]+)\s(%)")],
)
def test_a_number_that_is_copied_from_the_headline_is_right(place, pattern, shared_cache):
    exercise, context = EXERCISES[place], Context(Theme(), Finishing(shared_cache, {}, advance=True))
    asked = exercise.step.number
    state = exercise.revised(exercise.first, asked.edits, context).state
    digits, per_cent = re.search(pattern, exercise.undrawn(state, context).headline).groups()
    right = exercise.right_value(asked, context).number
    assert float(digits) / (100 if per_cent else 1) == pytest.approx(right, abs=asked.margin(right))


def test_a_steps_quantities_are_those_of_the_library(values_of):
    run, value = lvqdash.run(EXERCISES["1.3"].step.scenario), values_of("1.3")
    read = [value(name, {}) for name in ("error", "quantisation_error", "delta_q", "angle", "R_1_2")]
    own = [run.error[-1], run.quantisation_error[-1], run.delta_q[-1], math.degrees(run.angle[-1]), run.R[-1, 0, 1]]
    assert read == pytest.approx(own)
    assert value("early_stopping", {}) == pytest.approx(run.error.min(), abs=1e-4)


def test_the_challenge_is_beyond_every_built_in_rule():
    step = EXERCISES["7.5"].step

    def best(kind):
        def error(logs):
            eta, width = np.exp(np.clip(logs, -6, 6))
            rule = {"name": kind.identifier} | ({kind.parameter_key: width} if kind.parameter_key else {})
            return lvqdash.run(step.scenario.to_dict() | {"rule": rule, "eta": eta}).error[-1]

        simplex = [[-0.5, 1.5], [0.5, 1.5], [-0.5, 2.5]]
        return minimize(error, simplex[0], method="Nelder-Mead", options={"maxfev": 60, "initial_simplex": simplex}).fun

    bests = sorted(best(kind) for kind in RULES.values() if kind.supervised and not kind.is_own)
    pinned = [lvqdash.run(pin) for pin in step.pinned.values()]
    assert [run.error[-1] for run in pinned] == pytest.approx(bests[:3], abs=2e-5)
    assert step.goal.below < bests[0]
    least = pinned[0].least_error[-1]
    assert f"{100 * bests[0]:.2f} %, and the least possible error is {100 * least:.2f} %" in step.words


def test_equal_priors_reach_the_floor_and_the_best_schedule_falls(values_of):
    value, equal = values_of("7.2"), {"clusters.0.p": 0.5}
    excess = [value("error", equal | {"eta": eta}) - value("least_error", equal) for eta in (0.02, 1, 10)]
    exact = equal | {"init.off_plane": 0}
    assert value("error", exact | {"eta": 0.02}) == pytest.approx(value("least_error", exact), abs=1e-12)
    # What remains is the random start, which small steps are slow to outweigh.
    assert max(excess) < 1e-3 < 0.02 < value("error", {}) - value("least_error", {})
    search = EXERCISES["7.4"].step.scenario.to_dict() | {"task": "schedule", "key": "eta", "bounds": [0.01, 10]}
    best = np.array(lvqdash.run(search).optimised.scenario["eta"]["values"])
    # Straight pieces overshoot a little before the last drop, so neighbours need not fall.
    assert np.all(best[2:] < best[:-2])
