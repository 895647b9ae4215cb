"""Work follows its item through a new draft, or waits in the tray."""

import pytest
from support.imports import of_kind, png, put

from cueline.errors import Conflict, InvalidInput, NotFound

EXCHANGE = """INT. GARAGE - NIGHT

Mara wipes her hands on a rag.

MARA
Who took the van?

TOM
Me.

MARA
You and who?

TOM
Only me.

EXT. LANE - NIGHT

Headlights sweep across the wet hedge.

A fox freezes beside the broken gate.
"""
FOX = "A fox freezes beside the broken gate."
NO_FOX = EXCHANGE.replace(FOX, "")


class Film:
    def __init__(self, workspace):
        self.workspace = workspace

    def save(self, text, **options):
        [report] = self.workspace.import_file(
            put(self.workspace.folder / "film.fountain", text), **options
        )
        return report

    def shot(self, words):
        shots = of_kind(self.workspace.document("film"), "shot")
        [found] = [
            s for s in shots if words in (s["description"], *(e["text"] for e in s.children()))
        ]
        return found

    def draw(self, words, **fields):
        with self.workspace.edit("film") as editor:
            editor.upload(self.shot(words), "frame", picture := self.workspace.keep(png("red")))
            editor.change(self.shot(words), fields)
        return picture.sha256

    def drawn(self):
        return [s.id for s in of_kind(self.workspace.document("film"), "shot") if s.take("frame")]

    def tray(self):
        return self.workspace.unplaced("film")


@pytest.fixture
def film(workspace):
    film = Film(workspace)
    film.save(EXCHANGE)
    return film


def test_speeches_added_to_an_exchange_leave_a_drawing_on_its_line(film):
    film.draw("Me.")
    film.save(
        EXCHANGE.replace("TOM\nMe.", "Tom shrugs.\n\nTOM\nMe.\n\nMARA\nLiar.\n\nTOM\nIt's true.")
    )
    assert (film.drawn(), film.tray()) == ([film.shot("Me.").id], [])


def test_a_heading_in_mid_scene_moves_the_shots_after_it(film):
    film.draw(FOX)
    report = film.save(EXCHANGE.replace(FOX, f"EXT. GATE - NIGHT\n\n{FOX}"))
    assert (len(report.added), report.moved, report.removed) == (1, film.drawn(), [])
    assert film.shot(FOX).parent["heading"] == "EXT. GATE - NIGHT"


@pytest.mark.parametrize(
    ("replacement", "follows"),
    [("An owl calls.", True), ("An owl calls.\n\nRain begins.", False), ("TOM\nWait.", False)],
)
def test_position_carries_work_only_to_a_plain_rewording(film, replacement, follows):
    film.draw(FOX)
    film.save(EXCHANGE.replace(FOX, replacement))
    assert (len(film.drawn()), len(film.tray())) == (follows, not follows)


def test_unplaced_work_is_placed_on_another_shot_and_that_is_undone(film, workspace):
    picture = film.draw(FOX, camera="Slow push")
    [work] = film.save(NO_FOX).unplaced
    assert film.tray() == [work]
    assert (work.caption, work.within, work.summary) == (FOX, "EXT. LANE - NIGHT", "frame, camera")

    with pytest.raises(InvalidInput, match="cannot be placed"):
        workspace.place_work("film", work.id, "scene 1 shot 1 line 1")
    workspace.place_work("film", work.id, film.shot("Me.").id)
    assert (film.shot("Me.").take("frame").sha256, film.shot("Me.")["camera"]) == (
        picture,
        "Slow push",
    )
    assert (film.tray(), workspace.conflicts()) == ([], [])
    with pytest.raises(NotFound):
        workspace.dismiss_work("film", work.id)

    workspace.history("film").undo()
    assert (film.tray(), film.drawn()) == ([work], [])


def test_a_shot_added_by_hand_to_a_cut_scene_can_go_into_another(film, workspace):
    with workspace.edit("film") as editor:
        added = editor.add("shot", {"description": "Mine."}, parent="scene 2")
    film.save(EXCHANGE.partition("EXT.")[0])
    assert [each.id for each in film.tray()] == [added.id]
    workspace.place_work("film", added.id, "scene 1")
    assert (film.shot("Mine.").parent_id, film.tray()) == ("scene-01", [])


