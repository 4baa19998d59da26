"""The keys, plots and controls of tables and single examples, as the learning page and the playground know them.

A `page` is "learning" or "playground".
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from lvqdash.scenario.links import read_link

TABLE_KEYS = ("source", "dataset", "table", "chosen", "unchecked", "rank")
"""The keys of a view that are about a table."""
LEARNING_KEYS = (
    "source", "dataset", "rank", "runs", "seed", "main", "dimension", "simulate", "N", "training_set", "search",
    "found", "point", "preset",
)  # fmt: skip
"""The keys of a view that the playground lacks."""
PLAYED_PLOTS = ("walkthrough", "kmeans")
_STAND_INS = {"walkthrough": "plane", "kmeans": "curve", "prototypes": "plane", "ranking": "curve"}
"""The plots that the learning page lacks, each with the one that it shows instead."""
_LEARNING_CONTROLS = re.compile(
    r"view\.(main|dimension|simulate|N|training_set|search)|offer|rule\.(onward|play)"
    r"|(prototypes|priors|drift|init\.[RQ])(\..+)?|init(\.off_plane)?"
)
"""The controls that the playground lacks."""
_CLUSTER_CONTROLS = re.compile(r"(clusters|overlaps)\..+|features(\..+)?|label_noise|view\.cluster")
"""Those that it lacks while it shows a table."""
RENAMED = {
    "walkthrough": "points",
    "run_curve": "curve",
    "run_plane": "points",
    "view.source": "source",
    "view.runs": "runs",
    "view.seed": "seed",
    "view.rank": "view.beside",
    **{f"view.dataset.{key}": f"dataset.{key}" for key in ("whiten", "test_share", "decimal")},
}
"""The plots and controls that have another name on the playground."""


def names_in(view: Mapping[str, Any], key: str) -> list[str]:
    """Return the `plots` or the `sliders` of a view as a list. A link gives a single name as plain text."""
    names = view.get(key)
    if isinstance(names, (list, tuple)):
        return list(map(str, names))
    return [str(names)] if names else []


def plots_on(page: str, names: Iterable[str]) -> list[str]:
    """Return the names by which a page knows these plots."""
    known_as = RENAMED if page == "playground" else _STAND_INS
    return list(dict.fromkeys(known_as.get(name, name) for name in names))


def control_on(page: str, key: str, on_table: bool) -> str | None:
    """Return the key by which a page knows a control, or None if it has no such control. It may show a table."""
    if page == "playground":
        is_lacking = _LEARNING_CONTROLS.fullmatch(key) or (on_table and _CLUSTER_CONTROLS.fullmatch(key))
        return None if is_lacking else RENAMED.get(key, key)
    parts = key.split(".")
    return None if parts[0] == "view" and set(parts[1:2]) & set(TABLE_KEYS) else key


def controls_on(page: str, keys: Iterable[str], on_table: bool) -> list[str]:
    """Return the keys by which a page knows these controls, without those that it lacks."""
    return [known for key in keys if (known := control_on(page, key, on_table))]


def has_moved(view: Mapping[str, Any], plots: Sequence[str] = (), sliders: Sequence[str] = ()) -> bool:
    """Return whether a view, its start, or the `plots` and `sliders` shown of it have what the learning page lacks."""
    plots, sliders = plots or names_in(view, "plots"), sliders or names_in(view, "sliders")
    if any(key in view for key in TABLE_KEYS) or view.get("main") == "walkthrough":
        return True
    if any(name in _STAND_INS for name in plots) or controls_on("learning", sliders, on_table=False) != list(sliders):
        return True
    start = read_link(str(view["start"])).view if view.get("start") else {}
    return any(key in start for key in TABLE_KEYS) or start.get("main") == "walkthrough"
