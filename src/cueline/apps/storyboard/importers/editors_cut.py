"""Sets a board's order and lengths from an editor's cut of its timeline."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from fractions import Fraction
from itertools import groupby

from cueline.apps.storyboard.cut_fields import SCENE_FIELDS, is_narrated
from cueline.apps.storyboard.importers.editors_timeline import EditedClip, read_clips, seen
from cueline.apps.storyboard.kind import MAX_SHOT_SECONDS, STORYBOARD
from cueline.apps.storyboard.media_names import board_mark, label_of
from cueline.apps.storyboard.shot_length import time_shot
from cueline.apps.storyboard.timeline import label_of_shot, screen_of, timeline_of
from cueline.core.documents.document import Document
from cueline.core.documents.editor import Editor
from cueline.core.documents.items import Item
from cueline.core.view import View
from cueline.errors import InvalidInput
from cueline.formats.importing import Destination
from cueline.formats.report import ImportReport
from cueline.formats.source import Source
from cueline.media.measurements import Measurements
from cueline.media.screen import Screen

_SHOTS_NAMED = 20
# What a scene hands on to a second part of it. Its number is its own.
_SCENE_FIELDS = ("heading", "synopsis", "location", "time", "weather", *SCENE_FIELDS)


@dataclass(frozen=True)
class EditorsCut:
    kind: str = STORYBOARD.name
    recognises: Callable[[Source], bool] | None = None

    def run(self, destination: Destination, source: Source) -> Sequence[ImportReport]:
        clips = read_clips(source)
        source.check_options()
        with destination.read() as view:
            name = source.name if source.named else _board_of(view, source, clips)
            board = view.document(name).load_all()
            if board.kind.name != STORYBOARD.name:
                raise InvalidInput(f"{name!r} is a {board.kind.name}, not a storyboard.")
            # Recordings are slow to measure, so other writers must not wait for that.
            measurements = timeline_of(board).measurements
        with destination.write() as write:
            editor = write.editor(name)
            board = editor.document.load_all()
            report = ImportReport(board.name, self.kind)
            lengths = _lengths(board, clips, report.notes)
            if not lengths:
                raise InvalidInput(f"{source.path.name} has none of the shots of {board.name}.")
            _note_absent(board, lengths, report.notes)
            _set_order(editor, list(lengths), report)
            _set_lengths(editor, lengths, measurements, report)
        return [report]


IMPORTER = EditorsCut()


def _board_of(view: View, source: Source, clips: Sequence[EditedClip]) -> str:
    marks = {clip.shot.board for clip in clips if clip.shot} - {None}
    boards = [each for each in map(view.document, view.names()) if each.kind is STORYBOARD]
    fitting = [board.name for board in boards if not marks or board_mark(board) in marks]
    named = {clip.document for clip in clips} - {None} or {source.name}
    found = fitting if marks and len(fitting) == 1 else [name for name in fitting if name in named]
    if len(found) != 1:
        raise InvalidInput(f"Which storyboard is {source.path.name} a cut of? Give its --name.")
    return found[0]


def _lengths(board: Document, clips: Sequence[EditedClip], notes: list[str]) -> dict[Item, int]:
    """The frames of each shot that can be placed, in the cut's order."""
    by_label = defaultdict(list)
    for shot in _shots(board):
        by_label[label_of(shot.id)].append(shot)
    # A copy of a board has another mark, so marks count only where the cut has this board's.
    mark, screen = board_mark(board), screen_of(board)
    is_marked = any(clip.shot and clip.shot.board == mark for clip in clips)

    def skip(clip: EditedClip, reason: str) -> None:
        notes.append(f"{clip.name}, at {_clock(clip.start)}, was not placed. {reason}")

    ours = []
    for clip in clips:
        if not clip.shot or (is_marked and clip.shot.board not in (mark, None)):
            skip(clip, "It is not from this board.")
        elif len(by_label.get(clip.shot.label, ())) != 1:
            skip(clip, "The board no longer has its shot.")
        else:
            ours.append(clip)
    lengths, shown_until = dict[Item, int](), 0
    for clip in seen(ours):
        assert clip.shot
        (shot,) = by_label[clip.shot.label]
        start, end = (math.floor(each * screen.fps + 0.5) for each in (clip.start, clip.end))
        if start > shown_until:
            gap = screen.seconds(start - shown_until)
            notes.append(f"{gap:.1f} s with no shot, before {_clock(clip.start)}, was closed up.")
        shown_until = end
        if shot in lengths:
            skip(clip, "Its shot is used earlier in the cut.")
        elif clip.end - clip.start > MAX_SHOT_SECONDS:
            skip(clip, f"A shot is limited to {MAX_SHOT_SECONDS} s.")
        else:
            lengths[shot] = max(end - start, 1)
    return lengths


