"""People who edit, and read events, through whichever server will answer."""

import json
import random
import time
import uuid
from contextlib import suppress

import httpx
from support.eventually import eventually

SLOTS = ("words", "picture")


class Writer:
    """Edits only its own notes, and sends each batch until it is answered, so knows their state."""

    def __init__(self, name, servers, seed):
        self.name, self.servers, self.random = name, servers, random.Random(seed)
        self.texts = {}
        self.deleted = set()
        self.acknowledged = self.contradicted = 0
        self._client = httpx.Client(timeout=3)

    def work(self, until):
        while not until.wait(0.04):
            self.send("/api/documents/doc/edits", {"edits": self._next_edits()})

    def send(self, path, body):
        headers = {"Idempotency-Key": str(uuid.uuid4())}

        def answer():
            url = self.random.choice(self.servers) + path
            with suppress(httpx.TransportError):
                response = self._client.post(url, json=body, headers=headers)
                if response.status_code not in (503, 507):
                    return response
            return time.sleep(0.05)

        response = eventually(answer, timeout=300)
        assert response.status_code < 500, response.text
        self.acknowledged += response.is_success
        self.contradicted += not response.is_success

    def _next_edits(self):
        living = [note for note in self.texts if note not in self.deleted][-8:]
        verb = self.random.choice(["add", "change", "change", "move", "delete", "restore"])
        if verb == "restore" and self.deleted:
            note = self.random.choice(sorted(self.deleted))
            self.deleted.remove(note)
            return [{"op": "restore", "item": note}, *_asks(note)]
        if verb in ("add", "restore") or len(living) < 2:
            note = f"{self.name}-{len(self.texts)}"
            self.texts[note] = [f"{note} as first typed"]
            fields = {"text": self.texts[note][-1]}
            return [{"op": "add", "kind": "note", "id": note, "fields": fields}, *_asks(note)]
        note, other = self.random.sample(living, 2)
        if verb == "move":
            return [{"op": "move", "item": note, "before": other}]
        if verb == "delete":
            self.deleted.add(note)
            return [{"op": "delete", "item": note}]
        # `expected` has the server say so if the edit before this one was lost.
        typed = self.texts[note]
        typed.append(f"{note} retyped {len(typed)} times")
        change = {"fields": {"text": typed[-1]}, "expected": {"text": typed[-2]}}
        return [{"op": "change", "item": note, **change}, *_asks(note)]


class Reader:
    def __init__(self, servers):
        self.servers, self.seen = servers, []

    def work(self, until):
        with httpx.Client(timeout=2) as client:
            while not until.wait(0.05):
                with suppress(httpx.TransportError):
                    self._follow(client, until)

    def _follow(self, client, until):
        headers = {"Last-Event-ID": str(self.seen[-1] if self.seen else 0)}
        url = random.choice(self.servers) + "/api/events"
        with client.stream("GET", url, headers=headers) as response:
            for line in response.iter_lines():
                if line.startswith("data:") and "id" in (event := json.loads(line[5:])):
                    self.seen.append(event["id"])
                if until.is_set():
                    return


def _asks(note):
    return [{"op": "render", "item": note, "slot": slot} for slot in SLOTS]
