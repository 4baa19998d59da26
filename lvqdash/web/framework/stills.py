"""Many plots that never change, each drawn once when it comes into view."""

from collections.abc import Callable, Mapping
from functools import partial

from lvqdash.figures.parts import blank
from lvqdash.figures.plot import Plot
from lvqdash.figures.variants import still
from lvqdash.web.framework.context import Context
from lvqdash.web.framework.jobs import Pending
from lvqdash.web.framework.screen import Screen

_MOST_AT_ONCE = 6


def screen_of_stills(plots: Mapping[str, Callable[[Context], Plot]], context: Context) -> Screen:
    """Return a screen with the first few plots that are in view drawn. The others wait for the next request."""
    wanted = [name for name, in_view in context.in_view.items() if in_view and name in plots]
    figures = {name: blank(context.theme, "…", "Waiting…") for name in wanted}
    lasting = []
    for name in wanted[:_MOST_AT_ONCE]:
        mark = context.runner.mark()
        own = context.showing([name])
        figures[name] = still(plots[name](own).draw(own.result, context.theme))
        if context.runner.release(mark):
            lasting.append(name)
    return Screen(
        plots={name: partial(plot, context) for name, plot in plots.items()},
        figures=figures,
        lasting=lasting,
        waiting=Pending(label="Drawing", share=0) if len(wanted) > _MOST_AT_ONCE else None,
    )
