"""From a scenario to its result: one module for each task, with its result type and its `compute(scenario, runner)`."""
