"""An HTTP server on a loopback port of its own, which a test can crash and start again."""

import json
import socket
import threading
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field
from email import message_from_bytes
from http.server import BaseHTTPRequestHandler
from urllib.parse import parse_qsl, urlsplit


@dataclass
class Reply:
    status: int = 200
    body: object = b""
    headers: dict = field(default_factory=dict)


class Crash(Exception):
    """Raised in a route to drop the connection with no reply."""


class Server:
    """A route is a method such as `post_v1_audio_speech`, for `POST /v1/audio/speech`.

    Each render calls `work`, which waits while `gate` is clear, and then takes the next of `faults`
    if there is one: a `Reply` to give in place of the real one, or an exception to raise.
    """

    prefix = ""

    def __init__(self):
        # Bound and not listening: while the server is down, its port refuses and stays its own.
        self._reserved = _bound(0)
        self.port = self._reserved.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}{self.prefix}"
        self.requests, self.faults, self.gate = [], deque(), threading.Event()
        self.key = None
        self.life = None
        self.working = 0
        self.gate.set()
        self.start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.crash()
        self._reserved.close()

    def start(self):
        self.life = life = [_bound(self.port)]
        life[0].listen(64)
        threading.Thread(target=self._accept, args=(life,), daemon=True).start()

    def crash(self):
        life, self.life = self.life, None
        for each in list(life or ()):
            with suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)
            each.close()

    def restart(self):
        self.crash()
        self.start()

    def sent(self, path):
        return [request for request in self.requests if request.path.endswith(path)]

    def work(self, interrupted=lambda: False):
        life = self.life
        self.working += 1
        try:
            while not (self.gate.wait(0.005) or interrupted()):
                if self.life is not life:
                    raise Crash
        finally:
            self.working -= 1
        fault = self.faults.popleft() if self.faults else None
        if isinstance(fault, Exception):
            raise fault
        return fault

    def answer(self, request):
        if self.key and request.headers["Authorization"] != self.key:
            said = f"Incorrect API key provided: {request.headers['Authorization']}"
            return Reply(401, {"error": {"message": said, "code": "invalid_api_key"}})
        return self.route(request)

    def route(self, request):
        name = request.command.lower() + request.path.replace("/", "_").replace("-", "_")
        route = getattr(self, name, None)
        return route(request) if route else Reply(404, {"detail": "Not Found"})

    def _accept(self, life):
        with suppress(OSError):
            while True:
                connection, address = life[0].accept()
                life.append(connection)
                arguments = (connection, address, life)
                threading.Thread(target=self._serve, args=arguments, daemon=True).start()

    def _serve(self, connection, address, life):
        with connection, suppress(OSError, ValueError, Crash):
            if self.life is life:
                Request(connection, address, self)
        life.remove(connection)


class Request(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        address = urlsplit(self.path)
        self.path, self.query = address.path, dict(parse_qsl(address.query))
        self.body = self.rfile.read(int(self.headers["Content-Length"] or 0))
        self.close_connection = True
        self.server.requests.append(self)
        reply = self.server.answer(self)
        reply = reply if isinstance(reply, Reply) else Reply(200, reply)
        body = reply.body if isinstance(reply.body, bytes) else json.dumps(reply.body).encode()
        self.send_response(reply.status)
        for name, value in {"Content-Length": len(body), **reply.headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def do_POST(self):
        self.do_GET()

    @property
    def json(self):
        return json.loads(self.body)

    @property
    def form(self):
        """Each part as (name, file name, bytes)."""
        head = f"Content-Type: {self.headers['Content-Type']}\r\n\r\n".encode()
        return [
            (
                part.get_param("name", header="Content-Disposition"),
                part.get_filename(),
                part.get_payload(decode=True),
            )
            for part in message_from_bytes(head + self.body).get_payload()
        ]

    def log_message(self, *_):
        pass


def _bound(port):
    bound = socket.socket()
    bound.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    bound.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEPORT, 1)
    bound.bind(("127.0.0.1", port))
    return bound
