from pytest import approx

import lvqdash
from lvqdash.status import Status
from lvqdash.tasks.result import Reading
from tests.support import two_clusters


def compared(clusters, eta=0.2):
    result = lvqdash.run({"task": "comparison", "clusters": clusters, "eta": eta, "alpha_max": 1})
    cells = zip(*result.figure("verdicts").data[0].cells.values, strict=True)
    return result, {row.rule: (row, " ".join(words)) for row, words in zip(result.table, cells, strict=True)}


def test_rules_that_end_on_one_label_have_their_limit_and_say_so():
    _, rows = compared(two_clusters(0.8, (2, 1)))
    for title in ("LVQ 2.1", "GLVQ", "LVQ1"):
        row, words = rows[title]
        assert (row.limits, all(row.one_label)) == (approx([0.2] * len(row.limits), abs=1e-5), True)
        assert "one label" in words
    assert rows["RSLVQ"][0].least > rows["LVQ1"][0].least


def test_each_value_has_its_width_and_no_spread_is_given_from_fewer_than_all(monkeypatch):
    reading = lvqdash.AsymptoticsResult.reading

    def undecided_if_narrow(result, measure):
        return Reading(Status.UNDECIDED, (None,)) if result.scenario.rule.v_soft == 1 else reading(result, measure)

    monkeypatch.setattr(lvqdash.AsymptoticsResult, "reading", undecided_if_narrow)
    _, rows = compared(two_clusters(0.7), eta=1)
    (row, words), (whole, whole_words) = rows["RSLVQ"], rows["LFM-W"]
    assert (row.spread, row.least_width, "not known" in words) == (None, 20, True)
    assert whole.spread == approx(max(whole.limits) - whole.least)
    for width, limit in zip(whole.widths, whole.limits, strict=True):
        assert f"{limit:.4f}<br>window {width:g}" in whole_words


def test_a_collapse_is_no_limit_and_the_benchmark_is_that_of_the_last_priors():
    result, rows = compared([{"p": {"times": [5, 5], "values": [0.5, 0.8]}}, {"p": 0.5}], eta=0)
    assert (rows["LFM-W"][0].least, "collapses" in rows["LFM-W"][1]) == (None, True)
    assert result.best_linear_error == approx(0.15814, abs=1e-5)
