"""The way from a scenario to its result. Each task has a module of its name, with its result and its `compute`."""
