"""Drafts a screenplay from a story or an idea, with a text engine."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from cueline.apps.storyboard.exporters.fountain import fountain_text
from cueline.apps.storyboard.importers.elements import Element
from cueline.apps.storyboard.prose import ideas, questions
from cueline.apps.storyboard.prose.importer import TEXT_IMPORTER, WORD_IMPORTER
from cueline.apps.storyboard.prose.pieces import adapted, pieces_of
from cueline.apps.storyboard.prose.questions import Form, Question
from cueline.apps.storyboard.prose.story import Story, read_story
from cueline.core.documents.ids import ROOT
from cueline.core.renders.recipes import Offer
from cueline.core.renders.records import Address
from cueline.errors import ConfigError, InvalidInput, NotFound, RenderFailed
from cueline.formats.source import Source

if TYPE_CHECKING:
    from cueline.workspace import Workspace

_READERS = {".txt": TEXT_IMPORTER, ".md": TEXT_IMPORTER, ".docx": WORD_IMPORTER}
_LONGEST_IDEA = 700
_USUAL_SCENES = 3
_FAULTS_NAMED = 5

Wait = Callable[[str, Sequence[Address]], object]


def adapt(
    workspace: "Workspace",
    file: str | Path,
    output: str | Path,
    *,
    scenes: int | None = None,
    again: bool = False,
    confirm: bool = False,
    force: bool = False,
    wait: Wait | None = None,
) -> list[str]:
    """Write `output` in Fountain, and return any notes on it. A worker must be running.

    `scenes` takes the file as an idea for that many. `again` asks for new answers to questions
    that have good ones. `wait` is given each round of renders, and returns when they have ended.
    """
    file, output = Path(file), Path(output)
    story = _read(workspace, file)
    if output.suffix.lower() != ".fountain":
        raise InvalidInput(f"A draft is written in Fountain. End {output.name!r} in .fountain.")
    workspace.check_output(output, force=force)
    offers = [e.offer for e in workspace.engines() if e.capability == "text" and e.default]
    if not offers:
        raise ConfigError(
            "Adapting needs a text engine: add an `openai-chat` one to cueline.toml (see `cueline "
            f"init`). With none, `cueline import {file.name}` reads a story by rule."
        )
    asker = _Asker(
        workspace, f"{file.stem[:80]} adaptation", offers[0], output, again, confirm, wait
    )
    notes: list[str] = []
    if scenes is not None or _is_an_idea(story):
        fields, elements = _from_an_idea(asker, story, scenes, notes)
    else:
        pieces = pieces_of(story)
        fields = story.fields
        elements = adapted(pieces, asker.answers([each.question for each in pieces]), notes)
    with workspace.output(output, force=force) as partial:
        partial.write_bytes(fountain_text(fields, elements).encode())
    with workspace.edit(asker.name) as editor:
        editor.delete(ROOT)
    return notes


@dataclass(frozen=True)
class _Asker:
    workspace: "Workspace"
    name: str
    offer: Offer
    output: Path
    again: bool
    confirm: bool
    wait: Wait | None

    def answers(self, asked: Sequence[Question]) -> list[Form]:
        addresses = self.workspace.spend(
            lambda write: questions.ask(write, self.name, asked, self.offer, again=self.again),
            confirm=self.confirm,
        )
        if self.wait:
            self.wait(self.name, addresses)
        else:
            with suppress(RenderFailed):
                self.workspace.wait_all(addresses)
        given = questions.answers(self.workspace.document(self.name), asked)
        faults = [
            f"  {q.about}: {a}" for q, a in zip(asked, given, strict=True) if isinstance(a, str)
        ]
        if faults:
            raise RenderFailed(
                f"{self.output.name} was not written: {len(faults):,} of {len(asked):,} answers "
                "are missing or unusable. Run it again to ask for only those.\n"
                + "\n".join(faults[:_FAULTS_NAMED])
            )
        return cast(list[Form], given)


def _read(workspace: "Workspace", file: Path) -> Story:
    if not file.is_file():
        raise NotFound(f"There is no file {str(file)!r}.")
    if not (reader := _READERS.get(file.suffix.lower())):
        raise InvalidInput(f"Cannot adapt {file.name}. Save it as {', '.join(_READERS)}.")
    source = Source(str(file.absolute()), file.stem, workspace.store.files)
    if reader.is_script(source):
        raise InvalidInput(f"{file.name} is a script already. Use `cueline import`.")
    if not (story := read_story(reader.text(source))).sections:
        raise InvalidInput(f"{file.name} has no story or idea in it.")
    return story


def _is_an_idea(story: Story) -> bool:
    paragraphs = story.paragraphs
    size = sum(len(paragraph.text.encode()) for paragraph in paragraphs)
    is_short = size < _LONGEST_IDEA
    return is_short and not any(paragraph.quotations for paragraph in paragraphs)


def _from_an_idea(
    asker: _Asker, story: Story, scenes: int | None, notes: list[str]
) -> tuple[dict[str, Any], list[Element]]:
    parts = (text for s in story.sections for text in (s.title, *(p.text for p in s.paragraphs)))
    idea = " ".join(filter(None, [story.fields.get("title"), *parts]))
    question = ideas.outline_question(idea, _USUAL_SCENES if scenes is None else scenes)
    outline = cast(ideas.FilmOutline, asker.answers([question])[0])
    written = asker.answers(ideas.scene_questions(idea, outline))
    notes.append("This was taken as an idea, so all its words are the model's.")
    return {"title": outline.title} | story.fields, list(ideas.drafted(outline, written))
