"""Making a saved file in parts, each as short as any request. Whoever asks holds the progress and joins the texts."""

from collections.abc import Mapping
from typing import Annotated

from pydantic import Field

from lvqdash.scenario.links import Address
from lvqdash.schema.errors import ScenarioError, listed
from lvqdash.schema.model import Model
from lvqdash.web.framework.context import Context
from lvqdash.web.framework.page import Page
from lvqdash.web.framework.reply import DialogReply
from lvqdash.web.framework.request import DialogRequest
from lvqdash.web.offline import document
from lvqdash.web.offline.plan import Refinement, Survey, most_bytes, planned
from lvqdash.web.offline.scenes import Subject, subject_at
from lvqdash.web.offline.states import recorded
from lvqdash.web.offline.survey import survey

_TAIL_BYTES = 100_000


class SavingProgress(Model):
    """The work on a file that is done so far.

    First each scene is surveyed, then the head is written, then the states.
    """

    surveys: Annotated[tuple[Survey, ...], Field(max_length=40)] = ()
    head_bytes: int = 0
    """The size of the head, or 0 if it has yet to be written."""
    states: Annotated[int, Field(ge=0)] = 0
    """The number of states that have been written whole."""
    replies: Annotated[int, Field(ge=0)] = 0
    """The number of the next state's replies that have been written."""
    state_bytes: int = 0
    """The size of all the states' blocks so far."""


def _more(progress: SavingProgress, text: str, share: float, **changes: object) -> DialogReply:
    """Return a part that is not the last, with the progress to ask with next, which has these `changes`."""
    return {"text": text, "share": share, "progress": progress.model_copy(update=changes).to_dict()}


def _last_part(subject: Subject, progress: SavingProgress, text: str, whole: list[Refinement]) -> DialogReply:
    """Return the part that ends the file after `text`. Its tail lists only the positions of the `whole` refinements.

    Its notes name each step that cannot be done in the file as it can on the dashboard.
    """
    counts = {refinement.scene: refinement.counts for refinement in whole}
    scenes, notes = {}, []
    for index, (scene, found) in enumerate(zip(subject.scenes, progress.surveys, strict=True)):
        working = {axis.key: axis.values[:count] for axis, count in zip(found.axes, counts[index], strict=True)}
        scenes[scene.name] = working
        if scene.is_drawn_on:
            notes.append(f"Step {scene.name} asks for drawing, which does not work in a saved file.")
        elif fixed := [key for key in scene.needed if key not in working]:
            notes.append(f"The question of step {scene.name} may need {listed(fixed)}, which the file cannot move.")
    return {"text": text + document.tail(subject, scenes), "share": 1, "notes": notes}


def _further_states(subject: Subject, progress: SavingProgress, context: Context) -> DialogReply:
    """Return as many further states as one request may compute, and the tail if the file is then complete or full."""
    limit = most_bytes(progress.surveys)
    room = limit - progress.head_bytes - _TAIL_BYTES
    states = [(refinement, at) for refinement in planned(progress.surveys) for at in refinement.states]
    written, replies, size = progress.states, progress.replies, progress.state_bytes
    text, may_go_on = "", True
    while written < len(states):
        refinement, at = states[written]
        scene, axes = subject.scenes[refinement.scene], progress.surveys[refinement.scene].axes
        edits = [(axis.key, axis.values[index]) for axis, index in zip(axes, at, strict=True) if index]
        recording = recorded(subject.page, scene, edits, replies, context) if may_go_on else None
        if recording is None:
            share = min(max(written / len(states), size / room), 1)
            return _more(progress, text, share, states=written, replies=replies, state_bytes=size)
        block = document.state_block(scene.name, at, recording.link, recording.text)
        size += len(block)
        # Once each scene has been seen, the size of all that is needed can be foreseen.
        seen = recording.is_last and written + 1 >= len(subject.scenes)
        foreseen = size * sum(each.needed for each, _ in states) / (written + 1) if seen else size
        if refinement.needed and foreseen > room:
            raise ScenarioError(
                f"even a few positions would make a file of about {(limit - room + foreseen) / 1e6:,.1f} MB, "
                f"and the limit is {limit / 1e6:g} MB; choose fewer sliders, pins or plots"
            )
        if size > room:
            break
        text += block
        # Each piece of a state that had to be cut is all that one request may draw.
        may_go_on = recording.is_last and not replies and context.runner.has_room
        if recording.is_last:
            written, replies = written + 1, 0
        else:
            replies += recording.replies
    whole = [refinement for refinement, at in states[:written] if at == refinement.states[-1]]
    return _last_part(subject, progress, text, whole)


def next_part(pages: Mapping[str, Page], asked: DialogRequest, context: Context) -> DialogReply:
    """Return the next piece of a file's `text`, and the `share` of the work that is done.

    The reply also has the `progress` to ask with next. The last one has `notes` for the user in its place.
    """
    path, _, link = asked.text.partition("#")
    subject = subject_at(Address(path, link), asked.sliders, pages, context.content())
    progress = SavingProgress.read(asked.progress)
    if len(progress.surveys) > len(subject.scenes):
        raise ScenarioError("the lesson was changed while it was being saved; try again")
    if len(progress.surveys) < len(subject.scenes):
        found = survey(subject.page, subject.scenes[len(progress.surveys)], context)
        return _more(progress, "", 0, surveys=(*progress.surveys, found))
    if progress.head_bytes:
        return _further_states(subject, progress, context)
    planned(progress.surveys)  # too much work is refused before anything is written
    head = document.head(subject, pages)
    return _more(progress, head, 0, head_bytes=len(head.encode()))
