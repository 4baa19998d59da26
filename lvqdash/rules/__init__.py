"""The learning rules, one to a module."""

from importlib import import_module

from lvqdash.rules.base import LearningRule

_MODULES = ("lvq1", "lvq_plus", "lvq21", "lfm", "glvq", "rslvq", "vq", "ng")
"""In the order of the menu. Each has a `RULE` of its own name."""
RULES: dict[str, LearningRule] = {name: import_module(f"{__name__}.{name}").RULE for name in _MODULES}
