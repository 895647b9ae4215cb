"""The script as it now stands on the board, in Fountain or for Final Draft."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from cueline.apps.storyboard.breakdown.directions import pause_among
from cueline.apps.storyboard.exporters.final_draft import final_draft_text
from cueline.apps.storyboard.exporters.fountain import fountain_text
from cueline.apps.storyboard.importers.column_names import board_mark
from cueline.apps.storyboard.importers.elements import (
    Action,
    Centred,
    Element,
    Heading,
    Note,
    Parenthetical,
    Shot,
    Speech,
    Synopsis,
    Transition,
    is_camera_direction,
)
from cueline.apps.storyboard.script_terms import Change, change_of
from cueline.core.documents.document import Document
from cueline.core.documents.items import Item
from cueline.core.documents.numbers import own_number
from cueline.formats.exporting import Export

_WRITERS = {".fountain": fountain_text, ".fdx": final_draft_text}
_TRANSITIONS = {Change.DISSOLVE: "DISSOLVE TO:", Change.FADE: "FADE TO:"}


def export(job: Export) -> None:
    text = script_text(job.document, job.selection, job.output.suffix.lower())
    job.partial.write_bytes(text.encode())


def script_text(document: Document, scenes: Sequence[Item], suffix: str) -> str:
    root = document.root
    fields = {name: root[name] for name in root.spec.fields if name in root.values}
    mark = mark_of(document, whole=len(scenes) == len(document.children()))
    return _WRITERS[suffix](fields, script_of(scenes), mark)


def mark_of(document: Document, *, whole: bool) -> str:
    """By this an import knows the board that a script was written from."""
    return f"Cueline: {'all' if whole else 'part'} of board {board_mark(document)}"


def script_of(scenes: Sequence[Item]) -> list[Element]:
    script: list[Element] = []
    for scene in scenes:
        opening: list[Element] = [Synopsis(scene["synopsis"])] if scene["synopsis"].strip() else []
        if scene["heading"] or own_number(scene) or script or opening:
            opening.insert(0, Heading(scene["heading"], own_number(scene)))
        for shot in scene.children():
            notes = [line.strip() for line in shot["notes"].splitlines() if line.strip()]
            _lead_into(shot, script, notes, opening)
            script += _pictured(shot)
            for line in shot.children():
                _add_line(script, line)
            script += [Transition(note) if change_of(note) else Note(note) for note in notes]
            opening = []
        script += opening
    ending = [shot for scene in scenes[-1:] for shot in scene.children()[-1:] if shot["fade_out"]]
    if ending and Change.FADE not in map(change_of, ending[0]["notes"].splitlines()):
        script.append(Transition("FADE OUT."))
    return script


def _lead_into(shot: Item, script: list[Element], notes: list[str], opening: list[Element]) -> None:
    """A transition's words are in the notes of the shot before it, or else of the scene's first."""
    change = shot["transition"]
    if shot.position == 1 and notes and change_of(notes[0]) == shot.values.get("transition", ""):
        words = Transition(notes.pop(0))
        script += [*opening, words] if script else [words, *opening]
        return
    for index in reversed(range(len(script))):
        last = script[index]
        if not isinstance(last, Note | Transition):
            break
        if isinstance(last, Transition) and last.change == change:
            change = Change.CUT
            break
        # The board has since been cut another way.
        script[index] = Note(last.text)
    if usual := _TRANSITIONS.get(change):
        script.append(Transition("FADE IN:" if change == Change.FADE and not script else usual))
    script += opening


def _pictured(shot: Item) -> Iterator[Element]:
    yield from (Centred(title) for title in shot["titles"] if title.strip())
    first, _, rest = (action := shot["description"].strip()).partition("\n")
    if is_camera_direction(first):
        yield Shot(first)
        action = rest
    if action.strip():
        yield Action(action)


def _add_line(script: list[Element], line: Item) -> None:
    text, direction = line["text"].strip(), " ".join(line["direction"].strip().splitlines())
    if not (text or (direction and line["character"])):
        script += [Action(direction)] if direction else []
        return
    extension = f" ({line['extension']})" if line["extension"] else ""
    cue = f"{line['character'].strip() or 'NARRATOR'}{extension}"
    said = Speech(cue, text, _parentheticals(direction, text), line["dual"])
    last = script[-1] if script and line["continued"] else None
    if isinstance(last, Speech) and said.dual and last.text == text:
        script[-1] = replace(last, cue=f"{last.cue.removesuffix(extension)} & {cue}")
    elif isinstance(last, Speech) and last.cue == cue and not said.dual:
        later = tuple(replace(e, at=e.at + len(last.text) + 1) for e in said.parentheticals)
        asides = last.parentheticals + later
        script[-1] = replace(last, text=f"{last.text} {text}", parentheticals=asides)
    else:
        script.append(said)


def _parentheticals(direction: str, text: str) -> tuple[Parenthetical, ...]:
    """Each left a line break where it stood. If the count does not fit, all go at the top."""
    asides = direction.split("; ") if direction else []
    starts = [0, *(at + 1 for at, letter in enumerate(text) if letter == "\n")]
    places = starts[-len(asides) :] if 0 <= len(starts) - len(asides) <= 1 else []
    # A pause in the middle would have started a line of its own.
    if not places or any(
        at and pause_among(each) for each, at in zip(asides, places, strict=False)
    ):
        return (Parenthetical(direction),) if direction else ()
    return tuple(map(Parenthetical, asides, places))
