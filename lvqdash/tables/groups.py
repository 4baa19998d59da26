"""The classes that the values of a column make, unless the user groups them otherwise."""

import unicodedata
from collections import defaultdict

from lvqdash.tables.table import Labels

LEAST_ROWS = 3
"""A class needs two rows to give it a variance, and one to hold out."""
Groups = tuple[tuple[int | str, ...], ...]
"""This holds the labels of each class."""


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


def is_one_label(group: tuple[int | str, ...]) -> bool:
    """Return whether the labels are only different spellings of one."""
    return len(set(map(_folded, group))) == 1
