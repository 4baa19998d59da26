"""Answering what a dialog, a dropped file or a click asks for."""

from collections.abc import Callable

import segno

from lvqdash.schema.errors import ScenarioError
from lvqdash.web.dialogs.export import export
from lvqdash.web.dialogs.opening import Pages, open_file
from lvqdash.web.dialogs.points import open_point
from lvqdash.web.framework.context import Context
from lvqdash.web.framework.reply import DialogReply
from lvqdash.web.framework.request import DialogRequest, Request
from lvqdash.web.framework.screen import Answer


def _qr_code(link: str) -> DialogReply:
    """Return a link's QR code, as the data URI of an SVG image."""
    try:
        code = segno.make_qr(link[:4000], error="l")
    except segno.DataOverflowError:
        raise ScenarioError(
            "this link is too long for a QR code; copy it, or remove some pins, clusters or painted points"
        ) from None
    return {"image": code.svg_data_uri(border=3, light="#fff", omitsize=True)}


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
            return _qr_code(asked.text)
        if asked.kind == "open":
            return open_file(pages, asked.text, asked.name)
        if asked.kind == "file":
            return save(asked, context)
        if asked.plot not in answer.screen.plots or answer.address_of is None:
            raise ScenarioError("there is no such plot on this page")
        plot = answer.screen.plots[asked.plot]()
        if asked.kind == "point":
            return open_point(pages["learning"], asked, *plot.results(context.result))
        return export(asked, plot, answer.address_of(asked.plot), context, request.stopped)
    except ScenarioError as error:
        return {"problem": str(error)}
