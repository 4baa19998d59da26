"""The forms of the dialogs that the modules of `assets/scripts/dialogs/` run."""

from typing import Any

from dash import html

from lvqdash import settings
from lvqdash.version import __version__
from lvqdash.web.framework.controls import Input, attributes, held_tables


def _entry(name: str, label: str, **more: Any) -> html.Label:
    return html.Label([html.Span(label), Input(type="text", id=name, autoComplete="off", **more)], className="entry")


def _tick(name: str, label: str) -> html.Label:
    return html.Label([Input(type="checkbox", id=name), label], className="tick")


def _copied(name: str, label: str, rows: int) -> html.Div:
    """Return a read-only box of text with a button that copies it."""
    box = html.Textarea(id=name, readOnly="readonly", rows=rows, spellCheck="false", **attributes(aria_label=label))
    copy = html.Button("Copy", **attributes(data_copy=name, aria_label=f"Copy the {label[0].lower()}{label[1:]}"))
    return html.Div([box, copy], className="copied")


def _dialog(name: str, title: str, *children: Any) -> html.Dialog:
    close = html.Button("×", className="quiet close", **attributes(aria_label="Close"))
    head = html.Div([html.H2(title, id=f"{name}-heading"), close], className="head")
    problem = html.P(id=f"{name}-problem", className="problem", role="alert")
    return html.Dialog([head, *children, problem], id=name, **attributes(aria_labelledby=f"{name}-heading"))


def _assignment(form: str) -> list[html.Label]:
    """Return the fields by which a teacher sets a task in this form, for `assets/scripts/dialogs/assignment.js`."""
    return [
        _entry(f"{form}-title", "Title", maxLength=120),
        _entry(f"{form}-question", "Question", maxLength=600, placeholder=r"With formulas such as $\eta^2$"),
        _tick(f"{form}-hide", "Hide the numbers until the student asks"),
        _tick(f"{form}-curves", "Hide the curves too, until the student has predicted"),
    ]


def _saving() -> html.Details:
    """Return the part of the dialog "Export" that saves a page or a lesson as one file."""
    sliders = [
        html.Label([html.Span(label), html.Select(id=f"saving-{name}")], className="entry")
        for name, label in (("first", "Slider"), ("second", "And"))
    ]
    sheet, key = (
        html.A(words, href="#", **attributes(data_path="/lessons", data_sheet=reading))
        for reading, words in (("sheet", "a sheet to print"), ("key", "one with its key"))
    )
    whole = "The file holds the whole lesson, with up to two sliders in each step. There is also "
    bar = html.Progress(id="saving-bar", max="1", **attributes(aria_label="Saved so far"))
    progress = html.Span([bar, html.Button("Cancel", id="saving-cancel")], id="saving-progress", hidden=True)
    return html.Details([
        html.Summary("Web page that needs no server"),
        html.Div([html.Div(sliders, className="row"), *_assignment("saving")], id="saving-of-page"),
        html.P([whole, sheet, ", and ", key, "."], id="saving-of-lesson"),
        html.Div([html.Button("Save as HTML", id="saving-start", className="primary"), progress], className="row"),
        html.P(id="saving-warning", className="problem", role="alert"),
    ], id="saving-section", className="more")  # fmt: skip


def _where_it_may_be_shown() -> str:
    """Return a sentence on the sites that may embed this server's pages, or "" if all may."""
    sites = settings.embedders()
    if not sites:
        return "To show it on another site, whoever runs this server must list that site in LVQDASH_EMBED_ORIGINS."
    return "" if "*" in sites else f"It may be shown on: {', '.join(sites)}."


def share_form() -> html.Dialog:
    """Return the dialog "Share", with the link, its QR code, a task for students and the snippet for an iframe."""
    local = (
        "This address works on this computer alone. For a class, start lvqdash with --host 0.0.0.0, "
        "open it by this computer's name or IP address, and share from there."
    )
    assignment = html.Div([html.H3("Set a task"), *_assignment("share")], className="needs-scenario")
    embed = html.Details([
        html.Summary("Embed in a web page"),
        html.Fieldset([html.Legend("Plots"), html.Div(id="share-plots")]),
        html.Fieldset([html.Legend("Controls"), html.Div(id="share-sliders")]),
        _copied("share-frame", "Iframe snippet", 3),
        html.P(_where_it_may_be_shown(), className="aside"),
    ], className="more needs-scenario")  # fmt: skip
    link = [_copied("share-link", "Link", 3), html.P(local, id="share-local", className="aside")]
    ways = [_tick("share-projector", "Open it in projector mode"), _tick("share-stage", "Open it on the stage")]
    words = html.Div([*link, *ways, assignment])
    code = html.Button(html.Img(alt="QR code of the link"), id="share-code", title="Enlarge or shrink")
    return _dialog("share", "Share", html.Div([words, code], className="beside"), embed)


def export_form() -> html.Dialog:
    """Return the dialog "Export", which also saves a page as a file, and opens files."""

    def saving(**kinds: str) -> list[html.Button]:
        return [html.Button(text, **attributes(data_save=kind)) for kind, text in kinds.items()]

    plot = html.Label([html.Span("Plot"), html.Select(id="export-plot")], className="entry")
    sizes = [
        _entry("export-width", "Width in mm", defaultValue="120", inputMode="decimal", maxLength=20),
        _entry("export-size", "Type size in pt", defaultValue="9", inputMode="decimal", maxLength=20),
        _tick("export-titled", "With its title"),
    ]
    numbers = saving(plot_csv="CSV of this plot", run_csv="CSV of the whole run", scenario="Scenario file")
    of_plot = html.Div([
        plot,
        html.H3("Figure"),
        html.Div([*sizes, *saving(svg="SVG", png="PNG")], className="row"),
        html.H3("Numbers"),
        html.Div(numbers, className="row"),
        html.H3("Python"),
        _copied("export-python", "Python program", 6),
    ], id="export-of-plot")  # fmt: skip
    file = html.Label(
        ["Open a table, a scenario file or an export, or drop one on any page: ", Input(type="file", id="open-file")]
    )
    cite = f"Each export carries its scenario. Cite lvqdash {__version__} and the papers that its README lists."
    citing = html.P(cite, id="export-cite", className="aside")
    nothing = html.P("There is nothing to export here. Open a lesson, or a page with plots.", id="export-nothing")
    opener = html.Div([html.P(file), held_tables()], className="opener")
    return _dialog("export", "Export", of_plot, nothing, citing, _saving(), opener)
