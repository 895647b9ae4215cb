"""Moves a document to the models, workflows and voices of the default engines, or of another."""

from collections.abc import Sequence

from cueline.cast.voices import move_cast
from cueline.core.documents.document import Document
from cueline.core.documents.editor import Editor
from cueline.core.queue.fleet import EngineStatus
from cueline.core.store import Store
from cueline.errors import InvalidInput, NotFound, suggest
from cueline.services.costs import costs
from cueline.services.rehearsal import rolled_back
from cueline.services.render import require_affordable


def differences(document: Document, engines: Sequence[EngineStatus]) -> list[EngineStatus]:
    """The default engines that would give a new document other settings than this one has."""
    defaults = {e.capability: e for e in engines if e.default and e.offer.models}
    return [
        engine
        for capability, engine in defaults.items()
        if document.root.values.get(f"{capability}_model") and _differs(document, engine)
    ]


def switch(
    store: Store,
    name: str,
    engines: Sequence[EngineStatus],
    capability: str | None,
    *,
    to: str | None,
    confirm: bool,
) -> list[EngineStatus]:
    """Unfinished renders follow the switch, so those that move to a paid engine count as new."""
    if not confirm and any(engine.paid for engine in engines):
        with rolled_back(store) as write:
            changing = _apply(write.editor(name), engines, capability, to)
            moved = {each.capability for each in changing}
            queued = costs(write, engines, lambda render: render.document == name)
            require_affordable([cost for cost in queued if cost.capability in moved])
    with store.write() as write:
        return _apply(write.editor(name), engines, capability, to)


def _differs(document: Document, engine: EngineStatus) -> bool:
    model, options = (document[f"{engine.capability}_{part}"] for part in ("model", "options"))
    return ([model], options or {}) != (list(engine.offer.models[:1]), engine.offer.options)


def _named(engines: Sequence[EngineStatus], name: str) -> EngineStatus:
    if not (named := [each for each in engines if each.name == name]):
        raise NotFound(f"There is no engine {name!r}. {suggest(name, {e.name for e in engines})}")
    return max(named, key=lambda each: each.state.in_service)


def _apply(
    editor: Editor, engines: Sequence[EngineStatus], capability: str | None, to: str | None
) -> list[EngineStatus]:
    document = editor.document
    wanted = [each for each in engines if capability in (None, each.capability)]
    if to:
        changing = [each for each in [_named(wanted, to)] if _differs(document, each)]
    else:
        changing = differences(document, wanted)
    for engine in changing:
        offer = engine.offer
        if not (engine.state.in_service and offer.models):
            raise InvalidInput(f"{engine.name} must be up to say what it has: {engine.reason}")
        parts = {"model": offer.models[0], "voices": offer.voices, "options": offer.options}
        settings = {f"{engine.capability}_{part}": value or None for part, value in parts.items()}
        if engine.capability == "speech":
            move_cast(editor, settings)
        else:
            editor.change(document.root, settings)
    return changing
