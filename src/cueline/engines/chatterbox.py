"""Speech from Chatterbox-TTS-Server, which holds one model and loads it only when told to."""

from dataclasses import replace

from cueline.core.renders.recipes import Offer
from cueline.engines.capabilities import SpeechEngine
from cueline.engines.faults import NeedsOperator, Rejected, Unloaded
from cueline.engines.job import Job
from cueline.engines.remote import Remote


class Chatterbox(Remote, SpeechEngine):
    """`voices` are file names of the server's predefined voices; by default, all of them."""

    url: str = "http://127.0.0.1:8004"
    model: str | None = "chatterbox"
    voices: list[str] | None = None

    def offer(self) -> Offer:
        return replace(super().offer(), voices=self.voices)

    def inspect(self) -> Offer:
        return replace(self.offer(), voices=self._voices())

    def load(self, job: Job) -> None:
        if not self.get("/api/model-info", job).json()["loaded"]:
            self.post("/restart_server", job)

    def unload(self) -> None:
        self.post("/api/unload")

    def produce(self, job: Job) -> bytes:
        voice = job.recipe.voice or self._voices()[0]
        request = {
            "seed": job.seed,
            "speed_factor": job.params.get("speed"),
            **job.recipe.options,
            "text": job.params["text"],
            "voice_mode": "predefined",
            "predefined_voice_id": voice,
            "output_format": "wav",
            "stream": False,
        }
        reply = self.post("/tts", job, json=request, expect=(404, 503))
        if reply.status_code == 503:
            raise Unloaded("its model was unloaded")
        if reply.status_code == 404:
            raise Rejected(f"it has no voice {voice!r}")
        return reply.content

    def _voices(self) -> list[str]:
        listed = [each["filename"] for each in self.get("/get_predefined_voices").json()]
        if missing := [voice for voice in self.voices or () if voice not in listed]:
            raise NeedsOperator(f"it has no voice {missing[0]!r}; correct voices")
        if not listed:
            raise NeedsOperator("it has no predefined voices; add a recording to its voices folder")
        return self.voices or listed
