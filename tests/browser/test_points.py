"""Playing a run among its points without the server, dragging its starts, and painting points."""

import json
from dataclasses import replace
from types import SimpleNamespace

import numpy as np

from lvqdash.figures.inputs import Pin
from lvqdash.rules.lvq21 import LVQ21
from tests.figures.scenes import SINGLES
from tests.figures.test_points import CROWD, FEW, drawn, words

_AT_CURSOR = """([figure, cursor]) => {
    probe.clock.cursor = cursor;
    const { data, layout } = probe.compose(JSON.parse(figure));
    const places = data.map(({ x, y }) => [x, y].map((values) => [...(values.dtype ? probe.numbersOf(values) : values)]));
    return [JSON.stringify(places), layout.annotations[0].text];
}"""


def test_the_browser_draws_each_moment_as_the_server_does(visit):
    page = visit().page
    windowed = replace(FEW, half_widths=np.linspace(2, 1, len(FEW.times)))
    in_turn = {"points": FEW.singles.points, "classes": FEW.singles.classes, "held_out": np.zeros(SINGLES, bool)}
    from_the_origin = replace(windowed, w=np.concatenate([0 * FEW.w[:1], FEW.w[1:]]), arrive_in_turn=True, **in_turn)
    a_map = replace(CROWD, lattice=np.array([[0, 1], [1, 2]]), dead=np.arange(20) < 2)
    for scene, pins, cursors in [
        (from_the_origin, [], [0, 0.5, 4]),
        (replace(windowed, rule=LVQ21()), [Pin(1, "pin", SimpleNamespace(scene=CROWD))], [0, 7.5, 100]),
        (a_map, [], [1, 200]),
    ]:
        end = json.dumps(drawn(scene, pins))
        for cursor in cursors:
            wanted, (places, caption) = drawn(scene, pins, cursor=cursor), page.evaluate(_AT_CURSOR, [end, cursor])
            assert caption == words(wanted, "caption")
            for found, trace in zip(json.loads(places), wanted["data"], strict=True):
                both = np.array(found, dtype=float), [trace["x"].exact, trace["y"].exact]
                np.testing.assert_allclose(*both, atol=2e-3, err_msg=f"{trace['name']} at {cursor}")
