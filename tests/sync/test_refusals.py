"""A message that cannot be used gets a clear error, and changes nothing."""

import copy
import gzip
import random

import orjson
import pytest
from support.notes import add_notes
from support.peers import Line, import_notes, state, synced

from cueline.errors import Conflict, CuelineError, InvalidInput, NewerFormat, NotFound, TooLarge
from cueline.store.files import Media
from cueline.sync import messages
from cueline.sync.changeset import gather
from cueline.sync.client import sync
from cueline.sync.errors import NotShared
from cueline.sync.messages import Exchange, to_json, unpack
from cueline.sync.peers import Peer
from cueline.sync.records import START
from cueline.sync.server import Answerer

NOTE = 2


@pytest.fixture
def offer(new_peer):
    """A good offer, as JSON, of a document with text takes, a pin and a conflict."""
    sender = new_peer()
    import_notes(sender, {"one": ["first words"]})
    with sender.edit("doc") as editor:
        editor.change("section-01.note-01", {"text": "by hand"})
        editor.upload("section-01.note-01", "words", sender.keep("uploaded"))
    import_notes(sender, {"one": ["first words again"]})
    with sender.read() as view:
        bundle = gather(view.document("doc"), with_last_import=True)
    return orjson.loads(to_json(Exchange("sender", "doc", START, None, bundle)))


def deliver(peer, offer, caller=None):
    message = unpack(Exchange, gzip.compress(orjson.dumps(offer)))
    return Answerer(peer.store, caller).exchange(message)


def altered(value, path, replacement):
    changed = holder = copy.deepcopy(value)
    for key in path[:-1]:
        holder = holder[key]
    holder[path[-1]] = replacement
    return changed


FAULTS = [
    (("name",), "other", "another document"),
    (("kind",), "sonnet", "plugin"),
    (("items",), [], "does not have"),
    (("items", NOTE, "id"), "a/b", "name"),
    (("items", NOTE, "id"), "section-01", "twice"),
    (("items", NOTE, "kind"), "verse", "no 'verse' items"),
    (("items", NOTE, "fields", "stars"), "many", "stars"),
    (("items", NOTE, "fields", "colour"), "red", "no field"),
    (("items", NOTE, "fields", "text"), "x" * 2**21, "limited"),
    (("items", NOTE, "fields", "@place"), None, "place"),
    (("items", NOTE, "fields", "@place"), ["nowhere", "a0"], "does not have"),
    (("items", NOTE, "fields", "@place"), ["section-01", "!"], "place"),
    (("items", NOTE, "fields", "@pin.words"), "x", "@pin.words"),
    (("items", NOTE, "fields", "@seed.words"), "1", "@seed.words"),
    (("items", NOTE, "clocks", "text"), {"a": -1}, "malformed"),
    (("takes", 0, "sha256"), "../../cueline.toml", "malformed"),
    (("takes", 0, "text"), "forged", "not what it claims"),
    (("takes", 0, "media_type"), "image/svg+xml", "malformed"),
    (("takes", 0, "media_type"), "image/png", "must be sent"),
    (("takes", 0, "slot"), "smell", "no slot"),
    (("conflicts", 0, "lost"), 7, "text"),
    (("last_import", "entries", NOTE, "id"), "ghost", "does not have"),
]


def test_each_fault_is_named_and_changes_nothing(new_peer, offer):
    peer = new_peer()
    for path, value, complaint in FAULTS:
        with pytest.raises(InvalidInput, match=complaint):
            deliver(peer, altered(offer, ("body", "bundle", *path), value))
        assert peer.names() == []
    deliver(peer, offer)
    assert peer.names() == ["doc"]


def paths(value, path=()):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield (*path, key)
            yield from paths(value[key], (*path, key))


