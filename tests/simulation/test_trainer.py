"""A method that carries a state of its own goes through every source of examples."""

import numpy as np
import pytest

import lvqdash
from lvqdash.simulation.trainer import Method, move_prototypes
from tests.support import scenario

ON_WINE = {"task": "data", "clusters": None, "dataset": "wine", "runs": 2}


@pytest.mark.parametrize(
    "changes",
    [
        {"task": "simulation", "training_set": 2, "N": 20, "runs": 2},
        {"task": "walkthrough", "times": None, "alpha_max": 5},
        ON_WINE,
        ON_WINE | {"rule": "vq"},
    ],
    ids=["stored set", "single examples", "table", "table without labels"],
)
def test_further_rows_of_the_state_leave_the_result_as_it_is(changes, monkeypatch):
    plain, made = lvqdash.run(scenario(**changes)).to_dict(), []

    def with_further_rows(w):
        made.append(w)
        return np.vstack([w, np.ones((2, w.shape[1]))])

    monkeypatch.setattr("lvqdash.solvers.online.setup.PROTOTYPES_ALONE", Method(with_further_rows, move_prototypes))
    assert lvqdash.run(scenario(**changes)).to_dict() == plain
    assert made
