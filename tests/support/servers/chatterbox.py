"""Chatterbox-TTS-Server: one model, and one request at a time."""

import threading

from support.servers.base import Reply, Server
from support.servers.outputs import speech


class ChatterboxServer(Server):
    voices = ("Emily.wav", "Thomas.wav")

    def __init__(self):
        self.loaded, self.can_load, self._one_at_a_time = True, True, threading.Lock()
        super().__init__()

    def answer(self, request):
        with self._one_at_a_time:
            return super().answer(request)

    def get_api_model_info(self, _request):
        return {"loaded": self.loaded, "type": "original" if self.loaded else None}

    def get_get_predefined_voices(self, _request):
        return [{"display_name": name[:-4], "filename": name} for name in self.voices]

    def post_api_unload(self, _request):
        self.loaded = False
        return {"status": "unloaded"}

    def post_restart_server(self, _request):
        self.loaded = self.can_load
        if not self.loaded:
            return Reply(500, {"detail": "Model reload failed."})
        return {"message": "Model hot-swap successful.", "restart_needed": False}

    def post_tts(self, request):
        asked = request.json
        if not self.loaded:
            return Reply(503, {"detail": "TTS engine model is not currently loaded or available."})
        if asked["voice_mode"] != "predefined" or asked["predefined_voice_id"] not in self.voices:
            return Reply(404, {"detail": "Predefined voice file not found."})
        return self.work() or speech(asked["text"])
