import pytest
from support.imports import png
from support.notes import add_notes
from support.peers import Line, import_notes, outline, state, synced

from cueline import ROOT
from cueline.sync.client import sync
from cueline.sync.peers import Peer


@pytest.fixture
def pair(new_peer):
    here, there = new_peer(), new_peer()
    add_notes(here, "a", "b", ask=None)
    synced(here, there)
    return here, there


def change(peer, item, name="doc", **fields):
    with peer.edit(name) as editor:
        editor.change(item, fields)


def test_an_undo_syncs_and_spares_a_peers_later_change(pair):
    here, there = pair
    with here.edit("doc") as editor:
        editor.change("a", {"text": "mine"})
        editor.upload("b", "picture", here.keep(png("red")))
        editor.add("note", id="c")
    synced(here, there)
    change(there, "a", text="theirs")
    synced(here, there)
    history = here.history("doc")
    assert history.entries()[0].summary == "From a peer: changed the text of the note “theirs”"

    assert [each.item for each in history.undo().kept] == ["a"]
    synced(here, there)
    assert state(here) == state(there)
    document = there.document("doc")
    assert (outline(there), document.item("a")["text"]) == (["a", "b"], "theirs")
    assert document.item("b").take("picture") is None
    assert there.conflicts() == []


def test_an_undo_yields_to_a_later_change_that_has_not_arrived_yet(pair):
    here, there = pair
    change(here, "a", text="mine")
    synced(here, there)
    there.clock.advance(5)
    change(there, "a", text="theirs")
    here.clock.advance(10)
    here.history("doc").undo()
    synced(here, there)
    assert [peer.document("doc").item("a")["text"] for peer in pair] == ["theirs", "theirs"]


def test_a_revert_hides_an_upload_that_a_peer_made(pair):
    here, there = pair
    for colour, undone in (("red", False), ("blue", True)):
        with there.edit("doc") as editor:
            editor.upload("a", "picture", there.keep(png(colour)))
        if undone:
            there.history("doc").undo()
    synced(here, there)
    here.history("doc").revert(1)
    assert here.document("doc").item("a").take("picture") is None


def test_a_peers_change_is_undone_by_its_number(pair):
    here, there = pair
    change(there, "a", text="theirs")
    synced(here, there)
    assert here.history("doc").upcoming() == (None, None)
    here.history("doc").undo(2)
    synced(here, there)
    assert there.document("doc").item("a")["text"] == "a"


def test_a_draft_that_one_peer_undid_can_be_imported_by_another(new_peer):
    here, there = new_peer(), new_peer()
    first, second = {"One": ["a"]}, {"One": ["a"], "Two": ["b c d"]}
    for peer in (here, there):
        import_notes(peer, first)
    import_notes(here, second)
    here.history("doc").undo()
    synced(here, there)
    import_notes(there, second)
    assert len(outline(there)) == 4


@pytest.mark.parametrize("renamer", [0, 1])
def test_a_rename_is_followed_with_the_peers_unsent_edits(pair, renamer):
    change(pair[1 - renamer], "a", text="unsent")
    for old, new in (("doc", "other"), ("other", "doc"), ("doc", "last")):
        pair[renamer].rename(old, new)
        synced(*pair)
        assert [peer.names() for peer in pair] == [[new], [new]]
    assert state(pair[0], "last") == state(pair[1], "last")
    assert pair[renamer].document("last").item("a")["text"] == "unsent"


def test_of_two_renames_the_later_stands(pair):
    here, there = pair
    here.rename("doc", "early")
    there.clock.advance(5)
    there.rename("doc", "late")
    synced(here, there)
    assert here.names() == there.names() == ["late"]


@pytest.mark.parametrize("renamer", [0, 1])
def test_a_rename_to_an_unshared_name_makes_no_second_copy(pair, renamer):
    here, there = pair
    pair[renamer].rename("doc", "private")
    peer = Peer("peer", documents=["doc"])
    (outcome,) = sync(here.store, Line(there, peer), peer)
    assert "renamed 'doc' to 'private'" in outcome.error
    assert (pair[renamer].names(), pair[1 - renamer].names()) == (["private"], ["doc"])


@pytest.mark.parametrize("user", [0, 1])
@pytest.mark.parametrize("shared", [None, ["doc"]])
def test_a_name_that_is_used_again_syncs(pair, user, shared):
    here, there = pair
    with pair[user].edit("doc") as editor:
        editor.delete(ROOT)
    synced(here, there)
    add_notes(pair[user], "new", ask=None)
    peer = Peer("peer", documents=shared)
    assert not any(each.error for each in sync(here.store, Line(there, peer), peer))
    for each in pair:
        assert (outline(each), each.names(deleted=True)) == (["new"], ["doc (deleted)"])
