"""What two peers end up with."""

import shutil
from dataclasses import replace

import pytest
from support.notes import NOTES, add_notes
from support.peers import NESTED, Line, import_notes, lost, outline, state, synced

from cueline.core.documents.ids import ROOT
from cueline.core.renders.records import RenderState
from cueline.sync.client import sync
from cueline.sync.errors import PeerUnreachable

SCRIPT = {"one": ["a cold morning", "the gate opens"], "two": ["nobody comes"]}
FIRST, SECOND, THIRD = "section-01.note-01", "section-01.note-02", "section-02.note-01"


@pytest.fixture
def pair(new_peer):
    """Two peers in step. The second one's clock is a minute ahead."""
    a, b = new_peer(kinds=[NESTED]), new_peer(60, kinds=[NESTED])
    import_notes(a, SCRIPT)
    synced(a, b)
    return a, b


@pytest.fixture(params=["a calls", "b calls"])
def meet(request):
    def meet_(a, b):
        synced(*((a, b) if request.param == "a calls" else (b, a)))
        assert state(a) == state(b)

    return meet_


def edit(peer, act, *arguments, **options):
    peer.clock.advance(1)
    with peer.edit("doc") as editor:
        return getattr(editor, act)(*arguments, **options)


def text(peer, item_id):
    return peer.document("doc").item(item_id)["text"]


def test_edits_to_other_items_and_fields_and_a_move_all_survive(new_peer, database, meet):
    a, b = new_peer(database=database), new_peer()
    import_notes(a, SCRIPT)
    meet(a, b)
    edit(a, "change", FIRST, {"text": "by a\0"})
    edit(a, "move", THIRD, before=FIRST)
    edit(b, "change", FIRST, {"stars": 3})
    edit(b, "change", THIRD, {"text": "by b"})
    meet(a, b)
    assert outline(b) == ["section-01", THIRD, FIRST, SECOND, "section-02"]
    assert (text(b, FIRST), text(a, THIRD)) == ("by a\0", "by b")
    assert a.document("doc").item(FIRST)["stars"] == 3
    assert lost(a) == []


def test_a_losing_value_is_listed_on_both_sides_and_restored_on_either(new_peer, database, meet):
    a, b = new_peer(), new_peer(60, database=database)
    import_notes(a, SCRIPT)
    meet(a, b)
    edit(a, "change", FIRST, {"text": "early"})
    edit(b, "change", FIRST, {"text": "late"})
    meet(a, b)
    assert (text(a, FIRST), lost(a)) == ("late", [(FIRST, "text", "early")])
    a.decide_conflict(a.conflicts()[0].id, restore=True)
    meet(a, b)
    assert (text(b, FIRST), lost(b)) == ("early", [])


def test_a_version_from_before_a_sync_is_refused(pair, meet):
    a, b = pair
    edit(a, "change", FIRST, {"stars": 1})
    before = edit(b, "change", FIRST, {"text": "by b"}).version
    meet(a, b)
    assert b.document("doc").item(FIRST).version > before


@pytest.mark.parametrize("deleted", [FIRST, "section-01", ROOT])
def test_an_edit_that_a_delete_buried_can_be_restored(pair, meet, deleted):
    a, b = pair
    edit(a, "delete", deleted)
    edit(b, "change", FIRST, {"text": "unseen"})
    meet(a, b)
    assert lost(a) == [(FIRST, "@deleted", None)]
    a.decide_conflict(a.conflicts()[0].id, restore=True)
    meet(a, b)
    assert text(b, FIRST) == "unseen"


def test_an_item_added_to_a_deleted_section_is_a_conflict(pair, meet):
    a, b = pair
    edit(a, "delete", "section-01")
    added = edit(b, "add", "note", {"text": "new"}, parent="section-01")
    meet(a, b)
    assert lost(a) == [(added.id, "@deleted", None)]


def test_deleting_what_one_has_seen_is_no_conflict(pair, meet):
    a, b = pair
    edit(b, "change", FIRST, {"text": "seen"})
    meet(a, b)
    edit(a, "delete", "section-01")
    edit(a, "delete", THIRD)
    edit(b, "delete", THIRD)
    meet(a, b)
    assert (outline(b), lost(b)) == (["section-02"], [])


def test_two_moves_never_put_an_item_inside_itself(pair, meet):
    a, b = pair
    edit(a, "move", "section-01", parent="section-02")
    edit(b, "move", "section-02", parent="section-01")
    meet(a, b)
    assert len(outline(a)) == 5
    assert [field for _, field, _ in lost(a)] == ["@place"]


def test_a_clock_that_is_decades_fast_does_not_win_for_ever(new_peer, meet):
    a, fast = new_peer(), new_peer(50 * 365 * 86400)
    import_notes(fast, SCRIPT)
    edit(fast, "change", FIRST, {"text": "from the future"})
    meet(a, fast)
    edit(a, "change", FIRST, {"text": "from today"})
    meet(a, fast)
    assert (text(fast, FIRST), lost(fast)) == ("from today", [])


