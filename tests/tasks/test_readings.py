from lvqdash.jobs.job import PART
from lvqdash.jobs.journal import JournalledJob
from lvqdash.status import Status
from lvqdash.tasks.readings import ReadingsJob
from lvqdash.tasks.result import Reading


def sum_of_squares(count, done):
    def add(replay):
        def square(index):
            done.append(index)
            replay.spend(0.4 * PART)
            return index**2

        replay.report(total=sum(replay.once(lambda index=index: square(index)) for index in range(count)))

    return JournalledJob(count, "Squaring", add)


def test_the_points_take_each_step_once_in_bounded_parts_from_the_progress_alone():
    done, parts = [], []

    def read(index, runner):
        runner.spend(0.6 * PART)
        totals = [runner.run(sum_of_squares(count, done)).read("total").numbers[0] for count in (2, 4 * index + 1)]
        return Reading(Status.OK, (float(sum(totals)),))

    def job():
        return ReadingsJob("squares", "Adding", 3, read)

    progress = job().begin()
    while not job().is_done(progress):
        parts.append(job().advance(progress))
        progress = progress.model_validate_json(progress.model_dump_json())
    assert ([reading.values[0] for reading in progress.done], len(done)) == ([1, 31, 205], 3 * 2 + 1 + 5 + 9)
    assert len(parts) > 5 and max(parts) < 2 * PART
