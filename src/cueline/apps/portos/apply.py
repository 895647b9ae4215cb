"""Writes a plan to the workspace, as a new document or onto the one that it became before."""

import re
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

from cueline.apps.portos.plans import Plan
from cueline.apps.portos.records import Record, text
from cueline.core.documents.editor import Editor
from cueline.core.documents.ids import first_free
from cueline.core.documents.items import Item
from cueline.core.renders.records import Address
from cueline.core.renders.slots import pin_field
from cueline.core.renders.takes import Take
from cueline.core.write import Write
from cueline.errors import Conflict
from cueline.formats.baseline import load_baseline
from cueline.formats.importing import Destination, import_draft
from cueline.formats.matcher import match
from cueline.formats.reimport import ImportReport
from cueline.store.schema import documents

_LONGEST_NAME = 80


class PlanWriter:
    """A document is found again by its record's id, since titles and numbers change."""

    def __init__(self, destination: Destination, *, with_media: bool) -> None:
        self._destination, self._with_media = destination, with_media
        self._names: dict[str, str] = {}
        with destination.read() as view:
            self._taken = {*view.names(), *view.names(deleted=True)}
            for name in sorted(self._taken, reverse=True):
                document = view.document(name, deleted=True)
                self._names[_origin(document.kind.name, document.root.values.get("extra"))] = name

    def apply(self, plan: Plan, title: str) -> ImportReport:
        origin = _origin(plan.kind, plan.draft.fields["extra"])
        name = self._names.get(origin) or first_free(_slug(title) or plan.kind, self._taken)
        with self._destination.write() as write:
            self._require_safe(write, name)
            report = import_draft(write, name, plan.kind, plan.draft, path=origin, insist=True)
            editor = write.editor(name)
            if plan.asks or plan.spares:
                with editor.derived():
                    _finish(editor, plan, report)
            if report.created and (updated := _updated_at(plan.draft.fields["extra"])):
                write.flush()
                backdated = documents.update().where(documents.c.name == name)
                write.transaction.execute(backdated, edited_at=updated)
        self._names[origin] = name
        self._taken.add(name)
        report.notes += plan.notes
        return report

    def _require_safe(self, write: Write, name: str) -> None:
        if not (document := write.find(name)):
            return
        if not document.root.alive:
            raise Conflict(f"It was imported as {name!r}, which has been deleted. Restore that.")
        if not self._with_media and any(e.uploads for e in load_baseline(document).values()):
            raise Conflict(f"Without the data folder, {name!r} would lose its pictures.")


def _finish(editor: Editor, plan: Plan, report: ImportReport) -> None:
    document, write = editor.document, editor.write
    entries = match(plan.draft, load_baseline(document)).entries
    for draft, slot, media in plan.spares:
        item = document.stored(entries[draft].id)
        if item.alive and all(take.sha256 != media.sha256 for take in item.takes(slot)):
            write.renders.attach(
                [(Address(document.name, item.id, slot), Take.of(media, write.now))]
            )
    for draft, slot in plan.asks:
        item = document.stored(entries[draft].id)
        imported = None if report.unchanged else draft.hashes.get(slot)
        if _is_untouched(item, slot, imported):
            editor.render(item, slot)


def _is_untouched(item: Item, slot: str, imported: str | None) -> bool:
    """Never asked for here, and pinned to nothing but the picture that its job was to replace."""
    pin = item.values.get(pin_field(slot))
    asked = item.document.render_of(item.id, slot)
    return item.alive and not asked and (not pin or pin["take"] == imported)


def _origin(kind: str, extra: Any) -> str:
    own: Record = extra if isinstance(extra, dict) else {}
    # Unlike an issue's, a season's id need only be unique in its series.
    series = text(own, "seriesId") if kind == "volume" else ""
    return f"portos:{kind}:{series}:{text(own, 'id')}"


def _slug(title: str) -> str:
    words = re.split(r"""[\s\x00-\x2f:-@\[-`{-\x7f]+""", title.lower().replace("'", ""))
    return "-".join(filter(None, words))[:_LONGEST_NAME]


def _updated_at(extra: Record) -> float | None:
    with suppress(ValueError, OverflowError):
        when = datetime.fromisoformat(text(extra, "updatedAt"))
        return max(when.replace(tzinfo=when.tzinfo or UTC).timestamp(), 0)
    return None
