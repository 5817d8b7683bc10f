"""The routes that only the page calls."""

from collections.abc import Awaitable, Callable, Sequence
from secrets import token_hex

from fastapi import APIRouter

from nosolink import Linker
from nosolink.server.review.saved import CorrectionsFile


def review_router(
    linker_for: Callable[[str | None], Awaitable[Linker]],
    saved: CorrectionsFile | None,
    hosts: Sequence[str],
) -> APIRouter:
    """`linker_for` gives the linker of an id space, with the corrections file laid over it."""
    router, run = APIRouter(prefix="/review", include_in_schema=False), token_hex(8)

    @router.get("/state")
    async def state() -> dict[str, str | None]:
        """By this the page knows that the server was restarted, or that the file has changed."""
        return {"run": run, "version": saved.version() if saved else None}

    return router
