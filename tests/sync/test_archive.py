import zipfile
from dataclasses import replace

import orjson
import pytest
from support.notes import NOTES, add_notes
from support.peers import import_notes, lost, outline, state, synced

from cueline import DocumentKind, Field, ItemKind
from cueline.core.documents.ids import ROOT
from cueline.errors import Conflict, InvalidInput, NewerFormat, NotFound, TooLarge

SCRIPT = {"one": ["a cold morning", "門が開く"], "two": ["nobody comes"]}
REWORDED = {**SCRIPT, "one": ["a very cold morning", "門が開く"]}
FIRST, SECOND = "section-01.note-01", "section-01.note-02"

SHELF = DocumentKind(
    "shelf",
    [ItemKind("book", {"name": Field(str)})],
    includes=lambda shelf: [book["name"] for book in shelf.children()],
)


@pytest.fixture
def original(new_peer):
    """With takes, a stale take, a pin, a move, a deleted section and a conflict with its file."""
    peer = new_peer()
    import_notes(peer, SCRIPT)
    with peer.edit("doc") as editor:
        editor.render_all()
        editor.render(FIRST, "reading")
        editor.render(SECOND, "reading")
    peer.stepper.drain()
    peer.clock.advance(10)
    with peer.edit("doc") as editor:
        editor.change(FIRST, {"text": "by hand"})
        editor.upload(SECOND, "words", peer.keep("uploaded"))
        editor.move(SECOND, before=FIRST)
        editor.delete("section-02")
    import_notes(peer, REWORDED)
    return peer


@pytest.fixture
def archive(original, tmp_path):
    original.export("doc", path := tmp_path / "backup.cueline")
    return path


def rezipped(archive, change, compression=zipfile.ZIP_STORED):
    with zipfile.ZipFile(archive) as old:
        entries = {name: old.read(name) for name in old.namelist()}
    change(entries)
    with zipfile.ZipFile(archive, "w", compression) as new:
        for name, data in entries.items():
            new.writestr(name, data)
    return archive


def test_an_archive_round_trips_exactly(original, archive, new_peer, database, tmp_path):
    other = new_peer(999, database=database)
    [report] = other.import_file(archive)
    assert (report.name, report.created) == ("doc", True)
    assert state(other) == state(original)
    other.export("doc", again := tmp_path / "again.cueline")
    assert again.read_bytes() == archive.read_bytes()
    assert other.import_file(archive)[0].unchanged


def test_a_restored_document_carries_on_with_its_file_and_its_peers(original, archive, new_peer):
    other = new_peer(60)
    other.import_file(archive)
    assert lost(other) == [(FIRST, "text", "by hand")]
    import_notes(other, SCRIPT)
    assert (other.document("doc").item(FIRST)["text"], lost(other)) == ("by hand", [])
    synced(other, original)
    assert state(other) == state(original)


def test_an_old_backup_undoes_no_edit_and_puts_lost_media_back(original, archive):
    with original.edit("doc") as editor:
        editor.change(FIRST, {"text": "newer"})
    before = state(original)
    original.path(original.document("doc").item(FIRST).take("reading")).unlink()
    original.import_file(archive)
    assert (state(original), original.check()) == (before, [])


def test_a_backup_brings_back_a_deleted_document(original, archive):
    before = outline(original), lost(original)
    with original.edit("doc") as editor:
        editor.delete(ROOT)
    original.import_file(archive)
    assert (outline(original), lost(original)) == before


def test_an_unrelated_document_of_its_name_needs_another_name(original, archive, new_peer):
    other = new_peer()
    add_notes(other, "mine", ask=None)
    with pytest.raises(Conflict, match="--name"):
        other.import_file(archive)
    assert list(other.store.files.listing()) == []
    other.import_file(archive, name="theirs")
    assert (outline(other), outline(other, "theirs")) == (["mine"], outline(original))
    assert other.document("theirs").identity != original.document("doc").identity


