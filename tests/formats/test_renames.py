"""A character keeps their voice, look and lines through a rename, wherever it is made."""

import pytest
from support.imports import of_kind, put

from cueline.errors import InvalidInput

SCRIPTS = {
    "fountain": "INT. SHOP\n\nOTTO counts coins.\n\nOTTO\nClosed.\n\nPIA\nSince when?\n",
    "txt": "PAGE 1\n\nPANEL 1\n\nOTTO counts coins.\n\nOTTO: Closed.\n\nPIA: Since when?\n",
}


class Story:
    def __init__(self, workspace, suffix):
        self.workspace, self.text = workspace, SCRIPTS[suffix]
        self._path = workspace.folder / f"story.{suffix}"
        self.save(self.text)

    def save(self, text):
        return self.workspace.import_file(put(self._path, text))[0]

    def says(self, speaker, words):
        return f"\n{speaker}{': ' if self._path.suffix == '.txt' else chr(10)}{words}\n"

    def change(self, item, **fields):
        with self.workspace.edit("story") as editor:
            editor.change(item, fields)

    def cast(self):
        members = of_kind(self.workspace.document("story"), "character")
        return {each["name"]: each["description"] for each in members}

    def lines(self):
        return [e for e in self.workspace.document("story").root.walk() if "character" in e.values]

    def speakers(self):
        return [line["character"] for line in self.lines()]


@pytest.fixture(params=SCRIPTS)
def story(open_workspace, request):
    story = Story(open_workspace(), request.param)
    story.change("character-otto", description="Stooped")
    yield story
    assert story.workspace.check() == []


def test_a_rename_in_the_file_keeps_the_character_and_is_undone_whole(story):
    report = story.save(story.text.replace("OTTO", "RUFUS"))
    assert (report.renamed, report.added, report.removed) == ({"OTTO": "RUFUS"}, [], [])
    assert story.cast() == {"RUFUS": "Stooped", "PIA": ""}
    story.workspace.history("story").undo()
    assert (story.cast(), story.speakers()) == ({"OTTO": "Stooped", "PIA": ""}, ["OTTO", "PIA"])


def test_a_name_that_was_given_up_can_be_a_new_character(story):
    story.save(renamed := story.text.replace("OTTO", "RUFUS"))
    story.save(renamed + story.says("OTTO", "I am his brother."))
    assert story.cast() == {"RUFUS": "Stooped", "PIA": "", "OTTO": ""}


def test_a_rename_in_cueline_renames_the_lines_and_those_that_the_file_adds(story):
    story.change("character-otto", name="Rufus")
    assert story.speakers() == ["Rufus", "PIA"]
    report = story.save(story.text + story.says("OTTO", "Since this morning."))
    assert (story.speakers(), report.conflicts) == (["Rufus", "PIA", "Rufus"], [])
    assert story.cast() == {"Rufus": "Stooped", "PIA": ""}


def test_a_rename_in_cueline_is_undone_with_its_lines(story):
    story.change("character-otto", name="Rufus")
    story.workspace.history("story").undo()
    assert (list(story.cast()), story.speakers()) == (["OTTO", "PIA"], ["OTTO", "PIA"])


@pytest.mark.parametrize("name", ["pia", " "])
def test_a_rename_never_gives_lines_to_someone_else_or_to_nobody(story, name):
    with pytest.raises(InvalidInput, match="no other character has"):
        story.change("character-otto", name=name)
    assert story.speakers() == ["OTTO", "PIA"]


def test_only_a_character_with_no_work_leaves_with_their_last_line_and_comes_back(story):
    story.save(story.text.partition("\n\nOTTO counts")[0] + "\n\nThe shop is empty.\n")
    assert story.cast() == {"OTTO": "Stooped"}
    story.save(story.text)
    assert story.cast() == {"OTTO": "Stooped", "PIA": ""}

    story.change(story.lines()[1].id, character="PAI")
    assert list(story.cast()) == ["OTTO", "PAI"]
    with story.workspace.edit("story") as editor:
        editor.delete(shot := story.lines()[1].parent_id)
    assert list(story.cast()) == ["OTTO"]
    with story.workspace.edit("story") as editor:
        editor.restore(shot)
    assert list(story.cast()) == ["OTTO", "PAI"]
