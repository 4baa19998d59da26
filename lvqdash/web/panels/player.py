"""The player, whose controls `assets/scripts/player/player.js` brings to life."""

from dash import html

from lvqdash.figures.parts import packed
from lvqdash.tasks.scene import Scene
from lvqdash.web.framework import controls
from lvqdash.web.framework.screen import Screen, Stepping, Timeline


def _step_button(name: str, label: str, key: str) -> html.Button:
    marks = controls.attributes(aria_label=label, aria_keyshortcuts=key)
    return html.Button(id=name, className="icon step", title=label, **marks)


def player(stepping: bool) -> html.Div:
    """Return the player. If it is `stepping`, it can also go through a run's frames one by one, or slowly."""
    buttons = [controls.plain_button(id="play", className="icon primary", aria_label="Play")]
    if stepping:
        back = _step_button("step-back", "Step back", "ArrowLeft")
        forward = _step_button("step-forward", "Step forward", "ArrowRight")
        help_text = "Play does not speed up, so that each example can be followed."
        slow = controls.plain_button("Slow", id="slow", className="quiet", aria_pressed="false", data_help=help_text)
        buttons = [back, *buttons, forward, slow]
    scrub = controls.Input(type="range", id="scrub", min=0, max=1000, aria_label="Time shown")
    readout = html.Output(id="readout", **controls.attributes(aria_live="off"))
    parts = [html.Div(buttons, className="transport"), scrub, readout]
    kind = "player stepping" if stepping else "player"
    return html.Div(parts, className=kind, **controls.attributes(data_control="player"))


def show_frames(scene: Scene | None, screen: Screen, in_epochs: bool) -> None:
    """Let the player run through the frames of a scene. Without a scene, or with only its start, it is hidden.

    It counts examples, and later epochs if the run's length is given `in_epochs`.
    """
    if scene is None or len(scene.times) < 2:
        screen.timeline = None
        screen.values.pop("player", None)
        return
    stepping = Stepping(
        singles=len(scene.singles.winners), epoch=scene.epoch if in_epochs and not scene.arrive_in_turn else 0
    )
    screen.timeline = Timeline(packed(scene.times, "f8"), packed(scene.shown, "f8"), "", "", False, stepping)
    screen.values["player"] = True
