"""Training on actual points, which are always held as the rows of a table."""
