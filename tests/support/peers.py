"""Workspaces that sync in one process, through the real messages."""

from support.notes import NOTES

from cueline import DocumentKind, Field, ItemKind
from cueline.core.documents.ids import ROOT
from cueline.formats.drafts import Draft
from cueline.formats.importing import import_draft
from cueline.sync.client import sync
from cueline.sync.errors import PeerUnreachable
from cueline.sync.messages import Answer, Exchange, Hashes, Hello, Listing, pack, unpack
from cueline.sync.server import Answerer

# Sections nest here, so that two moves can make a circle.
NESTED = DocumentKind(
    "notes",
    [
        ItemKind("section", {"title": Field(str)}, parents=("document", "section")),
        NOTES.item_kind("note"),
    ],
    NOTES.fields,
)


class Line:
    """A connection to a workspace. It drops at each step for which `drops` is true."""

    def __init__(self, workspace, caller=None, drops=lambda step: False):
        self.answerer = Answerer(workspace.store, caller)
        self.drops = drops
        self.steps = []
        self.bytes = 0

    def hello(self, hello):
        return self._ask("hello", Hello, hello, Listing)

    def lacking(self, asked):
        return self._ask("lacking", Hashes, asked, Hashes)

    def exchange(self, offer):
        return self._ask("exchange", Exchange, offer, Answer)

    def put_media(self, sha256, data):
        self._step(f"put {sha256}")
        self.answerer.put_media(sha256, data)

    def get_media(self, sha256):
        self._step(f"get {sha256}")
        return self.answerer.get_media(sha256)

    def _ask(self, method, asked, message, answered):
        self._step(method)
        request = pack(message)
        response = pack(getattr(self.answerer, method)(unpack(asked, request)))
        self.bytes += len(request) + len(response)
        self._step(f"answer to {method}")
        return unpack(answered, response)

    def _step(self, step):
        if self.drops(step):
            raise PeerUnreachable("the line dropped")
        self.steps.append(step)


def synced(caller, called):
    """Sync everything, which must go well. `called` is a workspace, or a line to one."""
    line = called if isinstance(called, Line) else Line(called)
    outcomes = list(sync(caller.store, line))
    assert [outcome.error for outcome in outcomes if outcome.error] == []
    return outcomes


def import_notes(workspace, script, name="doc"):
    """`script` has each section's title, and the texts of its notes."""
    sections = [
        Draft("section", {"title": title}, [Draft("note", {"text": text}) for text in texts])
        for title, texts in script.items()
    ]
    with workspace.write() as write:
        return import_draft(write, name, "notes", Draft(children=sections), path="x", insist=True)


def state(workspace, name="doc"):
    """All that peers must agree on, deleted items and every take included."""
    with workspace.read() as view:
        document = view.document(name, deleted=True)
        items = {
            item.id: {
                "kind": item.kind,
                "version": item.version,
                "values": item.values,
                "clocks": {name: clock for name, clock in item.clocks.items() if clock},
                "takes": {slot: item.takes(slot) for slot in item.spec.slots},
                "shown": {slot: item.take(slot) for slot in item.spec.slots},
            }
            for item in document.everything()
        }
    return {"identity": document.identity, "items": items, "conflicts": lost(workspace, name)}


def lost(workspace, name="doc"):
    return sorted(
        ((each.item, each.field, each.lost) for each in workspace.conflicts(name)), key=repr
    )


def outline(workspace, name="doc"):
    return [item.id for item in workspace.document(name).root.walk() if item.id != ROOT]
