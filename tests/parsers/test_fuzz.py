"""Whatever a file holds, it is imported soundly, or refused with a message and no change.

`CUELINE_FUZZ_EXAMPLES` runs more examples, from a random seed.
"""

import io
import json
import os
import zipfile
from copy import deepcopy
from itertools import count

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from support.imports import png, put
from support.typescripts import docx, listed, paragraph, row

from cueline.apps.station.library.playlists import playlist_entries
from cueline.core.renders.status import item_json
from cueline.errors import CuelineError

EXAMPLES = int(os.environ.get("CUELINE_FUZZ_EXAMPLES", 0))
fuzzed = settings(
    max_examples=EXAMPLES or 40,
    derandomize=not EXAMPLES,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)

FOUNTAIN = (
    "Title: A\nFps: 25\n\nINT. HALL #1#\n\nRain [[x]].\n\nADA (V.O.)\n(low)\nHi.\n\nBEN ^\nNo.\n"
)
PRINTED = """1    INT. HALL - DAY                                             1  *

                         ADA
                    (low)
               Who is there?
                         (MORE)
\f                                                            2.
                         ADA (CONT'D)
               Ben?

               ADA                           BEN
     Oh.                           Me.
"""
COMIC = (
    "Title: A\n\nCast\nADA: tall\n\nCover: Sea\n\nPAGE 1 (1-1)\nPanel 1\nRain.\nADA (off): Hi.\n"
)
SHOTS = "Scene,Shot,Description,Time,Dialogue,Picture\n1,1,Rain,0:04,ADA: Hi,a.png\n,2,Sun,2,,\n"
FINAL_DRAFT = (
    '<FinalDraft><Content><Paragraph Type="Scene Heading" Number="1"><Text>INT. A</Text>'
    '</Paragraph><Paragraph><DualDialogue><Paragraph Type="Character"><Text>ADA</Text></Paragraph>'
    '<Paragraph Type="Dialogue"><Text>Hi.</Text></Paragraph></DualDialogue></Paragraph></Content>'
    "</FinalDraft>"
)
PLAYLIST = "#EXTM3U\nFile1=a.png\nfile:///C:/a.png\n..\\a%20b.mp3\n"
BOARD = {"uid": "A", "url": "a.png", "shot": "1A", "action": "Rain", "dialogue": "ADA: Hi"}
BOARD |= {"duration": 9, "layers": {"reference": {"url": "a.png", "opacity": 1}}, "audio": None}
STORYBOARDER = {"aspectRatio": 2, "fps": 24, "defaultBoardTiming": 2000, "boards": [BOARD, {}]}
SPEECH = [{"character": "ADA (OFF)", "line": "Hi."}]
SHOT = {"id": "t", "durationSeconds": 2, "startFrameJobId": "j", "startFrameFilename": "a.png"}
PAGE = {"rawText": "A", "proofImage": {"jobId": "k"}, "panels": [{"dialogue": SPEECH, "sfx": "B"}]}
STAGES = {
    "storyboards": {
        "scenes": [{"id": "s", "dialogue": SPEECH, "imageJobId": "a", "shots": [SHOT]}]
    },
    "comicPages": {"cover": {"script": "Sea", "filename": "a.png"}, "pages": [PAGE]},
}
JOBS = [
    {"id": "j", "owner": "pipeline:i:storyboards:scene0:shot0:sids:tidt", "status": "queued"},
    {"id": "k", "owner": "pipeline:i:comicPages:page0", "status": "completed", "result": {}},
]
PORTOS = {
    "pipeline-issues/i/index.json": {
        **{"id": "i", "seriesId": "e", "seasonId": "v", "title": "A", "number": 1},
        **{"updatedAt": "2026-01-01T00:00:00Z", "stages": STAGES},
    },
    "pipeline-series/e/index.json": {"name": "A", "seasons": [{"id": "v", "number": 1}]},
    "media-jobs.json": {"jobs": JOBS},
}

MARKS = [
    *"\n\t ,;:\"'()[]{}<>*_=#@!~^./\\%-0\0\x1c\xa0\u2028\ufeff²٣ßİ：",
    *("\n\n", "[[", "]]", "/*", "*/", "..", "&#0;", "%00", "nan", "1e999", "9" * 5000, "a" * 300),
    *("\nPAGE TWO\n", "\nPanel 2 ", "\nSFX: ", "\nINT. ", "\nAspect: ", "CUT TO:", "Total"),
]
TEXT = st.lists(st.sampled_from(MARKS) | st.text(max_size=3), max_size=3).map("".join)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | TEXT,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(TEXT, inner, max_size=2),
    max_leaves=3,
)


def spliced(draw, text, pieces=TEXT):
    """With a few stretches replaced, by something new or by another stretch."""
    for _ in range(draw(st.integers(1, 4))):
        at, other = (draw(st.sampled_from(range(len(text) + 1))) for _ in range(2))
        piece = draw(pieces | st.just(text[other : other + 30]))
        text = text[:at] + piece + text[at + draw(st.integers(0, 12)) :]
    return text


