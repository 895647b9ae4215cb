"""The part of a take that is played."""

from dataclasses import dataclass

from cueline.apps.storyboard.cut_fields import EFFECT, mix_of
from cueline.apps.storyboard.notices import Notice, NoticeCode
from cueline.core.documents.items import Item
from cueline.core.renders.takes import Take
from cueline.media.measurements import Measurements

_LEAST_LEFT = 0.05
_SPOKEN = ("voice", "narration")


@dataclass(frozen=True, slots=True)
class Trimmed:
    """A slot's take, from the second `skip` for `seconds`. `gain` is in dB."""

    take: Take
    skip: float
    seconds: float
    gain: float
    notice: Notice | None = None

    @property
    def ends_early(self) -> bool:
        return self.skip + self.seconds < (self.take.seconds or 0) - 1e-6


def trimmed(item: Item, slot: str, take: Take, measurements: Measurements) -> Trimmed:
    """Where no trim is set, recorded speech and effects lose the silence at that end."""
    mix, whole, unset = mix_of(item, slot), take.seconds or 0, (0.0, 0.0)
    is_recording = not take.recipe and (slot in _SPOKEN or item.kind == EFFECT.name)
    if is_recording and (measured := measurements.of(take.sha256)):
        unset = measured.lead, measured.tail
    start = unset[0] if mix.trim_start is None else mix.trim_start
    end = unset[1] if mix.trim_end is None else mix.trim_end
    fault = None
    if (start, end) != unset and mix.take not in (None, take.sha256):
        fault = "was set for another take"
    elif (start, end) != unset and whole - start - end < _LEAST_LEFT:
        fault = f"leaves nothing of its {whole:.1f} s"
    if not fault:
        return Trimmed(take, start, whole - start - end, mix.gain)
    message = f"The trim of its {slot} {fault}, so it is not used."
    notice = Notice(item, f"{slot}_mix", NoticeCode.TRIM_IGNORED, message)
    return Trimmed(take, unset[0], whole - sum(unset), mix.gain, notice)
