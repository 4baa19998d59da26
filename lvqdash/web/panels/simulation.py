"""The switch "Simulate", and its sliders."""

from typing import Annotated, Any, ClassVar

from lvqdash.scenario.simulation import DIMENSION, RUNS, SEED
from lvqdash.schema.errors import ScenarioError
from lvqdash.schema.parameters import Parameter
from lvqdash.web.framework import controls
from lvqdash.web.framework.wording import in_words
from lvqdash.web.panels.data import DataView

PAGE_SECONDS = 120
"""The estimated seconds of the longest training that a page takes on. The command allows more."""


class SimulatingView(DataView):
    """The view of a page that can lay simulated runs over its theory."""

    simulate: bool = False
    N: Annotated[int, DIMENSION] = 100
    runs: Annotated[int, RUNS] = 20
    seed: Annotated[int, SEED] = 0

    work_keys: ClassVar[tuple[str, ...]] = ("simulate", "N", "runs", "seed")


def simulate_controls(help_text: str, sliders: dict[str, Parameter]) -> Any:
    """Return the group with the switch, and with a slider for each of the view's keys in `sliders`."""
    return controls.group(
        "Simulation",
        controls.switch("view.simulate", "Simulate", help_text),
        *(controls.slider(f"view.{key}", parameter) for key, parameter in sliders.items()),
    )


def refusal(error: ScenarioError) -> str:
    """Return the sentence that says why nothing is simulated."""
    return f"Not simulated: {in_words(error)}."


def about_raised_dimension(wanted: int, used: int) -> str:
    """Return the sentence that says why a run has more dimensions than its slider asks for, or "" if it has not."""
    if used == wanted:
        return ""
    return f"N is raised from {wanted:,} to {used:,}, so that each group of features has enough dimensions."
