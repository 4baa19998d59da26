"""The headings in the menus of presets."""

import re

import pytest

from lvqdash.content.loader import built_in
from lvqdash.web.framework.scenario_page import preset_picker
from lvqdash.web.offline.elements import html_of
from lvqdash.web.site import SITE
from tests.web.asking import ask


def menu(presets):
    """Return the presets' names by their headings, as the HTML of a saved file has them."""
    groups = re.findall(r'<optgroup label="(.*?)">(.*?)</optgroup>', html_of(preset_picker(presets)))
    return {heading: re.findall(r'value="(.*?)"', options) for heading, options in groups}


@pytest.mark.parametrize("page", built_in().presets)
def test_each_preset_stands_once_under_its_group_and_the_default_comes_first(page):
    presets = built_in().presets[page]
    groups = menu(presets)
    listed = [(name, heading) for heading, names in groups.items() for name in names]
    assert sorted(listed) == [(name, preset.group) for name, preset in presets.items()]
    assert listed[0][0] == next(iter(presets))
    assert min(map(len, groups.values())) > 1


def test_a_lecturers_preset_joins_a_group_or_starts_one_or_comes_last(tmp_path, monkeypatch):
    monkeypatch.setenv("LVQDASH_CONTENT_DIR", str(tmp_path))
    link = ask(("eta", 0.123))["link"]
    for name, group in {"a": "", "b": 'group = "Plateaus"', "c": "group = '<b> $\\eta$'"}.items():
        (tmp_path / f"{name}.toml").write_text(f'title = "Mine"\n{group}\nlink = "http://localhost/#{link}"')
    groups = menu(SITE.content.load().presets["learning"])
    assert groups["Plateaus"] == ["07-plateau", "13-symmetric", "b"]
    assert list(groups.items())[-2:] == [("&lt;b&gt; η", ["c"]), ("More presets", ["a"])]
    assert ask(("preset", "a"))["values"]["eta"] == 0.123
