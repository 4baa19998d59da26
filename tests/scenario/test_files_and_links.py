import json
import re
from urllib.parse import quote

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lvqdash import ScenarioError
from lvqdash.content.loader import CONTENT
from lvqdash.scenario import read_scenario
from lvqdash.scenario.files import read_file
from lvqdash.scenario.links import Link, read_link, write_link
from lvqdash.scenario.text import decode
from lvqdash.web.site import SCENARIO_PAGES
from tests.properties import examples, unless_refused
from tests.strategies import learners
from tests.support import scenario, scenario_of_file, scenario_of_link
from tests.web.asking import opened

CLEAN = scenario(clusters=[{"p": 0.7}, {"p": 0.3}])
JSON = json.dumps(CLEAN, indent=1)
TOML = '# η\neta = 0.1\ntimes = [1, 10, 40]\n[rule]\nname = "lvq21"\ndelta = 1\n'
TOML += "[[clusters]]\np = 0.7\n[[clusters]]\np = 0.3\n"
LINK = "v=1&clusters.0.p=0.7&clusters.1.p=0.3&rule.name=lvq21&rule.delta=1&eta=0.1&times=1,10,40&end"
TYPED = '{"Clusters": [{"P": "0,7"}, {"p": " .3"}], "RULE": {"Name": "LVQ 2.1", "delta": "1"}, '
TYPED += '"eta": "1e-1", "times": [1, "10", 40.0]}'


@pytest.mark.parametrize(
    "text",
    [JSON, TOML, TYPED, f"https://example.org/lvq/#{LINK}\n", f"```toml\n{TOML}```\n"],
    ids=["json", "toml", "typed", "link", "fenced"],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-16-le", "utf-32"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"], ids=["lf", "crlf", "cr"])
def test_a_file_as_people_save_it(text, encoding, newline):
    mark = "\ufeff" if encoding in ("utf-16-be", "utf-16-le") else ""
    assert scenario_of_file((mark + text).replace("\n", newline).encode(encoding)) == read_scenario(CLEAN)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b" ", "the file is empty"),
        (b'{"eta": 1,\n}', "line 2, column 1: a comma before the closing bracket|line 1, column 10"),
        (b'{"eta": 0,5}', "a decimal comma must be a point"),
        (b"eta = 0,5", "a decimal comma must be a point"),
        ("{“eta”: 1}".encode("cp1252"), "curly quotes"),
        (b'// mine\n{"eta": 1}', "JSON has no comments"),
        (b'{"eta": 1, "eta": 2}', "eta: is given twice"),
        (b"[1, 2]", "must be a table of keys"),
        (b'{"a":' * 100_000, "nested too deeply"),
        (b" " * 1_000_001, "larger than 1,000,000 bytes"),
        (b"PK\x03\x04\x00\x00binary", "not a text file"),
    ],
    ids=range(11),
)
def test_a_bad_file_has_its_cause_named(content, cause):
    with pytest.raises(ScenarioError, match=cause):
        scenario_of_file(content)


@pytest.mark.parametrize(
    "pasted", [LINK, LINK + ").", LINK.replace("&", "&amp;"), quote(LINK), LINK[:40] + "\n " + LINK[40:]]
)
def test_a_link_as_mail_and_chat_deliver_it(pasted):
    assert scenario_of_link(f"http://example.org/#{pasted}") == read_scenario(CLEAN)


@examples(60)
@given(learners(), st.lists(learners(), max_size=3))
def test_a_link_restores_the_scenario_and_its_pins(fields, pins):
    typed = [read_scenario(each) for each in (fields, *pins, fields)]
    link = read_link(write_link(Link(typed[0].brief(), pins={n: pin.brief() for n, pin in enumerate(typed[1:], 1)})))
    assert link.faults == []
    assert [read_scenario(each) for each in (link.scenario, *link.pins.values())] == typed


@pytest.mark.parametrize("label", ["a&b=c,d#e", "<b>é %41</b>", "null", "end", -1])
def test_any_label_survives_a_link(label):
    typed = read_scenario(scenario(clusters=[{"p": 0.5, "label": label}, {"p": 0.5}], prototypes=[2, label]))
    assert scenario_of_link("#" + write_link(Link(typed.to_dict()))) == typed


