"""Writes `parameters.md` from the parameters' declarations. A test holds the page to them."""

from pathlib import Path

from lvqdash.scenario import TASKS
from lvqdash.scenario.equilibrium import SET_SIZE
from lvqdash.schema.parameters import entries_of, parameters_of

PAGE = Path(__file__).with_name("parameters.md")


def parameters_page() -> str:
    tasks = TASKS.values()
    declared = {key: each for task in tasks for key, each in (parameters_of(task) | entries_of(task)).items()}
    declared["alphas"] = SET_SIZE
    rows = [
        f"| `{key}` | {each.symbol} | {each.limits[0]:g} to {each.limits[1]:g} | {'yes' * each.schedule} | "
        + each.help.replace("|", r"\|") + " |"
        for key, each in declared.items()
    ]  # fmt: skip
    head = [
        "# Parameters\n",
        "A key is the same in a scenario, a link, a sweep and a lesson's `sliders`; `*` stands for an index, from 0.",
        "A box takes the whole range, of which its slider covers a part. `make docs` writes this page.\n",
        "| key | symbol | range | may be a schedule | meaning |\n|---|---|---|---|---|",
    ]
    return "\n".join([*head, *rows, ""])


if __name__ == "__main__":
    PAGE.write_text(parameters_page(), "utf-8")
