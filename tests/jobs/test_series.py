from lvqdash.jobs.job import PART, PiecewiseJob
from lvqdash.jobs.series import Items, Series


class Squares(PiecewiseJob):
    def __init__(self, count, done):
        self.count, self.done = count, done

    def piece(self, index):
        self.done.append(index)
        return [index**2], 0.4 * PART


def test_a_series_does_each_piece_once_in_bounded_parts_from_its_progress_alone():
    done, parts = [], []

    def item(index, runner):
        runner.spend(0.6 * PART)
        return sum(piece[0] for count in (2, 4 * index + 1) for piece in runner.run(Squares(count, done)).pieces)

    def job():
        return Series("squares", "Adding", 3, item, Items[float])

    progress = job().begin()
    while not job().is_done(progress):
        parts.append(job().advance(progress))
        progress = progress.model_validate_json(progress.model_dump_json())
    assert (progress.done, len(done)) == ([1, 31, 205], 3 * 2 + 1 + 5 + 9)
    assert len(parts) > 5 and max(parts) < 2 * PART
