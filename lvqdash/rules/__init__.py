"""The learning rules, one to a module."""

from importlib import import_module

from lvqdash.rules.rule import RULES, Rule

# A rule enters `RULES` when its class is defined with an `identifier`, so this is the order of the menu.
for _module in ("lvq1", "lvq_plus", "lvq21", "lfm", "glvq", "rslvq", "vq", "ng", "steps", "function"):
    import_module(f"{__name__}.{_module}")

__all__ = ["RULES", "Rule"]