def test_an_archive_brings_the_documents_that_it_includes(original, new_peer, tmp_path):
    add_notes(original, "private", name="diary", ask=None)
    with original.edit("shelf", SHELF) as editor:
        for name in ("doc", "doc", "shelf", "absent"):
            editor.add("book", {"name": name})
    [note] = original.export("shelf", path := tmp_path / "shelf.cueline")
    assert "absent" in note
    other = new_peer(kinds=[NOTES, SHELF])
    assert [report.name for report in other.import_file(path)] == ["shelf", "doc"]
    assert state(other) == state(original)

    lacks_a_kind = new_peer(kinds=[SHELF])
    with pytest.raises(InvalidInput, match="plugin"):
        lacks_a_kind.import_file(path)
    assert lacks_a_kind.names() == []


def test_entries_cannot_write_anywhere(original, archive, new_peer, tmp_path):
    other = new_peer()
    names = ["../escaped", "media/../../../escaped", f"{tmp_path}/escaped", "cueline.toml"]
    rezipped(archive, lambda all_: all_.update(dict.fromkeys(names, b"x")), zipfile.ZIP_DEFLATED)
    other.import_file(archive)
    assert state(other) == state(original)
    assert [*tmp_path.rglob("escaped"), *tmp_path.rglob("cueline.toml")] == []


def first_media(entries):
    return min(name for name in entries if name.startswith("media/"))


def newer(entries):
    entries["manifest.json"] = orjson.dumps({"format": 2})


@pytest.mark.parametrize(
    ("change", "error", "complaint"),
    [
        (lambda all_: all_.pop("manifest.json"), InvalidInput, "manifest.json"),
        (lambda all_: all_.update({"manifest.json": b"{"}), InvalidInput, "malformed"),
        (lambda all_: all_.pop(first_media(all_)), InvalidInput, "not a whole"),
        (lambda all_: all_.update({first_media(all_): b"other"}), InvalidInput, "damaged"),
        (lambda all_: all_.update({first_media(all_): bytes(2**27)}), TooLarge, "20 times"),
        (newer, NewerFormat, "Upgrade"),
    ],
)
def test_a_bad_archive_is_refused_and_changes_nothing(archive, new_peer, change, error, complaint):
    other = new_peer()
    with pytest.raises(error, match=complaint):
        other.import_file(rezipped(archive, change, zipfile.ZIP_DEFLATED))
    assert other.names() == []


def test_an_archive_that_is_cut_or_corrupted_anywhere_is_refused_or_whole(
    original, archive, new_peer
):
    other, data, refused = new_peer(), archive.read_bytes(), 0
    places = [*range(0, 1500, 37), *range(len(data) - 300, len(data), 3)]
    for damaged in [data[:at] for at in places] + [
        data[:at] + b"\xff" + data[at + 1 :] for at in places
    ]:
        archive.write_bytes(damaged)
        try:
            other.import_file(archive)
        except InvalidInput:
            refused += 1
        else:
            assert state(other) == state(original)
    assert refused > len(places)


def test_a_backup_is_never_silently_partial(original, tmp_path):
    path = tmp_path / "backup.cueline"
    file = original.path(original.document("doc").item(FIRST).take("reading"))
    whole = file.read_bytes()
    file.write_bytes(whole[:-1])
    with pytest.raises(InvalidInput, match="damaged"):
        original.export("doc", path)
    file.unlink()
    with pytest.raises(NotFound, match="missing"):
        original.export("doc", path)
    file.write_bytes(whole)
    import_notes(original, SCRIPT, "two")
    with pytest.raises(InvalidInput, match="whole document"):
        original.export("two", path, only="1")
    assert not path.exists()


def test_a_kind_that_does_not_sync_has_no_archive(archive, new_peer, tmp_path):
    other = new_peer(kinds=[replace(NOTES, syncs=False)])
    with pytest.raises(InvalidInput, match="stays"):
        other.import_file(archive)
    import_notes(other, SCRIPT)
    with pytest.raises(InvalidInput, match="stays"):
        other.export("doc", tmp_path / "local.cueline")
