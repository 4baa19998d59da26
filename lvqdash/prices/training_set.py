"""The prices of the solvers that work on a fixed set of examples, which is stored or comes from a table.

The price of Newton's method itself is counted by its kernel, in `theory/training_set/equations.py`.
"""

NEWTON_CALL_PRICE = 40
"""The price of calling the compiled Newton's method from Python, besides the work that it counts."""
TRAINER_PRICE = 1000
"""The price of setting up the training of one rule on one fold of a table."""


def state_price(M: int) -> float:
    """Return the price of turning one solution for M clusters into its R, Q and scores."""
    return 50 + 8 * M


def fold_price(cells: int) -> float:
    """Return the price of fitting the clusters to one fold of a table that has so many cells."""
    return 3000 + 0.2 * cells
