import pytest
from support.imports import png
from support.notes import NOTES, add_notes
from support.peers import import_notes, lost, outline
from support.statements import recorded_statements

from cueline import ROOT, Address
from cueline.core.history.origin import author
from cueline.core.history.retention import KEPT_ENTRIES, KEPT_SECONDS
from cueline.core.renders.records import Urgency
from cueline.errors import Conflict, NotFound


@pytest.fixture
def history(workspace):
    add_notes(workspace, "a", "b", ask=None)
    return workspace.history("doc")


def change(workspace, item, **fields):
    with workspace.edit("doc") as editor:
        editor.change(item, fields)


def note(workspace, item="a"):
    return workspace.document("doc").item(item)


def texts(workspace):
    return [item["text"] for item in workspace.document("doc").root.walk() if item.kind == "note"]


def test_each_write_is_one_entry_that_says_what_it_did(workspace, history, stepper):
    change(workspace, "a", text="apple")
    with workspace.edit("doc") as editor:
        editor.move("b", before="a")
        editor.write.flush()
        editor.add("note", {"text": "c"}, parent=editor.add("section", {"title": "One"}).id)
    with workspace.edit("doc") as editor:
        editor.delete("b")
    workspace.render("doc")
    stepper.drain()
    with workspace.edit("doc") as editor, editor.derived():
        editor.change("a", {"stars": 3})
    assert [(entry.number, entry.sentence) for entry in history.entries()] == [
        (4, "Deleted the note “b”"),
        (3, "Added a section; moved a note"),
        (2, "Changed the text of the note “apple”"),
        (1, "Created"),
    ]
    assert [entry.number for entry in history.entries(before=4, most=2)] == [3, 2]


@pytest.fixture
def statements(workspace, history):
    with recorded_statements(workspace) as recorded:
        yield recorded


def test_an_edit_costs_one_statement_and_a_render_none(workspace, stepper, statements):
    def on_history():
        return sum("INTO history" in each or "FROM history" in each for each in statements)

    workspace.render("doc")
    stepper.drain()
    assert on_history() == 0
    with author("ana"):
        change(workspace, "a", text="ap")
        change(workspace, "a", text="apple")
    assert on_history() == 2


def test_undo_and_redo_walk_the_history_and_new_work_ends_redo(workspace, history):
    for text in ("one", "two"):
        change(workspace, "a", text=text)
    seen = []
    for step in (history.undo, history.undo, history.redo, history.undo, history.redo):
        step()
        seen.append(note(workspace)["text"])
    assert seen == ["one", "a", "one", "a", "one"]
    change(workspace, "b", text="other")
    with pytest.raises(Conflict, match="nothing to redo"):
        history.redo()
    history.undo()
    assert history.undo().summary == "Undid: Changed the text of the note “one”."
    with pytest.raises(Conflict, match="nothing to undo"):
        history.undo()
    assert texts(workspace) == ["a", "b"]


def test_typing_is_one_entry_until_a_long_pause(workspace, history, clock):
    with author("ana"):
        for text, pause in (("ap", 5), ("app", 50), ("apple", 61), ("apple pie", 0)):
            change(workspace, "a", text=text)
            clock.advance(pause)
        history.undo()
        assert note(workspace)["text"] == "apple"
        history.undo()
        assert note(workspace)["text"] == "a"


def test_an_author_undoes_only_their_own_and_never_over_later_work(workspace, history):
    with author("ana"):
        change(workspace, "b", text="banana")
        change(workspace, "a", text="apple", stars=1)
        with workspace.edit("doc") as editor:
            editor.add("note", parent=editor.add("section", id="s").id, id="n")
    with author("ben"):
        change(workspace, "n", text="his words")
        change(workspace, "a", text="apricot")
    with author("ana"):
        assert history.undo().summary == (
            "Did not undo: Added a section. Kept a section, because of a later change."
        )
        assert [(each.item, each.field) for each in history.undo().kept] == [("a", "text")]
        history.undo()
    assert texts(workspace) == ["apricot", "b", "his words"]
    assert note(workspace)["stars"] == 0


