"""A study that lasts long enough for something to happen in the middle of it."""

import numpy as np

import lvqdash
from tests.support import scenario_of_link

SWEEP = "/studies#view.up.key=clusters.0.v&view.across.count=40&view.up.count=40&view.at=20"


class HeldSweep:
    """The browser's requests for further parts are held back, so that a fault comes at a known point of the work."""

    def __init__(self, visitor):
        self.visitor, self.held, self.parts_allowed = visitor, [], 0
        visitor.page.route("**/_dash-update-component", self._on_request)
        visitor.page.goto(visitor.origin + SWEEP)

    def _on_request(self, route):
        advances = '"advance":true' in route.request.post_data
        if advances and not self.parts_allowed:
            self.held.append(route)
        else:
            self.parts_allowed -= advances
            route.continue_()

    def allow(self, parts):
        self.parts_allowed, waiting, self.held = parts, self.held, []
        for route in waiting:
            self._on_request(route)

    def share_after(self, parts):
        """Of the work, once so many more parts have been asked for and the next one waits."""
        self.allow(parts)
        for _ in range(2400):
            if self.held:
                return self.visitor.page.evaluate("document.getElementById('progress-bar').value")
            self.visitor.page.wait_for_timeout(50)
        raise AssertionError("the browser asked for no further part")

    def finish(self):
        self.allow(10**6)
        return self.visitor.settle()


def assert_the_map_is_whole_and_right(visitor):
    read = "[...plot._fullData[0].{}].map((value) => (value.length ? [...value] : value))"
    x, y, z = (np.array(visitor.plot("sweep", read.format(axis))) for axis in "xyz")
    axes = [{"key": "clusters.0.v", "values": y[::3]}, {"key": "rule.delta", "values": x[::3]}]
    fields = scenario_of_link(visitor.link).to_dict() | {"alpha_max": None, "times": [20], "sweep": axes}
    errors = [point.error[0] for _, point in lvqdash.run(fields).points]
    assert np.isfinite(z).all()
    np.testing.assert_allclose(z[::3, ::3].ravel(), errors, atol=1e-6)
    assert visitor.notice == ""
