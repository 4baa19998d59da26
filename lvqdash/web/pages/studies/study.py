"""The record in which a study says what it shows."""

from dataclasses import dataclass, field

from dash import html

from lvqdash.figures.plot import Plot
from lvqdash.web.framework import controls
from lvqdash.web.framework.screen import Screen, Slot


@dataclass
class Study:
    """This holds all that one tab of the studies page shows."""

    screen: Screen = field(default_factory=Screen)
    """The headline, the messages and the values of the study's own controls. The page adds the learner's panel."""
    plots: list[Plot] = field(default_factory=list)
    form: Slot = field(default_factory=Slot)
    """The settings under its plots."""
    stage: Slot | None = None
    """The cards, if they are not simply one for each plot."""
    shown: list[str] | None = None
    """The names of the plots in those cards."""
    panel: Slot = field(default_factory=Slot)
    """The study's own sliders among the learner's."""
    unused: str = ""
    """A pattern for the keys of the learner's controls that play no part in it."""
    caveat: str = ""
    """The words that must follow a preset's description."""


def opener(text: str, plot: str, series: str) -> html.Button:
    """Return a button that opens a plot's series on the learning page. It shows while `open.SERIES` has a value."""
    help_text = "Shows this run on the learning page."
    marks = controls.attributes(data_opens=plot, data_control=f"open.{series}", data_help=help_text)
    return html.Button(text, id=f"open-{series}", value=series, **marks)
