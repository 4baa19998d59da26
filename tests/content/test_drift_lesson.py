"""What the lesson on drift claims, apart from the numbers in its answers."""

import numpy as np
import pytest

import lvqdash
from tests.content.runs import step_at, theory_of
from tests.web.asking import at_step, plotted


def last_error(place, **changes):
    return theory_of(place, **changes).error[-1]


def around_the_switch(**changes):
    """Return the run at the moments just before and after the priors switch, and at its end."""
    return theory_of("14.5", alpha_max=None, times=[29.999, 30.001, 60], **changes)


@pytest.mark.parametrize(("weight_decay", "limit"), [(0, 0.407), (1, 0.305), (5, 0.325)])
def test_some_forgetting_gives_the_lowest_limit(weight_decay, limit):
    assert last_error("14.4", weight_decay=weight_decay, alpha_max=1e4) == pytest.approx(limit, abs=5e-4)


def test_a_head_start_is_lost():
    (all_along,) = step_at("14.2").pinned.values()
    assert last_error("14.2") == pytest.approx(lvqdash.run(all_along).error[-1], abs=1e-4)


def test_in_a_still_world_small_steps_end_lowest_and_any_forgetting_harms():
    by_rate = [last_error("14.3", drift=0, eta=eta, alpha_max=1e4) for eta in (0.1, 0.3, 1, 3, 10)]
    by_decay = [last_error("14.4", drift=0, weight_decay=decay) for decay in (0, 0.01, 0.1, 1, 5)]
    assert (by_rate, by_decay) == (sorted(by_rate), sorted(by_decay))


def test_no_class_has_a_jump_and_then_they_trade_places():
    before, after, end = around_the_switch().class_error
    assert (after, end[::-1]) == (pytest.approx(before, abs=1e-3), pytest.approx(before, abs=2e-3))


def test_forgetting_nearly_removes_the_jump_by_treating_the_classes_alike():
    plain, forgetful = (around_the_switch(weight_decay=decay) for decay in (0, 0.2))
    assert np.diff(forgetful.error)[0] < 0.15 * np.diff(plain.error)[0]
    assert np.ptp(forgetful.class_error[-1]) < 0.15 * np.ptp(plain.class_error[-1])


def test_the_curve_to_be_read_lies_clear_of_the_others():
    run = theory_of("14.6", weight_decay=0.2)
    asked = run.rows()[-1][step_at("14.6").number.of]
    others = [error for error in (run.error[-1], *run.class_error[-1]) if error != asked]
    assert asked - max(others) > 0.02


def test_either_slider_keeps_up_and_both_together_gain_little():
    assert last_error("14.7") > 0.43
    assert last_error("14.7", weight_decay=1) == pytest.approx(0.268, abs=5e-4)
    both = min(last_error("14.7", eta=eta, weight_decay=decay) for eta in (1, 3, 5) for decay in (0.1, 0.3, 0.5, 1))
    assert both == pytest.approx(last_error("14.7", eta=5), abs=1e-3)


def test_the_curve_shows_the_classes_only_where_they_fare_differently():
    names = [[name for name, *_ in plotted(at_step("14-drift", step)["figures"]["curve"])] for step in (4, 6)]
    assert ["class 2" in each for each in names] == [False, True]
