"""Edits of what is taken of a table."""

from typing import Any

from lvqdash.schema.errors import ScenarioError
from lvqdash.schema.values import whole_number
from lvqdash.tables.dataset import MOST_CLASSES, Dataset
from lvqdash.tables.groups import Groups, usual_groups
from lvqdash.tables.labels import label_column, labels_in, named_label
from lvqdash.tables.table import Labels, Table


def _changed(dataset: Dataset, **changes: Any) -> Dataset:
    return Dataset.read(dataset.to_dict() | changes)


def _labels(table: Table, dataset: Dataset) -> Labels | None:
    """Return the labels that the dataset uses, or None if it uses none."""
    index = label_column(table, dataset)
    return None if index is None else labels_in(table.columns[index])


def groups_of(table: Table, dataset: Dataset) -> Groups:
    """Return the labels in each class, if any are used. Of too many to be a class each, the most frequent are taken."""
    labels = _labels(table, dataset)
    if labels is None:
        return ()
    if dataset.classes:
        return dataset.classes
    if table.is_made:
        return tuple((name,) for name in labels.names)
    groups = usual_groups(labels)
    counts = dict(zip(labels.names, labels.counts.tolist(), strict=True))
    frequent = sorted(groups, key=lambda group: -sum(counts[label] for label in group))[:MOST_CLASSES]
    return tuple(group for group in groups if group in frequent)


def completed(table: Table, dataset: Dataset) -> Dataset:
    """Return the dataset with its classes spelt out, if the library would refuse the table for its many labels."""
    labels = _labels(table, dataset)
    too_many = labels is not None and not dataset.classes and len(usual_groups(labels)) > MOST_CLASSES
    return dataset.model_copy(update={"classes": groups_of(table, dataset)}) if too_many else dataset


def suits(table: Table, dataset: Dataset) -> bool:
    """Return whether the table has all the columns and labels that the dataset names."""
    try:
        table.indices_of([*dataset.leave_out, *dataset.keep], "")
        named_label(table, dataset)
        labels = _labels(table, dataset)
    except ScenarioError:
        return False
    return labels is None or all(label in labels.names for group in dataset.classes or () for label in group)


def with_label_column(table: Table, dataset: Dataset, index: Any) -> Dataset:
    """Return the dataset with its labels taken from the column of this index, or without labels for "none"."""
    if index == "none":
        return _changed(dataset, labelled=False, label=None, classes=None)
    column = table.columns[whole_number(index, 0, len(table.columns) - 1)]
    labels_in(column)
    return _changed(dataset, labelled=None, label=column.name, classes=None)


def with_column(table: Table, dataset: Dataset, index: Any, used: bool, is_identifier: bool) -> Dataset:
    """Return the dataset with the column of this index used or left out.

    A column that looks like an identifier is left out anyway, unless it is listed in `keep`.
    """
    name = table.names[whole_number(index, 0, len(table.names) - 1)]
    out, keep = ([each for each in names if each != name] for names in (dataset.leave_out, dataset.keep))
    if is_identifier or name in dataset.keep:
        return _changed(dataset, leave_out=out, keep=[*keep, name] if used else keep)
    return _changed(dataset, leave_out=out if used else [*out, name])


def with_class(table: Table, dataset: Dataset, index: Any, number: Any) -> Dataset:
    """Return the dataset with the label of this index moved to the class of this number, counted from 1.

    At 0 the label is left out. A class without labels goes.
    """
    if (labels := _labels(table, dataset)) is None:
        raise ScenarioError("choose a column of labels first")
    names = labels.names
    moved = names[whole_number(index, 0, len(names) - 1)]
    target = whole_number(number, 0, MOST_CLASSES)
    groups = [{label for label in group if label != moved} for group in groups_of(table, dataset)]
    groups += [set() for _ in range(MOST_CLASSES - len(groups))]
    if target:
        groups[target - 1].add(moved)
    classes = [[name for name in names if name in group] for group in groups if not group.isdisjoint(names)]
    if not classes:
        raise ScenarioError("put another label into a class first")
    return _changed(dataset, classes=classes)
