"""A saved file holds what the server would have answered."""

import base64
import gzip
import html
import json
import re

import pytest

import lvqdash
from benchmarks.heavy_links import HEAVIEST
from lvqdash.cli import main
from lvqdash.web.command import parts_of_file
from lvqdash.web.offline import plan
from tests.content.test_loader import MINE
from tests.support import scenario
from tests.web.asking import ask, dropped, finish

FIVE = HEAVIEST["Equilibrium, K = 5, twelve clusters"].link
LINK = ask(("pin.add", ""), ("eta", 0.3), ("view.title", "</script>"), ("view.question", "Why?"), ("view.hide", True))[
    "link"
]


@pytest.fixture(autouse=True)
def few_positions(monkeypatch, tmp_path):
    monkeypatch.setattr("lvqdash.web.offline.survey.MOST_POSITIONS", {1: 8, 2: 4})
    monkeypatch.setenv("LVQDASH_CACHE_DIR", str(tmp_path / "cache"))


def saved(source, *sliders):
    parts = list(parts_of_file(str(source), sliders))
    assert [share for _, share in parts] == sorted(share for _, share in parts)
    return "".join(text for text, _ in parts)


def scenes_in(text):
    return json.loads(html.unescape(re.search(r'<div id="contents" hidden>(.*)</div>', text)[1]))["scenes"]


def replies_in(text, state):
    replies = {}
    for block in re.findall(rf'data-state="{state}" data-link="[^"]*">([^<]*)<', text):
        listed, record = gzip.decompress(base64.b64decode(block)).decode().split("\n")
        pieces, arrays = re.split(r'(?<="bdata":)(\d+)', record), json.loads(listed)
        pieces[1::2] = [json.dumps(arrays[int(index)]) for index in pieces[1::2]]
        replies |= json.loads("".join(pieces))["replies"]
    return replies


def same(reply):
    return json.loads(json.dumps({key: reply[key] for key in ("figures", "texts", "values", "timeline", "link")}))


@pytest.mark.parametrize(("most_drawing", "blocks"), [(70_000, 1), (25_000, 3)])
def test_each_state_is_the_servers_in_each_look_and_the_file_opens_its_page(most_drawing, blocks, monkeypatch):
    monkeypatch.setattr("lvqdash.web.offline.states._MOST_DRAWING", most_drawing)
    text = saved(f"https://example.org/lvq/?projector#{LINK}", "clusters.0.p")
    values = scenes_in(text)["1"]["clusters.0.p"]
    assert text.count("data-state=") == blocks * len(values) >= 5
    for index, (look, request) in enumerate(
        {"dark compact": {"dark": True, "compact": True}, "light projector": {"projector": True}}.items(), 1
    ):
        hidden, shown = (replies_in(text, f"1 {index}")[name] for name in (look, f"revealed {look}"))
        edit = ("clusters.0.p", values[index])
        assert same(hidden) == same(ask(edit, link=LINK, **request))
        assert same(shown) == same(ask(edit, ("view.hide", "false"), link=LINK, **request))
    assert dropped(text.encode()[:1_000_001])["link"] == LINK
    assert text.count("</script>") == text.count("<script")


def test_a_request_draws_one_piece_of_a_state_that_is_cut(monkeypatch):
    monkeypatch.setattr("lvqdash.web.offline.states._MOST_DRAWING", 25_000)
    assert max(text.count("data-state=") for text, _ in parts_of_file(f"/#{LINK}", ["clusters.0.p"])) == 1


def test_long_work_is_whole_in_a_file_and_needs_no_cache(monkeypatch):
    monkeypatch.setenv("LVQDASH_CACHE_MB", "0")
    link = ask(("view.simulate", True), ("view.N", 2000), ("view.runs", 3), ("alpha_max", 20))["link"]
    text = saved(f"/#{link}", "view.log_time")
    live = finish(("view.log_time", True), link=link)
    assert ("3\xa0simulated runs give" in live["texts"]["headline"], live["values"]["view.N"]) == (True, 2000)
    assert same(replies_in(text, "1 1")["light wide"]) == same(live)


def test_a_full_file_has_fewer_positions_and_one_without_room_for_a_few_is_refused(monkeypatch):
    monkeypatch.setattr("lvqdash.web.offline.survey.MOST_POSITIONS", {1: 40})
    monkeypatch.setitem(plan._MOST_BYTES, 1, 2_900_000)
    text = saved("http://localhost/")
    assert 5 <= len(scenes_in(text)["1"]["eta"]) == text.count("data-state=") < 20
    assert len(text.encode()) < 2_900_000
    monkeypatch.setitem(plan._MOST_BYTES, 1, 2_200_000)
    with pytest.raises(ValueError, match=r"even a few positions would make a file of about 2\.\d MB, .* is 2\.2 MB"):
        saved("http://localhost/")


def test_the_command_saves_the_page_of_a_scenario_file(tmp_path, capsys):
    source, output = tmp_path / "mine.json", tmp_path / "out.html"
    source.write_text(json.dumps(scenario(eta=0.37)))
    assert main(["export", str(source), "-o", str(output), "--sliders", "K"]) == 0
    assert lvqdash.run(output).scenario.eta == 0.37
    source.write_text(json.dumps(scenario(eta=-1)))
    assert main(["export", str(source), "-o", str(output)]) == 2
    assert "lvqdash: eta: " in capsys.readouterr().err


def test_the_command_saves_a_lecturers_lesson_with_the_chosen_slider(tmp_path):
    (tmp_path / "week 3.toml").write_text(
        MINE.replace('["eta"]', '["eta", "player", "K"]').replace('question = "Well?"', "")
    )
    assert main(["export", str(tmp_path / "week 3.toml"), "-o", str(tmp_path / "out.html"), "--sliders", "K"]) == 0
    scenes = scenes_in((tmp_path / "out.html").read_text("utf-8"))
    assert scenes == {"1": {"K": [2, 5, 3, 4]}, "glossary": {}, "answers": {}}


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([f"/#{LINK}", "--sliders", "etta"], "this page shows no slider 'etta'; did you mean 'eta'?"),
        ([f"/#{LINK}", "--sliders", "eta,K,drift"], "one or two working sliders, not 3"),
        ([f"/#{LINK}".replace("0.3", "-1")], "the link is damaged"),
        ([f"/#{LINK}".replace("eta=0.3", "eta.times=0,1&eta.values=1,2"), "--sliders", "eta"], "no single value"),
        (["http://localhost/gallery"], "only a lesson or a page with sliders"),
        (["/lessons#v=1&view.lesson=2-window&end"], "did you mean '2-windows'?"),
        (["/lessons#v=1&view.lesson=2-windows&end", "--sliders", "eta"], "no step has the slider 'eta'"),
        ([f"/equilibrium#{FIVE}", "--sliders", "clusters.0.p,lambda"], "even a few positions would take about"),
        (["gone.toml"], "gone.toml: cannot be read: No such file"),
        ([f"/#{LINK}", "-o", "page.csv"], "must end in .html"),
    ],
)
def test_the_command_names_what_is_wrong_and_writes_nothing(words, message, tmp_path, capsys):
    (output := tmp_path / "page.html").write_text("mine")
    assert main(["export", "-o", str(output), *words]) == 2
    assert message in capsys.readouterr().err
    assert output.read_text() == "mine"


@pytest.mark.parametrize("progress", [{"states": -1}, {"surveys": [{}]}, {"surveys": [{"axes": [], "seconds": 0}] * 2}])
def test_damaged_progress_is_refused(progress):
    assert "problem" in ask(dialog={"kind": "file", "text": f"/#{LINK}", "progress": progress})["dialog"]
