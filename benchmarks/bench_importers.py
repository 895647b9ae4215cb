"""Every importer, on a file of the usual size and on one ten times as large."""

import io
import json
import random
import tempfile
from pathlib import Path

from PIL import Image, ImageDraw

from benchmarks.figures import Figure, seconds
from cueline import Workspace
from cueline.formats.spreadsheet_writer import write_csv, write_xlsx

REPEATS = 3
# Ten times the input may take this many times as long, and still count as linear.
LINEAR = 13
WORDS = "rain ferry lamp rope gull harbour door ticket wave bell coat window turns waits".split()  # noqa: SIM905
CAST = ["ADA", "BEN", "MARA", "THE PILOT", "OLD TOM", "JUNE"]


def sentence(dice):
    return " ".join(dice.choices(WORDS, k=dice.randint(5, 18))).capitalize() + "."


def beats(count):
    """A number, an action, a speaker and a speech."""
    dice = random.Random(count)
    return [(n, sentence(dice), dice.choice(CAST), sentence(dice)) for n in range(count)]


def sketch(path, number):
    dice = random.Random(number)
    picture = Image.new("RGBA", (1600, 900))
    points = [(dice.randrange(1600), dice.randrange(900)) for _ in range(40)]
    ImageDraw.Draw(picture).line(points, "black", 3)
    picture.save(data := io.BytesIO(), "PNG", compress_level=1)
    return saved(path, data.getvalue()).name


def saved(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def fountain(folder, count):
    text = "".join(
        f"INT. ROOM {n} - DAY\n\n" * (n % 10 == 0) + f"{action}\n\n{who}\n{speech}\n\n"
        for n, action, who, speech in beats(count)
    )
    return saved(folder / "a.fountain", text)


def final_draft(folder, count):
    def paragraph(style, text):
        return f'<Paragraph Type="{style}">\n<Text>{text}</Text>\n</Paragraph>\n'

    content = "".join(
        paragraph("Scene Heading", f"INT. ROOM {n} - DAY") * (n % 10 == 0)
        + "".join(map(paragraph, ("Action", "Character", "Dialogue"), texts))
        for n, *texts in beats(count)
    )
    return saved(folder / "a.fdx", f"<FinalDraft><Content>{content}</Content></FinalDraft>")


def shot_rows(count):
    rows = [[n // 10, n, action, "0:04", f"{who}: {said}"] for n, action, who, said in beats(count)]
    return [["Scene", "Shot", "Description", "Duration", "Dialogue"], *rows]


def csv(folder, count):
    write_csv(folder / "a.csv", shot_rows(count))
    return folder / "a.csv"


def xlsx(folder, count):
    write_xlsx(folder / "a.xlsx", "Shots", shot_rows(count))
    return folder / "a.xlsx"


def comic(folder, count):
    text = "".join(
        f"PAGE {n // 5 + 1}\n" * (n % 5 == 0) + f"Panel {n % 5 + 1}\n{action}\n{who}: {speech}\n"
        for n, action, who, speech in beats(count)
    )
    return saved(folder / "a.txt", text)


def pictures(folder, count):
    for n in range(count):
        sketch(folder / f"{n}.png", n)
    return folder


def storyboarder(folder, count):
    boards = [
        {"uid": f"B{n}", "action": action, "dialogue": speech}
        | {"layers": {"ink": {"url": sketch(folder / f"images/{n}.png", n)}}}
        for n, action, _, speech in beats(count)
    ]
    return saved(folder / "a.storyboarder", json.dumps({"boards": boards}))


def portos(folder, count):
    """Each issue has 100 shots, 100 panels, a finished job and a queued one."""
    jobs = []
    for n in range(count):
        shots = [{"description": action} for _, action, _, _ in beats(100)]
        for at, status in enumerate(("completed", "queued")):
            shots[at]["startFrameJobId"] = job = f"{n}-{at}"
            owner = f"pipeline:{n}:storyboards:scene0:shot{at}"
            jobs.append({"id": job, "owner": owner, "status": status})
        sketch(folder / f"images/{n}-0.png", n)
        scenes = [{"shots": shots[at : at + 5]} for at in range(0, 100, 5)]
        pages = [{"panels": scene["shots"]} for scene in scenes]
        stages = {"storyboards": {"scenes": scenes}, "comicPages": {"pages": pages}}
        issue = json.dumps({"number": n, "stages": stages})
        saved(folder / f"pipeline-issues/{n}/index.json", issue)
    saved(folder / "media-jobs.json", json.dumps({"jobs": jobs}))
    return folder


def archive(folder, count):
    with Workspace(folder / "source", builtins=False) as workspace:
        workspace.import_file(fountain(folder, count))
        workspace.export("a", folder / "a.cueline")
    return folder / "a.cueline"


USUAL = {
    "Fountain": (fountain, 1000, "shots"),
    "Final Draft": (final_draft, 1000, "shots"),
    "CSV": (csv, 500, "shots"),
    "XLSX": (xlsx, 500, "shots"),
    "comic script": (comic, 120, "panels"),
    "pictures": (pictures, 20, "pictures"),
    "Storyboarder": (storyboarder, 15, "boards"),
    "PortOS": (portos, 6, "issues"),
    "archive": (archive, 1000, "shots"),
}


def fastest_import(make, count):
    with tempfile.TemporaryDirectory() as scratch:
        (folder := Path(scratch, "files")).mkdir()
        path = make(folder, count)
        return min(one_import(Path(scratch, f"workspace-{n}"), path) for n in range(REPEATS))


def one_import(folder, path):
    with Workspace(folder, builtins=False) as workspace:
        return seconds(lambda: workspace.import_file(path))


def run():
    for name, (make, count, things) in USUAL.items():
        usual, large = fastest_import(make, count), fastest_import(make, 10 * count)
        yield Figure(f"import {name}, {count:,} {things}", usual * 1000, "ms")
        yield Figure(f"import {name}, {10 * count:,} {things}", large * 1000, "ms")
        yield Figure(f"import {name}, ten times the size", large / usual, "x", at_most=LINEAR)
