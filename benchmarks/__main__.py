"""Prints each section with its method, figures and targets. Name some sections to run those alone."""

import inspect
import sys

from benchmarks import accuracy, data, engine, load, matrix, page, playground, requests, saving, uploads
from benchmarks.timing import yardstick_seconds
from lvqdash.threads import use_one_thread

SECTIONS = {
    section.__name__: section
    for section in (
        engine.dynamics, engine.equilibrium, engine.simulation, engine.studies, engine.training_set,
        data.real_data, matrix.matrix_theory, playground.playground, accuracy.accuracy, accuracy.tables,
        page.start, page.repaint, page.slowest, saving.saving, requests.requests, load.load, load.crowding, load.memory,
        uploads.uploads,
    )
}  # fmt: skip


def main(names: list[str]) -> int:
    if unknown := set(names) - set(SECTIONS):
        sys.exit(f"There is no section {', '.join(unknown)}; choose among {', '.join(SECTIONS)}.")
    use_one_thread()
    missed, Y = 0, yardstick_seconds()
    print(f"Y = {1000 * Y:.0f} ms")
    for name in names or SECTIONS:
        print(f"\n## {name}\n\n{inspect.getdoc(SECTIONS[name])}\n\n| what | measured | target |\n|---|---|---|")
        for figure in SECTIONS[name]():
            print(figure.row(Y), flush=True)
            missed += not figure.met
    return int(missed > 0)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