def test_a_move_is_not_undone_into_what_was_deleted_since(workspace, history):
    with workspace.edit("doc") as editor:
        editor.move("a", parent=editor.add("section", id="s").id)
    with workspace.edit("doc") as editor:
        editor.move("a", parent=ROOT)
    with workspace.edit("doc") as editor:
        editor.delete("s")
    assert history.undo(3).kept
    assert outline(workspace) == ["b", "a"]


def test_undoing_a_delete_resumes_the_renders_that_it_cancelled(workspace, history, stepper):
    with workspace.edit("doc") as editor:
        slot = editor.render("a", "reading", urgency="soon")
        editor.render("b", "words")
    workspace.cancel("doc/b")
    with workspace.edit("doc") as editor:
        editor.delete(ROOT)
    history.undo()
    resumed = {(each.item, each.slot, each.urgency) for each in workspace.renders(unfinished=True)}
    assert resumed == {("a", "reading", Urgency.SOON), ("a", "words", Urgency.SOON)}
    stepper.drain()
    assert workspace.wait(slot, 0)


def test_an_undone_upload_is_kept_but_not_shown(workspace, history):
    picture = workspace.keep(png("red"))
    with workspace.edit("doc") as editor:
        editor.upload("a", "picture", picture)
    assert history.undo().summary == "Undid: Chose the picture of the note “a”."
    assert note(workspace).take("picture") is None
    assert len(note(workspace).takes("picture")) == 1
    history.redo()
    assert note(workspace).take("picture").sha256 == picture.sha256


def test_undoing_an_import_puts_back_its_baseline_and_conflicts(workspace):
    first = {"One": ["the first long note", "second"], "Two": ["third"]}
    second = {"One": ["the first longer note", "second"], "New": ["x y z", "w"]}
    import_notes(workspace, first)
    change(workspace, outline(workspace)[1], text="by hand")
    before = outline(workspace), texts(workspace)
    import_notes(workspace, second)
    after = outline(workspace), texts(workspace), lost(workspace)
    assert lost(workspace)

    history = workspace.history("doc")
    history.undo()
    assert (outline(workspace), texts(workspace), lost(workspace)) == (*before, [])
    assert import_notes(workspace, first).unchanged
    history.redo()
    assert (outline(workspace), texts(workspace), lost(workspace)) == after
    assert import_notes(workspace, second).unchanged
    history.undo()
    import_notes(workspace, second)
    assert (texts(workspace), lost(workspace)) == after[1:]


def test_a_version_is_compared_and_gone_back_to(workspace, history, stepper, clock):
    workspace.render("doc")
    stepper.drain()
    old_take = note(workspace).take("words")
    history.name_version("v1")
    clock.advance(1)
    with workspace.edit("doc") as editor:
        editor.change("a", {"text": "apple"})
        editor.delete("b")
        editor.add("note", {"text": "c"}, id="c", before="a")
    workspace.render("doc")
    stepper.drain()
    history.name_version("v2")
    change(workspace, ROOT, tone="dry")

    found = {each.item: each for each in history.diff("v1", "v2")}
    assert {item: (each.fate, each.where) for item, each in found.items()} == {
        "c": ("added", "note 1"),
        "a": ("changed", "note 2"),
        "b": ("removed", "note 2"),
    }
    assert found["a"].fields == {"text": ("a", "apple")}
    assert found["a"].takes == {"words": (old_take, note(workspace).take("words"))}
    assert [each.fields for each in history.diff("v2")] == [{"tone": (None, "dry")}]
    assert [each.fields for each in history.changes(5)] == [{"tone": (None, "dry")}]

    assert workspace.gc(old_takes=True, grace_seconds=0).takes == 0
    history.revert("v1")
    assert history.diff("v1") == []
    assert workspace.status(Address("doc", "a", "words")).state == "ready"
    history.undo()
    assert (texts(workspace), workspace.document("doc")["tone"]) == (["c", "apple"], "dry")

    with pytest.raises(Conflict, match="already has"):
        history.name_version("v1")
    history.forget_version("v1")
    with pytest.raises(NotFound, match="no version 'v1'"):
        history.revert("v1")
    assert workspace.gc(old_takes=True, grace_seconds=0).takes == 1


