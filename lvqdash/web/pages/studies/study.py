"""The parts that all studies share.

A study is one tab of the studies page. It is a function of the learner, the view, the context and the screen, which
holds the learner's panel already. It adds its headline, its messages and its controls' values, and ends with
`show_plots`. It may fill two slots: `study-form` under its plots, and `study-panel` among the learner's sliders.
"""

from dataclasses import replace
from functools import partial

from dash import html

from lvqdash.figures.plot import Plot
from lvqdash.web.framework import controls
from lvqdash.web.framework.context import Context
from lvqdash.web.framework.screen import Screen, Slot
from lvqdash.web.pages.mode import Cards


def show_plots(plots: list[Plot], context: Context, screen: Screen, cards: Cards | None = None) -> None:
    """Put a study's plots on the screen, and draw those that have a card. Without `cards`, each is a main plot.

    A study has no tabs, so its `spare` plots stand below the main ones.
    """
    screen.plots = {plot.figure: partial(replace, plot) for plot in plots}
    cards = cards or Cards(main=list(screen.plots))
    screen.slots["study-plots"] = cards.slot(cards.main)
    if cards.spare:
        below = cards.slot(cards.spare)
        screen.slots["study-details"] = Slot(below.shape, lambda: controls.cards(below.build()))
    screen.figures = context.figures(screen.plots, [*cards.main, *cards.spare])


def opener(text: str, plot: str, series: str) -> html.Button:
    """Return a button that opens a plot's series on the learning page. It shows while `open.SERIES` has a value."""
    help_text = "Shows this run on the learning page."
    marks = controls.attributes(data_opens=plot, data_control=f"open.{series}", data_help=help_text)
    return html.Button(text, id=f"open-{series}", value=series, **marks)
