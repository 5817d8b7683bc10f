"""Giving up on a request whose body has stopped coming."""

import asyncio

from fastapi import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

PATIENCE = 20.0  # seconds
SLOWEST = 1_000  # bytes a second


class UploadDeadline:
    """Waiting uses up patience and bytes restore it, so a trickle ends as a silence does."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        clock = asyncio.get_running_loop().time
        left, uploading = PATIENCE, scope["type"] == "http"

        async def receive_in_time() -> Message:
            nonlocal left, uploading
            if not uploading:
                return await receive()
            deadline = clock() + left
            try:
                async with asyncio.timeout_at(deadline):
                    message = await receive()
            except TimeoutError:
                detail = "body: it stopped coming, or came too slowly"
                raise HTTPException(408, detail, {"Connection": "close"}) from None
            left = min(PATIENCE, deadline - clock() + len(message.get("body", b"")) / SLOWEST)
            uploading = message.get("more_body", False)
            return message

        await self._app(scope, receive_in_time, send)
