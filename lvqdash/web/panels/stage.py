"""The stage's own controls. `assets/scripts/stage/` fills them, and `assets/stage.css` lays the stage out."""

from dash import html

from lvqdash.web.framework.controls import attributes, plain_button


def stage_button() -> html.Button:
    """Return the button that puts a page's main plots on the stage."""
    help_text = "The main plots fill the screen, with the sliders that you pick. Escape leaves it."
    return plain_button("Stage", id="stage-enter", className="quiet", hidden=True, data_help=help_text)


def stage_bar() -> html.Section:
    """Return the bar at the foot of the stage, with the picked sliders and the buttons."""
    choices = html.Div(id="stage-choices", role="group", **attributes(aria_label="Sliders on the stage"))
    buttons = [
        html.Details([html.Summary("Sliders", id="stage-pick"), choices], id="stage-picker"),
        plain_button("Pin", id="stage-pin", className="quiet", data_help="Keeps what is shown, to compare with."),
        plain_button("Share", className="quiet", data_dialog="share"),
        plain_button("Full screen", id="stage-fill", className="quiet"),
        plain_button("Leave", id="stage-leave", aria_label="Leave the stage", aria_keyshortcuts="Escape"),
    ]
    parts = [html.Div(id="stage-sliders"), html.Div(buttons, id="stage-buttons")]
    return html.Section(parts, id="stage", hidden=True, **attributes(aria_label="Stage"))