def test_a_late_first_import_and_its_renders_outrank_no_edit(new_peer, meet):
    a, b = new_peer(), new_peer(3600)
    import_notes(a, SCRIPT)
    edit(a, "change", FIRST, {"text": "edited"})
    import_notes(b, SCRIPT)
    b.render("doc")
    assert b.stepper.drain() == 3
    meet(a, b)
    assert (len(outline(b)), text(b, FIRST), lost(b)) == (5, "edited", [])


@pytest.mark.parametrize("synced_between", [False, True])
def test_peers_that_each_import_a_new_draft_get_no_duplicate(pair, meet, synced_between):
    a, b = pair
    final = {**SCRIPT, "three": ["the last boat leaves the harbour"]}
    import_notes(a, final)
    if synced_between:
        meet(a, b)
    import_notes(b, final)
    meet(a, b)
    assert (len(outline(a)), lost(a)) == (7, [])


def test_a_peer_that_skips_a_draft_gets_no_duplicate(pair, meet):
    a, b = pair
    import_notes(a, {**SCRIPT, "three": ["the last boat leaves the harbour"]})
    final = {**SCRIPT, "three": ["the last boat leaves the harbour at dusk"]}
    import_notes(a, final)
    meet(a, b)
    import_notes(b, final)
    meet(a, b)
    assert (len(outline(a)), lost(a)) == (7, [])


def test_importing_the_script_of_a_received_document_spares_hand_edits(new_peer, meet):
    a, b = new_peer(), new_peer()
    import_notes(a, SCRIPT)
    edit(a, "change", FIRST, {"text": "by hand"})
    edit(a, "delete", THIRD)
    meet(a, b)
    assert import_notes(b, SCRIPT).unchanged
    assert state(a) == state(b)


def test_unrelated_documents_with_one_name_are_not_blended(new_peer):
    a, b = new_peer(), new_peer()
    import_notes(a, SCRIPT)
    import_notes(b, {"other": ["story"]})
    add_notes(a, "x", name="fine", ask=None)
    before = state(a), state(b)
    clash, fine = sync(a.store, Line(b))
    assert "unrelated" in clash.error
    assert (fine.error, outline(b, "fine")) == (None, ["x"])
    assert (state(a), state(b)) == before


def test_a_kind_that_does_not_sync_stays(new_peer):
    local = replace(NOTES, syncs=False)
    a, b = new_peer(kinds=[local]), new_peer(kinds=[local])
    import_notes(a, SCRIPT)
    assert synced(a, b) == synced(b, a) == []
    assert "stays" in next(sync(a.store, Line(b), names=["doc"])).error
    assert b.names() == []


def test_what_one_rendered_the_other_never_renders(pair, meet):
    a, b = pair
    edit(a, "render", FIRST, "reading")
    a.stepper.drain()
    waiting = edit(b, "render", FIRST, "reading")
    meet(a, b)
    assert b.stepper.drain() == 0
    assert b.path(b.wait(waiting, 0)).read_bytes() == a.path(a.wait(waiting, 0)).read_bytes()


def test_a_take_ends_a_render_of_its_recipe_in_another_document(pair):
    a, b = pair
    add_notes(a, "same", model="scripted")
    a.stepper.drain()
    [waiting] = add_notes(b, "same", name="other", model="scripted")
    synced(b, a)
    assert b.wait(waiting, 0).text
    assert b.pen.rendered == []


def test_two_takes_of_one_recipe_are_kept_and_both_show_one_unless_pinned(pair, meet):
    a, b = pair
    for peer, result in ((a, "a's"), (b, "b's")):
        edit(peer, "render", FIRST, "words")
        peer.pen.then(result)
        peer.stepper.drain()
    meet(a, b)
    note = a.document("doc").item(FIRST)
    [other] = set(note.takes("words")) - {note.take("words")}
    edit(a, "pick", FIRST, "words", other.sha256)
    meet(a, b)
    assert b.document("doc").item(FIRST).take("words") == other


def test_a_pin_brings_back_a_take_that_the_peer_cleared_away(pair, meet):
    a, b = pair
    for act in ("render", "new_take"):
        edit(a, act, FIRST, "reading")
        a.stepper.drain()
    meet(a, b)
    assert b.gc(old_takes=True, grace_seconds=0).files == 1
    old = a.document("doc").item(FIRST).takes("reading")[0]
    edit(a, "pick", FIRST, "reading", old.sha256)
    meet(a, b)
    assert b.path(old).is_file()


def test_incoming_changes_cancel_renders_and_unfinished_ones_stay_put(pair, meet):
    a, b = pair
    edit(b, "change", ROOT, {"text_model": "scripted"})
    b.render("doc")
    edit(a, "delete", "section-02")
    edit(a, "change", FIRST, {"text": "reworded"})
    meet(a, b)
    cancelled = {r.item: r.reason for r in b.renders() if r.state is RenderState.CANCELLED}
    assert cancelled == {THIRD: "its item was deleted", FIRST: "its recipe changed"}
    assert a.renders() == []
    b.stepper.drain()
    assert {recipe.params["text"] for recipe in b.pen.rendered} == {"reworded", "the gate opens"}


