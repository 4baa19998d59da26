"""A small table, and ways to save it."""

import csv
import io
from pathlib import Path

import numpy as np
import openpyxl

from lvqdash.tables.dataset import Dataset
from lvqdash.tables.fit import fit_to
from lvqdash.tables.reading import read_table
from lvqdash.tables.table import ON_A_PAGE

FILES = Path(__file__).parent / "files"
HEADER = ["width", "height", "mass", "kind"]
LABELS = ["ash", "birch"] * 15
NUMBERS = (
    np.random.default_rng(1).normal(np.arange(30)[:, None] % 2 * 2, 1, (30, 3)) * [1, 10, 900] + [0, 0, 1000]
).round(2)
ROWS = [[*numbers, label] for numbers, label in zip(NUMBERS.tolist(), LABELS, strict=True)]


def text(rows, delimiter=",", **options):
    csv.writer(file := io.StringIO(), delimiter=delimiter, **options).writerows(rows)
    return file.getvalue()


def read(content):
    return read_table(content.encode() if isinstance(content, str) else content, ON_A_PAGE)


def fitted(content, **dataset):
    return fit_to(read(text(content) if isinstance(content, list) else content), Dataset(**dataset), 0)


def workbook(*sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


def changed(row, column, value):
    """With the header, and one cell set. Rows count from 1, as in a spreadsheet."""
    rows = [list(each) for each in (HEADER, *ROWS)]
    rows[row - 1][HEADER.index(column)] = value
    return rows


def with_column(name, values):
    return [[name, *HEADER], *([value, *row] for value, row in zip(values, ROWS, strict=True))]
