"""The switch "Simulate", and its sliders."""

from typing import Annotated, Any, ClassVar

from lvqdash.scenario.simulation import DIMENSION, RUNS, SEED
from lvqdash.schema.errors import ScenarioError
from lvqdash.schema.parameters import Parameter
from lvqdash.web.framework import controls
from lvqdash.web.framework.wording import in_words
from lvqdash.web.panels.data import DataView

PAGE_SECONDS = 120
"""The most work that a page takes on; the command line allows more."""


class SimulatingView(DataView):
    simulate: bool = False
    N: Annotated[int, DIMENSION] = 100
    runs: Annotated[int, RUNS] = 20
    seed: Annotated[int, SEED] = 0

    work_keys: ClassVar[tuple[str, ...]] = ("simulate", "N", "runs", "seed")


def simulate_controls(help_text: str, sliders: dict[str, Parameter], title: Any = "Simulation") -> Any:
    return controls.group(
        title,
        controls.switch("view.simulate", "Simulate", help_text),
        *(controls.slider(f"view.{key}", parameter) for key, parameter in sliders.items()),
    )


def refusal(error: ScenarioError) -> str:
    return f"Not simulated: {in_words(error)}."
