"""What the screen calls a class, such as "benign" or "digits 0–4"."""

from collections.abc import Sequence
from typing import NamedTuple

_MOST_LISTED = 5


def _in_a_row(words: Sequence[object]) -> str:
    """Return the words as "a, b and c". Of a long list only the first are named."""
    if len(words) > _MOST_LISTED:
        words = [*words[:3], f"{len(words) - 3} more"]
    *first, last = map(str, words)
    return f"{', '.join(first)} and {last}" if first else last


class Naming(NamedTuple):
    """The words for those labels of a table that are whole numbers."""

    one: str = "class"
    many: str = "classes"
    shift: int = 0
    """This is added to a label to give the number that is shown."""
    words: tuple[str, ...] = ()
    """The names of the labels 0, 1 and so on, if they have names."""

    def title(self, group: Sequence[int | str]) -> str:
        """Return the title of the class that has these labels, as plain text."""
        numbers = sorted(label + self.shift for label in group if isinstance(label, int))
        if len(numbers) < len(group):
            return _in_a_row(group)
        if self.words:
            return _in_a_row([self.words[number] for number in numbers])
        if len(numbers) == 1:
            shown = f"{self.one} {numbers[0]}"
        elif len(numbers) > 2 and numbers[0] >= 0 and numbers[-1] - numbers[0] == len(numbers) - 1:
            shown = f"{self.many} {numbers[0]}–{numbers[-1]}"
        else:
            shown = f"{self.many} {_in_a_row(numbers)}"
        return shown.replace("-", "−")
