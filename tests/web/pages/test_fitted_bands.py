"""The playground with a table that is not whitened, whose clusters have groups of features."""

import numpy as np
import pytest

import lvqdash
from lvqdash.scenario.links import Link, write_link
from tests.web import asking
from tests.web.asking import check_figures, dropped, plotted
from tests.web.pages.test_real_data import OWN, ask, exported, finish, fitted_in, state_of, table, theory_in

RAW = [*OWN, ("dataset.whiten", False)]
DIGITS = {
    "task": "data", "dataset": {"name": "digits", "classes": [range(5), range(5, 10)], "whiten": False},
    "rule": {"name": "lvq21", "delta": 5}, "eta": 0.1, "alpha_max": 100, "runs": 1,
}  # fmt: skip


@pytest.fixture(scope="module")
def own():
    return finish(*RAW, table=table())


def test_whoever_lacks_the_rows_gets_the_theory_of_the_same_groups(own):
    other = finish(link=own["link"])
    assert state_of(own).view.model.features == fitted_in(other).features
    assert len(fitted_in(other).features) > 1
    assert (other["link"], other["faults"], "ellipses" in other["figures"]) == (own["link"], [], True)
    assert np.allclose(plotted(other["figures"]["curve"])[0][2], theory_in(own), rtol=1e-9)
    check_figures(other)


def test_without_the_rows_no_theory_is_passed_off_as_that_of_a_matrix(own):
    other = ask(link=own["link"].replace("rule.name=lvq1", "rule.name=lfm&metric_rate=0.5"))
    assert (other["figures"], other["faults"]) == ({}, [])
    assert other["texts"]["remark"].endswith("The theory of a learned matrix needs them too.")


def test_the_groups_go_along_to_the_other_pages_and_wait_where_clusters_are_round(own):
    groups = state_of(own).view.model.features
    assert [fitted_in(own, page).features for page in ("learning", "studies", "equilibrium")] == [groups, groups, None]
    path, link = own["links"]["fitted.equilibrium"]
    assert asking.state_of({"link": link}, path=path).view.kept.features == groups
    assert own["texts"]["onward"] == "Equilibrium makes the clusters round."
    there = asking.finish(link=own["links"]["fitted.learning"][1])
    assert (there["faults"], there["notes"]) == ([], [])
    assert any(np.array_equal(y, theory_in(own)) for _, _, y, _ in plotted(there["figures"]["curve"]))


def test_an_export_opens_with_the_groups(own):
    export = exported("scenario", "curve", link=own["link"], table=table())
    assert state_of(dropped(export)).view.model == state_of(own).view.model


def test_the_plane_shows_the_classes_spread_and_how_the_theory_leaves_the_line_of_the_means():
    link = write_link(Link(lvqdash.Data(**DIGITS).brief(), {"tab": "theory"}))
    reply = finish(link=link)
    check_figures(reply)
    traces = plotted(reply["figures"]["plane"])
    points = {name: np.array([x, y]) for name, x, y, _ in traces}
    result = lvqdash.run(DIGITS)
    mixture = result.fitted.mixture
    for title, along_means in zip(result.class_names, mixture.group_T[:, 0, 0] @ mixture.variances, strict=True):
        assert np.ptp(points[f"cluster, {title}"][0]) == pytest.approx(4 * along_means**0.5, rel=0.01)
    theory, real = points["theory, prototypes"], np.hstack([points["w₁"], points["w₂"]])
    assert np.diff(theory) == pytest.approx(np.diff(real), rel=0.25)
