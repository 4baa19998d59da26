"""The controls of a table: a few in the panel, and a dialog with its preview, its columns and its classes."""

from html import escape
from typing import Any

from dash import html

from lvqdash.scenario.edits.dataset import groups_of
from lvqdash.schema.errors import ScenarioError, listed, quoted
from lvqdash.tables.built_in import BUILT_IN
from lvqdash.tables.choice import kinds_of
from lvqdash.tables.dataset import MOST_CLASSES, Dataset
from lvqdash.tables.fit import Fit, treatment_of
from lvqdash.tables.labels import can_label, label_column
from lvqdash.tables.table import PREVIEWED, Labels, Table
from lvqdash.web.framework import controls
from lvqdash.web.framework.markup import Markup
from lvqdash.web.framework.screen import Places, Screen, Slot, as_sentence
from lvqdash.web.pages.playground.source import Source
from lvqdash.web.pages.playground.view import PlaygroundState
from lvqdash.web.server.uploads import HELD_SECONDS

_FIXED = ("label", "text", "empty", "constant")
"""The kinds of column that no tick makes a feature."""
_PRIVACY = (
    f"This browser keeps the file for up to 30 days, and the server in memory for {HELD_SECONDS // 60} minutes after "
    "its last use. A link carries the fitted model and the names that you choose here, never the rows."
)


def _chooser(kind: str = "") -> html.Button:
    """Return a button that opens the table's dialog."""
    tip = "A preview, the columns to use, and the classes."
    return controls.plain_button("Columns, classes…", className=f"online {kind}", data_dialog="table", data_help=tip)


def _picker(words: str, kind: str) -> html.Button:
    """Return a button that lets the user pick a file."""
    return controls.plain_button(words, className=f"online {kind}", data_picks="table")


def _panel(credit: str) -> list[Any]:
    """Return the panel's controls for a table."""
    whiten = "Rescales the rows so that each class spreads alike in all directions, like a round cluster."
    return [
        html.P(controls.text("table-summary", "plain"), className="facts"),
        html.P(f"By {credit}", className="facts plain") if credit else None,
        html.Div([controls.switch("dataset.whiten", "Whiten", whiten), _chooser()], className="row table-tools"),
    ]


def waiting_card(is_usable: bool) -> html.Section:
    """Return what stands in place of the plots while a table cannot be used, or has not been checked."""
    if is_usable:
        title, words = "Check the table first", controls.text("table-reading", "plain")
        buttons = [_chooser(), controls.button("view.checked", "Train on it", "card", kind="primary online")]
    else:
        title, words = "This table cannot be used yet", controls.text("table-problem", "plain")
        buttons = [_chooser("primary")]
    parts = [html.H2(title), html.P(words), html.Div(buttons, className="row")]
    return html.Section(parts, className="card prose unusable")


def table_dialog(slot: Places) -> html.Dialog:
    """Return the dialog in which a table's columns and classes are chosen."""
    close = controls.plain_button("×", className="quiet close", aria_label="Close")
    forget = html.Button("Forget this table", id="forget-table")
    is_own = controls.attributes(data_control="own")
    own = html.Div([_picker("Open another…", ""), forget], className="row", **is_own)
    marks = {"file": "as the file shows", ".": "a point: 1,234.5", ",": "a comma: 1.234,5"}
    decimal = controls.select("dataset.decimal", "The decimal mark is", marks, "It settles numbers such as 1.234.")
    return html.Dialog([
        html.Div([html.H2(controls.text("table-name", "plain"), id="table-heading"), close], className="head"),
        slot("preview"),
        slot("table-classes"),
        html.P(controls.text("table-problem", "plain"), className="problem", role="alert"),
        decimal,
        html.P(controls.text("table-notes", "plain"), className="notes"),
        html.P(controls.text("table-origin", "plain"), className="aside"),
        html.Div(controls.held_tables(), **is_own),
        html.Div([own, controls.button("view.checked", "Done", kind="primary done")], className="row foot"),
    ], id="table", **controls.attributes(aria_labelledby="table-heading"))  # fmt: skip


def _preview(table: Table, fixed: list[bool]) -> list[Any]:
    """Return the first rows with a tick for each column, and the menu of the label's column.

    The rows are plain HTML, since a thousand columns of components would take the browser seconds. The ticks of the
    `fixed` columns cannot be changed.
    """
    disabled = [" disabled" if is_fixed else "" for is_fixed in fixed]
    heads = "".join(
        f'<th scope="col"><label><input type="checkbox" data-key="view.column.{index}"{disabled[index]}>'
        f'<span title="{escape(name)}">{escape(name)}</span></label><small data-text="column{index}"></small></th>'
        for index, name in enumerate(table.names)
    )
    rows = "".join(
        f'<tr><th scope="row">{line}</th>{"".join(f"<td>{escape(c.cell(row, 6))}</td>" for c in table.columns)}</tr>'
        for row, line in enumerate(table.lines[:PREVIEWED])
    )
    source = f'<div tabindex="0"><table><thead><tr><td></td>{heads}</tr></thead><tbody>{rows}</tbody></table></div>'
    options = {"": "choose…"} | {
        str(index): column.name
        for index, column in enumerate(table.columns)
        if table.label in (None, column.name) and can_label(column)
    }
    options["none"] = "no labels"
    label = controls.select("view.label", "The labels are in", options, "The column that says which class a row is of.")
    return [html.H3("Columns to learn from"), Markup("div", "preview plain", source), html.H3("Classes"), label]


