"""Real data: from a file or arrays to a `Table`, and from that to the rows that are trained on and the fitted model."""
