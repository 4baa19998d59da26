"""What must hold at every position of the sliders."""

import json

import numpy as np
from hypothesis import assume, given

import lvqdash
from lvqdash.export.overview import main_figures
from tests.properties import examples
from tests.strategies import learners


@examples(300)
@given(learners())
def test_every_run_gives_a_sound_curve(fields):
    result = lvqdash.run(fields)
    assert "null" not in json.dumps(result.to_dict(), allow_nan=False)
    assert (result.status == "ok") == (result.message is None) == (result.times[-1] == fields["alpha_max"])
    assert len(result.times) >= 200
    assert np.all((result.error >= 0) & (result.error <= 1))
    outside = result.Q - result.scenario.mixture.in_span(result.R)
    assert np.all(np.linalg.eigvalsh(outside)[:, 0] > -3e-4 * (1 + np.abs(result.Q).max(axis=(1, 2))))
    json.dumps(main_figures(result), allow_nan=False)


@examples(100)
@given(learners())
def test_relabelling_changes_nothing(fields):
    fields |= {"alpha_max": None, "times": [0.1, 1], "eta": min(fields["eta"], 1) or 0.1}
    result = lvqdash.run(fields)
    assume(result.status == "ok")
    (R, Q), T = result.scenario.start, result.scenario.mixture.T
    mirrored = lvqdash.run(
        fields
        | {
            "clusters": [cluster | {"label": f"class {9 - cluster['label']}"} for cluster in fields["clusters"][::-1]],
            "overlaps": T[::-1, ::-1],
            "prototypes": [f"class {9 - label}" for label in fields["prototypes"][::-1]],
            "init": {"R": R[::-1, ::-1], "Q": Q[::-1, ::-1]},
        }
    )
    np.testing.assert_allclose(mirrored.R[:, ::-1, ::-1], result.R, rtol=1e-5, atol=1e-5)
    np.testing.assert_allclose(mirrored.Q[:, ::-1, ::-1], result.Q, rtol=1e-5, atol=1e-5)
    np.testing.assert_allclose(mirrored.error, result.error, atol=1e-5)
