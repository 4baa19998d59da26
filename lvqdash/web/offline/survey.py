"""Looking at a scene before it is computed: where its controls can stand, and what a state of it costs."""

import json
from dataclasses import replace
from typing import Any

from lvqdash.scenario.common import Scenario
from lvqdash.scenario.links import read_link
from lvqdash.schema.errors import ScenarioError, quoted, suggestion
from lvqdash.web.framework.components import attributes_of, settable_controls
from lvqdash.web.framework.context import Context
from lvqdash.web.framework.jobs import RequestRunner
from lvqdash.web.framework.limits import seconds_of
from lvqdash.web.framework.page import Edits, Page
from lvqdash.web.framework.screen import Answer
from lvqdash.web.offline.plan import MOST_POSITIONS, SliderAxis, Survey
from lvqdash.web.offline.positions import positions
from lvqdash.web.offline.scenes import Scene
from lvqdash.web.offline.states import drawing_seconds
from lvqdash.web.server.cache import Cache


def _glance(page: Page, scene: Scene, edits: Edits, context: Context) -> tuple[Answer, set[Scenario]]:
    """Return the page's answer after the `edits`, and the scenarios that it asks for. None of them is computed."""
    runner = RequestRunner(Cache.none(), {}, advance=False, table=context.runner.table)
    runner.spend(float("inf"))
    answer = page.respond(read_link(scene.link), [*edits, *scene.reveal], replace(context, runner=runner, in_view={}))
    return answer, runner.limits.admitted


def _axis(key: str, control: Any, own: Any, scene: Scene) -> SliderAxis | None:
    """Return the positions of a control whose value is `own`, or None for a slider that stands for no single number."""
    given, most = attributes_of(control), MOST_POSITIONS[len(scene.keys)]
    if given.get("type") != "range":
        options = [option.value for option in getattr(control, "children", ()) if option.value]
        values = tuple(dict.fromkeys([str(own), *options][:most] if options else [own, not own]))
        return SliderAxis(key=key, values=values, needed=len(values))
    if isinstance(own, str):
        return None
    wanted = [value for value in scene.wanted.get(key, ()) if isinstance(value, (int, float))]
    stops, needed = positions(json.loads(given["data-scale"]), own, wanted, most)
    return SliderAxis(key=key, values=tuple(stops), needed=needed)


def survey(page: Page, scene: Scene, context: Context) -> Survey:
    """Return the positions of a scene's working controls, and the time for one state, judged at the sliders' ends."""
    answer, at_first = _glance(page, scene, [], context)
    in_frame = settable_controls(answer.frame.build()) if scene.keys else {}
    controls = {key: control for key, control in in_frame.items() if key in answer.screen.values and key != "preset"}
    axes = []
    for key in scene.keys:
        if key in controls and (axis := _axis(key, controls[key], answer.screen.values[key], scene)):
            axes.append(axis)
        elif scene.strict and key in controls:
            raise ScenarioError(f"the slider {quoted(key)} has no single value here; choose another")
        elif scene.strict:
            raise ScenarioError(f"this page shows no slider {quoted(key)}; {suggestion(key, controls)}")
    # What all positions share, such as a pin, is computed once.
    ends = [_glance(page, scene, [(axis.key, end)], context)[1] - at_first for axis in axes for end in axis.values[1:3]]
    computing = sum(seconds_of(scenario) for asked in ends for scenario in asked) / max(len(ends), 1)
    return Survey(axes=tuple(axes), seconds=computing + drawing_seconds(scene))
