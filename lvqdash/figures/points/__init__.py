"""The figures of a run among its points, which are drawn from its `Scene`."""