def test_a_damaged_link_keeps_what_is_sound():
    state, faults = opened(LINK.replace("eta=0.1", "eta=fast&colour=red&view.tab=none&pin1.rule.delta=3"))
    assert (state.scenario.rule.delta, state.scenario.alpha_max, state.pins[1].rule.delta) == (1, 40, 3)
    named = ("there is no setting 'colour'", "the learning rate η must be a number", "for the tab, 'none' is not known")
    assert [fault[: len(words)] for fault, words in zip(faults, named, strict=True)] == list(named)


def test_a_link_cut_anywhere_says_so():
    for length in range(4, len(LINK)):
        assert "cut short" in opened(LINK[:length])[1][0]


def mutations(text, pieces):
    """The text with a few stretches replaced."""
    splice = st.tuples(
        st.integers(0, len(text)), st.integers(0, 8), st.one_of(st.sampled_from(pieces), st.text(max_size=4))
    )

    def apply(splices):
        changed = text
        for start, length, piece in splices:
            changed = changed[:start] + piece + changed[start + length :]
        return changed

    return st.lists(splice, min_size=1, max_size=4).map(apply)


@examples(400)
@given(
    st.sampled_from([page.path for page in SCENARIO_PAGES.values()]),
    mutations(
        LINK,
        ["&", "=", ".", ",", "%", "&pin1.", "&view.", "&K=3", "&init.R.0=", ".times=1", "&overlaps=", "1e999", "²"],
    ),
)
def test_any_link_opens(path, fragment):
    state, _ = opened(fragment, path)
    assert opened(write_link(state.link()), path) == (state, [])


PIECES = ["[", "]", "{}", '"', "null", "true", "1e999", "NaN", "-", "[[1]]", "1979-05-27"]


def with_another_number(text):
    """Nearly every random splice breaks the syntax. These reach the checks of the values."""
    places = st.sampled_from([found.span() for found in re.finditer(r"\d[\d.]*", text)])
    numbers = st.sampled_from(["0", "1", "2", "0.5", "3e1", "1e-300", "1e999", "-1", '"0,25"'])
    return st.builds(lambda place, number: text[: place[0]] + number + text[place[1] :], places, numbers)


MANGLED_FILES = st.one_of(
    mutations(JSON, PIECES), mutations(TOML, PIECES), with_another_number(JSON), with_another_number(TOML)
).map(str.encode)


@unless_refused(MANGLED_FILES, scenario_of_file, 800, least_accepted=0.04)
def test_any_file_is_read_or_refused(typed):
    assert read_scenario(typed.to_dict()) == typed


def test_a_start_that_is_spelt_out_keeps_the_usual_asymmetry_in_a_link():
    typed = read_scenario(scenario(rule="vq", init={"R": [[1, 0], [1, 0]], "asymmetry": 1e-3}))
    assert scenario_of_link("#" + write_link(Link(typed.brief()))) == typed


@pytest.mark.parametrize("label", ["w₂", "Größe", "ÀÉÎÕÜÇÑ", "α̃ → 0", "猫", "½ € µ", "maçã", "väärä"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-32", "cp1252"])
def test_a_label_is_read_in_its_encoding(label, encoding):
    fields = scenario(clusters=[{"p": 0.5, "label": label}, {"p": 0.5}])
    content = json.dumps(fields, ensure_ascii=False).encode(encoding, "replace")
    assert scenario_of_file(content).classes[0] == label.encode(encoding, "replace").decode(encoding)


def test_text_full_of_symbols_is_not_taken_for_another_encoding():
    assert [path.name for path in CONTENT.rglob("*.toml") if decode(path.read_bytes()) != path.read_text("utf-8")] == []


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r", "\r\r\n"])
def test_a_blank_line_survives_every_kind_of_line_end(end):
    assert decode(f"one{end}{end}two{end}".encode()) == "one\n\ntwo\n"


@pytest.mark.parametrize(
    ("text", "line"),
    [('{\n"eta": 1,\n}', 3), ("eta = 1\nK = \n", 2), ("eta = [\n1,\n\n", 2), ('{"at line 7": 1, "at line 7": 2}', 0)],
)
def test_a_file_that_cannot_be_parsed_gives_its_line(text, line):
    with pytest.raises(ScenarioError) as raised:
        read_file(text.encode())
    assert raised.value.line == line
