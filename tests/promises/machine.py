"""A state machine that drives the real store and two real workers, and holds them to the promises.

Engines answer with their own recipe, so a take on the wrong item, or for the wrong text, shows.
"""

import tempfile
from collections import Counter
from contextlib import suppress
from functools import partial

from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule
from promises.races import overlapping
from support.notes import NOTES

from cueline import ROOT, Workspace
from cueline.core.policy import LEASE_SECONDS
from cueline.core.renders.status import slot_status
from cueline.engines.faults import Failed, Lost, NeedsOperator, Rejected, Unavailable
from cueline.errors import InvalidInput, NotFound, StaleTarget
from cueline.formats.drafts import Draft
from cueline.formats.importing import import_draft
from cueline.testing import ManualClock, ScriptedEngine, Stepper
from cueline.testing.scripted import stand_in

texts = st.sampled_from(["rain", "wind", "snow", "hail", "mist"])
picks = st.integers(0, 20)
slots = st.sampled_from(["words", "words", "reading"])
workers = st.integers(0, 1)
CHOICES = ("@pin.", "@seed.")
faults = st.sampled_from([Unavailable, NeedsOperator, Failed, Rejected, Lost])


def chosen(item):
    return {name: value for name, value in item.values.items() if name.startswith(CHOICES)}


class Abandoned(Exception):
    pass


