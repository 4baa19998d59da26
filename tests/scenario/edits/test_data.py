"""A field that is added to `Cluster` takes part in the edits, although they do not list it."""

from lvqdash import Cluster, Dynamics
from lvqdash.scenario.edits.data import likely_origins


class Skewed(Cluster):
    skew: float = 0.0


class OfSkewed(Dynamics):
    clusters: tuple[Skewed, ...]


def learner(*skews):
    clusters = [{"p": 1 / len(skews), "label": 1, "skew": skew} for skew in skews]
    return OfSkewed(clusters=clusters, rule="vq", eta=1, alpha_max=1)


def test_a_further_field_tells_which_cluster_went():
    assert likely_origins(learner(1, 2, 3), learner(2, 3)) == [1, 2]


def test_a_further_field_tells_clusters_apart():
    assert learner(1, 2, 1).like_clusters == [(0, 2)]
