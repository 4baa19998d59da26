"""The threads of the numerical libraries."""

import scipy.linalg  # noqa: F401  (only a library that is loaded can be limited)
from threadpoolctl import threadpool_limits


def use_one_thread() -> None:
    """Limit BLAS and the other numerical libraries to one thread in this process.

    The matrices are tiny. On busy cores BLAS's threads wait for each other, and a search takes ten times as long.
    """
    threadpool_limits(1)
