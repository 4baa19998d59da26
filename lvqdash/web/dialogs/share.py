"""The dialog "Share"."""

import segno

from lvqdash.schema.errors import ScenarioError
from lvqdash.web.framework.reply import DialogReply


def qr_code(link: str) -> DialogReply:
    """Return a link's QR code, as the data URI of an SVG image."""
    try:
        code = segno.make_qr(link[:4000], error="l")
    except segno.DataOverflowError:
        raise ScenarioError("this link is too long for a QR code; remove some pins or clusters") from None
    return {"image": code.svg_data_uri(border=3, light="#fff", omitsize=True)}
