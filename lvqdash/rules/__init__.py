"""The learning rules, one to a module."""

from importlib import import_module

from lvqdash.rules.rule import RULES, Rule

# A rule enters `RULES` when its class is defined, so this is the order of the menu.
for _module in ("lvq1", "lvq_plus", "lvq21", "lfm", "glvq", "rslvq", "vq", "ng"):
    import_module(f"{__name__}.{_module}")

__all__ = ["RULES", "Rule"]
