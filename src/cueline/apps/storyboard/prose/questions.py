"""Puts questions to the text engine through the queue, and checks the form of its answers.

They are the items of a document, so an adaptation that is stopped goes on from where it was.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError

from cueline.core.documents.document import Document
from cueline.core.documents.ids import ROOT
from cueline.core.documents.items import Item
from cueline.core.documents.kinds import DocumentKind, Field, ItemKind, Slot
from cueline.core.renders.recipes import Offer, Recipe, digest
from cueline.core.renders.records import Address
from cueline.core.renders.status import SlotState, slot_status
from cueline.core.write import Write
from cueline.errors import Conflict, first_problem

# With the longest prompt, this fits a context of 2,048 tokens.
_ANSWER_TOKENS = 1100
_FENCE = re.compile(r"\A```\w*|```\Z")

_QUESTION = ItemKind(
    "question",
    {"params": Field(dict[str, Any], {})},
    {"answer": Slot(lambda item: Recipe("text", item["params"]), holds="text")},
)
ADAPTATION = DocumentKind("adaptation", [_QUESTION], syncs=False)


class Form(BaseModel):
    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True)


@dataclass(frozen=True)
class Question:
    """`about` names it for a person. `form` is what its answer must fit."""

    about: str
    system: str
    prompt: str
    form: type[Form]

    @cached_property
    def params(self) -> dict[str, Any]:
        asked = {"system": self.system, "prompt": self.prompt, "max_tokens": _ANSWER_TOKENS}
        return asked | {"schema": self.form.model_json_schema()}

    @cached_property
    def id(self) -> str:
        return f"question-{digest(self.params)[:12]}"


def ask(
    write: Write, name: str, questions: Sequence[Question], offer: Offer, *, again: bool
) -> list[Address]:
    """A good answer is kept, unless it is asked `again`. A bad one is asked with a new seed."""
    found = write.find(name)
    if found and found.kind.name != ADAPTATION.name and found.root.alive:
        raise Conflict(f"{name!r} is a {found.kind.name}, and adapting needs the name. Rename it.")
    is_ours = found and found.kind.name == ADAPTATION.name
    editor = write.editor(name) if is_ours else write.create(name, ADAPTATION.name)
    editor.restore(ROOT)
    if offer.models:
        editor.change(ROOT, {"text_model": offer.models[0], "text_options": dict(offer.options)})
    wanted = {question.id: question for question in questions}
    for item in editor.document.children():
        if item.id not in wanted:
            editor.delete(item)
    asked = []
    for question in wanted.values():
        if not editor.document.lookup(question.id):
            editor.add(_QUESTION.name, {"params": question.params}, id=question.id)
        editor.restore(question.id)
        item = editor.item(question.id)
        has_ended = slot_status(item, "answer").state in (SlotState.READY, SlotState.FAILED)
        is_bad = has_ended and isinstance(_answer(item, question), str)
        render = editor.new_take if is_bad or (again and has_ended) else editor.render
        asked.append(render(item, "answer"))
    return asked


def answers(document: Document, questions: Sequence[Question]) -> list[Form | str]:
    """In place of a missing or bad answer stands the reason."""
    return [_answer(document.item(question.id), question) for question in questions]


def _answer(item: Item, question: Question) -> Form | str:
    status = slot_status(item, "answer")
    if not (status.take and status.state is SlotState.READY):
        return status.reason or "it was cancelled"
    try:
        return question.form.model_validate_json(_FENCE.sub("", (status.take.text or "").strip()))
    except ValidationError as error:
        return f"the answer does not have the form that was asked for ({first_problem(error)})"
