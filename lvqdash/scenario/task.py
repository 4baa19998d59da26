"""The declaration of a task."""

from typing import Generic, TypeVar

AnyResult = TypeVar("AnyResult")


class Task(Generic[AnyResult]):
    """The mark of a scenario that can be run. It is declared in any module of `scenario/`, and listed nowhere:

        class Profile(AtOneSize, Task["ProfileResult"]):
            task: str = "profile"

    1. The name `profile` is what users write in a file or a link.
    2. The function `compute(scenario, runner)` in the module of that name, `tasks/profile.py`, does the work.
    3. It returns a `ProfileResult`, which is therefore the type that a type checker sees for `lvqdash.run`.
    4. The figures are those that `figures/catalogue.py` registers for that type of result.
    """
