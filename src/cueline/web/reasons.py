"""Why a render waits or has failed, in words for someone who is looking at a page."""

import re

from cueline.core.documents.items import Item, ItemSource
from cueline.core.queue.fleet import EngineState, EngineStatus
from cueline.services.places import with_places

# A clause of advice for the terminal, where a page has a button. None starts a worker.
_COMMAND_ADVICE = re.compile(r"; [^;\n]*`cueline (?:switch|voices|init)`[^;\n]*")


def page_reason(document: ItemSource, reason: str | None) -> str | None:
    if reason is None:
        return None
    told = _COMMAND_ADVICE.sub("", with_places(document, reason))
    for engine in document.view.engines:
        if engine.state is EngineState.UNREACHABLE:
            where = f" at {engine.url}" if engine.url else ""
            told = told.replace(
                f"{engine.name}: {engine.reason}",
                f"{engine.name} does not answer{where} ({engine.reason}). Start it, and this "
                "resumes by itself",
            )
    return told


def successor(item: Item, slot: str) -> EngineStatus | None:
    """The default engine, if the slot waits for a model that no engine has."""
    render = item.document.render_of(item.id, slot)
    if not (render and render.unfinished and render.lane):
        return None
    alike = [e for e in item.document.view.engines if e.capability == render.lane.capability]
    alike = [each for each in alike if each.state is not EngineState.DISABLED]
    # One that is down may turn out to have the model.
    if any(render.lane.model in e.offer.models or not e.state.in_service for e in alike):
        return None
    return next((each for each in alike if each.default and each.offer.models), None)
