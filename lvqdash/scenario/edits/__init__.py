"""An edit is a function from a valid scenario to a valid scenario, and raises only `ScenarioError`."""
