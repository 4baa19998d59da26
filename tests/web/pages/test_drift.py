"""The controls of a drift that sets in, builds up or stops, and its marks in the learning curve."""

import pytest

from lvqdash.figures.names import pin_names
from tests.web.asking import ask, check_figures
from tests.web.browsing import EQUILIBRIUM, LEARNING, STUDIES, Tab

ONSET = [("drift", 0.5), ("drift.shape", "switch"), ("drift.time", 20)]


def link(times, values):
    learner = "clusters.0.p=0.5&clusters.1.p=0.5&rule=lvq1&eta=1&alpha_max=9"
    return f"v=1&{learner}&drift.times={times}&drift.values={values}&end"


def drift_of(tab):
    return tab.scenario.to_dict()["drift"]


def shown(tab):
    return [tab.values.get(key) for key in ("drift", "drift.shape", "drift.time")]


@pytest.mark.parametrize(
    ("shape", "times", "values"), [("switch", [20, 20], [0, 2]), ("ramp", [0, 20], [0, 2]), ("stop", [20, 20], [2, 0])]
)
def test_the_slider_sets_the_speed_and_leaves_the_course_in_place_even_at_zero(shape, times, values):
    tab = Tab().edit(*ONSET, ("drift.shape", shape)).edit(("drift", 0))
    assert (drift_of(tab), shown(tab)) == (0, [0, shape, 20])
    tab.edit(("drift", 2))
    assert (drift_of(tab), shown(tab), tab.notes) == ({"times": times, "values": values}, [2, shape, 20], "")


def test_a_course_gives_a_drift_of_zero_a_speed_and_says_so():
    tab = Tab().edit(("drift.shape", "switch"))
    assert (drift_of(tab)["values"], tab.notes) == ([0, 0.3], "The drift was 0, and now has the speed c = 0.3.")


def test_the_time_returns_after_a_constant_drift():
    tab = Tab().edit(*ONSET).edit(("drift.shape", "constant"))
    assert (drift_of(tab), shown(tab)) == (0.5, [0.5, "constant", None])
    assert tab.edit(("drift.shape", "switch")).state == Tab().edit(*ONSET).state
    assert Tab().edit(("drift", 1), ("drift", 0)).state == Tab().state


@pytest.mark.parametrize(
    ("times", "values"), [("2,2,5,5", "0,1,1,0"), ("2,2", "0.1,1"), ("0,3", "1,0"), ("1,3", "0,1"), ("3", "1")]
)
def test_any_other_schedule_survives_other_edits_until_its_own_slider_moves(times, values):
    tab = Tab(link(times, values))
    drift = drift_of(tab)
    tab.edit(("alpha_max", 30), ("rule.name", "glvq"), ("clusters.add", ""), ("priors.shape", "ramp"), ("eta", 0))
    assert (drift_of(tab.go(EQUILIBRIUM, STUDIES, LEARNING)), shown(tab)) == (drift, ["schedule", "", None])
    assert (drift_of(tab.edit(("drift", 2))), tab.notes) == (2, "The drift no longer follows a schedule.")


@pytest.mark.parametrize("edit", [("drift", -1), ("drift.time", 0), ("drift.shape", "oscillation")])
def test_a_refused_value_leaves_the_course_as_it_was(edit):
    tab = Tab().edit(*ONSET).edit(edit)
    assert (list(tab.refused), shown(tab)) == ([edit[0]], [0.5, "switch", 20])


@pytest.mark.parametrize(
    ("times", "values", "edits", "marks"),
    [
        ("2,2,5,5", "0,1,1,0", [], {2: "drift sets in", 5: "drift stops"}),
        (
            "1,3,4,4,6",
            "0,1,1,2,0",
            [("view.log_time", True)],
            {1: "drift sets in", 4: "drift changes", 6: "drift stops"},
        ),
        ("0,3", "0,1", [("priors.shape", "switch"), ("priors.time", 4)], {4: "priors switch"}),
        ("20,20", "0,1", [], {}),
    ],
)
def test_the_learning_curve_marks_when_the_data_change(times, values, edits, marks):
    reply = ask(*edits, link=link(times, values))
    check_figures(reply)
    layout = reply["figures"]["curve"]["layout"]
    words = [note["text"] for note in layout["annotations"] if note.get("name") == "upright"]
    assert dict(zip((line["x0"] for line in layout.get("shapes", ())), words, strict=True)) == marks


def test_pins_keep_their_own_course_in_a_link_and_are_named_by_it():
    pin = ("pin.add", "")
    tab = Tab().edit(*ONSET, pin, ("drift.shape", "constant"), pin, ("drift.shape", "stop"), pin)
    for shape in ("ramp", "constant"):
        pins = tab.edit(("drift.shape", shape)).edit().state.pins
        assert [each.to_dict()["drift"] for each in pins.values()] == [
            {"times": [20, 20], "values": [0, 0.5]}, 0.5, {"times": [20, 20], "values": [0.5, 0]},
        ]  # fmt: skip
    assert pin_names(pins, tab.scenario)[1] == "c switches from 0 to 0.5 at α = 20"
