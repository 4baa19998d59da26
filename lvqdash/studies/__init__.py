"""Many solves put together."""
