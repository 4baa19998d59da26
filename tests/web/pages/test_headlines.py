"""The headlines are sentences, and their numbers are the library's."""

import pytest

import lvqdash
from lvqdash.web.panels.phrases import examples_per_dimension, percent, percent_of_rows, significant
from tests.web.asking import ask, finish, replies, state_of

EQUILIBRIUM = "/equilibrium"
SIMULATED = [("alpha_max", 5), ("view.simulate", True), ("view.runs", 2), ("view.N", 20)]


def plain(text):
    return text.replace("\N{NO-BREAK SPACE}", " ").replace("−", "-")


def headline(reply):
    return plain(reply["texts"]["headline"])


def computed(reply, path="/", **changes):
    return lvqdash.run(state_of(reply, path).scenario.brief() | changes)


def settled_equilibrium(*edits):
    """Return the last reply, and all slots that were sent on the way, since each is sent only when it changes."""
    sent = list(replies(*edits, path=EQUILIBRIUM))
    return sent[-1], "".join(reply["slots"] for reply in sent)


def wrong(errors):
    return f"{100 * errors[-1]:#.3g} %"


def test_numbers_keep_their_digits_and_agree_with_their_nouns():
    shares = [plain(percent(each)) for each in (0, 1e-9, 0.04, 0.09996, 0.215, 1)]
    assert shares == ["0 %", "under 0.0001 %", "4.00 %", "10.0 %", "21.5 %", "100 %"]
    of_rows = [plain(percent_of_rows(each)) for each in (0, 0.0008, 0.0012, 0.00864, 0.0911, 0.174)]
    assert of_rows == ["0 %", "0.08 %", "0.12 %", "0.86 %", "9.11 %", "17.4 %"]
    times = [plain(examples_per_dimension(each)).removesuffix(" per dimension") for each in (1e-7, 1, 2.5, 1e5)]
    assert times == ["1e-07 examples", "1 example", "2.5 examples", "100,000 examples"]
    assert (significant(-0.56), percent(0.215)) == ("−0.560", "21.5\N{NO-BREAK SPACE}%")


@pytest.mark.parametrize(
    ("edits", "when"),
    [
        ([], "after 40 examples per dimension"),
        ([("drift", 0.1), ("label_noise", 0.1), ("alpha_max", 1)], "after 1 example per dimension"),
        ([("eta", 0), ("alpha_max", 2)], "with tiny steps, at the rescaled time α̃ = 2"),
    ],
)
def test_a_classifier_gets_a_share_wrong(edits, when):
    reply = finish(*edits)
    assert headline(reply) == f"LVQ 2.1 gets {wrong(computed(reply).error)} wrong {when}."


def test_a_rule_without_labels_has_a_quantisation_error():
    reply = ask(("rule.name", "vq"))
    error = computed(reply).quantisation_error[-1]
    assert headline(reply) == f"VQ has a quantisation error of {error:#.3g} after 40 examples per dimension."
    assert (reply["timeline"]["time_symbol"], reply["timeline"]["value_symbol"]) == ("time α", "error E")


def test_a_run_that_diverges_says_when():
    reply = finish(("rule.delta", ""), ("eta", 2), ("alpha_max", 500))
    result = computed(reply)
    ending = f"after {result.stopped_at:.3g} examples per dimension, and then diverges."
    assert headline(reply).endswith(f"gets {wrong(result.error)} wrong {ending}")


def test_simulated_runs_follow_the_theory_and_replace_it_on_a_stored_set():
    runs = {"task": "simulation", "N": 20, "runs": 2, "points": 80}
    reply = finish(*SIMULATED)
    assert headline(reply).endswith(f". 2 simulated runs give {wrong(computed(reply, **runs).error)}.")
    reply = finish(*SIMULATED, ("view.training_set", 2))
    result = computed(reply, **runs, training_set=2)
    assert headline(reply) == (
        f"LVQ 2.1 gets {wrong(result.error)} wrong on new examples and {wrong(result.train_error)} on stored ones, "
        "in 2 simulated runs."
    )


def test_a_single_run_counts_its_examples():
    reply = ask(("view.main", "run"), ("view.dimension", 50))
    run = computed(reply, task="simulation", N=50, runs=1, points=200)
    assert headline(reply) == (
        f"LVQ 2.1 gets {wrong(run.error)} wrong after 2,000 examples in 50 dimensions. "
        f"The theory says {wrong(computed(reply).error)}."
    )


@pytest.mark.parametrize(("size", "outcome"), [(3, "finds only the mean"), (5, "detects the clusters")])
def test_the_equilibrium_says_whether_the_clusters_are_found(size, outcome):
    reply = ask(("alphas", size), path=EQUILIBRIUM)
    error = computed(reply, EQUILIBRIUM).states[0][0].quantisation_error
    assert headline(reply) == f"VQ {outcome} in a training set of size {size} (quantisation error {error:#.3g})."


def test_the_equilibrium_says_where_there_is_no_minimum_and_where_one_appears_and_splits():
    reply, slots = settled_equilibrium(("alphas", 1))
    assert headline(reply) == "VQ cannot settle in a training set of size 1: a prototype runs away."
    appears, splits = computed(reply, EQUILIBRIUM, task="transitions", alphas=[1, 12]).transitions
    assert f"appears at size {appears['alpha_c']:.4g}" in slots
    assert f"splits at size {splits['alpha_c']:.4g}" in slots


def test_a_continuous_transition_at_which_prototypes_become_alike_is_no_split():
    reply, slots = settled_equilibrium(("lambda", 0.6), ("view.low", 0.3), ("view.high", 40))
    found = computed(reply, EQUILIBRIUM, task="transitions", alphas=[0.3, 40]).transitions
    joins, splits = (each["alpha_c"] for each in found if each["kind"] == "continuous")
    assert f"joins its mirror at size {joins:.4g}" in slots
    assert f"splits at size {splits:.4g}" in slots


def test_an_iframe_can_name_the_tabs_of_the_main_plots():
    link = ask()["link"].replace("&end", "&view.plots=curve,plane&view.sliders=view.main&end")
    reply = ask(("view.main", "run"), link=link)
    assert (reply["faults"], reply["values"]["view.main"]) == ([], "run")
    assert ("radio-view.main-run" in reply["slots"], "range-eta" in reply["slots"]) == (True, False)
