"""What the speech engines that run on this machine's CPU have in common."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from cueline.engines.alphabets import require_readable
from cueline.engines.capabilities import SpeechEngine
from cueline.engines.faults import Rejected
from cueline.engines.job import Job
from cueline.engines.sentences import sentences
from cueline.engines.voice_names import VoiceName

if TYPE_CHECKING:
    from cueline.media.voice_effects import Samples

# Memory grows with a sentence's length, and long ones lose their melody.
LONGEST_SENTENCE = 220


class LoadedVoice(Protocol):
    sample_rate: int
    language: str

    def say(self, sentence: str, voice: VoiceName, speed: float) -> "list[Samples]": ...


class LocalSpeech(SpeechEngine):
    isolated = True

    folder: Path | None = None

    def loaded_voice(self, job: Job) -> tuple[VoiceName, LoadedVoice]:
        raise NotImplementedError

    @property
    def threads(self) -> int:
        return max((os.cpu_count() or 1) // self.concurrency, 1)

    def load(self, job: Job) -> None:
        self.loaded_voice(job)

    def render(self, job: Job) -> bytes:
        from cueline.media.voice_effects import at_peak, coloured, pcm, wav

        (voice, model), text = self.loaded_voice(job), job.params["text"]
        require_readable(text, voice, model.language)
        # A higher voice is spoken slowly and played fast, which leaves its pace as it was.
        speed = job.params.get("speed", 1) * voice.pace / voice.pitch
        parts, sound = sentences(text, LONGEST_SENTENCE), []
        for done, sentence in enumerate(parts):
            job.progress(done / len(parts))
            for samples in model.say(sentence, voice, speed):
                treated = coloured(samples, model.sample_rate, voice.pitch, voice.timbre)
                sound.append(pcm(at_peak(treated)))
        if not sound:
            raise Rejected(f"the voice {voice.model} finds nothing to say in {text[:40]!r}")
        return wav(sound, model.sample_rate)
