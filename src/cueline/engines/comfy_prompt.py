"""One prompt on a ComfyUI server, from its submission to its entry in the history."""

import json
import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from websockets.exceptions import WebSocketException
from websockets.sync.client import ClientConnection, connect

from cueline.engines.comfy_graph import Graph
from cueline.engines.diffusion_inputs import small_preview
from cueline.engines.faults import EngineFault, Failed, Lost, NeedsOperator, Rejected, Unavailable
from cueline.engines.job import Job
from cueline.engines.remote import CONNECT_SECONDS, QUICK_SECONDS, Remote

# The socket brings progress, and says when to look. Only the queue and the history are believed.
LOOK_SECONDS = 1.0
POLL_SECONDS = 0.1

_PREVIEW_EVENT = (1).to_bytes(4)
# At debug level the library logs each header, with the key among them.
_QUIET = logging.getLogger(__name__)
_QUIET.setLevel(logging.WARNING)


class ComfyPrompt:
    def __init__(self, server: Remote, job: Job) -> None:
        self._server = server
        self._job = job
        self._id = job.id
        self._socket: ClientConnection | None = None
        self._fraction: float | None = None

    def run(self, graph: Graph) -> dict[str, Any]:
        """Each node's outputs. However it ends, nothing of it is left to run on the server."""
        with self._listening():
            try:
                self._submit(graph)
                entry = self._await_end()
            except BaseException:
                with suppress(EngineFault):
                    self._withdraw()
                raise
        events = dict(entry["status"]["messages"])
        if "execution_interrupted" in events:
            raise Lost("it was interrupted at the server")
        if entry["status"]["status_str"] != "success":
            raise _fault(events.get("execution_error", {}))
        return dict(entry["outputs"])

    @contextmanager
    def _listening(self) -> Iterator[None]:
        url = f"ws{self._server.url.removeprefix('http')}/ws?clientId={self._job.id}"
        try:
            self._socket = socket = connect(
                url,
                additional_headers=self._server.authorization,
                proxy=url.startswith("wss:") or None,
                open_timeout=CONNECT_SECONDS,
                close_timeout=0,
                ping_interval=None,
                max_size=2**24,
                logger=_QUIET,
            )
        except (OSError, WebSocketException):
            # A reverse proxy often passes no WebSocket. Only the progress is lost.
            yield
            return
        with socket, self._job.on_stop(socket.close):
            yield

    def _submit(self, graph: Graph) -> None:
        self._job.check()
        request = {"prompt": graph, "prompt_id": self._id, "client_id": self._job.id}
        # Not cut short by a stop: a prompt must have arrived before it can be withdrawn.
        answer = self._server.post("/prompt", json=request, expect=(400,)).json()
        self._id = answer.get("prompt_id", self._id)
        if answer.get("error") or answer.get("node_errors"):
            raise Rejected(f"ComfyUI refused the workflow: {_refusal(answer)}")

    def _await_end(self) -> Any:
        while True:
            self._listen()
            self._job.check()
            try:
                # In this order, since a prompt moves from the queue to the history.
                place = self._place(self._job)
                history = (
                    {} if place else self._server.get(f"/history/{self._id}", self._job).json()
                )
            except Unavailable as fault:
                raise Lost(f"it went away during the job: {fault}") from None
            if place == "queue_pending":
                self._job.progress(note="waiting in ComfyUI's queue")
            elif not place:
                if self._id not in history:
                    raise Lost("it restarted, or forgot the job")
                return history[self._id]

    def _listen(self) -> None:
        """Pass on progress until it is time to look."""
        if self._socket is None:
            self._job.sleep(POLL_SECONDS)
            return
        until = time.monotonic() + LOOK_SECONDS
        try:
            while not self._hear(self._socket.recv(max(until - time.monotonic(), 0))):
                pass
        except TimeoutError:
            pass
        except WebSocketException:
            self._socket = None

    def _hear(self, message: str | bytes) -> bool:
        """Whether it says that the prompt has ended."""
        if isinstance(message, bytes):
            if message.startswith(_PREVIEW_EVENT):
                self._job.progress(self._fraction, preview=small_preview(message[8:]))
            return False
        event = json.loads(message)
        data = event.get("data")
        if not isinstance(data, dict) or data.get("prompt_id") != self._id:
            return False
        if event["type"] == "progress" and data["max"]:
            self._fraction = data["value"] / data["max"]
        self._job.progress(self._fraction)
        return event["type"] == "executing" and data["node"] is None

    def _place(self, job: Job | None = None) -> str | None:
        queue = self._server.get("/queue", job).json()
        places = ("queue_running", "queue_pending")
        return next((p for p in places if any(item[1] == self._id for item in queue[p])), None)

    def _withdraw(self) -> None:
        self._server.post("/queue", json={"delete": [self._id]})
        give_up = time.monotonic() + QUICK_SECONDS
        # Older servers interrupt whatever runs, and any drops an interrupt that comes as it starts.
        while self._place() == "queue_running" and time.monotonic() < give_up:
            self._server.post("/interrupt", json={"prompt_id": self._id})
            time.sleep(POLL_SECONDS)


def _fault(error: dict[str, Any]) -> EngineFault:
    node = error.get("node_type", "the workflow")
    message = error.get("exception_message", "no cause given").strip().partition("\n")[0]
    # A model that cannot be loaded is no fault of the render.
    return (NeedsOperator if "Loader" in node else Failed)(f"{node} failed: {message}")


def _refusal(answer: dict[str, Any]) -> str:
    problems = [
        f"{node['class_type']} (node {key}): {error['message']}: {error['details']}"
        for key, node in (answer.get("node_errors") or {}).items()
        for error in node["errors"]
    ]
    return "; ".join(problems) or str(answer["error"]["message"])