def _note_absent(board: Document, lengths: dict[Item, int], notes: list[str]) -> None:
    """They may have been cut, or never exported, or added since. Only a person knows."""
    if absent := [label_of_shot(shot) for shot in _shots(board) if shot not in lengths]:
        more = len(absent) - _SHOTS_NAMED
        listed = ", ".join(absent[:_SHOTS_NAMED]) + (f" and {more} more" if more > 0 else "")
        notes.append(f"These shots are not in the cut, and stay on the board: {listed}.")


def _set_order(editor: Editor, shots: Sequence[Item], report: ImportReport) -> None:
    """A scene that the cut leaves and comes back to is split."""
    scenes: dict[Item, None] = {}
    for scene, run in [(key, list(run)) for key, run in groupby(shots, lambda shot: shot.parent)]:
        holder = _second_part(editor, scene, run, report) if scene in scenes else scene
        scenes[holder] = None
    for scene in scenes:
        inside = set(scene.children())
        _arrange(editor, scene, [shot for shot in shots if shot in inside], report)
    _arrange(editor, editor.document.root, list(scenes), report)
    report.moved = [each for each in dict.fromkeys(report.moved) if each not in report.added]


def _second_part(editor: Editor, scene: Item, shots: Sequence[Item], report: ImportReport) -> Item:
    fields = {name: scene.values[name] for name in _SCENE_FIELDS if name in scene.values}
    part = editor.item(editor.add(scene.kind, fields).id)
    if music := scene.take("music"):
        editor.upload(part, "music", music)
    for shot in shots:
        editor.move(shot, parent=part)
    report.added.append(part.id)
    report.moved += [shot.id for shot in shots]
    return part


def _arrange(editor: Editor, parent: Item, wanted: Sequence[Item], report: ImportReport) -> None:
    """Few are moved. Children that are not `wanted` stay where they are."""
    named = set(wanted)
    now = [child for child in parent.children() if child in named]
    blocks = SequenceMatcher(None, now, wanted, autojunk=False).get_matching_blocks()
    steady = {item for _, first, count in blocks for item in wanted[first : first + count]}
    following = None
    for item in reversed(wanted):
        if item not in steady:
            # The last one follows the rest of the cut, and not all else that the parent holds.
            editor.move(item, before=following or now[-1].sibling(1))
            report.moved.append(item.id)
        following = item


def _set_lengths(
    editor: Editor, lengths: dict[Item, int], measurements: Measurements, report: ImportReport
) -> None:
    """A shot that the editor left alone goes on following its speech."""
    board, busy, elapsed = editor.document, 0, Fraction(1, 2)
    screen = screen_of(board)
    for shot in _shots(board):
        timing = time_shot(shot, screen, measurements, busy)
        frames = math.floor(elapsed + timing.frames) - math.floor(elapsed)
        if lengths.get(shot, frames) != frames:
            editor.change(shot, {"seconds": _seconds(lengths[shot], screen)})
            timing = time_shot(shot, screen, measurements, busy)
            if timing.frames > lengths[shot]:
                _let_speech_run_over(editor, shot, report)
                timing = time_shot(shot, screen, measurements, busy)
            report.changed.append(shot.id)
        busy, elapsed = timing.busy, elapsed + timing.frames


def _let_speech_run_over(editor: Editor, shot: Item, report: ImportReport) -> None:
    editor.change(shot, {"runs_over": True})
    note = f"Shot {label_of_shot(shot)} is shorter than its dialogue, which runs over the cut."
    if is_narrated(shot) and shot["description"]:
        editor.change(shot, {"narrated": False})
        note += " Its narration is off."
    report.notes.append(note)


def _seconds(frames: int, screen: Screen) -> float:
    """Rounded down, so that it never reaches into another frame."""
    return max(math.floor(frames / screen.fps * 10**6) / 10**6, 0.01)


def _shots(board: Document) -> list[Item]:
    return [shot for scene in board.children() for shot in scene.children()]


def _clock(seconds: float) -> str:
    return f"{int(seconds // 60)}:{seconds % 60:04.1f}"
