"""What an exporter is given, and the rule for takes that are missing."""

from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path

from cueline.core.documents.document import Document
from cueline.core.documents.items import Item
from cueline.core.renders.status import SlotState, SlotStatus, slot_status
from cueline.core.view import View
from cueline.errors import RenderFailed
from cueline.formats.options import Options
from cueline.store.files import Files

_GAPS_NAMED = 10


@dataclass
class Export:
    """Write to `partial`, which becomes `output` only if the exporter returns.

    `selection` is the top-level items to export. `progress` takes the fraction done, and may
    raise to stop the export. What the person should know goes in `notes`. `files` has the takes,
    `cache` is for what can be made again, and `read` opens a view of the workspace.
    """

    read: Callable[[], AbstractContextManager[View]]
    files: Files
    cache: Path
    document: Document
    selection: list[Item]
    output: Path
    partial: Path
    draft: bool = False
    options: Options = field(default_factory=Options)
    progress: Callable[[float], None] = lambda _fraction: None
    notes: list[str] = field(default_factory=list)

    def other_document(self, name: str) -> Document:
        with self.read() as view:
            return view.document(name).load_all().detached()

    def require(self, slots: Iterable[tuple[Item, str]]) -> list[SlotStatus]:
        """Refuse to go on if any of these lacks its take. A draft goes on, and is told the gaps."""
        statuses = [slot_status(item, slot) for item, slot in slots]
        self.notes += [
            f"{status.address.owner} has {status.reason}"
            for status in statuses
            if status.pinned and status.state is SlotState.STALE
        ]
        gaps = [each for each in statuses if each.is_gap]
        if gaps and not self.draft:
            raise RenderFailed(
                f"{self.output.name} was not written, since takes are missing. Render them, or "
                f"ask for a --draft.\n{described(gaps)}"
            )
        return gaps


Exporter = Callable[[Export], None]


def described(gaps: list[SlotStatus]) -> str:
    lines = [f"  {gap.address.owner}: {gap.reason or gap.state}" for gap in gaps[:_GAPS_NAMED]]
    if len(gaps) > _GAPS_NAMED:
        lines.append(f"  and {len(gaps) - _GAPS_NAMED} more")
    return "\n".join(lines)
