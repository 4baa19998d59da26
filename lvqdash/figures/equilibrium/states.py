"""A state of equilibrium, drawn in span(B) and put in words."""

from collections.abc import Iterable, Sequence

import numpy as np

from lvqdash.figures.inputs import Inputs
from lvqdash.figures.labels import beside
from lvqdash.figures.parts import Figure, blank, line, note
from lvqdash.figures.plane import data_traces, key_note, plane_bounds, plane_figure, prototype_dot
from lvqdash.figures.text import format_number, subscript
from lvqdash.figures.theme import Theme, translucent
from lvqdash.scenario.common import Scenario
from lvqdash.solvers.equilibrium.regions import kind_of
from lvqdash.tasks.equilibrium import EquilibriumResult
from lvqdash.theory.equilibrium.state import Configuration
from lvqdash.theory.plane import Plane

COUNTS = ("none", "one", "two", "three", "four", "five")


def _listed(words: Iterable[str]) -> str:
    *first, last = words
    return f"{', '.join(first)} and {last}" if first else last


def _subject(prototypes: Sequence[int], singular: str, plural: str) -> str:
    return f"{_listed(f'w{subscript(k)}' for k in prototypes)} {singular if len(prototypes) == 1 else plural}"


def _served(state: Configuration) -> dict[int, list[int]]:
    """The near prototypes, by the cluster in which each is most often nearest."""
    groups: dict[int, list[int]] = {}
    for k in range(len(state.R)):
        if k not in state.far:
            groups.setdefault(int(state.served[k]), []).append(k)
    return dict(sorted(groups.items()))


def _specialised(state: Configuration) -> bool:
    return len(kind_of(state).groups) > 1


def state_name(state: Configuration, K: int) -> str:
    """A few words for a state, which may be that of the prototypes that stay, out of K."""
    gone, far = K - len(state.R), len(state.far)
    parts = [f"{COUNTS[gone]} run{'s' * (gone == 1)} away"] * bool(gone) + [f"{COUNTS[far]} far out"] * bool(far)
    if _specialised(state):
        served = _served(state)
        counts = " + ".join(str(len(served.get(sigma, []))) for sigma in range(2))
        parts.append(f"specialised {counts}" if K > 2 and len(state.ensemble.p) == 2 else "specialised")
    elif len(state.R) - far > 1:
        parts.append("unspecialised")
    return ", ".join(parts)


def state_words(state: Configuration, K: int) -> str:
    near = [k for k in range(len(state.R)) if k not in state.far]
    if _specialised(state):
        text = (
            "; ".join(
                f"{_subject(group, 'serves', 'share')} cluster {sigma + 1}" for sigma, group in _served(state).items()
            )
            + "."
        )
    else:
        text = f"{_subject(near, 'sits', 'sit')} on the mean of the data"
        text += " and differ only outside span(B): the clusters are not detected." if len(near) > 1 else "."
    if state.far:
        text += f" {_subject(state.far, 'lies', 'lie')} far out, held only by a small share in each example."
    if len(state.R) < K:
        text += f" {_subject(range(len(state.R), K), 'has', 'have')} run away"
        text += ": never winning costs no energy, and gains entropy without bound."
    return text


def _state_figure(
    state: Configuration, scenario: Scenario, clusters: Sequence[int], theme: Theme, title: str
) -> Figure:
    """A ring about each prototype has its distance from the plane as its radius."""
    plane = Plane(scenario.mixture, clusters)
    points = plane.coordinates(state.R)
    heights = np.sqrt(np.maximum(np.diag(state.Q) - np.sum(points**2, axis=1), 0))
    bounds = plane_bounds(plane, points, np.zeros((0, 2)))
    traces, turn = data_traces(scenario, plane, state.ensemble.p, theme), np.linspace(0, 2 * np.pi, 61)
    off_scale = [f"w{subscript(k)} has run away" for k in range(len(points), len(scenario.labels))]
    for k, (point, height) in enumerate(zip(points, heights, strict=True)):
        words, colour = f"w{subscript(k)} is {format_number(height)} out of the plane", theme.neutral(k)
        if height < 0.7 * np.ptp(bounds, axis=1).max():
            x, y = point[:, None] + height * np.array([np.cos(turn), np.sin(turn)])
            traces.append(
                line(
                    x,
                    y,
                    words,
                    theme.stroke(translucent(colour, 0.7), 1.3, "dash"),
                    hovertemplate=f"{words}<extra></extra>",
                )
            )
        else:
            off_scale.append(words + ", off the scale")
        traces.append(prototype_dot(theme, point, k, colour, "hexagon") | {"mode": "markers"})
    notes = key_note(theme, ["+ centre", "◌ distance out of the plane"])
    if off_scale:
        place = {
            "xanchor": "right",
            "yanchor": "top",
            "align": "right",
            "bgcolor": translucent(theme.colours.paper, 0.9),
        }
        notes.append(note(theme, "<br>".join(off_scale), 0.995, 0.995, **place))
    # Prototypes may coincide, so each name starts on another side.
    for k, (point, turned) in enumerate(zip(points, np.exp(-0.8j + 2.5j * np.arange(len(points))), strict=True)):
        shift = 1.4 * theme.type_size * turned
        notes.append(beside(theme, f"w{subscript(k)}", *point, xshift=float(shift.real), yshift=float(shift.imag)))
    return plane_figure(theme, title, plane, traces, bounds, annotations=notes)


def listed_states(result: EquilibriumResult) -> list[Configuration]:
    """At the last α̃: the minima, then the states that remain when prototypes run away."""
    return [*result.states[-1], *result.runaway_states[-1]]


def prototypes_figure(result: EquilibriumResult, inputs: Inputs) -> Figure:
    states, scenario = listed_states(result), result.scenario
    if not states:
        return blank(inputs.theme, "Prototypes in span(B)", "No state has been found yet.")
    state = states[min(inputs.options.state, len(states) - 1)]
    title = f"Prototypes: {state_name(state, len(scenario.labels))}"
    return _state_figure(state, scenario, inputs.options.plane(len(scenario.clusters)), inputs.theme, title)
