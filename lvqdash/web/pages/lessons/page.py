"""The lessons: their list, their steps, the glossary and the page for teachers."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated, Any

from dash import html

from lvqdash.content.loader import CONTENT, Content
from lvqdash.content.schema import Lesson, Step
from lvqdash.figures.theme import Theme
from lvqdash.scenario.links import Address, Link, repaired, write_link
from lvqdash.schema.errors import ScenarioError, quoted, suggestion
from lvqdash.schema.model import Model
from lvqdash.schema.values import one_of, text, whole
from lvqdash.web.framework import controls
from lvqdash.web.framework.context import Context
from lvqdash.web.framework.excerpt import excerpt, with_only
from lvqdash.web.framework.jobs import RequestRunner
from lvqdash.web.framework.markup import markdown
from lvqdash.web.framework.page import Edits, Page
from lvqdash.web.framework.scenario_page import ScenarioPage, preset_picker
from lvqdash.web.framework.screen import Answer, Slot
from lvqdash.web.framework.wording import in_words
from lvqdash.web.pages.lessons.glossary import glossary
from lvqdash.web.server.cache import Cache

_TEXTS = {"glossary": "Glossary of symbols", "teachers": "For teachers"}


class Place(Model):
    """Where the reader is. The rest of a link is the state of the step's figure, once that has been changed."""

    lesson: Annotated[str, text(60)] = ""
    step: Annotated[int, whole(1, 1000)] = 1
    guess: Annotated[int, whole(0, 6)] = 0
    reading: Annotated[str, one_of("lessons", *_TEXTS)] = "lessons"


def _to(words: Any, kind: str | None = None, marks: Mapping[str, Any] = {}, **place: Any) -> html.A:
    return controls.anchor(words, Lessons.path, write_link(Link(view=place)), kind, **marks)


def _with_place(link: Link, place: Place) -> Link:
    return replace(link, view=link.view | place.model_dump(exclude_defaults=True))


def _question(step: Step) -> html.Div | None:
    if not step.question:
        return None
    choices = [
        controls.button("guess", controls.rich(choice), number, kind="choice")
        for number, choice in enumerate(step.choices or ["I have made my prediction"], 1)
    ]
    return html.Div([html.H3("Predict"), markdown(step.question), *choices], className="question")


def _answer(step: Step, guess: int) -> html.Div | None:
    if not guess or not step.question:
        return None
    verdict, right = list[Any](), guess == step.correct
    if step.choices and step.correct:
        verdict = ["Yes. "] if right else ["Not quite. The answer: ", *controls.rich(step.choices[step.correct - 1])]
    return html.Div([html.P(html.B(verdict)), markdown(step.answer)], className="answer" + " right" * right)


