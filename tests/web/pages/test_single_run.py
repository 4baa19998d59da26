"""The learning page's one run, and the single examples that its links open on the playground."""

from functools import partial

import numpy as np
import pytest

import lvqdash
from lvqdash import Dynamics
from lvqdash.scenario.links import Link, write_link
from lvqdash.web.framework.limits import WorkLimits
from lvqdash.web.pages.learning.single_run import one_run
from tests.support import RULE_EXAMPLES, rule_id, scenario
from tests.web.asking import ask, assert_not_blank, check_figures, dialog, finish, plotted, state_of

STEPS = [("rule.name", "lvq1"), ("eta", 0.4), ("alpha_max", 10), ("start.0", [1, -1])]
IN_VIEW = {"plots": {"R": False, "Q": False}}


def played(*edits, link=""):
    """The request for the single examples of the learning page's state after these edits."""
    return {"link": ask(*edits, link=link, **IN_VIEW)["link"].removesuffix("end") + "view.main=walkthrough&end"}


def scene(reply):
    return reply["figures"]["points"]["layout"]["meta"]["scene"]


def caption(figure):
    return figure["layout"]["annotations"][0]["text"]


@pytest.mark.parametrize("rule", RULE_EXAMPLES, ids=rule_id)
def test_the_sentences_name_the_winner_and_just_the_prototypes_that_move(rule):
    link = write_link(Link(scenario(rule=rule, times=None, alpha_max=10)))
    reply = finish(**played(*STEPS[1:], ("K", 3), link=link))
    check_figures(reply)
    steps = scene(reply)
    examples = lvqdash.run(state_of(reply, "/playground").scenario).training_rows[:, None]
    paths = steps["paths"].exact.reshape(-1, 3, 2)
    before, after = (np.linalg.norm(examples - w, axis=2) for w in (paths[:-1], paths[1:]))
    assert (len(examples), steps["times"].exact[-1]) == (20, 10)
    for (_, winning, moving), d, share in zip(steps["sentences"][1:], before, 1 - after / before, strict=True):
        towards, _, rest = moving.partition("towards") if "towards" in moving else ("", "", moving)
        assert winning.startswith(f"w{'₁₂₃'[d.argmin()]}")
        assert [index in towards for index in "₁₂₃"] == (share >= 0.005).tolist()
        assert [index in rest.rpartition("away")[0] for index in "₁₂₃"] == (share <= -0.005).tolist()


def test_an_export_is_of_the_example_at_the_cursor():
    export = partial(dialog, request=played(*STEPS), plot="points")
    texts = [caption(export("figure", cursor=at)["figure"]) for at in (0, 3.5, 3.6, 9.5)]
    assert [text.split(" is ")[0] for text in texts[1:]] == ["Example 7", "Example 8", "Example 19"]
    assert "wait for the first" in texts[0]
    exec(export("python", cursor=3.5)["text"], names := {})
    assert names["figure"].layout.annotations[0].text == texts[1]
    assert export("plot_csv", cursor=3.5)["text"].count("path of w₁") == 8


@pytest.mark.parametrize(
    ("edit", "words"),
    [
        (("clusters.add", ""), "need 3 dimensions"),
        (("eta", 0), "only the theory"),
        (("drift", 0.1), "from 4 to"),
    ],
)
def test_what_two_dimensions_cannot_hold_is_said_on_the_plot(edit, words):
    reply = ask(*STEPS, edit, ("view.main", "run"), **IN_VIEW)
    assert reply["values"]["player"] is True
    for name in ("run_curve", "run_plane"):
        assert words in caption(reply["figures"][name]).replace("<br>", " ")


@pytest.mark.parametrize("edits", [[("overlaps.0.1", -1)], [("rule.name", "vq"), ("clusters.remove", 1)]])
def test_clusters_on_one_line_still_fill_the_plane(edits):
    traces = plotted(finish(**played(*STEPS, *edits))["figures"]["points"])
    assert np.concatenate([y for name, _, y, _ in traces if name.startswith("class")]).std() > 0.5


def test_a_pin_is_drawn_if_it_has_the_same_examples():
    def shown(*edits):
        first = ask(**played(*STEPS, *edits))
        reply = finish(path="/playground", link=first["link"])
        words = [reply["figures"]["points"]["layout"]["annotations"], first["notes"]]
        return len(scene(reply)["pins"]), "left out" in str(words)

    assert shown(("pin.add", ""), ("rule.name", "vq"), ("K", 4)) == (1, False)
    assert shown(("pin.add", ""), ("clusters.0.v", 2)) == (0, True)
    assert shown(("eta", 0), ("pin.add", ""), ("eta", 1)) == (0, True)


def test_a_long_run_is_cut_and_says_so():
    reply = ask(*STEPS, ("alpha_max", 1e4), ("view.main", "run"), **IN_VIEW)
    assert "ends early" in reply["texts"]["remark"]
    assert state_of(ask(**played(*STEPS, ("alpha_max", 1e4))), "/playground").scenario.dataset.rows == 500


def test_hidden_numbers_leave_the_sentences():
    reply = finish(**played(*STEPS, ("view.hide", True)))
    assert scene(reply)["sentences"][20][0].startswith("Example 20")


@pytest.mark.parametrize(("K", "N"), [(2, 2), (2, 4), (2, 5), (2, 10_000), (5, 7), (5, 8)])
def test_one_run_is_shown_at_any_dimension_and_with_two_prototypes_at_once(K, N):
    reply = (ask if K == 2 else finish)(*STEPS, ("K", K), ("view.main", "run"), ("view.dimension", N), **IN_VIEW)
    check_figures(reply)
    assert f"{10 * N:,}\xa0examples" in reply["texts"]["headline"]
    for name in ("run_curve", "run_plane"):
        assert_not_blank(reply["figures"][name])
        assert "this run" in [trace[0] for trace in plotted(reply["figures"][name])]


@pytest.mark.parametrize("N", [17, 18])
def test_one_run_of_the_largest_scenario_stays_within_the_limits_of_a_page(N):
    largest = Dynamics.read(scenario(clusters=[{"p": 1 / 12}] * 12, K=5, rule="vq", times=None, alpha_max=100))
    assert WorkLimits().admit(one_run(largest, N, 0))