@pytest.mark.parametrize("way_back", ["undo", "file"])
def test_the_tray_empties_when_the_import_is_taken_back(film, workspace, way_back):
    film.draw(FOX)
    film.save(NO_FOX)
    workspace.history("film").undo() if way_back == "undo" else film.save(EXCHANGE)
    assert (film.tray(), film.drawn()) == ([], [film.shot(FOX).id])
    with workspace.edit("film") as editor:
        editor.delete(film.shot(FOX))
    assert film.tray() == []


def test_the_tray_outlasts_gc_and_travels_in_an_archive(film, workspace, open_workspace, tmp_path):
    film.draw(FOX, seconds=4)
    tray = film.save(NO_FOX).unplaced
    workspace.gc(old_takes=True, grace_seconds=0)
    workspace.export("film", archive := tmp_path / "film.cueline")
    other = open_workspace(tmp_path / "other")
    assert other.import_file(archive, dry_run=True)[0].counts["scene"] == 2
    assert (other.names(), list(other.store.files.listing())) == ([], [])
    other.import_file(archive)
    assert other.unplaced("film") == tray
    assert other.path(tray[0].takes["frame"]).read_bytes() == png("red")


def test_a_cut_line_with_only_its_rendered_voice_is_not_work(film, workspace, stepper):
    workspace.render("film")
    stepper.drain()
    assert film.shot("Only me.").children()[0].take("voice")
    assert film.save(EXCHANGE.replace("TOM\nOnly me.\n", "")).unplaced == []


def test_a_dry_run_reports_what_the_import_does_and_changes_nothing(film, workspace):
    film.draw(FOX)
    text = NO_FOX.replace("a rag.", "a rag.\n\nThe radio hisses.")
    revision = workspace.document("film").revision
    rehearsed = film.save(text, dry_run=True)
    assert (workspace.document("film").revision, workspace.conflicts()) == (revision, [])
    assert {"The radio hisses.", FOX} <= set(rehearsed.captions.values())
    done = film.save(text)
    assert (rehearsed.captions, rehearsed.unplaced) == (done.captions, done.unplaced)


def test_a_file_beside_the_first_is_another_document_until_it_is_named(film, workspace, tmp_path):
    copy = put(tmp_path / "two" / "film.fountain", NO_FOX)
    with pytest.raises(Conflict, match="--name film"):
        workspace.import_file(copy)
    assert workspace.import_file(copy, name="film")[0].removed
    moved = copy.rename(put(tmp_path / "three" / "film.fountain", ""))
    assert workspace.import_file(moved)[0].unchanged


@pytest.mark.parametrize(
    "text",
    [
        "eggs\n\nmilk\n\ntea\n",
        "INT. GARAGE - NIGHT\n\nSnow blows under the door.\n\nMARA\nWe open at nine tomorrow.\n\n"
        "TOM\nMe.\n\nEXT. LANE - NIGHT\n\nA plough grinds uphill.\n\nNobody is driving it.\n",
    ],
)
def test_an_unrelated_file_replaces_a_document_only_when_told_to(film, workspace, tmp_path, text):
    film.draw(FOX)
    other = put(tmp_path / "upload" / "film.fountain", text)
    for options in ({}, {"name": "film"}):
        with pytest.raises(Conflict, match="little in common"):
            workspace.import_file(other, uploaded=True, **options)
    workspace.import_file(other, uploaded=True, replace=True)
    assert (film.drawn(), len(film.tray())) == ([], 1)


def test_a_wrong_file_that_was_undone_is_asked_about_again(film, workspace, tmp_path):
    other = put(tmp_path / "upload" / "film.fountain", "Eggs and milk and tea for six.\n")
    workspace.import_file(other, uploaded=True, replace=True)
    workspace.history("film").undo()
    with pytest.raises(Conflict, match="little in common"):
        workspace.import_file(other, uploaded=True)


def test_another_set_of_pictures_is_another_document_and_redrawn_ones_are_not(workspace, tmp_path):
    def upload(*colours, **options):
        for number, colour in enumerate(colours):
            put(tmp_path / "pictures" / f"{number}.png", png(colour))
        return workspace.import_file(tmp_path / "pictures", uploaded=True, **options)[0]

    upload("red", "green", "blue", "white")
    stored = sorted(workspace.store.files.listing())
    with pytest.raises(Conflict, match="little in common"):
        upload("black", "grey", "pink", "tan", dry_run=True)
    assert sorted(workspace.store.files.listing()) == stored
    report = upload("red", "grey", "pink", "white")
    assert (report.changed, report.added) == (["scene-01.shot-02", "scene-01.shot-03"], [])
