"""Small screenplays, in a workspace whose engines are scripted."""

from cueline.core.renders.status import slot_status

SCRIPT = """\
INT. HALL - DAY

ADA sorts the post.

ADA
Nothing for you again.

BEN
Look under the mat.

INT. HALL - DAY

A parcel ticks on the stairs.

BEN
That was not here before.

EXT. YARD - NIGHT

Rain fills a bucket.
"""


class Board:
    """One storyboard, named `film`."""

    def __init__(self, workspace):
        self.workspace = workspace
        self.file = workspace.folder / "film.fountain"

    def save(self, script):
        self.file.write_bytes(script if isinstance(script, bytes) else script.encode())
        return self.workspace.import_file(self.file)[0]

    def edit(self):
        return self.workspace.edit("film")

    def change(self, target, **fields):
        with self.edit() as editor:
            editor.change(target, fields)

    def item(self, target):
        return self.workspace.document("film").item(target)

    def all(self, kind):
        return [item for item in self.item("").walk() if item.kind == kind]

    def takes(self):
        """The hash that each filled slot points at."""
        return {
            (item.id, slot): take.sha256
            for item in self.item("").walk()
            for slot in item.spec.slots
            if (take := item.take(slot))
        }

    def stale(self):
        return {
            (item.id, slot)
            for item in self.item("").walk()
            for slot in item.spec.slots
            if slot_status(item, slot).state == "stale"
        }
