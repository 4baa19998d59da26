"""Random edits and changes of page. What the user did not touch stays, or the page says that it did not."""

import re

import pytest
from hypothesis import Phase
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from lvqdash.rules import RULES_WITH_THEORY
from tests.properties import examples
from tests.web.browsing import EQUILIBRIUM, LEARNING, STUDIES, Tab

STARTS = [
    [],
    [("priors.shape", "switch"), ("rule.delta", 2), ("drift.shape", "stop")],
    [("clusters.add", ""), ("priors.shape", "oscillation"), ("K", 4), ("prototypes.2", "2"), ("start.3", (1, -1))],
    [("rule.name", "glvq"), ("hold", True), ("rule.normalised", True), ("init.off_plane", 3), ("init.Q.0.0", 4)],
]
CHOICES = {
    r"rule\.name": list(RULES_WITH_THEORY),
    r"K": [2, 3, 4, 5],
    r"hold|rule\.normalised": [True, False],
    r"priors\.shape": ["constant", "ramp", "switch", "oscillation"],
    r"drift\.shape": ["constant", "ramp", "switch", "stop"],
    r"clusters\.\d\.label|prototypes\.\d": ["1", "2", "cat"],
    r"view\.(across|up)\.key": ["eta", "clusters.0.v", "drift"],
    r"view\.searched": ["parameter", "eta"],
    r"view\.own": ["none", "parameter", "eta"],
    r"view\.\w+\.count|alpha_max|(priors|drift)\.time": [3, 7, 30],
    r"view\.(cluster|course\.times.*)|prototypes|init": [],
    r".*": [0.1, 0.25, 0.6],
}
DATA = r"clusters\..*|overlaps\..*|K"
TIED = {
    r"clusters\.\d\.p": r"clusters\.\d\.p",
    r"clusters\.\d\.ell": r"clusters\.\*\.ell",
    r"clusters\.\*\.ell": r"clusters\.\d\.ell",
    r"clusters\.\d\.label": r"prototypes\.\d",
    r"clusters\.add": r"clusters\.\d\.p",
    r"init\.off_plane|init\.R\..*|overlaps\..*": r"init\.Q\..*",
    r"view\.\w+\.key": r"view\.(across|up)\..*",
    r"view\.own": r"view\.course\..*",
    r"rule\.name": r"view\.(low|high|searched|own|course\..*)",
    r"view\.searched": r"view\.(low|high)",
}
"""For a control, those that show the same setting, or the settings of what it chooses."""
SAID = {
    r"K": "K is now",
    r"prototypes\.\d": "labels are now",
    r"rule\.name": "The rule is",
    r"beta": "β = ",
    r"drift": "The drift was 0",
    r"hold": "is not held",
    r"priors\..*": "no longer follows a schedule",
    r"init\.[RQ]\..*": "did not fit",
    r"view\.(across|up)\..*": "The sweep now varies",
}
"""What the page must say if it changes a control."""


def matching(table, key):
    return [entry for pattern, entry in table.items() if re.fullmatch(pattern, key)]


