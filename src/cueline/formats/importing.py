"""What an importer is, and how a draft becomes a document or updates one."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from typing import Any, Protocol

from cueline.core.documents.document import Document
from cueline.core.documents.ids import ROOT
from cueline.core.documents.kinds import ROOT_KIND, DocumentKind
from cueline.core.view import View
from cueline.core.write import Write
from cueline.errors import Conflict, InvalidInput, TooLarge
from cueline.formats.arrivals import match_with_arrivals
from cueline.formats.baseline import Entry, last_source, load_baseline, save_baseline
from cueline.formats.drafts import MAX_ITEMS, Draft
from cueline.formats.matcher import match
from cueline.formats.old_cuts import without_old_cuts
from cueline.formats.other_documents import is_related, require_related, require_same_file
from cueline.formats.reimport import ImportReport, Merge
from cueline.formats.source import Source
from cueline.formats.unchanged_script import NOTE, is_only_read_differently


@dataclass(frozen=True)
class Destination:
    """The documents that an importer may read and write. Media goes in through its `Source`."""

    read: Callable[[], AbstractContextManager[View]]
    write: Callable[[], AbstractContextManager[Write]]


class Importer(Protocol):
    """One that asks for renders sets `asks_for_renders`, to come under the spending rule."""

    @property
    def kind(self) -> str | None:
        """The kind of document that it makes, if there is only one."""

    @property
    def recognises(self) -> Callable[[Source], bool] | None:
        """Tells its files from others with the same suffix. With None, it takes what is left."""

    def run(self, destination: Destination, source: Source) -> Sequence[ImportReport]: ...


@dataclass(frozen=True)
class DraftImporter:
    """The usual importer. `read` parses; ids, matching and merging are done for it."""

    kind: str
    read: Callable[[Source], Draft]
    recognises: Callable[[Source], bool] | None = None

    def run(self, destination: Destination, source: Source) -> Sequence[ImportReport]:
        draft = self.read(source)
        source.check_options()
        with destination.write() as write:
            report = import_source(write, source, self.kind, draft)
        report.notes += source.notes
        return [report]


def import_source(write: Write, source: Source, kind: str, draft: Draft) -> ImportReport:
    """Unless a person has named the document, only its own file may update it."""
    document = write.find(source.name)
    if document and document.root.alive and not (source.named or source.replace):
        last = last_source(write.transaction, source.name)
        require_same_file(source.name, source.origin, last.get("path"))
    return import_draft(write, source.name, kind, draft, path=source.origin, insist=source.replace)


def import_draft(
    write: Write, name: str, kind: str, draft: Draft, *, path: str | None, insist: bool = False
) -> ImportReport:
    """`insist` updates the named document even if the draft has little in common with it."""
    _check(write.kinds(kind), draft)
    document = write.find(name)
    if document and not document.root.alive and not _is_its_file(document, kind, draft):
        document = None
    is_script = draft.for_document is not None
    if document and document.kind.name == kind and draft.for_document:
        draft = draft.for_document(document)
        _check(document.kind, draft)
    source = {"path": path, "fingerprint": draft.fingerprint()}
    report = ImportReport(name, kind, created=document is None)
    if document is None:
        editor = write.create(name, kind, identity=source["fingerprint"])
        baseline = {ROOT: Entry(ROOT, ROOT_KIND)}
        matches = match(draft, baseline)
    else:
        if document.kind.name != kind:
            raise Conflict(f"{name!r} is a {document.kind.name}. Give this {kind} another --name.")
        editor = write.editor(name)
        last = last_source(write.transaction, name)
        if last == source and document.root.alive:
            return report
        baseline = load_baseline(document.load_all())
        may_stay = is_script and last and document.root.alive and not insist
        if may_stay and is_only_read_differently(document, baseline, draft):
            report.notes.append(NOTE)
            return report
        editor.changes.recorder.from_a_file()
        matches = match_with_arrivals(draft, baseline, document)
        if not (path and path == last.get("path")) and not is_related(matches):
            if not insist:
                require_related(name, matches)
            matches = matches.without_guesses()
        if not document.root.alive:
            editor.restore(ROOT)
            report.restored.append(ROOT)

    # A first import is no one's edit, so peers that each make it agree.
    with editor.derived() if report.created else nullcontext():
        Merge(editor, baseline, matches, report).run(draft)
    save_baseline(write.transaction, name, source, without_old_cuts(baseline, editor.document))
    return report


def _is_its_file(deleted: Document, kind: str, draft: Draft) -> bool:
    """A deleted document comes back for its own file. Any other takes over its name."""
    if deleted.kind.name != kind:
        return False
    return is_related(match_with_arrivals(draft, load_baseline(deleted.load_all()), deleted))


def _check(kind: DocumentKind, root: Draft) -> None:
    for count, draft in enumerate(root.walk()):
        if count > MAX_ITEMS:
            raise TooLarge(f"A file is limited to {MAX_ITEMS:,} items.")
        spec = kind.item_kind(draft.kind)
        draft.fields = _set_only(spec.checked(draft.fields))
        draft.labels = _set_only(spec.checked(draft.labels))
        for child in draft.children:
            if draft.kind not in kind.item_kind(child.kind).parents:
                raise InvalidInput(f"A {child.kind} cannot be put in a {draft.kind}.")


def _set_only(fields: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value is not None}
