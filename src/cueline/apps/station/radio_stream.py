"""The HTTP response that streams the broadcast to one listener."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from fastapi import Response
from starlette.types import Receive, Scope, Send

from cueline.apps.station.air.broadcast import BACKLOG_BLOCKS, BLOCK_SECONDS, Broadcast
from cueline.apps.station.air.icy import INTERVAL, Titler, header_value


class Listener(Response):
    """A listener that takes no data for `patience` seconds is dropped."""

    media_type = "audio/mpeg"
    patience = BACKLOG_BLOCKS * BLOCK_SECONDS

    def __init__(
        self, broadcast: Broadcast, name: str, *, titles: bool, is_closing: Callable[[], bool]
    ) -> None:
        self._broadcast = broadcast
        self._titler = Titler() if titles else None
        self._is_closing = is_closing
        self.status_code, self.background = 200, None
        # The last keeps nginx from holding the stream back.
        self.init_headers({"Cache-Control": "no-store", "X-Accel-Buffering": "no"})
        self.raw_headers.append((b"icy-name", header_value(name)))
        if titles:
            self.headers["icy-metaint"] = str(INTERVAL)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await send({"type": "http.response.start", "status": 200, "headers": self.raw_headers})
        if scope["method"] != "HEAD":
            with self._broadcast.listening():
                async with asyncio.TaskGroup() as group:
                    both = [group.create_task(each) for each in (self._play(send), _left(receive))]
                    await asyncio.wait(both, return_when=asyncio.FIRST_COMPLETED)
                    for task in both:
                        task.cancel()
        with suppress(TimeoutError):
            async with asyncio.timeout(1):
                await send({"type": "http.response.body"})

    async def _play(self, send: Send) -> None:
        titler = self._titler
        async for blocks in self._broadcast.follow():
            audio = b"".join(titler.titled(b.audio, b.title) if titler else b.audio for b in blocks)
            try:
                async with asyncio.timeout(self.patience):
                    await send({"type": "http.response.body", "body": audio, "more_body": True})
            except TimeoutError:
                return
            if self._is_closing():
                return


async def _left(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass
