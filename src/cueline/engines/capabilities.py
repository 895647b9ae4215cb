"""The four built-in capabilities, and the parameters that their recipes carry."""

import io

from cueline.engines.base import Engine, Sample

IMAGE_TO_IMAGE = "image-to-image"
REFERENCES = "references"

# What a capability's output must decode as.
MEDIA_OF = {"speech": "audio", "image": "image", "video": "video", "text": "text"}


class SpeechEngine(Engine):
    """Says `text`, which is ready to be read aloud, in `recipe.voice`, at an optional `speed`.

    `instructions` is a line's direction, for an engine whose options include `instructions`. The
    worker applies any `effects`, such as a telephone's, to what the engine returns.
    """

    capability = "speech"

    def sample(self) -> Sample:
        return Sample({"text": "This is a test of the voice."})


class ImageEngine(Engine):
    """Draws `prompt`, avoiding an optional `negative`, as near `width` by `height` as it can.

    With the feature `image-to-image` it starts from the input `image`, and changes it by
    `strength` (0 to 1). Inputs named `reference-1` and on are pictures of characters: an engine
    that offers `references` uses them, and others ignore them. An optional `plain` lists the
    spans of the prompt that are a script's words, for an engine with a prompt syntax to escape.
    """

    capability = "image"

    def sample(self) -> Sample:
        return Sample({"prompt": "A red apple on a table", "width": 512, "height": 512})


class VideoEngine(Engine):
    """Moves the input `image` for `seconds`, at `width`, `height` and `fps`.

    `prompt` says what happens, and an optional `camera` how the camera moves.
    """

    capability = "video"

    def sample(self) -> Sample:
        from PIL import Image

        frame = io.BytesIO()
        Image.radial_gradient("L").convert("RGB").save(frame, "PNG")
        params = {"prompt": "A slow zoom", "seconds": 1, "fps": 12, "width": 256, "height": 256}
        return Sample(params, {"image": frame.getvalue()})


class TextEngine(Engine):
    """Answers `prompt`, under an optional `system` message and `max_tokens`.

    An optional `schema` is a JSON Schema that the answer should fit. Whoever asks still checks.
    """

    capability = "text"

    def sample(self) -> Sample:
        return Sample({"prompt": "Say hello in five words.", "max_tokens": 200})
