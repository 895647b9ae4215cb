"""Finds the files of Piper's voices."""

import re
from pathlib import Path

from cueline.engines.faults import Rejected
from cueline.engines.hub import hub_file
from cueline.engines.job import Job
from cueline.engines.voice_names import VoiceName

REPOSITORY = "rhasspy/piper-voices"
PUBLISHED = re.compile(r"(([a-z]{2,3})_[A-Z]{2})-(\w+)-(x_low|low|medium|high)")


def parse_voice(name: str) -> VoiceName:
    if not (voice := VoiceName.read(name)):
        raise _unknown(name)
    return voice


def voice_files(voice: VoiceName, folder: Path | None, job: Job) -> tuple[Path, Path]:
    """The voice's configuration and its model."""
    if folder and (own := folder / f"{voice.model}.onnx").is_file():
        return Path(f"{own}.json"), own
    if not (found := PUBLISHED.fullmatch(voice.model)):
        raise _unknown(voice.model)
    locale, language, name, quality = found.groups()

    def fetched(suffix: str) -> Path:
        remote = f"{language}/{locale}/{name}/{quality}/{voice.model}{suffix}"
        if not (path := hub_file(REPOSITORY, remote, f"the voice {voice.model}", job)):
            raise _unknown(voice.model)
        return path

    return fetched(".onnx.json"), fetched(".onnx")


def model_file(name: str, job: Job) -> Path:
    return voice_files(parse_voice(name), None, job)[1]


def _unknown(name: str) -> Rejected:
    return Rejected(
        f"Piper has no voice {name!r}; name one from huggingface.co/{REPOSITORY}, such as "
        "en_US-john-medium"
    )
