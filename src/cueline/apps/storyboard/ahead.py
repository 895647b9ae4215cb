"""Asks for what a player is about to need, before anything else."""

from collections.abc import Iterator
from itertools import chain

from cueline.apps.storyboard.shot_length import time_shot
from cueline.apps.storyboard.timeline import screen_of
from cueline.core.documents.items import Item
from cueline.core.renders.records import Address, Urgency
from cueline.core.renders.status import SlotState, slot_status
from cueline.core.write import Write
from cueline.errors import InvalidInput
from cueline.media.measurements import Measurements
from cueline.services.render import require_affordable
from cueline.workspace import Workspace

# What starts within this many seconds takes an engine from less urgent work.
_AT_ONCE_SECONDS = 8


def ask_ahead(
    workspace: Workspace, name: str, shot: str, seconds: float = 60, *, confirm: bool = False
) -> list[Address]:
    """Ask for the missing and stale takes of the next `seconds`, from the start of a shot.

    Playing goes on to the end, so the spending rule counts all that is missing up to there.
    """
    if not confirm and any(engine.paid for engine in workspace.engines()):
        with workspace.read() as view:
            rest = [each.id for each in _shots_from(view.document(name).load_all().item(shot))]
        require_affordable(workspace.dry_run(name, under=rest))

    def ask(write: Write) -> list[Address]:
        editor = write.editor(name)
        screen = screen_of(editor.document)
        measurements = Measurements(write.files, workspace.store.cache)
        asked, elapsed = [], 0.0
        for item in _shots_from(editor.item(shot)):
            if elapsed >= seconds:
                break
            urgency = Urgency.NOW if elapsed < _AT_ONCE_SECONDS else Urgency.SOON
            asked += [editor.render(*slot, urgency=urgency) for slot in _lacking(item)]
            elapsed += time_shot(item, screen, measurements).frames / screen.fps
        return asked

    return workspace.spend(ask, confirm=True)


def _shots_from(shot: Item) -> Iterator[Item]:
    if shot.kind != "shot":
        raise InvalidInput(f"Playing starts from a shot, and this is a {shot.kind}.")
    scene = shot.parent
    later = (each.children() for each in shot.document.children()[scene.position :])
    return chain(scene.children()[shot.position - 1 :], chain.from_iterable(later))


def _lacking(shot: Item) -> list[tuple[Item, str]]:
    """What has failed is left for a person to retry, or each poll would pay for it again."""
    slots = [(shot, "frame"), (shot, "narration"), *((line, "voice") for line in shot.children())]
    return [
        slot
        for slot in slots
        if (status := slot_status(*slot)).wants_render and status.state is not SlotState.FAILED
    ]
