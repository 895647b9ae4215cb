"""A small document kind that uses every part of the core."""

from cueline import DocumentKind, Field, ItemKind, Recipe, Slot


def words(note):
    if note["text"]:
        return Recipe(
            "text", {"text": note["text"], "tone": note.root["tone"]}, model=note["model"]
        )
    return None


def reading(note):
    return Recipe("speech", {"text": note.need("words").text})


def picture(note):
    return Recipe("image", {"prompt": note["text"], "place": note.parent.fields.get("title")})


def card(note):
    return Recipe("image", {"caption": note["text"]}, model="cards")


NOTES = DocumentKind(
    "notes",
    [
        ItemKind("section", {"title": Field(str), "number": Field(str)}),
        ItemKind(
            "note",
            {"text": Field(str), "model": Field(str), "stars": Field(int, 0)},
            {
                "words": Slot(words, holds="text"),
                "reading": Slot(reading, required=False, holds="audio"),
                "picture": Slot(picture, required=False, holds="image", placeholder=card),
            },
            parents=("document", "section"),
        ),
    ],
    {"tone": Field(str)},
)


def add_notes(
    workspace, *texts, name="doc", ask="words", urgency="normal", deadline=None, **fields
):
    """Add a note for each text, with the text as its id, and ask for one slot of each."""
    with workspace.edit(name, NOTES) as editor:
        ids = [editor.add("note", {"text": text, **fields}, id=text).id for text in texts]
        return [editor.render(each, ask, urgency=urgency, deadline=deadline) for each in ids if ask]
