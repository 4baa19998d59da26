"""The learning rules, one to a module."""

from importlib import import_module

from lvqdash.rules.rule import RULES, Rule

# A rule enters `RULES` when its class is defined with an `identifier`, so this is the order of the menu.
for _module in ("lvq1", "lvq_plus", "lvq21", "lfm", "glvq", "rslvq", "vq", "ng", "som", "steps", "function"):
    import_module(f"{__name__}.{_module}")

RULES_WITH_THEORY = {name: rule for name, rule in RULES.items() if rule.has_theory}
"""The rules that the pages of the theory offer."""
RULES_WITH_METRIC = {name: rule for name, rule in RULES.items() if rule.is_balanced and not rule.is_own}
"""The built-in rules that can learn a metric."""

__all__ = ["RULES", "RULES_WITH_METRIC", "RULES_WITH_THEORY", "Rule"]
