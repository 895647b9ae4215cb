"""A typeset card that says what the picture would show."""

import zlib
from pathlib import Path

from cueline.core.renders.recipes import Offer
from cueline.engines.base import Sample
from cueline.engines.capabilities import ImageEngine
from cueline.engines.faults import Rejected
from cueline.engines.job import Job

MODEL = "cards"

_TEMPLATE = Path(__file__).with_name("card.typ")
_MOST_HEADING, _MOST_TEXT, _MOST_NAME, _MOST_SPEAKERS = 160, 1200, 28, 8


class Cards(ImageEngine):
    """Sets `heading`, `text` and `speakers` at `width` by `height`."""

    sets_defaults = False
    concurrency: int = 2

    def offer(self) -> Offer:
        return Offer([MODEL])

    def sample(self) -> Sample:
        return Sample({"heading": "A test card", "text": "It works.", "width": 640, "height": 360})

    def render(self, job: Job) -> bytes:
        from cueline.media import fonts, typesetter

        params = job.params
        heading = params.get("heading") or ""
        speakers = (params.get("speakers") or [])[:_MOST_SPEAKERS]
        palette = f"{heading}/{job.recipe.seed}"
        card = {
            "heading": _shown(heading, _MOST_HEADING),
            "text": _shown(params.get("text") or "", _MOST_TEXT),
            "speakers": [_shown(name, _MOST_NAME) for name in speakers],
            "width": params["width"],
            "height": params["height"],
            "hue": zlib.crc32(palette.encode()) % 360,
        }
        try:
            return typesetter.pngs(_TEMPLATE, card)[0]
        except fonts.MissingFont as error:
            raise Rejected(str(error)) from None


def _shown(text: str, most: int) -> str:
    """On one line, cut short if need be. A film is not held up for want of an emoji font."""
    from cueline.media import fonts

    text = " ".join(text.split())
    if len(text) > most:
        text = f"{text[:most].rstrip()}…"
    return fonts.without_missing_emoji(text)
