"""Making sure that a request comes from the page itself, and not from another web site."""

from contextlib import suppress
from ipaddress import ip_address
from urllib.parse import urlsplit

from fastapi import HTTPException, Request


def require_own_page(request: Request) -> None:
    """Browsers say where a request comes from. Only the older ones leave it to `Origin`."""
    site, origin = request.headers.get("sec-fetch-site"), request.headers.get("origin")
    if site:
        own = site in ("same-origin", "none")
    else:
        own = origin is None or urlsplit(origin).netloc == request.headers.get("host")
    if not own:
        raise HTTPException(403, "only this server's own page may ask for this")


def is_rebindable(request: Request) -> bool:
    """Whether the server was reached by a name that another web site could have pointed at it."""
    with suppress(ValueError):
        ip_address(request.url.hostname or "")
        return False
    return request.url.hostname != "localhost"
