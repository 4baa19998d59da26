"""Finding the column of a table that holds the labels, and making classes of them.

A label is what a cell of that column says. A class is a group of one or more labels that are learnt as one.
"""

import re
import unicodedata
from collections import defaultdict

import numpy as np

from lvqdash.kernels import Ints
from lvqdash.schema.errors import ScenarioError, listed, quoted, suggestion
from lvqdash.schema.values import LONGEST_LABEL
from lvqdash.tables.dataset import MOST_CLASSES, Dataset
from lvqdash.tables.identifiers import is_named_like_identifier
from lvqdash.tables.spelling import label_of
from lvqdash.tables.table import MOST_LABELS, Column, Labels, Table

LEAST_ROWS = 3
"""A class needs two rows to give it a variance, and one to hold out."""
Groups = tuple[tuple[int | str, ...], ...]
"""This holds the labels of each class."""
_SURE_NAME = re.compile(r"(class|label|target|species|diagnosis|outcome)(es|s)?", re.IGNORECASE)
_LIKELY_NAME = re.compile(rf"{_SURE_NAME.pattern}|(category|group|type|y)s?", re.IGNORECASE)
_FEW_CODES = 3


def _folded(label: int | str) -> str:
    """Return the label without its letter case, and with its accents composed, which macOS writes apart."""
    return unicodedata.normalize("NFC", str(label)).casefold()


def _by_spelling(labels: Labels) -> list[list[int]]:
    """Return the indices of the labels, with those together that differ only in letter case.

    They stay apart if nothing else tells the labels apart, as with the genotypes AA, Aa and aa.
    """
    alike = defaultdict(list)
    for index, name in enumerate(labels.names):
        alike[_folded(name)].append(index)
    return list(alike.values()) if len(alike) > 1 else [[index] for index in range(len(labels.names))]


def usual_groups(labels: Labels) -> Groups:
    """Return a class for each label that has enough rows. Its most frequent spelling comes first."""
    counts = labels.counts
    return tuple(
        tuple(labels.names[index] for index in sorted(indices, key=lambda index: -counts[index]))
        for indices in _by_spelling(labels)
        if counts[indices].sum() >= LEAST_ROWS
    )


def can_label(column: Column) -> bool:
    """Return whether a column could hold the labels, which it can if its values make at least two classes."""
    return column.labels is not None and len(usual_groups(column.labels)) > 1


def _guessed_label(table: Table) -> int | None:
    last = len(table.columns) - 1
    from_the_end = [last, 0, *range(last - 1, 0, -1)]
    usable = [index for index in from_the_end if can_label(table.columns[index])]
    named = [index for index in usable if _LIKELY_NAME.fullmatch(table.names[index])]
    # A column called `class` that cannot be used gets a message, and no other takes its place.
    named += [index for index in from_the_end if _SURE_NAME.fullmatch(table.names[index])]
    if named:
        return named[0]
    usable = [index for index in usable if not is_named_like_identifier(table.names[index])] or usable
    if last in usable and len(usual_groups(labels_in(table.columns[last]))) <= _FEW_CODES:
        return last
    words = [index for index in usable if table.columns[index].is_text.any()]
    whole = [index for index in usable if not np.any(table.columns[index].numbers % 1 > 0)]
    return next(iter([*words, *whole, *usable]), None)


def label_column(table: Table, dataset: Dataset) -> int:
    """Return the index of the column of labels.

    If none is named, it is guessed. A column whose name says so comes first. Then comes the last column if it has two
    or three values, then the last column of few different words, and then that of few different numbers.
    """
    if name := table.label or dataset.label:
        return table.index_of(name, "label")
    if (index := _guessed_label(table)) is not None:
        return index
    problem = f"no column can hold the labels: that needs from 2 to {MOST_LABELS} different values"
    raise ScenarioError(
        f"{problem}, two of them in {LEAST_ROWS} rows or more. {' '.join(table.notes)}".rstrip(" ."), "label"
    )


def labels_in(column: Column) -> Labels:
    """Return a column's labels, and refuse a column that has too many different values."""
    if column.labels is None:
        problem = f"the column {quoted(column.name)} has more than {MOST_LABELS} different values"
        raise ScenarioError(f"{problem}; choose the one that holds the classes", "label")
    return column.labels


def _is_one_label(group: tuple[int | str, ...]) -> bool:
    """Return whether the labels are only different spellings of one."""
    return len(set(map(_folded, group))) == 1


def class_names(groups: Groups) -> list[int | str]:
    """Return a name for each class. The names differ, and are short enough for a cluster's label."""
    names: list[int | str] = []
    for number, spellings in enumerate(groups, 1):
        group = spellings[:1] if _is_one_label(spellings) else spellings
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
    # This holds the class of each label. Its extra last entry is read by the rows without a label, whose index is −1.
    of_label = np.full(len(labels.names) + 1, -1)
    for index, group in enumerate(groups):
        for label in group:
            if label not in labels.names:
                known = suggestion(str(label), map(str, labels.names), most=12)
                raise ScenarioError(f"no row has the label {quoted(label)} in the column {name}; {known}", "classes")
            of_label[labels.names.index(label)] = index
    of_rows = of_label[labels.of_rows]
    for index, group in enumerate(groups):
        own = table.lines[of_rows == index]
        if len(own) < LEAST_ROWS:
            problem = f"the class {listed(group)} stands only in row {' and '.join(map(str, own))} of the column {name}"
            raise ScenarioError(f"{problem}, and needs {LEAST_ROWS} rows; leave it out, or group it", "classes")
    if len(groups) < 2:
        problem = f"two classes of at least {LEAST_ROWS} rows are needed, and the column {name} gives {len(groups)}"
        raise ScenarioError(f"{problem}: its labels are {listed(labels.names) or 'all missing'}", "classes")
    if respelt := [group for group in groups if len(group) > 1 and _is_one_label(group)]:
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
