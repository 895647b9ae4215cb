"""Transitions, moves and handles going out to an editor, and the editor's cut coming back."""

from pathlib import Path
from urllib.parse import urlparse
from urllib.request import url2pathname

import numpy as np
import opentimelineio as otio
import pytest
from support.films import BLUE, pictures, png, spot, tone

from cueline.apps.storyboard.timeline import timeline_of
from cueline.errors import InvalidInput

BOTH = pytest.mark.parametrize("name", ["cut.otio", "cut.xml"])


@pytest.fixture
def shots(studio):
    hall, yard = studio.scene("INT. HALL", music=tone(1, 300)), studio.scene("EXT. YARD")
    made = [
        studio.shot(hall, transition="fade"),
        studio.shot(hall, seconds=1.5, frame=spot(), camera="pan left", transition="dissolve"),
        studio.shot(yard, seconds=2, frame=png(BLUE), transition="fade"),
        studio.shot(yard, seconds=1.37, fade_out=True, transition_seconds=0.5),
    ]
    studio.line(made[0], voice=tone(2))
    return made


def laid_out(studio, name="film"):
    return [
        (shot.item.id, shot.frames) for shot in timeline_of(studio.workspace.document(name)).shots
    ]


def frames(count, start=0):
    return otio.opentime.TimeRange(*(otio.opentime.RationalTime(n, 24) for n in (start, count)))


def recut(studio, name, *tracks):
    """Each part is a shot's index and its frames, or a name for other footage, or None for a gap.

    As editors do, it drops metadata, renames clips and moves their files.
    """
    exported = otio.adapters.read_from_file(str(studio.export(name)))
    urls = [clip.media_reference.target_url for clip in exported.video_tracks()[0].find_clips()]
    edited = otio.schema.Timeline("v2", global_start_time=frames(0).start_time)
    for parts in tracks:
        edited.tracks.append(track := otio.schema.Track())
        for which, count in parts:
            if which is None:
                track.append(otio.schema.Gap(source_range=frames(count)))
                continue
            file = urls[which].rpartition("/")[2] if isinstance(which, int) else which
            media = otio.schema.ExternalReference(f"file://localhost/E:/{file}", frames(999))
            track.append(otio.schema.Clip(f"Clip {which}", media, frames(count, 48)))
    path = studio.folder / f"from the editor{Path(name).suffix}"
    otio.adapters.write_to_file(edited, str(path))
    return path


@BOTH
def test_a_timeline_carries_transitions_moves_and_handles(studio, shots, name):
    film = pictures(studio.export())
    track = otio.adapters.read_from_file(str(studio.export(name))).video_tracks()[0]
    transitions = [each for each in track if isinstance(each, otio.schema.Transition)]
    offsets = [(each.in_offset.value, each.out_offset.value) for each in transitions]
    assert offsets == [(0, 24), (12, 12), (12, 0), (0, 12), (12, 0)]
    clips = list(track.find_clips())
    assert [clip.duration().value for clip in clips] == [count for _, count in laid_out(studio)]
    assert track.duration().value == len(film)
    for clip in clips:
        assert clip.source_range.start_time.value == 48
        assert clip.available_range().duration.value == clip.duration().value + 96
    moving = pictures(url2pathname(urlparse(clips[1].media_reference.target_url).path))
    assert len(moving) == 36 + 96
    start = round(clips[1].range_in_parent().start_time.value)
    assert np.abs(moving[48 + 18] - film[start + 18].astype(int)).mean() < 0.5
    assert np.abs(moving[0] - moving[-1].astype(int)).mean() > 1


@BOTH
def test_a_cut_that_nobody_changed_changes_nothing(studio, shots, name):
    studio.set(shots[1], seconds=0.3)
    (report,) = studio.workspace.import_file(studio.export(name))
    assert (report.name, report.unchanged, report.notes) == ("film", True, [])


@BOTH
def test_an_editors_cut_sets_order_and_lengths_in_one_entry(studio, shots, name):
    before = laid_out(studio)
    cut = recut(studio, name, [(3, 20), (2, 48), (1, 100), (0, 24)])
    assert not studio.workspace.import_file(cut, dry_run=True)[0].unchanged
    assert laid_out(studio) == before
    (report,) = studio.workspace.import_file(cut)
    # The film's last shot waits for the last word.
    assert laid_out(studio) == list(zip(shots[::-1], [20, 48, 100, 48], strict=True))
    assert set(report.changed) == {shots[0], shots[1], shots[3]}
    assert report.notes == ["Shot 2.2 is shorter than its dialogue, which runs over the cut."]
    assert studio.workspace.import_file(cut)[0].unchanged
    studio.workspace.history("film").undo()
    assert laid_out(studio) == before


@BOTH
def test_intercut_scenes_are_split_and_a_higher_track_wins(studio, shots, name):
    cut = recut(studio, name, [(0, 40), (0, 60), (1, 30), (3, 33)], [(None, 70), (2, 30)])
    (report,) = studio.workspace.import_file(cut)
    assert laid_out(studio) == [(shots[0], 70), (shots[2], 30), (shots[1], 30), (shots[3], 33)]
    scenes = studio.workspace.document("film").children()
    assert [(scene["heading"], bool(scene.take("music"))) for scene in scenes] == [
        ("INT. HALL", True),
        ("EXT. YARD", False),
    ] * 2
    assert len(report.added) == 2


@BOTH
def test_what_cannot_be_placed_is_listed(studio, shots, name):
    cut = recut(studio, name, [(0, 60), ("stock.mov", 24), (1, 36), (0, 10), (2, 48)])
    with studio.workspace.edit("film") as editor:
        editor.delete(shots[2])
    (report,) = studio.workspace.import_file(cut)
    assert report.notes == [
        "Clip stock.mov, at 0:02.5, was not placed. It is not from this board.",
        "Clip 2, at 0:05.4, was not placed. The board no longer has its shot.",
        "1.0 s with no shot, before 0:03.5, was closed up.",
        "Clip 0, at 0:05.0, was not placed. Its shot is used earlier in the cut.",
        "These shots are not in the cut, and stay on the board: 2.1.",
    ]
    assert laid_out(studio) == [(shots[0], 60), (shots[1], 36), (shots[3], 33)]


def test_a_cut_finds_its_own_board_among_others_with_the_same_ids(studio, shots):
    cut, workspace = recut(studio, "cut.xml", [(1, 10)]), studio.workspace
    workspace.duplicate("film", "from the editor")
    workspace.rename("film", "renamed")
    assert workspace.import_file(cut)[0].name == "renamed"
    assert laid_out(studio, "from the editor")[1][1] == 36
    workspace.import_file(cut, name="from the editor")
    assert laid_out(studio, "from the editor")[1][1] == 10


@pytest.mark.parametrize(
    ("name", "text", "fault"),
    [
        ("a.otio", "{", "not a timeline"),
        ("a.otio", "[1]", "not a timeline"),
        ("a.xml", "<fcpxml version='1.9'/>", "Final Cut Pro 7 XML"),
        ("a.xml", "<xmeml><sequence><media><video><track><clipitem/>", "not a timeline"),
        ("a.otio", otio.adapters.write_to_string(otio.schema.Timeline()), "no shots"),
    ],
    ids=range(5),
)
def test_other_files_are_refused(studio, name, text, fault):
    (studio.folder / name).write_text(text)
    with pytest.raises(InvalidInput, match=fault):
        studio.workspace.import_file(studio.folder / name)
