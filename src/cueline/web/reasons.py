"""Why a render waits or has failed, in words for someone who is looking at a page."""

from cueline.core.documents.document import Document
from cueline.core.queue.fleet import EngineState
from cueline.core.renders.status import QUEUED
from cueline.services.places import with_places


def page_reason(document: Document, reason: str | None) -> str | None:
    if reason in (None, QUEUED):
        return reason
    told = with_places(document, reason or "")
    for engine in document.view.engines:
        if engine.state is EngineState.UNREACHABLE:
            where = f" at {engine.url}" if engine.url else ""
            told = told.replace(
                f"{engine.name}: {engine.reason}",
                f"{engine.name} does not answer{where} ({engine.reason}). Start it, and this "
                "resumes by itself",
            )
    return told
