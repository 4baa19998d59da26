"""The rows of an ARFF file, which is the format of Weka and OpenML."""

import html
import io
import math
import re
from itertools import chain

from lvqdash.schema.errors import ScenarioError
from lvqdash.tables.sheet import AROUND, SAVE_AS, Sheet, TrueNumber, filled_rows
from lvqdash.tables.spelling import tidy
from lvqdash.tables.table import SizeLimits

_IN_SINGLE_QUOTES = re.compile(r"""(?m)(?<![^,\s])'([^'"\n]*)'(?= *(?:,|$))""")
"""Weka quotes only the values that need it, but SciPy expects double quotes unless the first row has single ones."""


def is_arff(text: str) -> bool:
    """Return whether the first line that is neither empty nor a comment begins with @relation."""
    lines = (line.strip() for line in text[:100_000].split("\n"))
    first = next((line for line in lines if line and not line.startswith("%")), "")
    return first.lower().startswith("@relation")


def _spelt(value: object) -> str:
    if isinstance(value, float):
        return "" if math.isnan(value) else TrueNumber(value)
    return html.unescape(value.decode() if isinstance(value, bytes) else str(value))


def sheet_of_arff(text: str, limits: SizeLimits) -> Sheet:
    """Return the names of the attributes as row 0, and the rows of data numbered from 1."""
    from scipy.io import arff

    columns = len(re.findall(r"(?im)^[ \t]*@attribute", text))
    limits.check(text.count("\n") - columns - 10 * AROUND, columns)
    head, *data = re.split(r"(?im)^(?=[ \t]*@data)", text, maxsplit=1)
    text = head + "".join(_IN_SINGLE_QUOTES.sub(r'"\1"', rows) for rows in data)
    # SciPy holds nominal values as ASCII, so other letters pass through it as character references.
    source = io.StringIO(text.encode("ascii", "xmlcharrefreplace").decode())
    try:
        records, attributes = arff.loadarff(source)
    except Exception as error:  # SciPy has no one class for all that it refuses
        causes = {IndexError: "a row has too few values", StopIteration: "it has no line @data"}
        cause = causes.get(type(error), tidy(html.unescape(str(error))))
        raise ScenarioError(f"this ARFF file cannot be read ({cause}); correct it, or {SAVE_AS}") from None
    header = [_spelt(name).strip("'\"") for name in attributes.names()]
    rows = (list(map(_spelt, record.item())) for record in records)
    return Sheet(filled_rows(chain([header], rows), limits, first=0))
