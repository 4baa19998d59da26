"""What an edit takes out of a scenario and a later one may put back. A page carries it in its link."""

from typing import Annotated, Any, Self

from pydantic import BeforeValidator, SerializeAsAny

from lvqdash.kernels import MOST_PROTOTYPES
from lvqdash.rules import RULES, Rule
from lvqdash.rules.rule import rule_name
from lvqdash.scenario.common import ClusterIndex
from lvqdash.scenario.dynamics import TRAINING_TIME
from lvqdash.scenario.features import Features
from lvqdash.scenario.learner import Learner
from lvqdash.scenario.matrices import MOST_CLUSTERS, Matrix
from lvqdash.schema.model import Model
from lvqdash.schema.parameters import Schedule, parameters_of
from lvqdash.schema.values import Label, counted, one_of, within

DRIFT_SHAPES = {"constant": "is constant", "switch": "sets in", "ramp": "builds up", "stop": "stops"}
"""The courses of the drift that its controls make, with the words of their menu."""


class Prototypes(Model):
    """The labels of some prototypes, and their start where that is spelt out."""

    labels: Annotated[tuple[Label, ...], counted(2, MOST_PROTOTYPES)]
    R: Matrix | None = None
    Q: Matrix | None = None


class Kept(Model):
    """The settings that edits have put aside."""

    rules: Annotated[tuple[SerializeAsAny[Rule], ...], counted(0, len(RULES))] = ()
    """The last rule that had each parameter which the present rule lacks."""
    rule: Annotated[str, BeforeValidator(rule_name)] | None = None
    """The name of the rule that gave way to VQ, since it could not learn the data from another page."""
    drawing: SerializeAsAny[Rule] | None = None
    """The last rule that the user has drawn and left."""
    source: SerializeAsAny[Rule] | None = None
    """The rule from which the present steps were made, until they are changed."""
    hold: bool = False
    """η is to follow the softness again, once there is one."""
    eta: Annotated[float | Schedule | None, parameters_of(Learner)["eta"]] = None
    """The value that η had before it followed the softness."""
    metric_rate: Annotated[float, parameters_of(Learner)["metric_rate"]] = 0.0
    """The rate of the metric, while the rule cannot learn one."""
    features: Features | None = None
    """Groups of features that the sliders cannot make anew. An equilibrium keeps any groups here."""
    noisy: Features | None = None
    """The two groups that the sliders had made, while their share is 0."""
    prototypes: Prototypes | None = None
    """The prototypes that there were before K was lowered."""
    other_prior: Annotated[float, within(0, 1)] | None = None
    """The value that the first prior changed to, before the priors were made constant."""
    change_time: Annotated[float, within(*TRAINING_TIME.limits)] | None = None
    """The time of that change."""
    drift_shape: Annotated[str, one_of(*DRIFT_SHAPES)] = "constant"
    """The course that the drift had, while it is 0."""
    drift_time: Annotated[float, within(*TRAINING_TIME.limits)] | None = None
    """The time at which the drift changed, while it is constant or 0."""
    typed: Annotated[tuple[ClusterIndex, ...], counted(0, MOST_CLUSTERS)] = ()
    """The clusters whose prior the user has set, the latest last."""
    beta: Annotated[float, within(0, 1e4)] | None = None
    """The value of an equilibrium's β, while K or the variances allow only 0."""

    def but(self, **changes: Any) -> Self:
        """Return a copy with these fields changed."""
        return self.model_copy(update=changes)
