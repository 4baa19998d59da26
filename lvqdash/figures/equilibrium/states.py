"""A state of equilibrium, drawn in span(B) and put in words.

A prototype is near the data, or far out at a finite distance, or it has run away and is no part of the state.
"""

import math

import numpy as np

from lvqdash.figures.keys import plane_key
from lvqdash.figures.labels import next_to
from lvqdash.figures.parts import Canvas, Figure, blank
from lvqdash.figures.plane import PLANE_TITLE, add_data, plane_axes, plane_bounds
from lvqdash.figures.text import format_number, prototype_name, prototypes_clause
from lvqdash.figures.theme import translucent
from lvqdash.solvers.equilibrium.regions import kind_of
from lvqdash.tasks.equilibrium import EquilibriumResult
from lvqdash.theory.equilibrium.state import Configuration

COUNTS = ("none", "one", "two", "three", "four", "five")


def _served(state: Configuration) -> dict[int, list[int]]:
    """Return the near prototypes, grouped by the cluster in which each is most often nearest."""
    groups: dict[int, list[int]] = {}
    for k in range(len(state.R)):
        if k not in state.far:
            groups.setdefault(int(state.served[k]), []).append(k)
    return dict(sorted(groups.items()))


def _specialised(state: Configuration) -> bool:
    return len(kind_of(state).groups) > 1


def state_name(state: Configuration, K: int) -> str:
    """Return a few words for a state. It may hold fewer than the scenario's K prototypes, if the rest run away."""
    gone, far = K - len(state.R), len(state.far)
    parts = []
    if gone:
        parts.append("one runs away" if gone == 1 else f"{COUNTS[gone]} run away")
    if far:
        parts.append(f"{COUNTS[far]} far out")
    if _specialised(state):
        served = _served(state)
        counts = " + ".join(str(len(served.get(sigma, []))) for sigma in range(2))
        parts.append(f"specialised {counts}" if K > 2 and len(state.ensemble.p) == 2 else "specialised")
    elif len(state.R) - far > 1:
        parts.append("unspecialised")
    return ", ".join(parts)


def state_words(state: Configuration, K: int) -> str:
    """Return sentences that say what each of the scenario's K prototypes does in a state."""
    if _specialised(state):
        served = _served(state).items()
        text = "; ".join(f"{prototypes_clause(group, 'serves', 'share')} cluster {s + 1}" for s, group in served) + "."
    else:
        near = [k for k in range(len(state.R)) if k not in state.far]
        text = f"{prototypes_clause(near, 'sits', 'sit')} on the mean of the data"
        text += " and differ only along the noise: the clusters are not detected." if len(near) > 1 else "."
    if state.far:
        text += f" {prototypes_clause(state.far, 'lies', 'lie')} far out, held only by a small share in each example."
    if len(state.R) < K:
        text += f" {prototypes_clause(range(len(state.R), K), 'has', 'have')} run away"
        text += ": never winning costs no energy, and gains entropy without bound."
    return text


def listed_states(result: EquilibriumResult) -> list[Configuration]:
    """Return the minima at the last α̃, and then the states that remain there when prototypes run away."""
    return [*result.states[-1], *result.runaway_states[-1]]


def prototypes_figure(result: EquilibriumResult, canvas: Canvas) -> Figure:
    """Draw the listed state that the option `state` chooses. A ring's radius is the distance from the plane."""
    states, scenario = listed_states(result), result.scenario
    if not states:
        return blank(canvas.theme, PLANE_TITLE, "No state has been found yet.")
    state = states[min(canvas.options.state, len(states) - 1)]
    theme, K, plane = canvas.theme, len(scenario.labels), canvas.plane(scenario)
    points = plane.coordinates(state.R)
    heights = np.sqrt(np.maximum(np.diag(state.Q) - np.sum(points**2, axis=1), 0))
    bounds = plane_bounds(plane, points, np.zeros((0, 2)))
    add_data(canvas, scenario, plane, state.ensemble.p)
    turn = np.linspace(0, 2 * np.pi, 61)
    off_scale = [f"{prototype_name(k)} has run away" for k in range(len(points), K)]
    for k, (point, height) in enumerate(zip(points, heights, strict=True)):
        words, colour = f"{prototype_name(k)} is {format_number(height)} out of the plane", theme.neutral(k)
        if height < 0.7 * np.ptp(bounds, axis=1).max():
            x, y = point[:, None] + height * np.array([np.cos(turn), np.sin(turn)])
            stroke = theme.stroke(translucent(colour, 0.7), 1.3, "dash")
            canvas.line(x, y, words, stroke, hovertemplate=f"{words}<extra></extra>")
        else:
            off_scale.append(words + ", off the scale")
        marker = theme.marker(colour, 14, "hexagon")
        canvas.dots(point[:1], point[1:], prototype_name(k), marker, cliponaxis=False, showlegend=False)
    margin = plane_key(canvas, ["+ centre", "◌ distance out of the plane"])
    if off_scale:
        backing = translucent(theme.colours.paper, 0.9)
        canvas.corner_note("<br>".join(off_scale), 0.995, 0.995, align="right", bgcolor=backing)
    for k, point in enumerate(points):
        # Prototypes may coincide, so each name starts on another side.
        angle, distance = 2.5 * k - 0.8, 1.4 * theme.type_size
        shift = {"xshift": distance * math.cos(angle), "yshift": distance * math.sin(angle)}
        next_to(canvas, prototype_name(k), *point, **shift)
    return canvas.figure(f"Prototypes: {state_name(state, K)}", *plane_axes(theme, plane, bounds), margin=margin)
