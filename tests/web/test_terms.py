import re
import tomllib

from lvqdash.content.loader import CONTENT, built_in
from lvqdash.rules import RULES
from lvqdash.status import Status
from lvqdash.web.panels.terms import terms
from lvqdash.web.site import PAGES
from tests.web.asking import ask

INTRODUCTIONS = tomllib.loads((CONTENT / "introductions.toml").read_text("utf-8"))


def test_each_page_is_introduced_in_two_sentences():
    assert list(INTRODUCTIONS) == list(PAGES)
    assert {len(re.findall(r"\.( |$)", entry["text"])) for entry in INTRODUCTIONS.values()} == {2}


def test_each_introduction_leads_to_a_lesson():
    assert {entry["lesson"] for entry in INTRODUCTIONS.values()} <= set(built_in().lessons)


def test_the_menu_and_the_glossary_name_each_rule_in_full():
    menu, glossary = ask(path="/playground")["slots"], ask(path="/lessons", link="view.reading=glossary")["slots"]
    for rule in RULES.values():
        assert (rule.titles[0] if rule.is_own else f"{rule.titles[0]}: {rule.full_name}") in menu
        assert rule.full_name[1:] in glossary
        assert "$" not in rule.summary
    assert "on-line k-means" in RULES["vq"].full_name


def test_each_way_that_a_run_can_end_is_a_term():
    known = {word.lower() for section in terms().values() for term in section for word in (term.name, *term.spellings)}
    assert set(Status) - known == {Status.OK, Status.FAILED}
