"""Pausing a function and replaying it."""

import math

import numpy as np

from lvqdash.jobs.job import PART
from lvqdash.jobs.journal import Journal, JournalledJob, Replay


def in_parts(function):
    """Return the journal after each part, which travels as JSON in between."""
    job, journals = JournalledJob("", "", function), [Journal()]
    while not job.is_done(journals[-1]):
        journal = Journal.model_validate_json(journals[-1].model_dump_json())
        job.advance(journal)
        journals.append(journal)
    return journals[1:]


def test_steps_of_both_kinds_nest_and_each_is_taken_once():
    taken = []

    def function(replay):
        def double(state):
            taken.append(state[0])
            replay.spend(PART)
            return 2 * state

        def power(start):
            *_, last = replay.carried(double, np.array([start]), lambda state: state[0] < 8 * start)
            return last

        def both(start):
            return sum(replay.recall(("power", each), lambda each=each: power(each)) for each in (start, 3 * start))

        replay.report(total=replay.once(lambda: both(1)) + replay.once(lambda: both(5)))

    journals = in_parts(function)
    assert journals[-1].read("total").numbers == [8 * (1 + 3 + 5 + 15)]
    assert len(journals) == len(taken) == len(set(taken)) == 12
    assert max(sum(map(len, journal.steps)) for journal in journals) == 3
    assert journals[-1].steps == []


def test_a_step_that_comes_first_in_a_later_part_does_not_take_over_the_loop_that_has_paused():
    order = [1.0, 10.0]

    def function(replay):
        def count_on(state):
            replay.spend(PART)
            return state + 1

        def counted(start):
            *_, last = replay.carried(count_on, np.array([start]), lambda state: state[0] < start + 3)
            return last

        order.reverse()
        replay.report(total=sum(replay.recall([start], lambda start=start: counted(start)) for start in order))

    assert in_parts(function)[-1].read("total").numbers == [4 + 13]


def test_a_part_takes_a_step_even_if_its_allowance_is_spent_before():
    def function(replay):
        replay.spend(2 * PART)
        replay.report(total=replay.once(lambda: 1) + replay.once(lambda: 2))

    assert len(in_parts(function)) == 2


def test_a_replay_that_cannot_pause_notes_nothing():
    replay = Replay(journal := Journal(), math.inf)
    assert replay.once(lambda: replay.recall([1], lambda: [None, 2]))[1] == 2
    assert not any(journal.steps)


def test_a_step_does_not_take_the_notes_of_another_that_paused():
    journal, found = Journal(), {}

    def outer(replay, name):
        return [replay.recall([half], lambda half=half: [half + ord(name)], PART)[0] for half in (0, 1)]

    def both(replay, order):
        for name in order:
            found[name] = replay.recall([name], lambda name=name: outer(replay, name)).tolist()

    assert not (first := Replay(journal)).play(lambda: both(first, "ab"))
    assert (second := Replay(journal, 9 * PART)).play(lambda: both(second, "ba"))
    assert found == {"a": [97, 98], "b": [98, 99]}
