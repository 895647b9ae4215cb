"""Drafts a screenplay from an idea: first its people and an outline, then each scene."""

import re
from collections.abc import Iterator, Sequence
from typing import Annotated, Any, Literal

from pydantic import Field, StringConstraints, create_model

from cueline.apps.storyboard.importers.elements import Action, Element, Speech, Synopsis
from cueline.apps.storyboard.prose.pieces import Where
from cueline.apps.storyboard.prose.questions import Form, Question
from cueline.errors import InvalidInput, TooLarge

MAX_IDEA_BYTES = 2000
MAX_SCENES = 12

_Name = Annotated[str, StringConstraints(min_length=2, max_length=30)]
_Sentence = Annotated[str, StringConstraints(min_length=2, max_length=160)]
_Paragraph = Annotated[str, StringConstraints(min_length=2, max_length=300)]
_OUTLINE = """You outline a short film from the user's idea. Answer with one JSON object. "title" \
is its title. "people" lists its 2 to 4 characters, each with a first "name" and a "look" in a few \
words. "scenes" lists exactly {scenes} scenes in order, each with a "setting" (INT or EXT), a \
"place" in one to three words, a "time" (DAWN, DAY, DUSK or NIGHT) and a one-sentence "summary"."""
_SCENE = """You write one scene of a short film. Answer with one JSON object. "action" is what the \
camera sees as the scene opens, in the present tense. "lines" lists 2 to 8 speeches, each with a \
"speaker" ({names}) and the "words" that they say aloud."""


class OutlinedPerson(Form):
    name: _Name
    look: _Sentence

    @property
    def cue(self) -> str:
        return " ".join(re.findall(r"\w[\w'’.-]*", self.name)).upper() or "SOMEONE"


class OutlinedScene(Where):
    summary: _Sentence


class FilmOutline(Form):
    title: Annotated[str, StringConstraints(min_length=1, max_length=60)]
    people: Annotated[list[OutlinedPerson], Field(min_length=2, max_length=4)]
    scenes: list[OutlinedScene]


def outline_question(idea: str, scenes: int) -> Question:
    if not 1 <= scenes <= MAX_SCENES:
        raise InvalidInput(f"An idea makes 1 to {MAX_SCENES} scenes, not {scenes}.")
    if len(idea.encode()) > MAX_IDEA_BYTES:
        raise TooLarge(f"An idea is limited to {MAX_IDEA_BYTES:,} bytes. Adapt it as a story.")
    counted = (list[OutlinedScene], Field(min_length=scenes, max_length=scenes))
    form = create_model("FilmOutline", __base__=FilmOutline, scenes=counted)
    return Question("The outline", _OUTLINE.format(scenes=scenes), idea, form)


def scene_questions(idea: str, outline: FilmOutline) -> list[Question]:
    cues = tuple(dict.fromkeys(person.cue for person in outline.people))
    speaker: Any = Literal[cues]
    line: Any = create_model("Line", __base__=Form, speaker=(speaker, ...), words=(_Paragraph, ...))
    lines = (list[line], Field(min_length=2, max_length=8))
    form = create_model("Written", __base__=Form, action=(_Paragraph, ...), lines=lines)
    system, questions = _SCENE.format(names=" or ".join(cues)), []
    for index, scene in enumerate(outline.scenes):
        before = [f"The scene before: {each.summary}" for each in outline.scenes[:index][-1:]]
        this = f"Write scene {index + 1}, {scene.heading().text}: {scene.summary}"
        prompt = "\n".join([f"The film: {idea}", *before, this])
        questions.append(Question(f"Scene {index + 1}", system, prompt, form))
    return questions


def drafted(outline: FilmOutline, scenes: Sequence[Form]) -> Iterator[Element]:
    """People are introduced where they first speak, which gives the cast their looks."""
    looks = {person.cue: _whole(person.look).rstrip(".") for person in outline.people}
    for scene, written in zip(outline.scenes, scenes, strict=True):
        given = written.model_dump()
        yield from (scene.heading(), Synopsis(_whole(scene.summary)))
        yield Action(_whole(given["action"]))
        for line in given["lines"]:
            if look := looks.pop(line["speaker"], None):
                yield Action(f"{line['speaker']}, {look[0].lower()}{look[1:]}.")
            yield Speech(line["speaker"], _whole(line["words"]).strip('"“”'))


def _whole(text: str) -> str:
    """On one line, and without a last sentence that the limit on its length has cut off."""
    text = " ".join(text.split())
    return found[0] if (found := re.match(r".*[.!?…。][\"”’']?(?= |$)", text)) else text
