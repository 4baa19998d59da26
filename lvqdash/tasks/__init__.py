"""From a scenario to its result: a module named after each task, with its result and its `compute`."""
