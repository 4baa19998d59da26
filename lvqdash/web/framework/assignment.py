"""A title and a question that a share link carries, and the hiding of the numbers that would answer it."""

from dash import html

from lvqdash.figures.variants import without_numbers
from lvqdash.web.framework import controls
from lvqdash.web.framework.reply import Drawing, Slot


def banner() -> html.Section:
    words = html.Div([html.H2(controls.text("title", "plain")), html.P(controls.text("question", "plain"))])
    ask = controls.button("view.hide", "Show the numbers", "false", kind="primary", **{"data-control": "reveal"})
    marks = controls.attributes(data_control="banner", aria_label="Your task")
    return html.Section([words, ask], className="banner", **marks)


def show_assignment(title: str, question: str, hide: bool, drawing: Drawing) -> None:
    if title or question or hide:
        drawing.values["banner"] = True
        drawing.texts |= {"title": title or "Your task", "question": question}
    if not hide:
        return
    drawing.values["reveal"] = True
    drawing.figures = {name: without_numbers(figure, drawing.theme) for name, figure in drawing.figures.items()}
    drawing.texts |= {name: "?" for name in drawing.texts if name.startswith("state") and "." in name}
    drawing.texts |= {"headline": "The numbers are hidden", "remark": "Make your prediction, then show them."}
    if "chips" in drawing.slots:
        drawing.slots["chips"] = Slot()
    if drawing.timeline:
        drawing.timeline["symbols"] = drawing.timeline["symbols"][:1]
