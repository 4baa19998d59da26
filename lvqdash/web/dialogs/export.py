"""What the dialogs ask for: a QR code, a figure for print, numbers, a scenario, Python, or the page for a file."""

import base64
import binascii
import json
from functools import cached_property
from typing import Annotated, Any, Literal

import segno
from pydantic import BaseModel, Field

from lvqdash.export.program import as_python
from lvqdash.export.table import as_csv, figure_as_csv
from lvqdash.figures.theme import Theme
from lvqdash.figures.variants import for_paper
from lvqdash.scenario.files import LARGEST_FILE, decode, is_link, scenario_of_file
from lvqdash.scenario.links import read_link, write_link
from lvqdash.schema.errors import ScenarioError
from lvqdash.schema.values import number
from lvqdash.version import __version__
from lvqdash.web.dialogs.opening import place_of, place_of_link
from lvqdash.web.framework.jobs import Work
from lvqdash.web.framework.reply import Drawing, Responder

_PIXELS_PER_POINT, _PIXELS_PER_MM = 96 / 72, 96 / 25.4


class Wish(BaseModel):
    kind: Literal["qr", "figure", "plot_csv", "run_csv", "scenario", "python", "open"]
    plot: Annotated[str, Field(max_length=80)] = ""
    text: Annotated[str, Field(max_length=2 * LARGEST_FILE)] = ""
    """The link for a QR code, or a file in base64."""
    width: Annotated[str, Field(max_length=100)] = "120"
    """In millimetres, as typed."""
    size: Annotated[str, Field(max_length=100)] = "9"
    """Of the type in points, as typed."""
    titled: bool = False


def _typed(value: str, low: float, high: float, name: str) -> float:
    try:
        return number(value, low, high)
    except ScenarioError as error:
        raise error.within(name) from None


class Handout:
    def __init__(self, wish: Wish, page: Responder, link: str, work: Work) -> None:
        self.wish, self.page, self.link, self.work, self.theme = wish, page, link, work, Theme()

    def make(self) -> dict[str, Any]:
        try:
            return getattr(self, f"_{self.wish.kind}")()
        except ScenarioError as error:
            return {"problem": str(error)}

    @cached_property
    def drawing(self) -> Drawing:
        """The one plot, drawn for paper."""
        link, drawing = read_link(self.link), Drawing(self.theme, self.work, only=[self.wish.plot])
        link.view.pop("hide", None)
        self.page.respond(link, [], drawing)
        if self.wish.plot not in drawing.figures:
            raise ScenarioError("there is no plot on this page")
        return drawing

    @cached_property
    def origin(self) -> dict[str, Any]:
        scenarios = self.drawing.scenarios()
        others = {"other_scenarios": [each.filled() for each in scenarios[1:]]} if len(scenarios) > 1 else {}
        return {"lvqdash_version": __version__, "scenario": scenarios[0].filled()} | others

    def _qr(self) -> dict[str, Any]:
        try:
            code = segno.make_qr(self.wish.text[:4000], error="l")
        except segno.DataOverflowError:
            raise ScenarioError("this link is too long for a QR code; remove some pins or clusters") from None
        return {"image": code.svg_data_uri(border=3, light="#fff", omitsize=True)}

    def _figure(self) -> dict[str, Any]:
        width = _typed(self.wish.width, 50, 500, "Width") * _PIXELS_PER_MM
        self.theme = Theme(scale=_typed(self.wish.size, 5, 36, "Type size") * _PIXELS_PER_POINT / Theme().type_size)
        if width < 20 * self.theme.type_size:
            raise ScenarioError("type of this size leaves no room for the plot; choose smaller type or a greater width")
        figure = for_paper(self.drawing.figures[self.wish.plot], width, self.wish.titled)
        return {"figure": figure, "origin": json.dumps(self.origin)}

    def _plot_csv(self) -> dict[str, Any]:
        return {"text": figure_as_csv(self.drawing.figures[self.wish.plot], self.origin)}

    def _run_csv(self) -> dict[str, Any]:
        if self.drawing.result is None:
            raise ScenarioError("this plot is not of one whole run; take the plot's own numbers")
        return {"text": as_csv(self.drawing.result)}

    def _scenario(self) -> dict[str, Any]:
        fields = {"lvqdash_version": __version__, "scenario": self.drawing.scenarios()[0].to_dict()}
        return {"text": json.dumps(fields, indent=2, ensure_ascii=False) + "\n"}

    def _python(self) -> dict[str, Any]:
        return {"text": as_python(self.drawing.scenarios()), "whole": self.drawing.result is not None}

    def _open(self) -> dict[str, Any]:
        try:
            content = base64.b64decode(self.wish.text)
        except (binascii.Error, ValueError):
            raise ScenarioError("the file did not arrive whole; try again") from None
        scenario = scenario_of_file(content)
        path, link = place_of_link(text) if is_link(text := decode(content)) else place_of(scenario)
        return {"path": path, "link": write_link(link), "notes": link.faults}
