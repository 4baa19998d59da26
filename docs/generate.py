"""Writes `parameters.md` from the parameters' declarations. A test holds the page to them."""

from collections.abc import Collection, Iterable
from pathlib import Path

from lvqdash.scenario import TASKS
from lvqdash.scenario.common import Scenario
from lvqdash.scenario.equilibrium import SET_SIZE
from lvqdash.scenario.training_set import SIZE, OnStoredSet
from lvqdash.schema.parameters import Parameter, declarations_of

PAGE = Path(__file__).with_name("parameters.md")


def _table(tasks: Iterable[type[Scenario]], alphas: Parameter, without: Collection[Parameter] = ()) -> list[str]:
    declared = {key: each for task in tasks for key, each in declarations_of(task).items()}
    rows = [
        f"| `{key}` | {each.symbol} | {each.limits[0]:g} to {each.limits[1]:g} | {'yes' if each.schedule else ''} | "
        + each.help.replace("|", r"\|") + " |"
        for key, each in (declared | {"alphas": alphas}).items()
        if each not in without
    ]  # fmt: skip
    return ["| key | symbol | range | may be a schedule | meaning |\n|---|---|---|---|---|", *rows, ""]


def parameters_page() -> str:
    others = [task for task in TASKS.values() if not issubclass(task, OnStoredSet)]
    shared = [each for task in others for each in declarations_of(task).values()]
    return "\n".join([
        "# Parameters\n",
        "A key is the same in a scenario, a link, a sweep and a lesson's `sliders`; `*` stands for an index, from 0.",
        "A box takes the whole range, of which its slider covers a part. `make docs` writes this page.\n",
        *_table(others, SET_SIZE),
        "In the tasks `training_set` and `batch`, three keys have another meaning:\n",
        *_table([OnStoredSet], SIZE, shared),
    ])  # fmt: skip


if __name__ == "__main__":
    PAGE.write_text(parameters_page(), "utf-8")
