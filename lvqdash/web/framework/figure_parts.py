"""Sending only those parts of the figures that the browser lacks.

A part is a trace, a layout or a layout's `meta`, and is known by a hash of its content, which is its mark. A request
lists the marks of the parts that the browser has. `assets/scripts/transport/figure-parts.js` puts the figures together.
"""

import hashlib
from collections.abc import Collection
from typing import Any

from lvqdash.web.framework.reply import Reply


def _mark_of(part: dict[str, Any]) -> str:
    # A figure holds only JSON values, whose `repr` leaves nothing out and takes less time than their JSON.
    return hashlib.blake2b(repr(part).encode(), digest_size=8).hexdigest()


def in_parts(reply: Reply, known: Collection[str]) -> Reply:
    """Return a reply with `outlines` and `parts` in place of its `figures`.

    A figure's outline gives the marks of its parts. `parts` holds those that are not `known`, by their marks.
    """
    parts: dict[str, dict[str, Any]] = {}

    def marked(part: dict[str, Any]) -> str:
        mark = _mark_of(part)
        if mark not in known:
            parts[mark] = part
        return mark

    outlines = {}
    for name, figure in reply["figures"].items():
        layout = dict(figure["layout"])
        meta = layout.pop("meta")
        outlines[name] = {"data": list(map(marked, figure["data"])), "layout": marked(layout), "meta": marked(meta)}
    rest = {key: value for key, value in reply.items() if key != "figures"}
    return rest | {"outlines": outlines, "parts": parts}
