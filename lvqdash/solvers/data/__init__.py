"""Training on the rows of a table."""
