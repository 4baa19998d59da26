"""The study "Training set" in a browser."""

import pytest

from tests.browser.test_devices import is_uncovered


def test_a_rule_without_a_theory_leads_to_one_that_has_it_and_to_the_simulation(visit):
    visitor = visit("/studies").click("Training set", "radio")
    assert "RSLVQ" in visitor.text(".headline")
    visitor.page.go_back()
    assert visitor.settle().text(".headline").startswith("LVQ 2.1")
    visitor.open("/studies#view.study=training_set").click("Learning")
    assert "training error" in dict(visitor.traces("curve"))
    visitor.page.go_back()
    visitor.settle().click("Use RSLVQ").type("Weight decay κ", "1e-5").type("Training set α", 2)
    assert "gets 0\N{NO-BREAK SPACE}% of them wrong" in visitor.text(".headline")
    assert not visitor.slider("Learning rate η").is_visible()
    before = dict(visitor.traces("errors"))["training error"]
    visitor.drag("Weight decay κ", 0.02, 0.8, steps=10, release=False)
    assert (before[22], dict(visitor.traces("errors"))["training error"][22] > 0.03) == (0, True)
    visitor.page.mouse.up()
    (_, decays), (_, errors) = (visitor.settle().traces("decay", axis)[1] for axis in "xy")
    visitor.click_point("decay", decays[15], errors[15])
    assert (visitor.box("Weight decay κ").input_value(), visitor.cut()) == ("0.01", [])


@pytest.mark.slow
def test_a_click_on_the_phase_diagram_goes_there_and_back_returns(visit):
    visitor = visit("/studies").choose("Preset", "Clusters in noise")
    assert "glass" in visitor.text(".headline")
    visitor.click_point("phases", 14, 6)
    assert "unspecialised" in visitor.text(".headline")
    assert (visitor.box("Inverse temperature β").input_value(), visitor.cut()) == ("0.167", [])
    visitor.page.go_back()
    assert "glass" in visitor.settle().text(".headline")


@pytest.mark.slow
def test_on_a_phone_both_plots_stay_in_view_while_the_decay_moves(visit):
    visitor = visit("/studies", phone=True).choose("Preset", "How many examples are enough?")
    visitor.drag("Weight decay κ", 0.1, 0.8, steps=3)
    parts = visitor.page.locator(".summary, .main-plots .card").all()
    assert ([is_uncovered(part) for part in parts], visitor.cut()) == ([True] * 3, [])
