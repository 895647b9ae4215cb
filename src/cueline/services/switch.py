"""Moves a document to the models, workflows and voices of the default engines, or of another."""

from collections.abc import Sequence
from dataclasses import dataclass

from cueline.cast.voices import move_cast
from cueline.core.documents.document import Document
from cueline.core.documents.editor import Editor
from cueline.core.queue.fleet import EngineState, EngineStatus
from cueline.core.store import Store
from cueline.engines.capabilities import MEDIA_OF
from cueline.errors import InvalidInput, NotFound, suggest
from cueline.plugins import load_plugin, plugin_names
from cueline.services.costs import costs
from cueline.services.rehearsal import rolled_back
from cueline.services.render import require_affordable
from cueline.stage.engine import MODEL as STAGE


@dataclass(frozen=True, slots=True)
class EngineOption:
    """`in_use` if it has the document's model; `differs` if a switch to it would change anything.

    A `placeholder` has no model, and stands for having none.
    """

    name: str
    model: str | None
    state: EngineState
    reason: str | None
    default: bool
    paid: bool
    placeholder: bool
    in_use: bool
    differs: bool


@dataclass(frozen=True, slots=True)
class EngineChoice:
    """`model` is None until the document first renders this capability."""

    capability: str
    model: str | None
    engines: Sequence[EngineOption]


def choices(document: Document, engines: Sequence[EngineStatus]) -> list[EngineChoice]:
    held = {slot.holds for item in document.kind.items for slot in item.slots.values()}
    named = [_named(engines, name) for name in dict.fromkeys(each.name for each in engines)]
    enabled = [each for each in named if each.state is not EngineState.DISABLED]
    found = []
    for capability in dict.fromkeys([*MEDIA_OF, *(each.capability for each in named)]):
        model = document.root.values.get(f"{capability}_model")
        if model or MEDIA_OF.get(capability, capability) in held:
            able = [each for each in enabled if each.capability == capability]
            offered = [each for each in able if not _is_placeholder(each)]
            if not any(each.default for each in able):
                # Cards are installed too, but it is the stage that draws shots and panels.
                able.sort(key=lambda each: STAGE not in each.offer.models)
                offered += [each for each in able if _is_placeholder(each)][:1]
            places = [_option(document, each, model) for each in offered]
            found.append(EngineChoice(capability, model, places))
    return found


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


def _option(document: Document, engine: EngineStatus, model: str | None) -> EngineOption:
    placeholder = _is_placeholder(engine)
    in_use = model in engine.offer.models if model else engine.default or placeholder
    return EngineOption(
        engine.name,
        None if placeholder else next(iter(engine.offer.models), None),
        engine.state,
        engine.reason,
        engine.default,
        engine.paid,
        placeholder,
        in_use,
        differs=_differs(document, engine) if model else not in_use,
    )


def _is_placeholder(engine: EngineStatus) -> bool:
    installed = engine.type in plugin_names("engines")
    return installed and not load_plugin("engines", engine.type).sets_defaults


def _differs(document: Document, engine: EngineStatus) -> bool:
    settings = document.root.values
    model, options = (settings.get(f"{engine.capability}_{part}") for part in ("model", "options"))
    if _is_placeholder(engine):
        return bool(model)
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
        if _is_placeholder(engine):
            if other := [
                e.name for e in engines if e.default and e.capability == engine.capability
            ]:
                raise InvalidInput(f"{engine.name} stands in only if {other[0]} is disabled.")
            parts = dict.fromkeys(("model", "options"))
        settings = {f"{engine.capability}_{part}": value or None for part, value in parts.items()}
        if engine.capability == "speech":
            move_cast(editor, settings)
        else:
            editor.change(document.root, settings)
    return changing
