"""What a `Dataset` takes of a table: the labels, the classes, the rows and the columns."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lvqdash.kernels import Ints
from lvqdash.schema.errors import ScenarioError, quoted, suggestion
from lvqdash.schema.values import LONGEST_LABEL
from lvqdash.tables.dataset import MOST_CLASSES, Dataset
from lvqdash.tables.spelling import label_of
from lvqdash.tables.table import MOST_LABELS, Column, Labels, Table

LEAST_ROWS = 3
"""Of a class: two to give it a variance, and one to hold out."""
Groups = tuple[tuple[int | str, ...], ...]
_LABEL = re.compile(r"(class|label|target|species|diagnosis|category|outcome|group|type|y)(es|s)?", re.IGNORECASE)
_IDENTIFIER = re.compile(r"(?i:(^|[\W_])(id|index|nr|no|number|row|unnamed)(?![\W_]+of)($|[\W_\d]))|[a-z](Id|ID)$|^#$")
LEFT_OUT = {
    "left out": "by choice", "text": "as text", "identifier": "as an identifier", "empty": "as mostly empty",
    "constant": "as constant",
}  # fmt: skip
"""What a column can be besides the label or a feature, and why it is not used."""


def listed(names: Sequence[object], most: int = 4) -> str:
    shown = ", ".join(map(quoted, names[:most]))
    return shown + f" and {len(names) - most:,} more" * (len(names) > most)


def column_named(table: Table, name: str, key: str) -> int:
    """By its name, whatever the letter case, or by its number from 1."""
    for spelt in (str, str.casefold):
        if spelt(name) in (names := list(map(spelt, table.names))):
            return names.index(spelt(name))
    if name.isascii() and name.isdecimal() and 1 <= int(name) <= len(names):
        return int(name) - 1
    raise ScenarioError(f"the table has no column {quoted(name)}; {suggestion(name, table.names, most=12)}", key)


def columns_named(table: Table, names: Sequence[str], key: str) -> set[int]:
    places = {name: index for index, name in enumerate(table.names)}
    return {places[name] if name in places else column_named(table, name, key) for name in names}


def can_label(column: Column) -> bool:
    return column.labels is not None and len(usual_groups(column.labels)) > 1


def label_column(table: Table, dataset: Dataset) -> int:
    """If none is named: one whose name says so, or else the last with few different words, or numbers."""
    if name := table.label or dataset.label:
        return column_named(table, name, "label")
    backwards = [len(table.columns) - 1, 0, *range(len(table.columns) - 2, 0, -1)]
    columns = sorted(
        backwards, key=lambda i: (not _LABEL.fullmatch(table.names[i]), not table.columns[i].is_text.any())
    )
    for index in (index for index in columns if can_label(table.columns[index])):
        return index
    problem = f"no column can hold the labels: that needs from 2 to {MOST_LABELS} different values"
    raise ScenarioError(
        f"{problem}, two of them in {LEAST_ROWS} rows or more. {' '.join(table.notes)}".rstrip(" ."), "label"
    )


def labels_in(column: Column) -> Labels:
    if column.labels is None:
        problem = f"the column {quoted(column.name)} has more than {MOST_LABELS} different values"
        raise ScenarioError(f"{problem}; choose the one that holds the classes", "label")
    return column.labels


def usual_groups(labels: Labels) -> Groups:
    """A class for each label that has enough rows."""
    return tuple((name,) for name, count in zip(labels.names, labels.counts, strict=True) if count >= LEAST_ROWS)


def class_names(groups: Groups) -> list[int | str]:
    """Short enough for a cluster's label, and each once."""
    names: list[int | str] = []
    for number, group in enumerate(groups, 1):
        name, whole = ", ".join(map(str, group)), [label for label in group if isinstance(label, int)]
        if len(whole) == len(group) > 2 and max(whole) - min(whole) == len(whole) - 1:
            name = f"{min(whole)}–{max(whole)}"
        name = name.replace("−", "-")
        if len(name) > LONGEST_LABEL:
            name = f"{name[: LONGEST_LABEL - 1]}…"
        short = label_of(name) if len(group) == 1 else name
        names.append(f"{name[: LONGEST_LABEL - 5].rstrip()}… ({number})" if short in names else short)
    return names


