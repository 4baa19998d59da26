"""A study that lasts long enough for something to happen in the middle of it."""

import numpy as np

import lvqdash
from lvqdash.scenario.files import scenario_of_link

SWEEP = "/studies#view.up.key=clusters.0.v&view.across.count=40&view.up.count=40&view.at=20"


def beyond(share):
    return f"() => document.getElementById('progress-bar')?.value > {share}"


def assert_the_map_is_whole_and_right(visitor):
    read = "[...plot._fullData[0].{}].map((value) => (value.length ? [...value] : value))"
    x, y, z = (np.array(visitor.plot("sweep", read.format(axis))) for axis in "xyz")
    axes = [{"key": "clusters.0.v", "values": y[::3]}, {"key": "rule.delta", "values": x[::3]}]
    fields = scenario_of_link(visitor.link).to_dict() | {"alpha_max": None, "times": [20], "sweep": axes}
    errors = [point.error[0] for _, point in lvqdash.run(fields).points]
    assert np.isfinite(z).all()
    np.testing.assert_allclose(z[::3, ::3].ravel(), errors, atol=1e-6)
    assert visitor.notice == ""
