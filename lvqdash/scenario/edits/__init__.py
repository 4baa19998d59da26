"""An edit is a function from a valid scenario to a valid scenario, and raises only `ScenarioError`.

It changes what the user touched. What it must take out besides goes into `Kept`, and comes back when it fits again.
"""
