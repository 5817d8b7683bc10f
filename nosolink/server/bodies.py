"""Refusing a body of millions of values unparsed, since nothing else runs while JSON is parsed."""

import re
from collections.abc import Callable, Coroutine
from typing import Any

from fastapi import HTTPException, Request, Response
from fastapi.routing import APIRoute

from nosolink.server.schema import BATCH_LIMIT

# The fullest request has, for each mention, four strings and ten bytes outside them.
_STRINGS = 5 * BATCH_LIMIT
_OTHER_BYTES = 20 * BATCH_LIMIT
_STRING = re.compile(rb'"[^"\\]*+(?:\\.[^"\\]*+)*+"?', re.DOTALL)


class _Request(Request):
    async def json(self) -> Any:
        if len(body := await self.body()) > _OTHER_BYTES:
            rest = _STRING.sub(b"", body, count=_STRINGS).translate(None, b" \t\r\n")
            if len(rest) > _OTHER_BYTES:
                raise HTTPException(
                    422, f"body: may hold at most {BATCH_LIMIT:,} mentions or texts"
                )
        return await super().json()


class BoundedRoute(APIRoute):
    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def handle_bounded(request: Request) -> Response:
            return await handle(_Request(request.scope, request.receive))

        return handle_bounded
