"""Moves a document to the models, workflows and voices of the default engines."""

from collections.abc import Sequence

from cueline.cast.characters import recast
from cueline.core.documents.document import Document
from cueline.core.documents.editor import Editor
from cueline.core.queue.fleet import EngineStatus
from cueline.core.store import Store
from cueline.errors import InvalidInput
from cueline.services.costs import costs
from cueline.services.rehearsal import rolled_back
from cueline.services.render import require_affordable


def differences(document: Document, engines: Sequence[EngineStatus]) -> list[EngineStatus]:
    """The default engines that would give a new document other settings than this one has."""
    defaults = {e.capability: e for e in engines if e.default and e.offer.models}
    settings = document.root.values
    return [
        engine
        for capability, engine in defaults.items()
        if (model := settings.get(f"{capability}_model"))
        and (model, settings.get(f"{capability}_options") or {})
        != (engine.offer.models[0], engine.offer.options)
    ]


def switch(
    store: Store,
    name: str,
    engines: Sequence[EngineStatus],
    capability: str | None,
    *,
    confirm: bool,
) -> list[EngineStatus]:
    """Unfinished renders follow the switch, so those that move to a paid engine count as new."""
    if not confirm and any(engine.paid for engine in engines):
        with rolled_back(store) as write:
            moved = {each.capability for each in _apply(write.editor(name), engines, capability)}
            queued = costs(write, engines, lambda render: render.document == name)
            require_affordable([cost for cost in queued if cost.capability in moved])
    with store.write() as write:
        return _apply(write.editor(name), engines, capability)


def _apply(
    editor: Editor, engines: Sequence[EngineStatus], capability: str | None
) -> list[EngineStatus]:
    wanted = [each for each in engines if capability in (None, each.capability)]
    changing = differences(editor.document, wanted)
    for engine in changing:
        if not engine.state.in_service:
            raise InvalidInput(f"{engine.name} must be up to say what it has: {engine.reason}")
        offer, root = engine.offer, editor.document.root
        settings = {"model": offer.models[0], "voices": offer.voices, "options": offer.options}
        editor.change(root, {f"{engine.capability}_{k}": v or None for k, v in settings.items()})
        if engine.capability == "speech":
            recast(editor)
    return changing
