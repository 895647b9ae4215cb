"""Puts imports and costs into words."""

from collections import Counter
from collections.abc import Iterator, Mapping
from shlex import quote

import typer

from cueline.cli.common import counted, plain, say
from cueline.core.documents.document import Document
from cueline.core.documents.items import Item
from cueline.formats.report import CHANGES, ImportReport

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
    return _in_words(item_counts(document))


def tell_import(report: ImportReport, *, dry_run: bool = False) -> None:
    for line in _changes(report):
        typer.echo(plain(line))
    for work in report.unplaced[:_MOST_LISTED]:
        typer.echo(plain(f"  unplaced {work.id}  {work.caption}  ({work.summary})"))
    if len(report.unplaced) > _MOST_LISTED:
        typer.echo(f"  and {len(report.unplaced) - _MOST_LISTED} more unplaced")
    for loss in report.conflicts:
        if dry_run:
            say(f"A conflict would be listed: {loss.summary}.")
        else:
            say(f"{loss.summary}. To bring it back: cueline conflicts --restore {loss.id}")
    for note in report.notes:
        say(f"Note: {note}")
    if dry_run:
        say("This was a dry run. Nothing has changed.")
    elif report.unplaced:
        say(f"To put unplaced work on another item, see: cueline unplaced {quote(report.name)}")


def _changes(report: ImportReport) -> Iterator[str]:
    if report.unchanged:
        yield f"{report.name}: unchanged"
        return
    if report.created:
        yield f"{report.name}: a new {report.kind} with {_in_words(report.counts)}"
        return
    # A new scene is one change, however many shots it has.
    changes = {verb: [e for e in getattr(report, verb) if e in report.captions] for verb in CHANGES}
    counts = ", ".join(f"{len(ids)} {verb}" for verb, ids in changes.items() if ids)
    yield f"{report.name}: {counts}"
    yield from (f"  renamed  {was} to {now}" for was, now in report.renamed.items())
    listed = [(verb, item_id) for verb, ids in changes.items() for item_id in ids]
    for verb, item_id in listed[:_MOST_LISTED]:
        yield f"  {verb:8} {item_id or 'its own fields'}  {report.captions[item_id]}".rstrip()
    if len(listed) > _MOST_LISTED:
        yield f"  and {len(listed) - _MOST_LISTED} more"


def _in_words(counts: Mapping[str, int]) -> str:
    return ", ".join(counted(count, kind) for kind, count in counts.items()) or "empty"