def _classes(table: Table, column: Column, dataset: Dataset, notes: list[str]) -> tuple[Groups, Ints]:
    """The groups, and for each row the index of its own, or −1."""
    labels = labels_in(column)
    groups, name = dataset.classes or usual_groups(labels), quoted(column.name)
    if len(groups) > MOST_CLASSES:
        problem = (
            f"the column {name} has {len(labels.names)} labels; pick or group them into 2 to {MOST_CLASSES} classes"
        )
        raise ScenarioError(f"{problem}, such as {[list(group) for group in groups[:2]]}", "classes")
    of_label = np.full(len(labels.names) + 1, -1)
    for index, label in ((index, label) for index, group in enumerate(groups) for label in group):
        if label not in labels.names:
            known = suggestion(str(label), map(str, labels.names), most=12)
            raise ScenarioError(f"no row has the label {quoted(label)} in the column {name}; {known}", "classes")
        of_label[labels.names.index(label)] = index
    of_rows = of_label[labels.of_rows]
    for index, group in enumerate(groups):
        if len(own := table.lines[of_rows == index]) < LEAST_ROWS:
            problem = f"the class {listed(group)} stands only in row {' and '.join(map(str, own))} of the column {name}"
            raise ScenarioError(f"{problem}, and needs {LEAST_ROWS} rows; leave it out, or group it", "classes")
    if len(groups) < 2:
        problem = f"two classes of at least {LEAST_ROWS} rows are needed, and the column {name} gives {len(groups)}"
        raise ScenarioError(f"{problem}: its labels are {listed(labels.names) or 'all missing'}", "classes")
    if len(unlabelled := table.lines[labels.of_rows < 0]):
        notes.append(f"Rows without a label are left out: {len(unlabelled):,}, first row {unlabelled[0]}.")
    if others := [label for label, index in zip(labels.names, of_label, strict=False) if index < 0]:
        lines = table.lines[(of_rows < 0) & (labels.of_rows >= 0)]
        why = "" if dataset.classes else f", since a class needs {LEAST_ROWS}"
        notes.append(f"The rows labelled {listed(others)} are left out{why}: {len(lines):,}, first row {lines[0]}.")
    return groups, of_rows


def _is_identifier(column: Column, rows: Ints) -> bool:
    values = column.numbers[rows]
    if not np.array_equal(values[:50], np.round(values[:50])) or not np.array_equal(values, np.round(values)):
        return False
    distinct, named = len(np.unique(values)), _IDENTIFIER.search(column.name)
    counts_up = distinct == len(values) and np.ptp(values) < 1.1 * len(column.numbers)
    return bool((named and distinct > 0.9 * len(values)) or (counts_up and distinct > 9))


def _kind(column: Column, rows: Ints, kept: bool) -> str:
    words, numbers = np.count_nonzero(column.is_text[rows]), np.count_nonzero(np.isfinite(column.numbers[rows]))
    if words and words >= numbers:
        return "text"
    if 2 * (numbers + words) < len(rows):
        return "empty"
    if not kept and _is_identifier(column, rows):
        return "identifier"
    return "mixed" if words else ""


def kinds_of(table: Table, dataset: Dataset, label: int, rows: Ints | None) -> list[str]:
    """For each column: "label", a key of `LEFT_OUT`, "mixed" for numbers with some text, or "" for numbers."""
    rows = np.arange(len(table.lines)) if rows is None else rows
    out, kept = columns_named(table, dataset.leave_out, "leave_out"), columns_named(table, dataset.keep, "keep")
    return [
        "label" if index == label else "left out" if index in out else _kind(column, rows, index in kept)
        for index, column in enumerate(table.columns)
    ]


class Split(NamedTuple):
    """Indices of rows of the table."""

    train: Ints
    test: Ints


@dataclass(frozen=True)
class Choice:
    groups: Groups
    classes: Ints
    """For each row of the table the index of its group, or −1."""
    labels: Ints
    """The same for its label."""
    kinds: list[str]
    notes: list[str]

    def _shuffled(self, rows: Ints, seed: Sequence[int]) -> list[Ints]:
        """By class, and within it by label."""
        rows = np.random.default_rng(seed).permutation(rows)
        rows = rows[np.argsort(self.labels[rows], kind="stable")]
        return [rows[self.classes[rows] == index] for index in range(len(self.groups))]

    def split(self, test_share: float, seed: int) -> Split:
        """The same share of each class is held out, and about that of each of its labels."""
        used, held_out = np.flatnonzero(self.classes >= 0), []
        for rows in self._shuffled(used, [seed, 0]):
            count = min(max(round(test_share * len(rows)), 1), len(rows) - 2)
            held_out.append(rows[np.arange(count) * len(rows) // count])
        return Split(np.setdiff1d(used, test := np.sort(np.concatenate(held_out))), test)

    def fold(self, rows: Ints, fold: int, folds: int, seed: int) -> Split:
        """For cross-validation among these rows. Each class is dealt out evenly."""
        dealt = np.concatenate(self._shuffled(rows, [seed, 1]))
        return Split(np.setdiff1d(rows, dealt[fold::folds]), np.sort(dealt[fold::folds]))


def choose_from(table: Table, dataset: Dataset) -> Choice:
    label = label_column(table, dataset)
    notes, is_guess = list(table.notes), not dataset.label and not table.label
    notes += [f"The labels are taken from the column {quoted(table.names[label])}."] * is_guess
    if table.label and dataset.label not in (None, table.label):
        notes.append(f"The label {quoted(dataset.label)} is not used, since these data come with their labels.")
    groups, classes = _classes(table, table.columns[label], dataset, notes)
    kinds = kinds_of(table, dataset, label, rows := np.flatnonzero(classes >= 0))
    for column in (column for column, kind in zip(table.columns, kinds, strict=True) if kind == "mixed"):
        row = rows[column.is_text[rows].argmax()]
        problem = f"row {table.lines[row]}, column {quoted(column.name)}: {quoted(column.cell(row))} is not a number"
        raise ScenarioError(f"{problem}; correct it, or leave the column out")
    return Choice(groups, classes, labels_in(table.columns[label]).of_rows, kinds, notes)
