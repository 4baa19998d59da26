"""Reading a table, fitting it and training on it."""

import contextlib
import io
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np
import openpyxl

import lvqdash
from benchmarks.timing import Figure, in_yardsticks, peak_memory, ratio, seconds, yardstick_seconds
from lvqdash.jobs.runner import Runner
from lvqdash.tables.built_in import built_in_table
from lvqdash.tables.dataset import Dataset
from lvqdash.tables.fit import fit_to
from lvqdash.tables.reading import read_table
from lvqdash.tables.table import IN_THE_LIBRARY, ON_A_PAGE
from lvqdash.tasks.sweep import compute
from tests.web.asking import ask

_LEARNER = {"task": "data", "rule": "lvq1", "eta": 0.5, "alpha_max": 40}
_DIGITS = _LEARNER | {"dataset": {"name": "digits", "classes": [range(5), range(5, 10)]}}


def _numbers(rows: int, columns: int) -> np.ndarray:
    labels = np.arange(rows) % 2
    return np.column_stack([np.random.default_rng(0).normal(labels[:, None] / 4, 1, (rows, columns)).round(4), labels])


def csv_file(rows: int, columns: int) -> bytes:
    np.savetxt(file := io.BytesIO(), _numbers(rows, columns), "%g", ",")
    return file.getvalue()


def workbook_file(rows: int, columns: int) -> bytes:
    book = openpyxl.Workbook()
    for row in _numbers(rows, columns).tolist():
        book.active.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


def _whole(content: bytes) -> Callable[[], object]:
    return lambda: compute(lvqdash.Data(**_LEARNER), Runner(table=read_table(content, IN_THE_LIBRARY)))


def _once(what: str, task: Callable[[], object]) -> Figure:
    return Figure(what, seconds(task) / yardstick_seconds(), "Y")


def _refused(content: bytes) -> None:
    with contextlib.suppress(lvqdash.ScenarioError):
        read_table(content, ON_A_PAGE)
        raise AssertionError("it was not refused")


def real_data() -> Iterator[Figure]:
    """LVQ1 with η = 0.5 to α = 40 on the whitened digits, once scikit-learn has been imported.

    "Ten times" reads, fits and trains on a CSV file, against one of 2,000 rows and 60 columns. A text file, and a
    workbook that does not state its size, are read up to the limit before they are refused.
    """

    def drawn() -> object:
        built_in_table.cache_clear()
        return ask(("preset", "12-digits-theory"), path="/playground")

    yield in_yardsticks("The digits: loaded, fitted, and drawn on the page with their theory", drawn, 5)
    yield in_yardsticks("20 runs to α = 40, measured at 200 times", partial(lvqdash.run, _DIGITS), 5)
    yield in_yardsticks("The ranking", partial(lvqdash.run, _DIGITS | {"task": "ranking"}))
    usual = _whole(csv_file(2000, 60))
    for name, size in ("rows", (20_000, 60)), ("columns", (2000, 600)):
        larger = _whole(csv_file(*size))
        yield Figure(f"Ten times the {name}: time", ratio(larger, usual, rounds=3), "×", 12)
        yield Figure(f"Ten times the {name}: memory", peak_memory(larger) / peak_memory(usual), "×", 12)
    for size in (50_000, 52), (2600, 999):
        name, table = "{:,} rows of {:,} columns".format(*size), read_table(content := csv_file(*size), ON_A_PAGE)
        yield _once(f"20 MB of CSV, {name}: reading", partial(read_table, content, ON_A_PAGE))
        yield _once("The same: fitting", partial(fit_to, replace(table), Dataset(), 0))
    yield _once(
        "A workbook of 50,000 rows and 10 columns: reading", partial(read_table, workbook_file(50_000, 9), ON_A_PAGE)
    )
    yield _once("Refusing a workbook of 60,000 rows", partial(_refused, workbook_file(60_000, 9)))
    yield _once("Refusing a CSV file of 60,000 rows and 40 columns", partial(_refused, csv_file(60_000, 39)))
