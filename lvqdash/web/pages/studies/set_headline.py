"""The headlines of the study "Training set"."""

from lvqdash.tasks.batch import BatchResult
from lvqdash.tasks.simulation import SimulationResult
from lvqdash.tasks.training_set import TrainingSetResult
from lvqdash.theory.training_set.state import Phase
from lvqdash.web.pages.studies.words import fitting
from lvqdash.web.panels.phrases import examples_per_dimension, percent, significant

_PHASES = {
    Phase.UNSPECIALISED: "stays unspecialised",
    Phase.GLASS: "finds false clusters (glass)",
    Phase.SPECIALISED: "finds the true clusters",
    Phase.LOPSIDED: "ends lopsided",
    Phase.RUNAWAY: "lets a prototype run away",
}


def _match(value: float) -> str:
    return significant(round(value, 6))


def _simulated(runs: BatchResult) -> str:
    """Return the mean test error of the runs at one size, or without labels their mean axis match."""
    if not runs.runs:
        return "…"
    return percent(runs.error[-1]) if runs.scenario.rule.supervised else _match(runs.match[-1])


def _without_state(result: TrainingSetResult, size: str, runs: BatchResult | None) -> str:
    title = result.scenario.rule.title
    if result.phase and result.phase[-1] == Phase.RUNAWAY:
        headline = f"With {size}, {title} {_PHASES[Phase.RUNAWAY]}."
    else:
        headline = f"With {size}, no solution was found for {title}."
    if runs is None or not runs.runs:
        return headline
    measure = "test error" if result.scenario.rule.supervised else "axis match"
    return f"{headline} Simulated {measure}: {_simulated(runs)}."


def set_headline(result: TrainingSetResult, runs: BatchResult | None) -> str:
    """Return the sentence on the chosen size, which is the result's last. `runs` are the simulation at that size."""
    title, size = result.scenario.rule.title, examples_per_dimension(result.alphas[-1])
    if not result.complete:
        return f"The theory of {title} is being solved for {size}…"
    if not result.has_state[-1]:
        return _without_state(result, size, runs)
    about = "" if result.exact[-1] else "about "
    if result.error is not None and result.train_error is not None:
        test, training = about + percent(result.error[-1]), percent(round(result.train_error[-1], 6))
        if runs is None:
            return f"With {size}, {title} gets {training} of them wrong, and {test} of new ones."
        outcome = f"gets {test} of new ones wrong"
    else:
        assert result.match is not None and result.phase and result.phase[-1]
        match = about + _match(result.match[-1])
        if runs is None:
            return f"With {size}, {title} {_PHASES[result.phase[-1]]}. The axis match is {match}."
        outcome = f"has an axis match of {match}"
    simulated = f", and {_simulated(runs)} in simulation." if runs.runs else ". Simulating…"
    return f"With {size}, {title} {outcome}{simulated}"


def on_line_headline(runs: SimulationResult, alpha: float) -> str:
    """Return the sentence on the end of simulated runs, which reuse a stored set of this size."""
    title, size = runs.scenario.rule.title, examples_per_dimension(alpha)
    if runs.stopped_at is not None:
        return f"{title} diverges when it is simulated on {size}."
    if not len(runs.times):
        return f"{title} is being simulated on {size}…"
    if runs.scenario.rule.supervised:
        assert runs.train_error is not None
        outcome = f"gets {percent(runs.train_error[-1])} of them wrong, and {percent(runs.error[-1])} of new ones"
        return fitting(f"Simulated on {size}, {title} {outcome}.", f"With {size}, {title} {outcome}.")
    assert runs.train_quantisation_error is not None
    training, test = significant(runs.train_quantisation_error[-1]), significant(runs.quantisation_error[-1])
    return f"On {size}, {title} has a quantisation error of {training}, and on new ones {test}."
