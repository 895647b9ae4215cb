"""Puts imports, costs and engine differences into words."""

from collections import Counter
from collections.abc import Iterator, Sequence

import typer

from cueline.cli.common import counted, plain, say
from cueline.core.documents.document import Document
from cueline.core.documents.items import Item
from cueline.core.queue.fleet import EngineStatus
from cueline.formats.reimport import ImportReport
from cueline.workspace import Workspace

_CHANGES = ("added", "changed", "moved", "removed", "restored")
_MOST_LISTED = 20
_TITLE_FIELDS = ("title", "heading", "name", "text", "description", "framing")


def summary(item: Item, width: int = 60) -> str:
    """A few of an item's own words."""
    words = next(filter(None, map(item.values.get, _TITLE_FIELDS)), "")
    if speaker := item.values.get("character"):
        words = f"{speaker}: {words}"
    words = plain(" ".join(str(words)[: 4 * width].split()))
    return words if len(words) <= width else f"{words[: width - 1]}…"


def item_counts(document: Document) -> dict[str, int]:
    return Counter(item.kind for item in document.root.walk() if item is not document.root)


def described_counts(document: Document) -> str:
    counts = item_counts(document)
    return ", ".join(counted(count, kind) for kind, count in counts.items()) or "empty"


def tell_import(workspace: Workspace, report: ImportReport) -> None:
    if report.unchanged:
        lines = [f"{report.name}: unchanged"]
    else:
        with workspace.read() as view:
            document = view.document(report.name, deleted=True)
            lines = list(_changes(document, report))
    for line in lines:
        typer.echo(plain(line))
    for loss in report.conflicts:
        say(f"{loss.summary}. To bring it back: cueline conflicts --restore {loss.id}")
    for note in report.notes:
        say(f"Note: {note}")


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


def _changes(document: Document, report: ImportReport) -> Iterator[str]:
    if report.created:
        yield f"{report.name}: a new {report.kind} with {described_counts(document.load_all())}"
        return
    changes = {verb: _outermost(document, getattr(report, verb), verb) for verb in _CHANGES}
    counts = ", ".join(f"{len(items)} {verb}" for verb, items in changes.items() if items)
    yield f"{report.name}: {counts}"
    listed = [(verb, item) for verb, items in changes.items() for item in items]
    for verb, item in listed[:_MOST_LISTED]:
        yield f"  {verb:8} {item.id or 'its own fields'}  {summary(item)}".rstrip()
    if len(listed) > _MOST_LISTED:
        yield f"  and {len(listed) - _MOST_LISTED} more"


def _outermost(document: Document, ids: Sequence[str], verb: str) -> list[Item]:
    """A new scene is one change, however many shots it has."""
    document.load_items(ids)
    holders = set(ids) if verb == "added" else set()
    return [item for item in map(document.stored, ids) if item.parent_id not in holders]
