"""Any number of a result, as the measure of the study "Sweep" and as what homework asks for."""

import math
import re

import pytest

import lvqdash
from lvqdash.figures.theme import Theme
from lvqdash.jobs.runner import Runner
from lvqdash.scenario import read_scenario
from lvqdash.web.framework.context import Context
from lvqdash.web.framework.jobs import RequestRunner
from lvqdash.web.pages.lessons.exercise import Exercise
from lvqdash.web.server.cache import Cache
from lvqdash.web.site import PAGES, SITE
from tests.content.samples import lesson, step
from tests.web.asking import plotted, replies

LEARNER = {"clusters": [{"p": 0.5}, {"p": 0.5}], "rule": "lvq1", "eta": 1}
RUN = LEARNER | {"alpha_max": 5}
RATES = {"key": "eta", "values": [0.5, 1]}


def opened(fields):
    page = PAGES["/studies"]
    path, link = page.address(page.read(page.link_for(read_scenario(fields))))
    first, *later = replies(path=path, link=link)
    return [first, *later][-1] | {"slots": first["slots"]}


@pytest.mark.parametrize(
    ("fields", "headline", "option"),
    [
        (LEARNER | {"times": [1, 5], "measure": "class_error_2"}, "of class 2 wrong after the", "error on class 2"),
        (RUN | {"measure": "auc"}, "does best with the learning rate at", "area under the ROC curve"),
        (RUN | {"measure": "Q_2_1"}, "ends with its overlap Q₂₁ between", "overlap Q"),
        (LEARNER | {"task": "asymptotics", "measure": "R_1_2"}, "in the long run, depending", "long-run overlap"),
    ],
)
def test_the_study_opens_a_sweep_of_any_number(fields, headline, option):
    reply, result = opened(fields | {"sweep": RATES}), lvqdash.run(fields | {"sweep": RATES})
    curves = [y for _, _, y, _ in plotted(reply["figures"]["sweep"])][: result.measured.shape[1]]
    assert [y.tolist() for y in curves] == [pytest.approx(each, rel=1e-5) for each in result.measured.T.tolist()]
    assert headline in reply["texts"]["headline"]
    assert option in reply["slots"]
    assert ("open.best" in reply["values"]) == (fields["measure"] in ("class_error_2", "auc"))


def test_the_study_names_a_measure_that_its_learner_lacks():
    reply = opened(RUN | {"sweep": RATES, "measure": "class_error_3"})
    assert "class_error_1 to class_error_2, and no class_error_3" in str(reply["texts"])
    assert not reply["pending"]


@pytest.fixture
def week(tmp_path, monkeypatch):
    def written(text):
        (tmp_path / "week.toml").write_text(lesson(text), "utf-8")
        return SITE.content.load()

    monkeypatch.setenv("LVQDASH_CONTENT_DIR", str(tmp_path))
    return written


class Finishing(RequestRunner):
    run = Runner.run


def asking(name, lines="", plot="curve"):
    number = f"question = 'So?'\nnumber = {{ of = '{name}', tolerance = 0.01 }}\n{lines}"
    return step(number).replace('"curve"', f'"{plot}"')


SIMULATED = "view = { simulate = true, N = 20, runs = 3 }"
LONG_RUN = "page = 'studies'\nview.study = 'asymptotics'"
ON_POINTS = "page = 'playground'\nscenario.task = 'data'\nscenario.dataset = 'clusters'\nscenario.runs = 2"
IN_A_SET = asking("frozen", "page = 'studies'\nview.study = 'training_set'", "costs")
IN_A_SET = IN_A_SET.replace("'lvq1'", "'vq'").replace("['eta']", "[]")
IN_EQUILIBRIUM = asking("f", "page = 'equilibrium'\nscenario.task = 'equilibrium'\nscenario.alphas = [9]", "prototypes")
IN_EQUILIBRIUM = re.sub(r"sliders = .*|scenario\.(rule|eta|alpha_max) .*", "", IN_EQUILIBRIUM)
SWEPT = "page = 'studies'\nview.across = { key = 'eta', values = [0.01, 1, 9] }\nview.measure = "


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (asking("class_error_2"), lambda drawn: lvqdash.run(RUN).class_error[-1, 1]),
        (asking("angle"), lambda drawn: math.degrees(lvqdash.run(RUN).angle[-1])),
        (asking("error_std", SIMULATED), lambda drawn: lvqdash.run(drawn.beside["simulation"]).error_std[-1]),
        (asking("error", SIMULATED), lambda drawn: lvqdash.run(RUN).error[-1]),
        (asking("simulation.error", SIMULATED), lambda drawn: lvqdash.run(drawn.beside["simulation"]).error[-1]),
        (asking("growth_rates_1", LONG_RUN, "limit"), lambda drawn: lvqdash.run(drawn.scenario).growth_rates[0]),
        (asking("asymptotics.R_1_2", LONG_RUN, "limit"), lambda drawn: lvqdash.run(drawn.scenario).R[0, 1]),
        (asking("best", f"{SWEPT}'auc'", "sweep"), lambda drawn: 1),
        pytest.param(IN_A_SET, lambda drawn: lvqdash.run(drawn.scenario).frozen[-1], marks=pytest.mark.slow),
        (asking("test_error_std", ON_POINTS), lambda drawn: lvqdash.run(drawn.scenario).test_error_std[-1]),
        pytest.param(IN_EQUILIBRIUM, lambda drawn: lvqdash.run(drawn.scenario).minima[0][0].f, marks=pytest.mark.slow),
    ],
    ids=range(11),
)
def test_homework_asks_for_any_number_of_its_page(week, text, expected):
    content = week(text)
    assert content.faults == []
    (asked,) = content.lessons["week"].steps
    exercise = Exercise(asked, next(page for page in PAGES.values() if getattr(page, "name", "") == asked.page))
    context = Context(Theme(), Finishing(Cache.none(), {}, advance=True))
    drawn = exercise.undrawn(exercise.first, context).plots[asked.plots[0]]()
    assert exercise.right_value(asked.number, context).number == pytest.approx(expected(drawn), rel=1e-5)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (asking("error_sdt", SIMULATED), "number.of: 'error_sdt' is not known; did you mean 'error_std'"),
        (asking("error_std"), "number.of: 'error_std' is not known"),
        (asking("simulation.error"), "draws no task 'simulation'"),
        (asking("class_error_3"), "and no class_error_3"),
        (asking("best", f"{SWEPT}'clas_error_1'", "sweep"), "view.measure: 'clas_error_1' is not known; did you"),
        (asking("best", f"{SWEPT}'R_1_1'", "sweep"), "no such number"),
        (step("question = 'So?'\ngoal = { of = 'error_std', below = 0.01 }", ["view.simulate"]), None),
    ],
    ids=range(7),
)
def test_a_number_that_the_page_cannot_have_is_among_the_mistakes(week, text, words):
    assert [words in fault for fault in week(text).faults] == ([True] if words else [])
