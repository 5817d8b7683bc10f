"""Refusing a body of millions of values unparsed, since nothing else runs while JSON is parsed."""

import re
from collections.abc import Callable, Coroutine
from typing import Any

from fastapi import HTTPException, Request, Response
from fastapi.routing import APIRoute

from nosolink.server.schema import BATCH_LIMIT

# The fullest request has, for each mention, four strings and ten bytes outside them.
_STRINGS, _OTHER_BYTES = 5, 20
_STRING = re.compile(rb'"[^"\\]*+(?:\\.[^"\\]*+)*+"?', re.DOTALL)


class _Request(Request):
    route: BoundedRoute

    async def json(self) -> Any:
        strings, others = _STRINGS * self.route.items, _OTHER_BYTES * self.route.items
        if len(body := await self.body()) > others:
            rest = _STRING.sub(b"", body, count=strings).translate(None, b" \t\r\n")
            if len(rest) > others:
                raise HTTPException(422, self.route.refusal)
        return await super().json()


class BoundedRoute(APIRoute):
    items = BATCH_LIMIT
    refusal = f"body: may hold at most {BATCH_LIMIT:,} mentions or texts"

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def handle_bounded(request: Request) -> Response:
            bounded = _Request(request.scope, request.receive)
            bounded.route = self
            return await handle(bounded)

        return handle_bounded
