"""Three peers do as they please, and sync when they can."""

import random
from contextlib import suppress
from itertools import count, permutations

import pytest
from support.peers import NESTED, Line, import_notes, state, synced

from cueline.core.documents.items import DELETED
from cueline.errors import InvalidInput, StaleTarget
from cueline.sync.errors import PeerUnreachable

TYPED_IN = {"note": "text", "section": "title", "document": "tone"}
SKEWS = (0, 40 * 365 * 86400, -3600)
STEPS = 90


class World:
    def __init__(self, peers, seed):
        self.peers = peers
        self.random = random.Random(seed)
        self.numbers = count()
        self.scripts = {
            peer: [[f"line {s} {n}" for n in range(3)] for s in range(3)] for peer in peers
        }
        # Each value that a person typed, and those that a person saw and removed.
        self.typed = set()
        self.superseded = set()
        for peer in peers:
            self.import_script(peer)

    def step(self):
        peer = self.random.choice(self.peers)
        peer.clock.advance(self.random.uniform(0.01, 5))
        acts = [self.edit] * 5 + [self.sync] * 4 + [self.move] * 3 + [self.add] * 2
        acts += [self.delete, self.restore, self.rewrite, self.render, self.pin, self.decide]
        act = self.random.choice(acts)
        before = values(peer)
        with suppress(InvalidInput, StaleTarget):
            act(peer)
        if act != self.sync:
            self.superseded.update(*map(set.difference, before, values(peer)))

    def some(self, peer, *kinds):
        items = [item for item in peer.document("doc").root.walk() if item.kind in kinds]
        if not items:
            raise InvalidInput("there is none")
        return self.random.choice(items)

    def fresh(self):
        return f"typed {next(self.numbers)}"

    def edit(self, peer):
        item, value = self.some(peer, *TYPED_IN), self.fresh()
        with peer.edit("doc") as editor:
            editor.change(item.id, {TYPED_IN[item.kind]: value})
        self.typed.add(value)

    def add(self, peer):
        kind, value = self.random.choice(["note", "note", "section"]), self.fresh()
        with peer.edit("doc") as editor:
            parent = self.some(peer, "section", "document").id
            editor.add(kind, {TYPED_IN[kind]: value}, parent=parent, id=value)
        self.typed.add(value)

    def move(self, peer):
        item, other = self.some(peer, "note", "section"), self.some(peer, "note", "section")
        where = "parent" if other.kind == "section" else "before"
        with peer.edit("doc") as editor:
            editor.move(item.id, **{where: other.id})

    def delete(self, peer):
        with peer.edit("doc") as editor:
            editor.delete(self.some(peer, "note", "section").id)

    def restore(self, peer):
        with peer.edit("doc") as editor:
            everything = editor.document.everything()
            if gone := sorted(item.id for item in everything if item.values.get(DELETED)):
                editor.restore(self.random.choice(gone))

    def rewrite(self, peer):
        section, value = self.random.choice(self.scripts[peer]), self.fresh()
        at = self.random.randrange(len(section))
        section[at : at + self.random.choice([0, 1, 2])] = [value]
        self.import_script(peer)
        self.typed |= {value} & values(peer)[0]

    def import_script(self, peer):
        import_notes(peer, {f"part {n}": texts for n, texts in enumerate(self.scripts[peer])})

    def render(self, peer):
        with peer.edit("doc") as editor:
            for slot in ("words", "words", "reading"):
                editor.render(self.some(peer, "note").id, slot)
        peer.pen.then(self.fresh())
        for _ in range(self.random.randrange(5)):
            peer.stepper.step()

    def pin(self, peer):
        with peer.edit("doc") as editor:
            editor.upload(self.some(peer, "note").id, "words", peer.keep(self.fresh()))

    def decide(self, peer):
        if conflicts := peer.conflicts("doc"):
            peer.decide_conflict(
                self.random.choice(conflicts).id, restore=self.random.random() < 0.5
            )

    def sync(self, peer):
        other = self.random.choice([each for each in self.peers if each is not peer])
        cut_at = self.random.choice(
            [None] * 5 + ["exchange", "answer to exchange", "answer to exchange", "put", "get"]
        )
        with suppress(PeerUnreachable):
            synced(peer, Line(other, drops=lambda step: cut_at and step.startswith(cut_at)))
        if cut_at:
            assert peer.check() == other.check() == []


def values(peer):
    """The typed values in the document; and those together with what its conflicts hold."""
    document, conflicts = peer.document("doc"), peer.conflicts("doc")
    buried = {loss.item for loss in conflicts if loss.field == DELETED and not loss.lost}
    tops = [document.root, *map(document.stored, buried)]
    # Restoring an item restores what holds it, and so shows that one's fields.
    items = [item for top in tops for item in (*top.walk(), *map(document.stored, top.lineage()))]
    in_items = {item.values.get(TYPED_IN[item.kind]) for item in items}
    present = {item.values.get(TYPED_IN[item.kind]) for item in document.root.walk()}
    return present, in_items | {loss.lost for loss in conflicts if isinstance(loss.lost, str)}


@pytest.mark.parametrize("seed", range(8))
def test_peers_end_identical_and_nothing_typed_is_lost(new_peer, seed):
    peers = [new_peer(skew, kinds=[NESTED]) for skew in SKEWS]
    for number, peer in enumerate(peers):
        # A writer's name breaks ties, so a seed repeats only if the names do.
        peer.store.peer = f"peer-{number}"
    world = World(peers, seed)
    for _ in range(STEPS):
        world.step()

    for _ in range(2):
        for one, other in permutations(peers, 2):
            synced(one, other)
    assert state(peers[0]) == state(peers[1]) == state(peers[2])
    _, kept = values(peers[0])
    assert world.typed - kept - world.superseded == set()

    for one, other in permutations(peers, 2):
        synced(one, other)
        synced(one, line := Line(other))
        assert line.steps == ["hello", "answer to hello"]