def _classes(labels: Labels) -> html.Div:
    """Return a menu for each label, which puts it into a class or leaves it out."""
    numbers = range(1, min(len(labels.names), MOST_CLASSES) + 1)
    options = {"0": "left out"} | {str(number): f"class {number}" for number in numbers}
    rows = []
    for index, (name, count) in enumerate(zip(labels.names, labels.counts.tolist(), strict=True)):
        marks = controls.attributes(data_key=f"view.class.{index}", aria_label=f"Class of the label {name}")
        choice = html.Select([html.Option(words, value=value) for value, words in options.items()], **marks)
        size = html.Small(f"{count:,} {'rows' if count > 1 else 'row'}")
        rows.append(html.Label([html.Span(str(name), title=str(name)), size, choice]))
    return html.Div(rows, className="classes plain")


def _show_choices(table: Table, dataset: Dataset, fit: Fit | None, screen: Screen) -> None:
    """Fill the dialog's slots, and show the values of their controls."""
    try:
        label = label_column(table, dataset)
        chosen = "none" if label is None else str(label) if can_label(table.columns[label]) else ""
        kinds = fit.kinds if fit else kinds_of(table, dataset, label, None)
    except ScenarioError:
        label, chosen, kinds = None, "", kinds_of(table, Dataset(), None, None)
    if dataset.decimal or any(column.otherwise is not None for column in table.columns):
        screen.values["dataset.decimal"] = dataset.decimal or "file"
    fixed = [kind in _FIXED for kind in kinds]
    screen.slots["preview"] = Slot([table.digest, fixed], lambda: _preview(table, fixed))
    screen.values |= {f"view.column.{index}": kind in ("", "mixed") for index, kind in enumerate(kinds)}
    screen.values["view.label"] = chosen
    words = {"mixed": "has text", "label": "labels"}
    screen.texts |= {f"column{index}": words.get(kind, kind) for index, kind in enumerate(kinds)}
    labels = table.columns[label].labels if label is not None else None
    if labels:
        numbers = {name: number for number, group in enumerate(groups_of(table, dataset), 1) for name in group}
        screen.slots["table-classes"] = Slot([table.digest, label], lambda: _classes(labels))
        screen.values |= {f"view.class.{index}": str(numbers.get(name, 0)) for index, name in enumerate(labels.names)}


def _summary(table: Table, fit: Fit | None) -> str:
    """Return the line that names the table, and says how much of it is used."""

    def share(used: int, count: int, what: str) -> str:
        return f"{used:,} of {count:,} {what}" if used < count else f"{count:,} {what}"

    rows, columns = len(table.lines), len(table.columns) - (fit.kinds.count("label") if fit else 1)
    used = (len(fit.train.xi) + len(fit.test.xi), fit.N) if fit else (rows, columns)
    parts = [table.name, share(used[0], rows, "rows"), share(used[1], columns, "columns")]
    if fit and not table.label:
        parts.append(f"labels: {fit.choice.label}" if fit.is_labelled else "no labels")
    return " · ".join(filter(None, parts))


def _reading(fit: Fit) -> str:
    """Say how the table has been understood."""
    classes, columns = listed(fit.labels, MOST_CLASSES), listed(fit.columns)
    if not fit.is_labelled:
        return f"The rows have no labels. The prototypes learn from {columns}."
    return f"The labels are in the column {quoted(fit.choice.label)}: {classes}. They are learnt from {columns}."


def show_table(state: PlaygroundState, source: Source, is_open: bool, screen: Screen) -> None:
    """Fill the slot `data` with a table's controls, or with the button that picks a file if there is no table.

    The preview is sent only while the dialog `is_open`, and so is never in a saved file.
    """
    dataset, (table, fit, problem) = state.scenario.dataset, source
    if table is None:
        screen.slots["data"] = Slot("no table", lambda: _picker("Choose a file…", "primary"))
        return
    built_in = BUILT_IN.get(dataset.name or "")
    credit = built_in.credit if built_in else ""
    screen.slots["data"] = Slot(["table", credit], lambda: _panel(credit))
    _, screen.values["dataset.whiten"] = treatment_of(dataset, False, fit.is_labelled if fit else True)
    screen.texts["table-summary"] = _summary(table, fit)
    screen.texts["table-problem"] = as_sentence(problem.problem) if problem else ""
    if dataset.is_own:
        screen.values["own"] = True
        if fit and state.view.unchecked:
            screen.texts["table-reading"] = _reading(fit)
        elif fit:
            screen.values["table.choices"] = dataset.model_dump_json(exclude_defaults=True)
    if is_open:
        name, origin = table.name, _PRIVACY
        if built_in:
            name = built_in.title
            origin = f"By {credit}, from the UCI Machine Learning Repository through scikit-learn. {built_in.labels}"
        notes = fit.notes if fit else table.notes
        screen.texts |= {"table-name": name, "table-notes": "\n".join(notes), "table-origin": origin}
        _show_choices(table, dataset, fit, screen)


def missing_card() -> html.Section:
    """Return what stands in place of the plots while there is no table."""
    words = "Its rows are the examples, and its columns their measurements. You will see a preview before any training."
    parts = [html.H2("Open a table of your own"), html.P(words), _picker("Choose a file…", "primary")]
    return html.Section(parts, className="card prose unusable")
