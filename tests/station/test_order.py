"""The running order while it plays: edits, restarts, standing down and the lease."""

from itertools import pairwise

import pytest
from support.radio import NAME, songs

from cueline.apps.station.lease import LEASE_SECONDS, Lease, LeaseLost
from cueline.apps.station.order.requests import add_track
from cueline.apps.station.song import Song
from cueline.core.documents.ids import ROOT
from cueline.errors import Conflict, InvalidInput, NotFound, StaleTarget


def titles(radio):
    return [heard.entry.song.title for heard in radio.heard if heard.entry.song]


def test_an_hour_stays_planned(tune_in):
    radio = tune_in(breaks=[])
    for _ in range(3):
        radio.run(700, stride=200)
        assert radio.status()["planned_seconds"] >= 3600


def test_two_tracks_by_one_artist_take_turns(tune_in):
    radio = tune_in([Song("1", "One", "Solo", "", 200), Song("2", "Two", "Solo", "", 200)])
    radio.run(1200, stride=200)
    assert len(titles(radio)) == 7
    assert all(before != after for before, after in pairwise(titles(radio)))


def test_people_reorder_add_and_remove_while_it_plays(workspace, tune_in):
    library = songs()
    radio = tune_in(library, workspace, breaks=[])
    radio.run(5)
    second, third, fourth, *_ = radio.upcoming()
    with radio.edit() as editor:
        editor.move(fourth["id"], before=second["id"])
        editor.delete(second["id"])
        add_track(editor, library[0].id, before=third["id"])
        with pytest.raises(NotFound):
            add_track(editor, "0000")
    radio.run(600, stride=200)
    assert titles(radio)[1:] == [fourth["title"], library[0].title, third["title"]]


@pytest.mark.parametrize("how", ["skip", "delete"])
def test_skipping_the_track_on_air_starts_the_next_at_once(tune_in, how):
    radio = tune_in(breaks=[])
    radio.run(50)
    playing = radio.status()["playing"]["id"]
    if how == "skip":
        radio.skip(playing)
    else:
        with radio.edit() as editor:
            editor.delete(playing)
    radio.run(1)
    assert radio.heard[1].clip.start == pytest.approx(50, abs=0.1)
    line = radio.fate(playing)
    assert (line.outcome, line.reason, round(line.seconds)) == (
        "skipped",
        "a person skipped it",
        50,
    )


def test_a_second_skip_of_one_track_does_not_take_the_next(tune_in):
    radio = tune_in(breaks=[])
    radio.run(50)
    radio.skip(playing := radio.status()["playing"]["id"])
    radio.run(1)
    with pytest.raises(Conflict):
        radio.skip(playing)


def test_skipping_a_break_brings_its_track_forward(tune_in):
    radio = tune_in()
    radio.run_until(
        lambda: any(each["cued"] for each in radio.status()["next"] if each.get("words"))
    )
    link = radio.run_until(lambda: radio.status()["speaking"], stride=1)
    radio.skip(link["id"])
    radio.run(1)
    spoken, track = (heard.clip for heard in radio.heard[-2:])
    assert spoken.seconds < 2 and track.start < spoken.end


def test_a_restart_carries_on_in_the_same_track(workspace, tune_in):
    radio = tune_in(workspace=workspace, breaks=[])
    radio.run(290, stride=200)
    before = radio.status()
    radio.director.stop()
    assert "Nothing is playing" in radio.status()["quiet"]
    radio.clock.advance(5000)
    radio.start()
    radio.step()
    after = radio.status()
    assert after["playing"] == pytest.approx(before["playing"])
    assert [each["id"] for each in after["next"]] == [each["id"] for each in before["next"]]
    radio.run(120)
    assert [round(line.seconds) for line in radio.log()] == [200, 200]


def test_a_station_that_is_about_to_cue_does_not_blame_its_library(tune_in):
    radio = tune_in()
    radio.run(10)
    radio.crash_and_restart()
    assert "the first track is on its way" in radio.status()["quiet"]


def test_it_rests_until_someone_listens_and_lingers_when_they_leave(tune_in, voice):
    radio = tune_in(mode="audience")
    radio.run(600, stride=300)
    assert radio.heard == voice.loads == []
    assert "Nobody is listening" in radio.status()["quiet"]
    radio.listeners = 1
    radio.run(60)
    assert radio.status()["quiet"] is None
    radio.listeners = 0
    radio.run(170)
    assert radio.director.on_air and voice.unloads == 0
    radio.run(20)
    assert not radio.director.on_air and voice.unloads == 1


def test_the_voice_is_warm_on_air_however_long_nothing_is_said(tune_in, voice):
    radio = tune_in(breaks=[])
    radio.run(3 * voice.idle_seconds, stride=60)
    assert (len(voice.loads), voice.unloads, voice.rendered) == (1, 0, [])


def test_only_people_move_the_edit_clock(studio, tune_in):
    radio = tune_in()
    edited_at = studio.document(NAME).edited_at
    radio.run(500, stride=200)
    assert studio.document(NAME).edited_at == edited_at


def test_it_plays_on_when_its_shelf_and_tray_are_deleted(tune_in):
    radio = tune_in(breaks=[])
    with radio.edit() as editor:
        editor.delete("shelf")
        editor.delete("tray")
    radio.say("Hello.")
    radio.run(220, stride=200)
    assert [line.outcome for line in radio.log()] == ["aired"] * 2


@pytest.mark.parametrize(
    "fields",
    [
        {"mode": "sometimes"},
        {"timezone": "Mars/Olympus"},
        {"timezone": "../zone"},
        {"crossfade_seconds": float("nan")},
        {"breaks": [{"type": "link"}]},
        {"breaks": [{"type": "link", "every_track": 2}]},
        {"breaks": [{"type": "time", "at_minutes": [60]}]},
        {"templates": {"link": ["{next_titel}"]}},
        {"templates": {"welcome": ["It is {time}."]}},
        {"templates": {"jingle": []}},
    ],
    ids=str,
)
def test_a_bad_setting_is_refused(tune_in, fields):
    with pytest.raises(InvalidInput):
        tune_in([]).set(**fields)


def test_a_deleted_order_stops_its_station_and_frees_the_lease(tune_in):
    radio = tune_in()
    radio.run(10)
    with radio.edit() as editor:
        editor.delete(ROOT)
    with pytest.raises(StaleTarget, match="'night' has been deleted"):
        radio.director.step(0)
    with pytest.raises(StaleTarget):
        radio.director.stop()
    radio.lease.release()
    assert radio.lease.is_free() and radio.log() == []


def test_one_process_holds_the_lease_and_a_stalled_one_can_write_nothing(workspace, tune_in, clock):
    radio = tune_in(workspace=workspace, breaks=[])
    radio.run(190, stride=200)
    rival = Lease(workspace.store, NAME)
    clock.advance(LEASE_SECONDS - 0.5)
    assert not rival.take()
    # The holder has fallen silent before anyone else can start.
    assert not radio.lease.is_held
    clock.advance(1)
    assert rival.take()
    assert rival.memory.resume[1] == pytest.approx(190)
    radio.director.timeline.advance(20)
    with pytest.raises(LeaseLost):
        radio.director.step(0)
    assert radio.log() == []
