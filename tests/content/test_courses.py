"""The courses, the links between lessons, and the plans of the lectures."""

import html
import json
import re

import pytest

from lvqdash.content.loader import CONTENT, built_in
from lvqdash.scenario.links import read_link
from lvqdash.web.framework.markup import markdown, markdown_faults
from lvqdash.web.offline.elements import html_of
from lvqdash.web.site import SITE
from tests.content.samples import CHOICE, lesson
from tests.web.asking import ask, at_step

COURSES, LESSONS = built_in().courses, built_in().lessons
NOTES = (CONTENT / "teachers.md").read_text("utf-8")
PLANS = [part for part in NOTES.split("### ") if part.startswith("A lecture")]
TEXTS = [text for each in LESSONS.values() for step in each.steps for text in (each.summary, step.words, step.answer)]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("LVQDASH_CONTENT_DIR", str(tmp_path))
    return tmp_path


def links_in(source):
    """Return the path and the address of each link in some Markdown."""
    return re.findall(r'<a data-path="(.*?)" href="(.*?)"', html.unescape(markdown(source).source))


def elements(node, **wanted):
    """Yield the properties of each element in a reply's slots that has the wanted ones."""
    if isinstance(node, dict) and wanted.items() <= node.items():
        yield node
    if isinstance(node, (dict, list)):
        for child in node.values() if isinstance(node, dict) else node:
            yield from elements(child, **wanted)


def words_of(kind, link=""):
    slots = json.loads(ask(path="/lessons", link=link)["slots"])
    return [each["children"] for each in elements(slots, className=kind)]


def lesson_after(name, steps):
    (onward,) = elements(json.loads(at_step(name, steps)["slots"]), id="next")
    return read_link(onward["href"].partition("#")[2]).view.get("lesson")


def test_every_lesson_belongs_to_one_course():
    listed = [name for course in COURSES for name in course.lessons]
    assert sorted(listed) == sorted(path.stem for path in (CONTENT / "lessons").glob("*.toml"))


def test_each_course_counts_from_one_in_the_list_in_the_answers_and_on_a_sheet():
    places = [(course.title, number) for course in COURSES for number in range(1, len(course.lessons) + 1)]
    assert words_of("number") == [str(number) for _, number in places]
    assert words_of("of-course", "view.reading=answers") == [f"{title}, lesson {number}" for title, number in places]
    assert words_of("of-course", "view.lesson=11-judging&view.reading=sheet") == ["Prototypes in practice, lesson 3"]


@pytest.mark.parametrize(
    ("name", "following"), [("0-k-means", "10-without-labels"), ("14-drift", None), ("8-overfitting", None)]
)
def test_the_next_lesson_is_that_of_the_course(name, following):
    assert lesson_after(name, len(LESSONS[name].steps)) == following


def test_a_teachers_lessons_follow_the_courses_by_name_and_leave_ours_as_they_are(folder):
    for name in ("2-late", "10-early", "2-windows"):
        (folder / f"{name}.toml").write_text(lesson(CHOICE))
    content = SITE.content.load()
    *ours, more = content.courses
    assert (ours, more.lessons, content.lessons["2-windows"]) == (COURSES, ("10-early", "2-late"), LESSONS["2-windows"])
    assert content.faults == ["2-windows.toml: another file has the name 2-windows; rename this one"]
    assert [lesson_after(name, 1) for name in more.lessons] == ["2-late", None]
    assert words_of("number")[len(LESSONS) :] == ["1", "2"]
    assert "view.lesson=2-late&view.reading=key" in ask(path="/lessons", link="view.reading=teachers")["slots"]


def test_no_text_names_a_lesson_by_its_number():
    assert [text for text in [NOTES, *TEXTS] if re.search(r"[Ll]essons? \d", text)] == []


@pytest.mark.parametrize(("course", "plan"), list(zip(COURSES, PLANS, strict=True)), ids=["practice", "physics"])
def test_a_lecture_takes_90_minutes_and_draws_on_each_lesson_of_its_course(course, plan):
    assert sum(map(int, re.findall(r"^\| (\d+) \|", plan, re.MULTILINE))) == 90
    assert set(re.findall(r"lesson:([\w-]+)", plan)) == set(course.lessons)


def test_every_link_in_the_plans_and_the_lessons_opens():
    for source in [NOTES, *TEXTS]:
        targets = re.findall(r"\]\((.*?)\)", source)
        for target, (path, address) in zip(targets, links_in(source), strict=True):
            link = address.removeprefix(f"{path}#")
            if target.startswith("lesson:"):
                view = read_link(link).view
                assert (path, int(view["step"]) <= len(LESSONS[view["lesson"]].steps)) == ("/lessons", True)
            else:
                reply = ask(path=path, link=link)
                assert (reply["faults"], reply["values"]["preset"]) == ([], target.partition("/")[2])


def test_a_link_heeds_the_prefix_and_is_plain_text_in_a_saved_file(monkeypatch):
    monkeypatch.setenv("LVQDASH_URL_PREFIX", "/lvq/")
    source = "[*This*](lesson:2-windows/3), [that](preset:learning/11-drift) and [more](https://example.org)"
    (_, step), (path, preset) = links_in(source)
    assert step == "/lvq/lessons#v=1&view.lesson=2-windows&view.step=3&end"
    assert (path, preset.startswith("/lvq/#v=1&")) == ("/", True)
    assert '<em>This</em>, that and <a href="https://example.org">more</a>' in html_of(markdown(source))


def test_on_paper_a_link_gives_the_lessons_number_in_its_course_or_the_presets_page():
    source = markdown(
        "[a](lesson:11-judging/2) [b](lesson:14-drift) [c](preset:learning/15-switch) [d](lesson:mine)"
    ).source
    found = re.findall(r'data-on-paper="(.*?)"', source)
    assert found == ["lesson 3, step 2", "lesson 7", "Learning: The priors switch", ""]


@pytest.mark.parametrize("target", ["preset:learning/none", "preset:11-drift", "lesson:2-windows/two", "lesson:"])
def test_a_link_that_leads_nowhere_is_a_fault(target):
    (fault,) = markdown_faults(f"[Here]({target})")
    assert fault.startswith(f"the link to {target} leads nowhere")
    assert "href" not in markdown(f"[Here]({target})").source