def test_gc_keeps_a_take_that_an_undo_would_pin(workspace, history, stepper):
    workspace.render("doc")
    stepper.drain()
    picked = note(workspace).take("words")
    with workspace.edit("doc") as editor:
        editor.pick("a", "words", picked.sha256)
    with workspace.edit("doc") as editor:
        editor.change("a", {"text": "apple"})
        editor.render("a", "words")
    stepper.drain()
    workspace.gc(old_takes=True)
    assert history.undo().kept == []
    assert note(workspace).take("words") == picked


def test_old_entries_are_pruned_and_versions_outlast_them(workspace, history, clock, monkeypatch):
    assert KEPT_ENTRIES > 2
    monkeypatch.setattr("cueline.core.history.retention.KEPT_ENTRIES", 2)
    for step in ("one", "v1", "two", "three", "v2", "four", "five", "six", "seven"):
        history.name_version(step) if step[0] == "v" else change(workspace, "a", text=step)
    workspace.gc()
    assert len(history.entries()) == 10
    clock.advance(KEPT_SECONDS + 1)
    workspace.gc()
    actions = [entry.action for entry in history.entries()]
    assert actions == ["edit", "edit", "folded", "version", "folded", "version"]
    for label, text in (("v2", "three"), ("v1", "one")):
        history.revert(label)
        assert note(workspace)["text"] == text


def test_deleted_items_are_listed_but_undone_ones_are_not(workspace, history):
    with workspace.edit("doc") as editor:
        editor.move("a", parent=editor.add("section", id="s").id)
    with workspace.edit("doc") as editor:
        editor.delete("s")
    add_notes(workspace, "c", ask=None)
    history.undo()
    assert [(each.item, each.excerpt, each.holds) for each in history.deleted()] == [("s", "a", 1)]


def test_a_rename_takes_everything_along(workspace, history, stepper):
    change(workspace, "a", text="apple")
    workspace.render("doc")
    workspace.rename("doc", "new name")
    assert workspace.names() == ["new name"]
    assert {each.owner for each in workspace.renders("new name")} == {
        "new%20name/a/words",
        "new%20name/b/words",
    }
    stepper.drain()
    assert workspace.document("new name").item("a").take("words")
    workspace.history("new name").undo()
    assert workspace.document("new name").item("a")["text"] == "a"
    add_notes(workspace, "z")
    with pytest.raises(Conflict, match="already"):
        workspace.rename("doc", "new name")


def test_a_copy_shares_takes_and_runs_and_goes_its_own_way(workspace, history, stepper, engine):
    workspace.render("doc", under=["a"])
    stepper.drain()
    workspace.render("doc")
    workspace.duplicate("doc", "copy")
    stepper.drain()
    for item in "ab":
        assert workspace.document("copy").item(item).take("words") == note(workspace, item).take(
            "words"
        )
    assert len(engine.rendered) == 2
    change(workspace, "a", text="apple")
    assert workspace.document("copy").item("a")["text"] == "a"
    assert [each.summary for each in workspace.history("copy").entries()] == ["Copied from “doc”"]


def test_a_deleted_documents_name_can_be_used_again(workspace):
    for text in ("first", "second", "third"):
        add_notes(workspace, text)
        assert texts(workspace) == [text]
        with workspace.edit("doc") as editor:
            editor.delete(ROOT)
    assert workspace.names(deleted=True) == ["doc", "doc (deleted 2)", "doc (deleted)"]
    with workspace.edit("doc (deleted)") as editor:
        editor.restore(ROOT)
    assert outline(workspace, "doc (deleted)") == ["first"]
    assert workspace.kind("notes") is NOTES