class Browsing(RuleBasedStateMachine):
    @initialize(edits=st.sampled_from(STARTS), path=st.sampled_from([LEARNING, STUDIES]))
    def begin(self, edits, path):
        self.tab = Tab(path=path).edit(*edits)
        self.left = {path: self.settings()}

    def settings(self):
        """What the controls show, but for hidden ones, and proposals that follow other settings until edited."""
        view, values = self.tab.state.view, self.tab.values
        proposed = [r"view\.course\..*"] * (not getattr(view, "course", None))
        proposed += [
            rf"view\.{name}\.count"
            for name in ("across", "up")
            if self.tab.path == STUDIES and not getattr(view, name).count
        ]
        proposed += [r"prototypes\.\d"] * ("prototypes" not in values)
        proposed += ["eta"] * bool(values.get("hold"))
        return {key: value for key, value in values.items() if not re.fullmatch("|".join(proposed), key)}

    def assert_stays(self, before, *touched):
        now = self.settings()
        for key in before.keys() & now.keys():
            if not re.fullmatch("|".join(touched), key) and now[key] != pytest.approx(before[key], abs=1e-9):
                assert any(words in self.tab.notes for words in matching(SAID, key)), (key, before[key], now[key])

    @rule(data=st.data(), group=st.sampled_from(["", "rule", "clusters", "K", "priors", "view", "init", "prototypes"]))
    def edit(self, data, group):
        before, keys = self.settings(), [key for key in self.tab.values if matching(CHOICES, key)[0]]
        key = data.draw(st.sampled_from([key for key in keys if key.startswith(group)] or keys))
        self.tab.edit((key, value := data.draw(st.sampled_from(matching(CHOICES, key)[0]))))
        if self.tab.refused:
            assert self.settings() == before
        else:
            shown = self.tab.values[key]
            assert shown == pytest.approx(value) or (value == "parameter" and not self.tab.scenario.rule.parameter_key)
            self.assert_stays(before, re.escape(key), *matching(TIED, key))

    @rule(data=st.data(), key=st.sampled_from(["rule.name", "K", "view.own", "view.across.key", "priors.shape"]))
    def there_and_back(self, data, key):
        before, K = self.settings(), len(self.tab.scenario.labels)
        if key in before:
            link, shown = self.tab.links[self.tab.path], before[key]
            self.tab.edit((key, data.draw(st.sampled_from(matching(CHOICES, key)[0]))))
            raised = key == "rule.name" and len(self.tab.scenario.labels) > K
            self.tab.edit((key, shown), *[("K", K)] * raised)
            if shown and not raised:
                assert self.settings() == pytest.approx(before, abs=1e-9)
            self.tab.links[self.tab.path] = link
            self.tab.edit()

    @rule()
    def add_a_cluster(self):
        before = self.settings()
        if len(self.tab.priors) < 5:
            self.tab.edit(("clusters.add", ""))
            self.assert_stays(before, *matching(TIED, "clusters.add"))

    @rule(index=st.integers(0, 3))
    def remove_a_cluster(self, index):
        before = self.settings()
        self.tab.edit(("clusters.remove", index))
        self.assert_stays(before, r"clusters\..*|overlaps\..*|init\.[RQ]\..*")

    @rule()
    def pin(self):
        before, pins = self.settings(), self.tab.state.pins
        self.tab.edit(("pin.add", ""))
        assert self.settings() == before
        assert self.tab.state.pins.items() >= pins.items()

    @rule(path=st.sampled_from([LEARNING, EQUILIBRIUM, STUDIES]))
    def change_page(self, path):
        before = self.left[self.tab.path] = self.settings()
        now = self.tab.go(path).values
        assert {key: now[key] for key in before if re.fullmatch(DATA, key)} == pytest.approx(
            {key: value for key, value in before.items() if re.fullmatch(DATA, key)}, abs=1e-9
        )
        own = self.left.get(path, {})
        moved = any(now.get(key) != value for key, value in own.items() if re.fullmatch(DATA, key))
        rule_changed = own.get("rule.name") != now.get("rule.name")
        following = [r"init\.[RQ]\..*|prototypes\.\d|view\.cluster"] * moved + matching(
            TIED, "rule.name"
        ) * rule_changed
        self.assert_stays(own, DATA, r"priors\..*", *following)

    @rule(via=st.lists(st.sampled_from([LEARNING, EQUILIBRIUM, STUDIES]), min_size=1, max_size=2))
    def visit_and_return(self, via):
        path, state, links = self.tab.path, self.tab.state, dict(self.tab.links)
        last_with_time = self.tab.last_with_time
        assert self.tab.go(*via, path).state == state
        self.tab.links, self.tab.last_with_time = links, last_with_time

    @invariant()
    def the_priors_sum_to_one(self):
        assert sum(self.tab.priors) == pytest.approx(1, abs=1e-9)


TestBrowsing = Browsing.TestCase
TestBrowsing.settings = examples(40, stateful_step_count=30, phases=[Phase.generate])
