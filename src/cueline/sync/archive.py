"""One `.cueline` file: a ZIP of a manifest, and of each take's media under its hash.

Nothing is ever extracted by name, so no entry can choose where it is written.
"""

import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO

from cueline.core.documents.conflicts import losses
from cueline.core.documents.ids import ROOT, check_name
from cueline.core.renders.recipes import digest
from cueline.core.view import View
from cueline.core.write import Write
from cueline.errors import Conflict, InvalidInput, TooLarge
from cueline.formats.exporting import Export
from cueline.formats.importing import Destination
from cueline.formats.reimport import ImportReport
from cueline.formats.source import Source
from cueline.media.intake import MAX_MEDIA_BYTES
from cueline.sync.changeset import gather
from cueline.sync.media import keep_media, read_media
from cueline.sync.merge import absorb
from cueline.sync.messages import from_json, to_json
from cueline.sync.records import Bundle, Many
from cueline.sync.validate import checked, counterpart, travelling_kind

MANIFEST = "manifest.json"
# Media is written uncompressed. This leaves room for an archive that someone has zipped again.
MAX_EXPANSION = 20
_ALWAYS_ALLOWED_BYTES = 64 * 1024**2


@dataclass(frozen=True)
class Manifest:
    """The document that was exported, and then those that it includes."""

    documents: Many[Bundle]


def export(job: Export) -> None:
    if job.selection != job.document.children():
        raise InvalidInput("An archive holds a whole document, so it cannot be of a range.")
    with job.read() as view:
        bundles = _with_included(view, job.document.name, job.notes)
    media = _media(bundles)
    with zipfile.ZipFile(job.partial, "w") as archive:
        # An entry made this way has a fixed date, so equal documents give equal files.
        manifest = to_json(Manifest(bundles))
        archive.writestr(zipfile.ZipInfo(MANIFEST), manifest, zipfile.ZIP_DEFLATED)
        for done, sha256 in enumerate(media):
            job.progress(done / len(media))
            archive.writestr(zipfile.ZipInfo(_entry(sha256)), read_media(job.files, sha256))


class ArchiveImporter:
    kind = None
    recognises = None

    def run(self, destination: Destination, source: Source) -> Sequence[ImportReport]:
        with _reading(source.path), zipfile.ZipFile(source.path) as archive:
            with _open(archive, MANIFEST) as stream:
                bundles = from_json(Manifest, stream, source.path.name).documents
            if not bundles or len({each.name for each in bundles}) < len(bundles):
                raise InvalidInput(f"{source.path.name} must hold each of its documents once.")
            if source.named:
                bundles[0] = _renamed(bundles[0], source.name)
            with destination.read() as view:
                _check_all(view, bundles)
            lacking = [each for each in _media(bundles) if not source.files.is_whole(each)]
            _check_sizes(archive, lacking, source.path)
            for sha256 in lacking:
                with _open(archive, _entry(sha256)) as stream:
                    keep_media(source.files, sha256, stream.read(MAX_MEDIA_BYTES))
        with destination.write() as write:
            return [_restore(write, bundle) for bundle in bundles]


IMPORTER = ArchiveImporter()


def _with_included(view: View, name: str, notes: list[str]) -> list[Bundle]:
    names, bundles = [name], []
    for each in names:
        if not (document := view.find(each)) or not document.root.alive:
            notes.append(f"{each} is not in this workspace, so it is not in the archive")
            continue
        kind = travelling_kind(view, each, document.kind.name)
        bundles.append(gather(document.load_all(), with_last_import=True))
        names += [other for other in dict.fromkeys(kind.includes(document)) if other not in names]
    return bundles


def _media(bundles: Sequence[Bundle]) -> list[str]:
    return sorted({sha256 for bundle in bundles for sha256 in bundle.media})


def _entry(sha256: str) -> str:
    return f"media/{sha256}"


def _renamed(bundle: Bundle, name: str) -> Bundle:
    """A copy goes its own way from here, so it is never merged back into its original."""
    check_name(name, "a document's name")
    if name == bundle.name:
        return bundle
    return replace(bundle, name=name, identity=digest([bundle.identity, name]))


def _check_all(view: View, bundles: Sequence[Bundle]) -> None:
    for bundle in bundles:
        try:
            checked(view, bundle)
        except Conflict:
            remedy = (
                "Give this one another --name" if bundle is bundles[0] else "Use a new workspace"
            )
            raise Conflict(f"There is already an unrelated {bundle.name!r}. {remedy}.") from None


def _check_sizes(archive: zipfile.ZipFile, hashes: Sequence[str], path: Path) -> None:
    sizes = [archive.getinfo(_entry(sha256)).file_size for sha256 in hashes]
    room = max(MAX_EXPANSION * path.stat().st_size, _ALWAYS_ALLOWED_BYTES)
    if max(sizes, default=0) > MAX_MEDIA_BYTES or sum(sizes) > room:
        raise TooLarge(
            f"An archive's media is limited to {MAX_MEDIA_BYTES // 1024**2} MB a file, and in all "
            f"to {MAX_EXPANSION} times the size of the archive."
        )


def _open(archive: zipfile.ZipFile, name: str) -> IO[bytes]:
    # Other methods inflate without a bound, however little is read.
    if archive.getinfo(name).compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise zipfile.BadZipFile(f"{name} is neither stored nor deflated")
    return archive.open(name)


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except KeyError as error:
        raise InvalidInput(
            f"{path.name} is not a whole Cueline archive. {error.args[0]}."
        ) from None
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError) as error:
        raise InvalidInput(f"{path.name} is damaged, or not a Cueline archive: {error}.") from None


def _restore(write: Write, bundle: Bundle) -> ImportReport:
    report = ImportReport(bundle.name, bundle.kind)
    if (held := counterpart(write, bundle)) and not held.root.alive:
        write.editor(bundle.name).restore(ROOT)
        report.restored.append(ROOT)
    known = {loss.id for loss in losses(write, bundle.name)}
    absorbed = absorb(write, bundle)
    report.created, report.added = absorbed.created, absorbed.added
    if not absorbed.created:
        touched = [*absorbed.changed, *(address.item for address in absorbed.takes)]
        report.changed = sorted(set(touched).difference(absorbed.added))
    report.conflicts = [loss for loss in losses(write, bundle.name) if loss.id not in known]
    return report
