"""Choosing the nearest prototype of many rows at many times."""

from lvqdash.kernels import Floats, Ints, lean_kernel


@lean_kernel
def set_nearest(products: Floats, offsets: Floats, winners: Ints, least: Floats) -> None:
    """Set least_i = min_S (products_Si + offsets_S) at each time, and winners_i to the first S that attains it.

    The shapes are [time, prototype, row] for the `products`, [time, prototype] for the `offsets`, and else [time, row].
    """
    times, K, rows = products.shape
    for t in range(times):
        for i in range(rows):
            winners[t, i], least[t, i] = 0, products[t, 0, i] + offsets[t, 0]
        for S in range(1, K):
            offset = offsets[t, S]
            # Without a branch, several rows are taken at once.
            for i in range(rows):
                own = products[t, S, i] + offset
                winners[t, i] = max(winners[t, i], S * (own < least[t, i]))
                least[t, i] = min(least[t, i], own)
