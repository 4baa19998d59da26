"""Answers outlast a lecturer's edits and a browser's forgetting."""

import csv
import io
import json
import zlib

import pytest

from lvqdash.cli import main
from tests.content.samples import CHOICE, NUMBER, lesson, step
from tests.driver import Visitor
from tests.support import ONE_WORKER, Server

ANSWERS = "/lessons#view.lesson=week&view.reading=answers"
OTHER_NUMBER = NUMBER.replace("eta = 1", "eta = 2")


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    folder = tmp_path_factory.mktemp("content")
    with Server(tmp_path_factory.mktemp("server"), ONE_WORKER, {"LVQDASH_CONTENT_DIR": str(folder)}) as server:
        yield server.url, lambda *steps: (folder / "week.toml").write_text(lesson(*steps), "utf-8")


def listed(visitor):
    visitor.page.goto("about:blank")
    return [row.split("\n")[0] for row in visitor.open(ANSWERS).page.locator(".given").all_inner_texts()]


def until_noted(visitor, words):
    return visitor.until("(words) => document.getElementById('notice-text').textContent.includes(words)", words)


def test_answers_follow_their_questions_and_come_back_from_a_download(visit, course):
    origin, week = course
    week(CHOICE, NUMBER)
    student = visit("/lessons#view.lesson=week", origin).click("=2; or not")
    student.page.locator("#guess-1").click()
    student.settle().click("Next step", "link").type("Your number", "0.24")

    week(step(), CHOICE, NUMBER)
    assert (listed(student)[1], student.page.locator(".given b math").count()) == ("0.24", 1)
    student.box("Name").fill("Ada")
    saved = student.download("Download")
    student.page.get_by_role("link", name="Open this state").last.click()
    assert (student.settle().text("#verdict"), student.text(".steps [aria-current]")) == ("Right.", "3")

    rows = list(csv.reader(io.StringIO(saved.decode("utf-8-sig"))))
    csv.writer(resaved := io.StringIO(), delimiter=";").writerows(rows)
    other = visit(ANSWERS, origin)
    file = {"name": "answers.csv", "mimeType": "text/csv", "buffer": resaved.getvalue().encode()}
    other.page.locator("#answers-file").set_input_files(file)
    assert until_noted(other, "loaded from answers.csv: 2.").download("Download") == saved

    week(CHOICE, OTHER_NUMBER)
    assert listed(student)[1] == "Not answered"
    assert "1 of 2 answered" in student.open("/lessons").page.get_by_role("link", name="Week").inner_text()
    third = visit("/", origin).drop("answers.csv", saved)
    assert "have changed or are not on this page: 1." in until_noted(third, "answers.csv: 1.").notice


@pytest.mark.slow
def test_answers_of_format_1_are_migrated_from_the_browser_and_from_a_download(visit, course):
    origin, week = course
    week(step(), NUMBER, OTHER_NUMBER)
    rule = {"of": "best_linear_error", "with": {}, "tolerance": 0.005, "relative": False}
    wording = f"{zlib.crc32(repr(['How large?', (), None, rule]).encode()):x}"
    student = visit("/", origin)
    for number, typed in (1, "0.24"), (2, "0.5"):
        link = f"v=1&view.lesson=week&view.step={number}&view.guess=1&view.typed={typed}&end"
        record = {"given": typed, "verdict": "right", "first": typed, "tries": 1, "time": "2026-12-01T10:00:00.000Z"}
        stored = [f"answer:week:{number}:{wording}", json.dumps(record | {"link": link})]
        student.page.evaluate("([key, value]) => localStorage.setItem(key, value)", stored)
    assert listed(student) == ["0.24", "0.5"]
    student.page.get_by_role("link", name="Open this state").last.click()
    assert (student.settle().text("#verdict"), student.text(".steps [aria-current]")) == ("Not quite.", "3")
    assert listed(student) and "not right" in student.page.locator(".given").last.inner_text()

    week(step(), NUMBER)
    old_file = (
        "name,lesson,step,question,answer,verdict,first_answer,tries,time,link\r\n"
        '"","Week","1","How large?","0.24","right","0.3","2","2026-12-01T10:00:00.000Z",'
        '"https://example.org/lessons#v=1&view.lesson=week&view.guess=1&view.typed=0.24&end"\r\n'
    )
    other = until_noted(visit(ANSWERS, origin).drop("answers.csv", old_file.encode()), "answers.csv: 1.")
    other.page.get_by_role("link", name="Open this state").click()
    assert (other.settle().text("#verdict"), other.text(".steps [aria-current]")) == ("Right.", "2")


@pytest.mark.slow
def test_a_link_finds_its_question_in_another_saved_copy_of_the_lesson(browser, tmp_path):
    def saved(*steps):
        (tmp_path / "week.toml").write_text(lesson(*(each.replace("['eta']", "[]") for each in steps)), "utf-8")
        assert main(["export", str(tmp_path / "week.toml"), "-o", str(tmp_path / "week.html")]) == 0
        return Visitor(browser, (tmp_path / "week.html").as_uri())

    student = saved(NUMBER).open("").type("Your number", "0.24")
    link = student.link.removeprefix(student.origin)
    moved = saved(CHOICE, NUMBER).open(link)
    assert (moved.text("#verdict"), moved.text(".steps [aria-current]")) == ("Right.", "2")
    changed = saved(OTHER_NUMBER).open(link)
    assert (changed.page.locator("#verdict").count(), "does not have the question" in changed.notice) == (0, True)
    for reader in student, moved, changed:
        reader.page.context.close()
        assert reader.errors == []
