"""Many evaluations of a theory put together, as jobs."""
