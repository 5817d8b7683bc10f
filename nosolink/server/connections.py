"""Running the service, with an end to every connection that a client leaves hanging.

uvicorn would wait for ever for a request's headers, however long, and for its answer to be read.
"""

import asyncio
import socket

import uvicorn
from starlette.types import ASGIApp
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from nosolink.server import uploads

GRACE = 5.0  # seconds for requests to finish, once the server is told to stop
HEAD_LIMIT = 2**20  # bytes of address and headers


def run(app: ASGIApp, listener: socket.socket) -> None:
    """Serve until Ctrl+C or SIGTERM."""
    config = uvicorn.Config(app, http=Connection, ws="none", log_level="warning", access_log=False)
    uvicorn.Server(config).run([listener])


class Connection(HttpToolsProtocol):
    _timer: asyncio.TimerHandle
    _head: int | None = None  # bytes so far, while headers are coming

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._watch(None)

    def connection_lost(self, exc: Exception | None) -> None:
        self._timer.cancel()
        super().connection_lost(exc)

    def on_message_begin(self) -> None:
        self._head = 0
        super().on_message_begin()

    def on_headers_complete(self) -> None:
        self._head = None
        super().on_headers_complete()

    def data_received(self, data: bytes | memoryview) -> None:
        super().data_received(data)
        if self._head is not None and not self.transport.is_closing():
            self._head += len(data)
            if self._head > HEAD_LIMIT:
                self.send_400_response("The address and headers are too long.")

    def shutdown(self) -> None:
        self._timer.cancel()
        self._timer = self.loop.call_later(GRACE, self.transport.abort)
        super().shutdown()

    def _watch(self, before: object) -> None:
        """Hang up if it is the client's turn, and it has got no further since the last look."""
        ours = self.cycle and not self.cycle.response_complete and not self.flow.write_paused
        now = None if ours else (self.cycle, self.transport.get_write_buffer_size())
        if now and now == before:
            self.transport.abort()
        else:
            self._timer = self.loop.call_later(uploads.PATIENCE, self._watch, now)
