import pytest
from support.stage import StageHere

from cueline.apps.comic.paste_up import PasteUp
from cueline.testing import ScriptedEngine, Stepper

SCRIPT = """\
Title: Low Tide
Author: The Keepers
Issue: 2

COVER: A lighthouse in fog.

PAGE ONE

Panel 1. Mara climbs the stairs.
CAPTION: Midnight.
MARA: Who left the lamp off?

Panel 2. Tom hides a fuse.
TOM (whisper): Not me.

PAGE TWO

Panel 1. A ship nears the rocks.
SFX: CRUNCH
"""


class Studio:
    """A workspace with the engines that a comic needs, stepped by hand."""

    script = SCRIPT

    def __init__(self, workspace, artist):
        self.workspace, self.artist, self.stepper = workspace, artist, Stepper(workspace)

    def load(self, script=SCRIPT, name="tide", suffix="txt", **options):
        path = self.workspace.folder / f"{name}.{suffix}"
        path.write_bytes(script.encode() if isinstance(script, str) else script)
        return self.workspace.import_file(path, **options)[0]

    def render(self, name="tide"):
        """Returns the prompts that the artist was given."""
        self.workspace.render(name)
        return self.drain()

    def drain(self):
        before = len(self.artist.rendered)
        self.stepper.drain()
        return [recipe.params["prompt"] for recipe in self.artist.rendered[before:]]

    def export(self, suffix="pdf", name="tide", **options):
        self.notes = self.workspace.export(name, path := self.output(suffix), **options)
        return path

    def output(self, suffix="pdf"):
        return self.workspace.folder / f"book.{suffix}"

    def item(self, target, name="tide"):
        return self.workspace.document(name).item(target)

    def edit(self, name="tide"):
        return self.workspace.edit(name)

    def change(self, target, **fields):
        with self.edit() as editor:
            editor.change(target, fields)

    def upload(self, target, slot, content):
        media = self.workspace.keep(content)
        with self.edit() as editor:
            editor.upload(target, slot, media)

    def art(self):
        items = self.workspace.document("tide").root.walk()
        return {item.id: item.take("proof") for item in items if "proof" in item.spec.slots}


@pytest.fixture
def open_studio(open_workspace, clock):
    opened = []

    def open_(*, draws, database=None):
        artist = ScriptedEngine("image", features=["image-to-image"])
        engines = {"stage": StageHere(), "paste-up": PasteUp()} | (
            {"artist": artist} if draws else {}
        )
        opened.append(open_workspace(engines=engines, clock=clock, database=database))
        return Studio(opened[-1], artist)

    yield open_
    assert [breach for workspace in opened for breach in workspace.check()] == []


@pytest.fixture
def studio(open_studio):
    return open_studio(draws=True)


@pytest.fixture
def drawn(studio):
    studio.load()
    studio.render()
    return studio