class Promises(RuleBasedStateMachine):
    new_database = staticmethod(lambda: None)

    def __init__(self):
        super().__init__()
        self.folder, self.clock = tempfile.TemporaryDirectory(), ManualClock()
        self.fault, self.database = None, self.new_database()
        self.earned = Counter()
        self.completed = Counter()
        self.engines = {
            "pen": ScriptedEngine("text", otherwise=self.answer, concurrency=2),
            "voice": ScriptedEngine("speech", otherwise=self.answer),
        }
        self.workspace = Workspace(
            self.folder.name,
            kinds=[NOTES],
            engines=self.engines,
            database=self.database,
            builtins=False,
            clock=self.clock,
        )
        self.steppers = [Stepper(self.workspace), Stepper(self.workspace)]
        self.typed, self.takes_seen, self.clocks = {}, set(), None
        self.history, self.versions = self.workspace.history("doc"), {}
        self.imports([["rain", "wind"], ["snow"]])

    def answer(self, job):
        if self.fault in (Failed, Rejected):
            self.earned[job.recipe.hash] += 1
        if self.fault:
            raise self.fault("scripted")
        self.completed[job.recipe.hash] += 1
        if job.recipe.capability == "text":
            return f"{job.params.get('text')}|{job.recipe.hash}|{self.completed[job.recipe.hash]}"
        return stand_in(job)

    def pick(self, index, kind="note"):
        items = self.workspace.document("doc").everything()
        ids = sorted(item.id for item in items if item.kind == kind)
        return ids[index % len(ids)]

    def edit(self, action):
        """Whether the edit was acknowledged."""
        self.clocks = None
        with suppress(StaleTarget, NotFound, InvalidInput):
            with self.workspace.edit("doc") as editor:
                action(editor)
            return True
        return False

    def standing(self, name="doc"):
        """What a person sees of a document, apart from its takes."""
        return [
            (item.id, item.parent_id, item.fields if item.id else item["tone"], chosen(item))
            for item in self.workspace.document(name).root.walk()
        ]

    # What people do.

    @rule(script=st.lists(st.lists(texts, max_size=3), max_size=3))
    def imports(self, script):
        notes = [[Draft("note", {"text": text}) for text in section] for section in script]
        draft = Draft(children=[Draft("section", children=each) for each in notes])
        with self.workspace.write() as write:
            report = import_draft(write, "doc", "notes", draft, path="script")
        self.clocks = None
        for item_id in report.changed:
            self.typed.pop(item_id, None)

    @rule(text=texts, slot=slots)
    def adds_and_asks(self, text, slot):
        item_id = f"added-{len(self.workspace.document('doc').everything())}"
        self.edit(lambda e: e.render(e.add("note", {"text": text}, id=item_id).id, slot))

    @rule(index=picks, text=texts)
    def retypes(self, index, text):
        item_id = self.pick(index)
        if self.edit(lambda editor: editor.change(item_id, {"text": text})):
            self.typed[item_id] = text

    @rule(tone=texts)
    def changes_the_tone(self, tone):
        self.edit(lambda editor: editor.change(ROOT, {"tone": tone}))

    @rule(index=picks, other=picks)
    def moves(self, index, other):
        moved, before = self.pick(index), self.pick(other)
        self.edit(lambda editor: editor.move(moved, before=before))

    @rule(index=picks)
    def moves_to_the_top_mid_render(self, index):
        self.steppers[0].start()
        self.moves(index, 0)
        self.finishes(0, None)

    @rule(
        index=picks,
        kind=st.sampled_from(["note", "section"]),
        verb=st.sampled_from(["delete", "restore"]),
    )
    def deletes_or_restores(self, index, kind, verb):
        target = self.pick(index, kind)
        self.edit(lambda editor: getattr(editor, verb)(target))

    @rule(
        index=picks,
        slot=slots,
        urgency=st.sampled_from(["now", "normal", "background"]),
        patience=st.sampled_from([None, None, 5]),
    )
    def asks(self, index, slot, urgency, patience):
        target, deadline = self.pick(index), patience and self.clock() + patience
        self.edit(lambda editor: editor.render(target, slot, urgency=urgency, deadline=deadline))

    @rule()
    def asks_for_everything(self):
        self.workspace.render("doc")

    @rule(index=picks, slot=slots)
    def asks_for_a_new_take(self, index, slot):
        target = self.pick(index)
        self.edit(lambda editor: editor.new_take(target, slot))

    @rule(index=picks)
    def uploads(self, index):
        target, mine = self.pick(index), self.workspace.keep("mine")
        self.edit(lambda editor: editor.upload(target, "words", mine))

    @rule(text=texts)
    def abandons_a_write(self, text):
        before = self.workspace.renders()
        with suppress(Abandoned), self.workspace.edit("doc") as editor:
            editor.render(editor.add("note", {"text": text}).id, "words")
            editor.write.flush()
            raise Abandoned
        assert self.workspace.renders() == before, "no orphan"

    @rule(index=picks, verb=st.sampled_from(["cancel", "retry"]))
    def cancels_or_retries(self, index, verb):
        getattr(self.workspace, verb)(f"doc/{self.pick(index)}/")

    @rule(steps=st.integers(1, 4), redoes=st.booleans())
    def undoes(self, steps, redoes):
        self.typed, self.clocks, trail = {}, None, []
        while len(trail) < steps and (entry := self.history.upcoming()[0]):
            trail.append(self.standing())
            assert not self.history.undo().kept, f"everything can be undone: {entry}"
        for before in reversed(trail) if redoes else ():
            self.history.redo()
            assert self.standing() == before, "everything can be undone"

    @rule(label=st.sampled_from(["v1", "v2"]))
    def names_a_version_or_goes_back_to_it(self, label):
        if label not in self.versions:
            self.history.name_version(label)
            self.versions[label] = self.standing()
            return
        self.typed, self.clocks = {}, None
        self.history.revert(label)
        assert self.standing() == self.versions[label], "everything can be undone"

    @rule()
    def renames_and_copies(self):
        before = self.standing()
        self.workspace.rename("doc", "other")
        self.workspace.duplicate("other", "doc")
        assert self.standing() == self.standing("other") == before
        with self.workspace.edit("doc") as editor:
            editor.delete(ROOT)
        self.workspace.rename("other", "doc")

    @rule()
    def collects_garbage(self):
        self.workspace.gc(grace_seconds=0)

    # What workers, engines and time do.

    @rule(worker=workers)
    def claims(self, worker):
        self.steppers[worker].start()

    @rule(worker=workers, fault=st.none() | faults)
    def finishes(self, worker, fault):
        self.fault = fault
        if self.steppers[worker].held or self.steppers[worker].start():
            self.steppers[worker].finish()
        self.fault = None

    @precondition(lambda self: any(stepper.held for stepper in self.steppers))
    @rule(worker=workers)
    def outlasts_a_lease(self, worker):
        """One worker stalls, the other takes over, and the first one then reports."""
        stalled, other = self.steppers[worker], self.steppers[1 - worker]
        self.clock.advance(LEASE_SECONDS + 1)
        other.start()
        held = {r.id: r for r in self.workspace.renders() if r.worker == other.worker.id}
        if stalled.held:
            stalled.finish()
        for render in self.workspace.renders():
            if render.id in held and render.state == "done":
                assert render.recipe is None, "one result: a stale token was accepted"

    @rule(seconds=st.sampled_from([1, 3]))
    def time_passes(self, seconds):
        self.clock.advance(seconds)

    @rule(worker=workers)
    def dies(self, worker):
        self.steppers[worker] = Stepper(self.workspace)

    @rule(name=st.sampled_from(["pen", "voice"]))
    def reloads(self, name):
        self.workspace.reload_engine(name)

    # What must always hold.

    @invariant()
    def promises_hold(self):
        breaches = self.workspace.check()
        assert not breaches, ", ".join(map(str, breaches))
        document = self.workspace.document("doc")
        takes = set()
        for item in document.everything():
            for slot in item.spec.slots:
                self.check_slot(item, slot)
                takes.update((item.id, slot, take.sha256) for take in item.takes(slot))
        assert takes >= self.takes_seen, "nothing lost"
        assert all(document.stored(i)["text"] == text for i, text in self.typed.items())
        clocks = {item.id: item.clocks for item in document.everything()}
        assert self.clocks in (None, clocks), "only people move the edit clock"
        self.takes_seen, self.clocks = takes, clocks

        asked, results = set(), {}
        for render in self.workspace.renders():
            assert render.attempts <= self.earned[render.recipe], "fair attempts"
            asked.add((render.item, render.slot, render.recipe))
        for item in document.everything():
            for slot in item.spec.slots:
                for take in filter(lambda take: take.recipe, item.takes(slot)):
                    assert (item.id, slot, take.recipe) in asked, "right place"
                    assert results.setdefault(take.recipe, take.sha256) == take.sha256, (
                        "never twice"
                    )

    def check_slot(self, item, slot):
        status = slot_status(item, slot)
        assert status.state != "waiting" or status.reason, "nothing waits unseen"
        assert item.alive or not status.unfinished, "no orphan"
        if slot == "words" and status.state == "ready" and not status.pinned:
            assert status.take.text.startswith(f"{item['text']}|{status.take.recipe}"), (
                "right place"
            )

    def teardown(self):
        """With healthy engines, everything that is unfinished resumes by itself."""
        try:
            for _ in range(8):
                if self.workspace.renders(unfinished=True):
                    self.clock.advance(31)
                    for stepper in self.steppers:
                        assert not all(stepper.step() for _ in range(500)), "it never ends"
            left = self.workspace.renders(unfinished=True)
            assert not left, f"nothing waits unseen: {left}"
        finally:
            self.workspace.close()
            self.folder.cleanup()


class ConcurrentPromises(Promises):
    """For PostgreSQL, where writes can overlap."""

    @rule(
        index=picks,
        text=texts,
        slot=slots,
        first=st.sampled_from(["asks", "retypes"]),
        second=st.sampled_from(["asks", "retypes", "deletes", "cancels", "works"]),
    )
    def two_write_at_once(self, index, text, slot, first, second):
        """The second begins while the first is open."""
        target, self.clocks = self.pick(index), None
        self.typed.pop(target, None)
        edits = {
            "asks": lambda editor: editor.new_take(target, slot),
            "retypes": lambda editor: editor.change(target, {"text": text}),
            "deletes": lambda editor: editor.delete(target),
        }

        def counted(name, editor):
            editor.change(target, {"stars": editor.item(target)["stars"] + 1})
            edits[name](editor)

        def stars():
            return self.workspace.document("doc").stored(target)["stars"]

        others = {"cancels": lambda: self.workspace.cancel("doc"), "works": self.steppers[0].step}
        call = others.get(second) or (lambda: self.edit(partial(counted, second)))
        with suppress(StaleTarget):
            before = stars()
            overlapping(self.workspace, self.database, "doc", partial(counted, first), call)
            assert stars() == before + 1 + (second in edits), "nothing lost"
