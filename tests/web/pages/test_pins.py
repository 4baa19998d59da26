"""A pin has a true name of its own, and is drawn only where it belongs."""

import numpy as np
import pytest

import lvqdash
from tests.web.asking import ask, plotted, state_of

PIN = ("pin.add", "")
UNSEEN = dict.fromkeys(["curve", "plane", "R", "Q", "landscape", "branches", "prototypes"], False)


def names(*edits, path="/"):
    texts = ask(*edits, path=path, plots=UNSEEN)["texts"]
    return [texts[f"pin{number}"] for number in range(1, 7) if f"pin{number}" in texts]


def pinned_at(key, *values):
    return [edit for value in values for edit in [(key, value), PIN]]


def test_pins_stay_apart_after_a_change_of_preset():
    edits = [*pinned_at("rule.delta", 1, 5, 20), ("preset", "10-three-classes")]
    for name, delta in zip(said := names(*edits), (1, 5, 20), strict=True):
        assert f"δ = {delta} " in name
    assert [name for name, *_ in plotted(ask(*edits)["figures"]["curve"])][1:4] == said


def test_a_course_of_the_priors_is_named_by_its_shape_and_its_time():
    edits = [("priors.shape", "switch"), *pinned_at("priors.time", 20, 5)]
    assert names(*edits, *pinned_at("priors.shape", "ramp", "oscillation"), ("priors.shape", "constant")) == [
        "prior p₁ switches from 0.7 to 0.3 at α = 20",
        "prior p₁ switches from 0.7 to 0.3 at α = 5",
        "prior p₁ ramps from 0.7 to 0.3 by α = 5",
        "prior p₁ swings between 0.7 and 0.3, first turning at α = 5",
    ]


@pytest.mark.parametrize(
    ("path", "edits", "expected"),
    [
        ("/", [*pinned_at("eta", 0.20001), ("eta", 0.2)], ["learning rate η = 0.20001"]),
        ("/", [*pinned_at("init.R.0.0", 1, 2), ("init.reset", "")], ["another start (pin 1)", "another start (pin 2)"]),
        ("/", [("rule.name", "glvq"), PIN, ("rule.normalised", True)], ["not normalised"]),
        ("/equilibrium", [*pinned_at("alphas", 2, 3), ("alphas", 4)], ["training set α̃ = 2", "training set α̃ = 3"]),
    ],
)
def test_small_differences_are_named_too(path, edits, expected):
    assert names(*edits, path=path) == expected


def test_no_run_is_pinned_twice():
    assert names(PIN, PIN, ("K", 3), ("K", 2), PIN) == ["as shown"]
    assert names(*pinned_at("eta", 1, 2), ("pin.open", 1)) == ["as shown", "learning rate η = 2"]


@pytest.mark.parametrize(("tab", "foreign", "title"), [("cost", "rslvq", "RSLVQ"), ("window", "vq", "VQ")])
def test_a_pin_is_left_out_of_a_plot_whose_axis_is_not_its_own(tab, foreign, title):
    figure = ask(*pinned_at("rule.name", foreign, "glvq"), ("rule.v_g", 2), ("view.tab", tab))["figures"][tab]
    drawn = [name for name, *_ in plotted(figure)]
    assert (drawn[-1], any(title in name for name in drawn)) == ("v<sub>G</sub> = 5", False)
    assert figure["layout"]["annotations"][0]["text"].startswith(f"Pinned {title} left out")


def test_a_pinned_rate_that_changes_is_drawn_at_its_own_rescaled_times():
    link = "v=1&clusters.0.p=0.5&clusters.1.p=0.5&rule=lvq1&eta.times=0,4&eta.values=1,0&alpha_max=4&end"
    reply = ask(PIN, ("eta", 0), link=link)
    times = lvqdash.run(state_of(reply).pins[1]).times
    np.testing.assert_allclose(plotted(reply["figures"]["curve"])[1][1], times - times**2 / 8, atol=1e-4)


def test_at_a_cursor_a_pins_path_and_the_cloud_are_those_of_that_time():
    state = state_of(ask(("priors.shape", "switch"), PIN, ("rule.delta", 1)))
    result, pin = lvqdash.run(state.scenario), lvqdash.run(state.pins[1])
    for cursor, first_class in ((5, 154), (None, 66)):
        traces = {trace.name: trace for trace in result.figure("plane", {"pin1": pin}, cursor=cursor).data}
        then = lvqdash.run(pin.scenario.to_dict() | {"alpha_max": None, "times": [cursor or 40]}).R[0]
        rings = traces["δ = 5, prototypes"]
        np.testing.assert_allclose(np.column_stack([rings.x, rings.y]), then, atol=1e-3)
        assert len(traces["class 1"].x) == first_class
