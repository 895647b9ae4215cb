"""Piper's voices: their names, their files, and what each can read."""

import re
import unicodedata
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Any

from cueline.engines.faults import NeedsOperator, Rejected, Unavailable
from cueline.engines.job import Job

REPOSITORY = "rhasspy/piper-voices"

_RETRY_SECONDS = 10
_NAME = re.compile(r"(\w[\w.-]*)(?:#([^:]+))?(?::(low|high))?")
_PUBLISHED = re.compile(r"(([a-z]{2,3})_[A-Z]{2})-(\w+)-(x_low|low|medium|high)")
_PITCHES = {None: 1, "low": 8 / 9, "high": 10 / 9}
# Given another script, a voice reads out the names of its letters, and reports no error.
_READERS = {
    "ARABIC": "ar fa ur ku ps",
    "BENGALI": "bn",
    "CJK": "zh cmn yue ja",
    "CYRILLIC": "ru uk sr bg kk be mk",
    "DEVANAGARI": "hi ne mr",
    "GEORGIAN": "ka",
    "GREEK": "el",
    "HANGUL": "ko",
    "HEBREW": "he",
    "HIRAGANA": "ja",
    "KATAKANA": "ja",
    "MALAYALAM": "ml",
    "TAMIL": "ta",
    "TELUGU": "te",
    "THAI": "th",
}


@dataclass(frozen=True, slots=True)
class VoiceName:
    """Written `MODEL`, then an optional `#SPEAKER`, then an optional `:low` or `:high`."""

    model: str
    speaker: str | None
    pitch: float

    @classmethod
    def parse(cls, name: str) -> "VoiceName":
        if not (found := _NAME.fullmatch(name)):
            raise _unknown(name)
        return cls(found[1], found[2], _PITCHES[found[3]])


def model_file(voice: VoiceName, folder: Path | None, job: Job) -> Path:
    """The voice's model, with its configuration beside it."""
    if folder and (own := folder / f"{voice.model}.onnx").is_file():
        return own
    if not (found := _PUBLISHED.fullmatch(voice.model)):
        raise _unknown(voice.model)
    locale, language, name, quality = found.groups()
    remote = f"{language}/{locale}/{name}/{quality}/{voice.model}.onnx"
    return _cached(remote) or _download(remote, voice.model, job)


def require_readable(text: str, voice: VoiceName, language: str) -> None:
    if text.isascii():
        return
    for script, run in groupby(text, _script_of):
        word = "".join(run)
        # A lone Greek letter is a symbol, and its name is the right reading.
        if script in _READERS and language not in _READERS[script].split():
            if len(word) > 1 or script != "GREEK":
                raise Rejected(
                    f"the voice {voice.model} cannot read {word[:20]!r}; choose a voice in that "
                    "language, or respell it in the document's pronunciations"
                )


def _script_of(character: str) -> str:
    return unicodedata.name(character, "").partition(" ")[0] if character.isalpha() else ""


def _cached(remote: str) -> Path | None:
    """Looked for first, so that a voice which is here needs no network and no wait."""
    from huggingface_hub import constants

    snapshots = Path(constants.HF_HUB_CACHE, f"models--{REPOSITORY.replace('/', '--')}/snapshots")
    found = (path for path in snapshots.glob(f"*/{remote}") if Path(f"{path}.json").is_file())
    return next(filter(Path.is_file, found), None)


def _download(remote: str, name: str, job: Job) -> Path:
    from huggingface_hub import errors, get_hf_file_metadata, hf_hub_download, hf_hub_url
    from huggingface_hub.utils import httpx  # type: ignore[attr-defined]
    from tqdm import tqdm

    class Bar(tqdm):  # type: ignore[misc]
        def __init__(self, **options: Any) -> None:
            super().__init__(**options | {"disable": True})

        def update(self, n: float = 1) -> None:
            self.n += n
            job.downloading(name, self.n / self.total if self.total else None)

    try:
        # A download retries for half a minute before it admits that there is no network.
        get_hf_file_metadata(hf_hub_url(REPOSITORY, remote))
        job.downloading(name, 0)
        hf_hub_download(REPOSITORY, f"{remote}.json", tqdm_class=Bar)
        return Path(hf_hub_download(REPOSITORY, remote, tqdm_class=Bar))
    except errors.RemoteEntryNotFoundError:
        raise _unknown(name) from None
    except (httpx.HTTPError, errors.LocalEntryNotFoundError, errors.OfflineModeIsEnabled):
        raise Unavailable(
            f"cannot download the voice {name} from Hugging Face; check the network and the "
            "voice's name, or put its two files in the engine's `folder`",
            retry_after=_RETRY_SECONDS,
        ) from None
    except OSError as error:
        raise NeedsOperator(f"cannot save the voice {name}: {error.strerror or error}") from None


def _unknown(name: str) -> Rejected:
    return Rejected(
        f"Piper has no voice {name!r}; name one from huggingface.co/{REPOSITORY}, such as "
        "en_US-john-medium"
    )
