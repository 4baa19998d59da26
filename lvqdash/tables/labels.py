"""Finding the column of a table that holds the labels, and making classes of them.

A label is what a cell of that column says. A class is a group of one or more labels that are learnt as one.
"""

import numpy as np

from lvqdash.kernels import Ints
from lvqdash.schema.errors import ScenarioError, listed, quoted, suggestion
from lvqdash.schema.values import LONGEST_LABEL
from lvqdash.tables.dataset import Dataset
from lvqdash.tables.groups import LEAST_ROWS, Groups, is_one_label, usual_groups
from lvqdash.tables.guessing import guessed_label
from lvqdash.tables.spelling import label_of
from lvqdash.tables.table import MOST_CLASSES, MOST_LABELS, Column, Labels, Table


def can_label(column: Column) -> bool:
    """Return whether a column could hold the labels, which it can if its values make at least two classes."""
    return column.labels is not None and len(usual_groups(column.labels)) > 1


def label_column(table: Table, dataset: Dataset) -> int | None:
    """Return the index of the column whose labels are used, or None if the rows are learnt from without labels.

    If none is named, that of a file is guessed. It raises `ScenarioError` if labels are needed and there are none.
    """
    if dataset.labelled is False:
        return None
    if (index := named_label(table, dataset)) is not None:
        return index
    if not table.is_matrix:
        usable = {index for index, column in enumerate(table.columns) if can_label(column)}
        index = guessed_label(table, usable, dataset.classes)
    if index is not None or not (dataset.labelled or dataset.classes):
        return index
    key = "labelled" if dataset.labelled else "classes"
    if table.is_made:
        raise ScenarioError("the points have no labels", key)
    if table.is_matrix:
        raise ScenarioError("X comes without labels; give data=(X, y), or name the column that holds them", key)
    problem = f"no column can hold the labels: that needs from 2 to {MOST_LABELS} different values"
    hint = "One that looks like a measurement must be named"
    raise ScenarioError(
        f"{problem}, two of them in {LEAST_ROWS} rows or more. {hint}. {' '.join(table.notes)}".rstrip(" ."), "label"
    )


def named_label(table: Table, dataset: Dataset) -> int | None:
    """Return the index of the column that the table or the dataset names as that of the labels, used or not."""
    name = table.label or (None if table.is_made else dataset.label)
    return table.index_of(name, "label") if name else None


def labels_in(column: Column) -> Labels:
    """Return a column's labels, and refuse a column that has too many different values."""
    if column.labels is None:
        problem = f"the column {quoted(column.name)} has more than {MOST_LABELS} different values"
        raise ScenarioError(f"{problem}; choose the one that holds the classes", "label")
    return column.labels


def class_names(groups: Groups) -> list[int | str]:
    """Return a name for each class. The names differ, and are short enough for a cluster's label."""
    names: list[int | str] = []
    for number, spellings in enumerate(groups, 1):
        group = spellings[:1] if is_one_label(spellings) else spellings
        name = ", ".join(map(str, group))
        whole = [label for label in group if isinstance(label, int)]
        if len(whole) == len(group) > 2 and max(whole) - min(whole) == len(whole) - 1:
            name = f"{min(whole)}–{max(whole)}"
        name = name.replace("−", "-")
        if len(name) > LONGEST_LABEL:
            name = f"{name[: LONGEST_LABEL - 1]}…"
        short = label_of(name) if len(group) == 1 else name
        names.append(f"{name[: LONGEST_LABEL - 5].rstrip()}… ({number})" if short in names else short)
    return names


def class_titles(table: Table, groups: Groups) -> list[str]:
    """Return what the screen calls each class, as plain text."""
    return [table.naming.title(group[:1] if is_one_label(group) else group) for group in groups]


def class_of_labels(column: Column, groups: Groups) -> Ints:
    """Return the index of the class of each of a column's labels, or −1 for a label that is in none.

    An extra last entry, −1, is read by the rows without a label, whose index is −1.
    """
    names = labels_in(column).names
    of_label = np.full(len(names) + 1, -1)
    for index, group in enumerate(groups):
        for label in group:
            if label not in names:
                known = suggestion(str(label), map(str, names), most=12)
                problem = f"no row has the label {quoted(label)} in the column {quoted(column.name)}"
                raise ScenarioError(f"{problem}; {known}", "classes")
            of_label[names.index(label)] = index
    return of_label


def classes_in(table: Table, column: Column, dataset: Dataset, notes: list[str]) -> tuple[Groups, Ints]:
    """Return the labels of each class, and the index of each row's class, which is −1 for a row that is left out.

    Sentences on the rows that are left out, and on labels that are merged, are added to `notes`.
    """
    labels = labels_in(column)
    groups, name = dataset.classes or usual_groups(labels), quoted(column.name)
    if len(groups) > MOST_CLASSES:
        problem = (
            f"the column {name} has {len(labels.names)} labels; pick or group them into 2 to {MOST_CLASSES} classes"
        )
        raise ScenarioError(f"{problem}, such as {[list(group) for group in groups[:2]]}", "classes")
    of_label = class_of_labels(column, groups)
    of_rows = of_label[labels.of_rows]
    for index, group in enumerate(groups):
        own = table.lines[of_rows == index]
        if len(own) < LEAST_ROWS:
            problem = f"the class {listed(group)} stands only in row {' and '.join(map(str, own))} of the column {name}"
            raise ScenarioError(f"{problem}, and needs {LEAST_ROWS} rows; leave it out, or group it", "classes")
    if len(groups) < 2:
        problem = f"two classes of at least {LEAST_ROWS} rows are needed, and the column {name} gives {len(groups)}"
        raise ScenarioError(f"{problem}: its labels are {listed(labels.names) or 'all missing'}", "classes")
    if respelt := [group for group in groups if len(group) > 1 and is_one_label(group)]:
        spellings = "; ".join(map(listed, respelt))
        notes.append(f"Labels that differ only in letter case are one class: {spellings}.")
    unlabelled = table.lines[labels.of_rows < 0]
    if len(unlabelled):
        notes.append(f"Rows without a label are left out: {len(unlabelled):,}, first row {unlabelled[0]}.")
    if others := [label for label, index in zip(labels.names, of_label, strict=False) if index < 0]:
        lines = table.lines[(of_rows < 0) & (labels.of_rows >= 0)]
        why = "" if dataset.classes else f", since a class needs {LEAST_ROWS}"
        notes.append(f"The rows labelled {listed(others)} are left out{why}: {len(lines):,}, first row {lines[0]}.")
    return groups, of_rows