class Lessons(Page):
    path, title = "/lessons", "Lessons"

    def __init__(self, pages: Mapping[str, ScenarioPage[Any, Any]]) -> None:
        self.pages = pages

    def check(self, lesson: Lesson) -> None:
        """Raises a `ScenarioError` if a step asks its page for what that does not have."""
        for index, step in enumerate(lesson.steps):
            page, runner = self.pages[step.page], RequestRunner(Cache.none(), {}, advance=False)
            undrawn = Context(Theme(), runner, in_view=dict.fromkeys(step.plots, False), only=step.plots)
            try:
                screen = page.show(page.read(step.as_link()), undrawn)
                for key, wanted, known in (
                    ("plots", step.plots, screen.plots),
                    ("reveals", step.reveals, screen.plots),
                    ("sliders", step.sliders, screen.values),
                ):
                    for name in set(wanted) - set(known):
                        raise ScenarioError(f"this step has no {quoted(name)}; {suggestion(name, known)}", key)
            except ScenarioError as error:
                raise error.within("steps", index) from None

    def _list(self, content: Content) -> html.Div:
        tiles = [
            _to([
                html.Span(number, className="number"), html.H3(lesson.title), html.P(controls.rich(lesson.summary)),
                html.Small(f"{len(lesson.steps)} step{'s' * (len(lesson.steps) > 1)}"),
            ], "card tile", lesson=name)
            for number, (name, lesson) in enumerate(content.lessons.items(), 1)
        ]  # fmt: skip
        faults = [html.Li(fault) for fault in content.faults]
        return html.Div([
            html.H2("Lessons"),
            html.P("Each takes about ten minutes and builds on the one before. Predict first, then move the sliders."),
            html.Div(tiles, className="tiles"),
            html.P([_to(title, "button", reading=key) for key, title in _TEXTS.items()], className="row"),
            html.Div([html.H3("Files that were left out"), html.Ul(faults)], className="faults") if faults else None,
        ], className="reading lessons")  # fmt: skip

    def _text(self, place: Place, link: Link) -> html.Div:
        key, work = place.reading, write_link(_with_place(link, place.model_copy(update={"reading": "lessons"})))
        back = controls.anchor("← Back to the step", self.path, work) if place.lesson else _to("← All lessons")
        body = glossary() if key == "glossary" else [markdown((CONTENT / "teachers.md").read_text("utf-8"))]
        return html.Div([back, html.H2(_TEXTS[key]), html.Div(body)], className="reading narrow")

    def _guide(self, place: Place, lessons: Mapping[str, Lesson], answer: Any) -> html.Section:
        names, lesson = list(lessons), lessons[place.lesson]
        step, count, here = lesson.steps[place.step - 1], len(lesson.steps), {"lesson": place.lesson}
        dots = [
            _to(
                number,
                None,
                controls.attributes(aria_current="step" if number == place.step else None),
                **here,
                step=number,
            )
            for number in range(1, count + 1)
        ]
        following, forward = names[names.index(place.lesson) + 1 :], {"id": "next"}
        if place.step < count:
            onward = _to("Next step", "button primary", forward, **here, step=place.step + 1)
        elif following:
            onward = _to("Next lesson", "button primary", forward, lesson=following[0])
        else:
            onward = _to("All lessons", "button primary", forward)
        back = _to("Back", "button", {"id": "back"}, **here, step=place.step - 1) if place.step > 1 else html.Span()
        symbols = _to("Glossary", None, {"data-link": "glossary"}, reading="glossary", **here, step=place.step)
        return html.Section([
            html.P([_to("Lessons"), " › ", lesson.title], className="aside"),
            html.Nav(dots, className="steps", **controls.attributes(aria_label="Steps")),
            html.H2(controls.rich(step.title)),
            markdown(step.words),
            _question(step),
            html.Div(answer, role="status"),
            html.Div([back, symbols, onward], className="onward"),
        ], className="guide", **controls.attributes(aria_label="The lesson"))  # fmt: skip

    def _step(self, place: Place, link: Link, edits: Edits, context: Context) -> Answer:
        content = context.content()
        step = content.lessons[place.lesson].steps[place.step - 1]
        page, plots = self.pages[step.page], step.plots + step.reveals * bool(place.guess)
        if not link.has_scenario or any(key == "reset" for key, _ in edits):
            link, edits = step.as_link(), [edit for edit in edits if edit[0] != "reset"]
        state, faults = page.open(link)
        revision = page.revised(state, edits, context)
        state, first = revision.state, page.read(step.as_link())
        shown, changed = with_only(step.sliders, page.show(state, context.showing(plots))), state != first
        link = replace(state.link(), faults=faults) if changed else Link()
        glossary_link = write_link(_with_place(link, place.model_copy(update={"reading": "glossary"})))
        screen = replace(
            shown,
            headline=shown.headline if step.headline or (place.guess and step.reveals) else "",
            remark="",
            values=shown.values | {"guess": place.guess} | ({"reset": True} if changed else {}),
            slots=shown.slots | {"answer": Slot([place.guess, step.answer], lambda: _answer(step, place.guess))},
            cursor=state.view.cursor if shown.timeline else shown.cursor,
            links={"whole": page.address(state), "glossary": Address(self.path, glossary_link)},
        )

        def frame() -> html.Div:
            reset = controls.button("reset", "Reset the sliders", kind="quiet", **{"data-control": "reset"})
            tools = html.Div([reset, controls.button("whole", "Open with all controls", kind="quiet")], className="row")
            whole = page.frame(preset_picker(content.presets[page.name]), screen.slot)
            shown = html.Div([excerpt(whole, plots, step.sliders), tools], className="lesson-plots")
            return html.Div([self._guide(place, content.lessons, screen.slot("answer")), shown], className="lesson")

        shape = [place.lesson, place.step, repr(step), plots, list(screen.slots)]
        return Answer(
            link,
            Slot(shape, frame),
            screen,
            revision.refused,
            lambda _: page.address(state),
            revision.notes,
            state.subject,
        )

    def respond(self, link: Link, edits: Edits, context: Context) -> Answer:
        given = {key: link.view.pop(key) for key in Place.known_keys() if key in link.view}
        place, errors = repaired(Place, given | {key: value for key, value in edits if key == "guess"}, {})
        content, faults, link.faults = context.content(), [*link.faults, *map(in_words, errors)], []
        if place.lesson and place.step > len(getattr(content.lessons.get(place.lesson), "steps", ())):
            faults.append(f"there is no step {place.step} of a lesson {quoted(place.lesson)}")
            place, link = Place(lesson=place.lesson) if place.lesson in content.lessons else Place(), Link()
        if place.reading in _TEXTS:
            # The step's state waits in the link, unread, for the reader to return.
            link = link if place.lesson else Link()
            answer = Answer(link, Slot([repr(place), write_link(link)], lambda: self._text(place, link)))
        elif place.lesson:
            answer = self._step(place, link, [edit for edit in edits if edit[0] not in ("guess", "data")], context)
        else:
            shape = [(name, each.title, each.summary, len(each.steps)) for name, each in content.lessons.items()]
            answer = Answer(Link(), Slot([shape, content.faults], lambda: self._list(content)))
        return replace(answer, link=replace(_with_place(answer.link, place), faults=answer.link.faults + faults))
