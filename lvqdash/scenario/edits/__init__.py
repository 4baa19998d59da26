"""Edits, which take a valid scenario to a valid scenario, and raise only `ScenarioError`.

An edit changes what the user touched. What it must take out besides goes into `Kept`, and comes back when it fits
again. In the middle of an edit a scenario is a plain dict, called its `fields`.
"""
