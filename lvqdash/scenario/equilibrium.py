"""The task `equilibrium`: the minima of the free energy of VQ and Neural Gas."""

from dataclasses import replace
from typing import Annotated, Self

import numpy as np
from pydantic import Field, model_validator

from lvqdash.rules.costs import RankCost
from lvqdash.rules.ng import LAMBDA
from lvqdash.scenario.common import Scenario
from lvqdash.schema.errors import ScenarioError
from lvqdash.schema.parameters import Parameter, Schedule
from lvqdash.schema.values import counted, one_of
from lvqdash.theory.equilibrium.ensemble import Ensemble

MOST_ALPHAS = 500
SET_SIZE = Parameter(
    "Training set", "α̃", "The number of stored examples P, as α̃ = βP/N. It is not the time of the learning page.",
    limits=(1e-3, 1e5), slider=(0.05, 100), default=4,
)  # fmt: skip


class Equilibrium(Scenario):
    task: Annotated[str, one_of("equilibrium")] = "equilibrium"
    lam: Annotated[float, replace(LAMBDA, slider=(0, 2), schedule=False)] = Field(0.0, alias="lambda")
    beta: Annotated[float, Parameter(
        "Inverse temperature", "β", "How cold the training is; 0 is the hot limit. It is 0 for K above 2.",
        limits=(0, 1e4), slider=(0, 0.9), step=0.01,
    )] = 0.0  # fmt: skip
    alphas: Annotated[tuple[Annotated[float, SET_SIZE], ...], counted(1, MOST_ALPHAS)]

    @model_validator(mode="after")
    def _check_equilibrium(self) -> Self:
        for index, cluster in enumerate(self.clusters):
            if isinstance(cluster.p, Schedule):
                raise ScenarioError("must be a number: an equilibrium has no time", f"clusters.{index}.p")
        if self.beta and len(self.labels) > 2:
            raise ScenarioError("must be 0 for K > 2: the annealed approximation is for two prototypes", "beta")
        if self.beta * (widest := self.mixture.v.max()) >= 1:
            problem = (
                f"the annealed approximation exists only for β·v < 1, so with v = {widest:g} for β < {1 / widest:.4g}"
            )
            raise ScenarioError(problem, "beta")
        return self

    def ensemble(self) -> Ensemble:
        return Ensemble(self.mixture, self.priors(np.zeros(1))[0], len(self.labels), RankCost(self.lam), self.beta)
