"""Copies a document within its workspace, as if the copy had come from a peer."""

import secrets
from dataclasses import replace

from cueline.core.documents.ids import ROOT
from cueline.core.documents.names import make_room, require_portable
from cueline.core.history.entries import HistoryAction
from cueline.core.renders.reconcile import RenderRequest
from cueline.core.write import Write
from cueline.sync.changeset import gather
from cueline.sync.merge import absorb


def duplicate(write: Write, name: str, new_name: str) -> None:
    """No media is copied, and unfinished renders share their runs. The history starts anew."""
    require_portable(write.document(name), "duplicated")
    make_room(write, new_name)
    original = write.document(name).load_all()
    bundle = gather(original, with_last_import=True)
    identity = secrets.token_hex(32)
    absorb(write, replace(bundle, name=new_name, identity=identity, edited_at=write.now))
    write.editor(new_name).changes.recorder.describe(HistoryAction.START, f"Copied from “{name}”")
    for render in original.readers([ROOT]):
        write.planner.request(render.address._replace(document=new_name), RenderRequest.of(render))
