"""A script that release 0.1 misread leaves its board alone until its words change."""

import pytest
from support.imports import put, tree

from cueline.formats.drafts import Draft
from cueline.formats.importing import import_draft

SCRIPT = """\
12 INT. HALL - DAY 12

Rain on the roof.

ADA
Come in.

KÜCHE - INNEN/TAG

BEN
Not yet.
"""


@pytest.fixture
def path(studio, files):
    """Its board is as release 0.1 made it, with both headings taken for action."""

    def shot(description, *said):
        lines = [Draft("line", {"character": said[0], "text": said[1]})] if said else []
        return Draft("shot", {"description": description}, lines)

    shots = [
        shot("12 INT. HALL - DAY 12"),
        shot("Rain on the roof.", "ADA", "Come in."),
        shot("KÜCHE - INNEN/TAG", "BEN", "Not yet."),
    ]
    path = put(files / "pilot.fountain", SCRIPT)
    with studio.store.write() as write:
        draft = Draft(children=[Draft("scene", children=shots)])
        import_draft(write, "pilot", "storyboard", draft, path=str(path.resolve()))
    return path


def test_the_unchanged_script_changes_nothing_until_asked_to(studio, path):
    before = studio.document("pilot")
    [report] = studio.import_file(path)
    assert report.unchanged
    assert "--replace" in report.notes[0]
    after = studio.document("pilot")
    assert (tree(after.root), after.revision) == (tree(before.root), before.revision)

    studio.import_file(path, replace=True)
    assert [scene["number"] for scene in studio.document("pilot").children()] == ["12", None]


@pytest.mark.parametrize(
    "edited",
    [
        SCRIPT.replace("Rain", "Hail"),
        SCRIPT.replace("Come in.", "Come in?"),
        SCRIPT.replace("Rain on the roof.\n\n", ""),
        SCRIPT.replace("ADA", "X").replace("BEN", "ADA").replace("X", "BEN"),
        SCRIPT + "\nShe leaves.\n",
    ],
    ids=["reworded", "punctuated", "cut", "speakers swapped", "added to"],
)
def test_a_changed_script_is_imported(studio, path, edited):
    [report] = studio.import_file(put(path, edited))
    assert not report.unchanged


def test_an_edited_shot_list_does_not_count_as_a_new_reading(studio, files, path):
    studio.export("pilot", listed := files / "pilot.csv")
    studio.import_file(put(listed, listed.read_text().replace("Rain", "Hail")))
    assert studio.import_file(path)[0].unchanged


def test_once_it_is_read_afresh_a_change_of_markup_alone_is_imported(studio, path):
    studio.import_file(path, replace=True)
    assert not studio.import_file(put(path, SCRIPT.replace("BEN", "!BEN")))[0].unchanged
