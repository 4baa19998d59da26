"""A parameter that a cluster declares gets its controls without being listed anywhere."""

from typing import Annotated

from lvqdash import Dynamics
from lvqdash.scenario.common import Cluster
from lvqdash.schema.parameters import Parameter
from lvqdash.web.framework.components import attributes_of, settable_controls, within
from lvqdash.web.framework.screen import Screen
from lvqdash.web.pages.studies.axes import sweepable
from lvqdash.web.panels.data import DataView, show_data
from tests.support import scenario


class SkewedCluster(Cluster):
    skew: Annotated[float, Parameter("Skew", "s", "How far it leans.", limits=(0, 1), slider=(0, 1), step=0.1)] = 0.0


def test_a_new_parameter_gets_its_sliders_its_column_its_values_and_its_sweep():
    clusters = (SkewedCluster.read({"p": 0.5}), SkewedCluster.read({"p": 0.5, "skew": 0.3}))

    class Skewed(Dynamics):
        clusters: tuple[SkewedCluster, ...]

    learner, screen = Skewed.read(scenario(clusters=clusters)), Screen()
    show_data(learner, DataView(), screen)
    keys = {"clusters.0.skew", "clusters.1.skew"}
    assert keys <= set(settable_controls(screen.slots["data"].build()))
    assert keys <= {attributes_of(part).get("data-key") for part in within(screen.slots["clusters"].build())}
    assert [screen.values[key] for key in sorted(keys)] == [0, 0.3]
    assert keys <= set(sweepable(learner))
