"""The request that the browser sends. Everything in it is checked here, or where a link or an edit is read."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field

from lvqdash.scenario.axis import MOST_POINTS
from lvqdash.scenario.links import LONGEST_LINK
from lvqdash.scenario.text import LARGEST_FILE
from lvqdash.schema.parameters import LONGEST_TIME
from lvqdash.tables.table import ON_A_PAGE
from lvqdash.web.framework.jobs import Held

MOST_EDITS = 60
Name = Annotated[str, Field(max_length=80)]
Value = Annotated[str, Field(max_length=LONGEST_LINK)] | bool | int | float | tuple[float, float] | None
Typed = Annotated[str, Field(max_length=100)]
Time = Annotated[float, Field(ge=0, le=LONGEST_TIME)]
Index = Annotated[int, Field(ge=0, le=MOST_POINTS)]


class DialogRequest(BaseModel):
    """A request for something that is wanted once: an export, a QR code, or the page for a file or a clicked point."""

    kind: Literal["qr", "figure", "plot_csv", "run_csv", "scenario", "python", "file", "open", "point"]
    plot: Name = ""
    cursor: Time | None = None
    """The time at which the player stands, which the link may not say yet."""
    text: Annotated[str, Field(max_length=2 * LARGEST_FILE)] = ""
    """The link for a QR code, a file in base64, or the path and link of what is to be saved as a file."""
    name: Annotated[str, Field(max_length=300)] = ""
    """The name of a file that is opened."""
    sliders: Annotated[list[Name], Field(max_length=10)] = []
    """The keys of the sliders that are to work in a saved file."""
    progress: dict[str, Any] = {}
    """The progress that a saved file has made so far."""
    width: Typed = "120"
    """The width of an exported figure, in millimetres."""
    size: Typed = "9"
    """The size of its type, in points."""
    titled: bool = False
    series: Name = ""
    """The name that a clicked trace gives itself."""
    row: Index = 0
    column: Index | None = None
    """The point of a sweep's trace; None is the sweep's best."""
    time: Time | None = None
    """The point of a run's trace; None is its end."""


class OwnTable(BaseModel):
    """The user's own table, as a request names it."""

    secret: Annotated[str, Field(pattern=r"^[0-9a-f]{32}$")]
    name: Annotated[str, Field(max_length=300)] = ""
    size: Annotated[int, Field(ge=0, le=ON_A_PAGE.size)] = 0
    """The bytes of its file, so that a server which lacks it can tell whether it has room."""
    forget: bool = False


class Request(BaseModel):
    """A page's link, the edits to make to it, and what the browser has and wants."""

    path: Name = "/"
    link: str = ""
    edits: Annotated[list[tuple[Name, Value]], Field(max_length=MOST_EDITS)] = []
    shapes: Annotated[dict[Name, Name], Field(max_length=40)] = {}
    """The mark of each slot as the browser has it."""
    plots: Annotated[dict[Name, bool], Field(max_length=200)] = {}
    """This says of each plot that the browser has a card for whether its figure is wanted."""
    known_parts: Annotated[frozenset[Name], Field(max_length=2000)] | None = None
    """The marks of the figures' parts that the browser has: see `figure_parts.py`. None asks for whole figures."""
    dark: bool = False
    compact: bool = False
    projector: bool = False
    work: Annotated[dict[Name, Held], Field(max_length=100)] = {}
    """The progress of each job that the browser holds."""
    advance: bool = False
    """It is true when the sliders are at rest, so that a part of the long work may be done."""
    stopped: bool = False
    dialog: DialogRequest | None = None
    table: OwnTable | None = None
