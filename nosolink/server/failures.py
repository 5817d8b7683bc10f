"""Saying what went wrong without repeating a mention, which may be patient data."""

import logging
import traceback

from fastapi import Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse

from nosolink.server.schema import FORMS

log = logging.getLogger(__name__)

_MENTIONS = '{"mentions": [...]}'
_TEXTS = 'either {"text": "..."} or {"texts": [...]}'


async def refuse(request: Request, error: RequestValidationError) -> JSONResponse:
    """Name the first field at fault, as in "mentions[3].text: Field required"."""
    first = error.errors()[0]
    if isinstance(error.body, bytes):
        return JSONResponse({"detail": "Content-Type: must be application/json"}, 415)
    if first["type"] == "json_invalid":
        cause = f"{first['ctx']['error']} (character {first['loc'][1]})"
        return JSONResponse({"detail": f"body: not JSON: {cause}"}, 422)
    steps = (step for step in first["loc"][1:] if step not in FORMS)
    field = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in steps)
    body = _TEXTS if request.url.path.endswith("/annotate") else _MENTIONS
    detail = f"{field[1:]}: {first['msg']}" if field else f"body: must be {body}"
    return JSONResponse({"detail": detail}, 422)


def crashed(error: Exception) -> JSONResponse:
    """Log where a request failed, but not the exception's message, which may quote it."""
    frames = "".join(traceback.format_tb(error.__traceback__))
    log.error("A request failed with %s at:\n%s", type(error).__name__, frames)
    return JSONResponse({"detail": "internal error"}, 500)
