"""Answering what a dialog, a dropped file or a click asks for."""

from collections.abc import Callable

from lvqdash.schema.errors import ScenarioError
from lvqdash.web.dialogs.export import export
from lvqdash.web.dialogs.opening import Pages, open_file
from lvqdash.web.dialogs.points import open_point
from lvqdash.web.dialogs.share import qr_code
from lvqdash.web.framework.context import Context
from lvqdash.web.framework.reply import DialogReply
from lvqdash.web.framework.request import DialogRequest, Request
from lvqdash.web.framework.screen import Answer


def _about_plot(
    pages: Pages, asked: DialogRequest, stopped: bool, answer: Answer, context: Context
) -> DialogReply | None:
    """Answer a click on a plot or a request for its export, or return None while that waits for the plot's work.

    Once the user has `stopped` the work, what has been done so far is exported.
    """
    if asked.plot not in answer.screen.plots or answer.address_of is None:
        raise ScenarioError("there is no such plot on this page")
    plot = answer.screen.plots[asked.plot]()
    result, beside = plot.results(context.result)
    if asked.kind == "point":
        return open_point(pages["learning"], asked, result, beside)
    if asked.kind == "scenario":
        return export(asked, plot, answer.address_of(asked.plot), context, stopped)
    if refusal := context.runner.limits.refusal([plot.scenario, *plot.beside.values()]):
        raise ScenarioError(refusal)

    def is_ready() -> bool:
        return stopped or all(each.complete for each in (result, *beside.values()))

    # The export itself may ask for more work, such as the cost along a run.
    exported = export(asked, plot, answer.address_of(asked.plot), context, stopped) if is_ready() else None
    return exported if is_ready() else None


def answer_dialog(
    pages: Pages,
    save: Callable[[DialogRequest, Context], DialogReply],
    request: Request,
    answer: Answer,
    context: Context,
) -> DialogReply | None:
    """Return the reply to a request's dialog, or None if nothing is asked or an export waits for its plot's work.

    `answer` is the page's answer to the same request, and `save` makes the next part of a saved file. A refusal is
    returned as the reply's `problem`.
    """
    asked = request.dialog
    if asked is None:
        return None
    try:
        if asked.kind == "qr":
            return qr_code(asked.text)
        if asked.kind == "open":
            return open_file(pages, asked.text, asked.name)
        if asked.kind == "file":
            return save(asked, context)
        return _about_plot(pages, asked, request.stopped, answer, context)
    except ScenarioError as error:
        return {"problem": str(error)}