def test_any_value_anywhere_is_refused_or_leaves_a_usable_document(new_peer, offer):
    peer, chance = new_peer(), random.Random(0)
    oddities = [None, True, -1, 2**63, 1e300, "", "\0", "x" * 300, [], [[]], {}, {"": None}]
    refused = 0
    for number, path in enumerate(list(paths(offer["body"]["bundle"])) * 2):
        name = f"doc-{number}"
        named = altered(altered(offer, ("body", "name"), name), ("body", "bundle", "name"), name)
        try:
            deliver(peer, altered(named, ("body", "bundle", *path), chance.choice(oddities)))
        except CuelineError:
            refused += 1
            assert name not in peer.names() + peer.names(deleted=True)
        else:
            import_notes(peer, {"one": ["first words"], "two": ["more"]}, name)
            peer.render(name)
    assert refused > 100


def test_a_newer_format_is_refused(new_peer, offer):
    with pytest.raises(NewerFormat, match="Upgrade"):
        deliver(new_peer(), {**offer, "format": messages.FORMAT + 1})


@pytest.mark.parametrize(
    "data",
    [
        b"",
        b"<html>",
        gzip.compress(b"[1]", mtime=0),
        gzip.compress(b"[" * 9999, mtime=0),
        gzip.compress(b"{}", mtime=0)[:-5],
    ],
)
def test_what_is_no_message_is_refused(data):
    with pytest.raises(InvalidInput, match="malformed"):
        unpack(Exchange, data)


def test_a_small_message_that_inflates_past_the_limit_is_refused():
    with pytest.raises(TooLarge, match="128 MB"):
        unpack(Exchange, gzip.compress(b" " * 2**20) * 200)


def test_the_answering_side_also_refuses_an_unrelated_document(new_peer, offer):
    peer = new_peer()
    import_notes(peer, {"other": ["story"]})
    before = state(peer)
    with pytest.raises(Conflict, match="unrelated"):
        deliver(peer, offer)
    assert state(peer) == before


def with_reading(peer, name):
    [address] = add_notes(peer, name, name=name, ask="reading")
    peer.stepper.drain()
    return peer.wait(address, 0)


def test_media_that_arrives_damaged_is_not_kept(new_peer):
    a, b = new_peer(), new_peer()
    with_reading(b, "doc")
    line = Line(b)
    line.get_media = lambda sha256: line.answerer.get_media(sha256)[:-2]
    [outcome] = sync(a.store, line)
    assert "damaged" in outcome.error
    assert (a.names(), list(a.store.files.listing())) == ([], [])


def test_a_file_that_is_no_media_is_not_kept(new_peer):
    peer, page = new_peer(), "<script>alert(1)</script>"
    with pytest.raises(InvalidInput, match="not a picture"):
        Answerer(peer.store).put_media(Media.of_text(page).sha256, page.encode())
    assert list(peer.store.files.listing()) == []


def test_a_peer_reaches_only_what_is_shared_with_it(new_peer, offer):
    owner, friend = new_peer(), new_peer()
    private = with_reading(owner, "doc")
    with_reading(owner, "ours")
    with_reading(friend, "theirs")
    line = Line(owner, caller := Peer("friend", documents=["ours"]))
    assert [outcome.name for outcome in synced(friend, line)] == ["ours"]
    assert (friend.names(), owner.names()) == (["ours", "theirs"], ["doc", "ours"])
    assert "not shared" in next(sync(friend.store, line, names=["doc"])).error
    with pytest.raises(NotShared):
        deliver(owner, offer, caller)
    with pytest.raises(NotFound):
        line.get_media(private.sha256)


@pytest.mark.parametrize("owner_calls", [False, True])
def test_a_take_that_names_private_media_does_not_open_it(new_peer, open_workspace, owner_calls):
    owner, friend = new_peer(), open_workspace()
    private = with_reading(owner, "doc")
    add_notes(friend, "x", name="ours", ask=None)
    with friend.edit("ours") as editor:
        editor.upload("x", "reading", private)
    sharing = Peer("friend", documents=["ours"])
    if owner_calls:
        [outcome] = sync(owner.store, Line(friend), sharing)
    else:
        [outcome] = sync(friend.store, Line(owner, sharing))
    assert "missing" in outcome.error
    assert owner.names() == ["doc"]


def test_a_workspace_does_not_sync_with_itself(new_peer):
    peer = new_peer()
    with pytest.raises(Conflict, match="this workspace"):
        synced(peer, peer)