@pytest.mark.parametrize("voices", [(["x"], ["y"]), (["y"], ["x"]), (["x"], None), (None, ["x"])])
def test_a_model_keeps_the_voices_that_were_filled_in_with_it(new_peer, meet, voices):
    offered = dict(zip(("small", "large"), voices, strict=True))
    peers = [new_peer(n, model=model, voices=offered[model]) for n, model in enumerate(offered)]
    for peer in peers:
        import_notes(peer, SCRIPT)
        edit(peer, "render", FIRST, "reading")
        peer.stepper.drain()
    meet(*peers)
    document = peers[0].document("doc")
    assert document["speech_voices"] == offered[document["speech_model"]]
    assert lost(peers[0]) == []


@pytest.mark.parametrize("cut", ["lacking", "put", "exchange", "answer to exchange", "get"])
def test_an_interrupted_sync_resumes_and_moves_no_file_twice(new_peer, cut):
    a, b = new_peer(), new_peer()
    for peer, notes in ((a, [FIRST, SECOND]), (b, [THIRD, "extra"])):
        import_notes(peer, SCRIPT)
        if peer is b:
            edit(b, "add", "note", {"text": "extra"}, id="extra")
        for note in notes:
            edit(peer, "render", note, "reading")
        peer.stepper.drain()
    # Of two files, one gets through.
    spared = {f"{cut} {min(dict(peer.store.files.listing()))}" for peer in (a, b)}
    line = Line(b, drops=lambda step: step.startswith(cut) and step not in spared)
    with pytest.raises(PeerUnreachable):
        synced(a, line)
    assert a.check() == b.check() == []
    line.drops = lambda step: False
    synced(a, line)
    transfers = [step for step in line.steps if step.startswith(("put", "get"))]
    assert len(transfers) == len(set(transfers)) == 4
    assert state(a) == state(b)


def test_nothing_is_sent_back_and_one_edit_moves_one_item(new_peer):
    a, b = new_peer(), new_peer()
    import_notes(a, {f"part {s}": [f"note {s} {n}" for n in range(20)] for s in range(30)})
    [first] = synced(b, a)
    assert (first.received.items, first.sent.items) == (631, 0)
    edit(b, "change", FIRST, {"text": "one edit"})
    [second] = synced(b, line := Line(a))
    assert (second.sent.items, second.received.items) == (1, 0)
    assert line.bytes < 1500


def test_a_copied_workspace_is_another_writer(new_peer, tmp_path, meet):
    a = new_peer()
    import_notes(a, SCRIPT)
    b = new_peer(60, folder=shutil.copytree(a.folder, tmp_path / "copy"))
    edit(a, "change", FIRST, {"text": "original"})
    edit(b, "change", FIRST, {"text": "copy"})
    meet(a, b)
    assert lost(a) == [(FIRST, "text", "original")]


@pytest.mark.parametrize("restored_calls", [False, True])
def test_a_database_put_back_from_a_backup_catches_up(new_peer, tmp_path, restored_calls):
    a, b = new_peer(), new_peer()
    import_notes(a, SCRIPT)
    call = (lambda a: synced(a, b)) if restored_calls else (lambda a: synced(b, a))
    call(a)
    backup = shutil.copytree(a.folder, tmp_path / "backup")
    for stars in (1, 2, 3):
        edit(a, "change", FIRST, {"stars": stars})
    call(a)

    restored = new_peer(folder=backup)
    restored.store.peer = a.store.peer
    edit(restored, "change", SECOND, {"text": "after the restore"})
    call(restored)
    assert state(restored) == state(b)
    assert (text(b, SECOND), b.document("doc").item(FIRST)["stars"]) == ("after the restore", 3)


def test_an_edit_after_a_restore_does_not_hide_a_forgotten_one(new_peer, tmp_path):
    a, b = new_peer(), new_peer()
    import_notes(a, SCRIPT)
    edit(a, "change", FIRST, {"text": "backed up"})
    a.close()
    backup = shutil.copy(a.state / "cueline.db", tmp_path / "backup.db")
    a = new_peer(folder=a.folder)
    edit(a, "change", FIRST, {"text": "forgotten"})
    synced(a, b)
    a.close()
    shutil.copy(backup, a.state / "cueline.db")

    a = new_peer(folder=a.folder)
    for words in ("new", "newer"):
        edit(a, "change", FIRST, {"text": words})
    synced(a, b)
    assert (text(b, FIRST), lost(b)) == ("newer", [(FIRST, "text", "forgotten")])
    assert len(b.document("doc").item(FIRST).clocks["text"]) == 2