def places(value):
    keys = value if isinstance(value, dict) else range(len(value)) if type(value) is list else ()
    for key in keys:
        yield value, key
        yield from places(value[key])


def altered(draw, content):
    """With a few values removed, or replaced by something new or by another of its values."""
    content = deepcopy(content)
    for _ in range(draw(st.integers(1, 3))):
        if found := list(places(content)):
            (holder, key), (other, at) = (
                found[draw(st.sampled_from(range(len(found))))] for _ in "ab"
            )
            holder[key] = draw(VALUES | st.just(deepcopy(other[at])))
            if draw(st.integers(0, 5)) == 5:
                del holder[key]
    return content


def rezipped(data, change):
    with (
        zipfile.ZipFile(io.BytesIO(data)) as old,
        zipfile.ZipFile(new := io.BytesIO(), "w") as copy,
    ):
        for name in old.namelist():
            copy.writestr(name, change(name, old.read(name)))
    return new.getvalue()


class Trial:
    def __init__(self, workspace, folder):
        self.workspace, self.folder = workspace, folder
        self._names = (f"trial-{number}" for number in count())
        for name in ("a.png", "images/a.png"):
            put(folder / name, png("red"))

    def exported(self, suffix):
        self.workspace.import_file(put(self.folder / "seed.csv", SHOTS))
        self.workspace.export("seed", path := self.folder / f"exported.{suffix}")
        return path.read_bytes()

    def run(self, name, content, **options):
        self.read(put(self.folder / name, content), **options)

    def read(self, path, **options):
        name, before = next(self._names), self.workspace.names()
        try:
            reports = self.workspace.import_file(path, name=name, **options)
        except CuelineError as error:
            assert 0 < len(str(error).encode()) < 20_000
            assert self.workspace.names() == before
            return
        for report in reports:
            json.dumps(item_json(self.workspace.document(report.name).root), allow_nan=False)
        assert all(
            each.unchanged for each in self.workspace.import_file(path, name=name, **options)
        )


@pytest.fixture
def trial(open_workspace, tmp_path):
    workspace = open_workspace(tmp_path / "workspace")
    yield Trial(workspace, tmp_path / "files")
    assert workspace.check() == []


@pytest.mark.parametrize(
    ("name", "seed", "kind"),
    [
        ("a.fountain", FOUNTAIN, None),
        ("a.txt", COMIC, "comic"),
        ("a.md", FOUNTAIN + COMIC, None),
        ("a.txt", PRINTED, None),
        ("a.csv", SHOTS, None),
        ("a.fdx", FINAL_DRAFT, None),
    ],
    ids=["fountain", "comic", "either", "printed", "shot list", "final draft"],
)
def test_text(trial, name, seed, kind):
    @fuzzed
    @given(st.data())
    def check(data):
        trial.run(name, spliced(data.draw, seed), kind=kind)

    check()


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "cueline"])
def test_damaged_bytes(trial, suffix):
    seed = trial.exported(suffix)

    @fuzzed
    @given(st.data())
    def check(data):
        trial.run(f"a.{suffix}", spliced(data.draw, seed, st.binary(max_size=12)))

    check()


def test_a_word_file(trial):
    lines = (paragraph(line, more=listed()) for line in PRINTED.replace("\f", "").split("\n"))
    seed = docx(*lines, row(paragraph("ADA", "Character")), styles={"Character": ""}, labels=[""])

    @fuzzed
    @given(st.data())
    def check(data):
        trial.run("a.docx", rezipped(seed, lambda _, part: spliced(data.draw, part.decode())))

    check()


def test_a_workbook_s_sheet(trial):
    seed = trial.exported("xlsx")

    @fuzzed
    @given(st.data())
    def check(data):
        def change(name, part):
            return spliced(data.draw, part.decode()) if "worksheets/" in name else part

        trial.run("a.xlsx", rezipped(seed, change))

    check()


def test_an_archive_s_manifest(trial):
    seed = trial.exported("cueline")

    @fuzzed
    @given(st.data())
    def check(data):
        def change(name, part):
            return json.dumps(altered(data.draw, json.loads(part))) if ".json" in name else part

        trial.run("a.cueline", rezipped(seed, change))

    check()


@fuzzed
@given(st.data())
def test_storyboarder(trial, data):
    trial.run("a.storyboarder", json.dumps(altered(data.draw, STORYBOARDER)))


@fuzzed
@given(st.data())
def test_portos(trial, data):
    library = altered(data.draw, PORTOS)
    for name in PORTOS:
        put(trial.folder / name, json.dumps(library.get(name)))
    trial.read(trial.folder)


@fuzzed
@given(st.data(), st.sampled_from(["a.m3u", "a.pls"]))
def test_playlists(trial, data, name):
    path = put(trial.folder / name, spliced(data.draw, PLAYLIST))
    try:
        entries = list(playlist_entries(path))
    except CuelineError as error:
        assert name in str(error)
    else:
        assert all(entry and (found is None or found.is_file()) for entry, found in entries)
