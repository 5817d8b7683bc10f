"""`nosolink serve`."""

import gc
import logging
import os
import re
import socket
from ipaddress import ip_address
from pathlib import Path
from typing import Annotated

from typer import Option

from nosolink.cli.options import DeviceOption, FinderOption, IndexOption, RollUpOption, ToOption
from nosolink.errors import NosolinkError, needs_extra
from nosolink.search import Linker

log = logging.getLogger(__name__)

_HOST_NAME = re.compile(r"\*|(\*\.)?[\w.-]+|\[[\w:.]+\]")


def serve(
    index: IndexOption = None,
    to: ToOption = None,
    roll_up: RollUpOption = None,
    finder: FinderOption = None,
    corrections: Annotated[
        Path | None,
        Option(help="Corrections to apply. The page saves its choices here, and makes the file."),
    ] = None,
    port: Annotated[int, Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
    host: Annotated[
        str, Option(help="The address to listen on; 0.0.0.0 is every network.")
    ] = "127.0.0.1",
    allow_host: Annotated[
        list[str] | None,
        Option(help="A further name to answer under, such as a proxy's. May be repeated."),
    ] = None,
    allow_writes: Annotated[
        bool,
        Option("--allow-writes", help="Let other machines change --corrections through the page."),
    ] = False,
    device: DeviceOption = "auto",
) -> None:
    """Serve a page and an HTTP API that link disease names and annotate text."""
    for allowed in allow_host or []:
        if not _HOST_NAME.fullmatch(allowed):
            raise NosolinkError(
                f"--allow-host takes a name with no scheme or port, not {allowed!r}"
            )
    if allow_writes and not corrections:
        raise NosolinkError("--allow-writes needs --corrections FILE")
    with needs_extra("server"):
        from nosolink.server.app import LOOPBACK, create_app
        from nosolink.server.connections import run
        from nosolink.server.id_spaces import builtin_spaces, index_spaces
    with _listen(host, port) as listener:
        address, port = listener.getsockname()[:2]
        name, local = f"[{address}]" if ":" in address else address, ip_address(address).is_loopback
        hosts = [*LOOPBACK, host, name, *(allow_host or [])] if local or allow_host else ["*"]
        linker = Linker.load(index, to=to, roll_up=roll_up, device=device, finder=finder)
        spaces = (index_spaces if index else builtin_spaces)(linker, device)
        allow_writes |= local and not allow_host  # a further name is a proxy's, which others reach
        app = create_app(
            linker,
            hosts=hosts,
            id_spaces=spaces,
            corrections=corrections,
            allow_writes=allow_writes,
        )
        gc.freeze()  # or each full collection would walk the index while requests wait
        log.info(f"Serving on http://{name}:{port} (Ctrl+C stops it)")
        if not local:
            log.warning("Anyone who can reach that address can use it, with no password or TLS.")
        run(app, listener)


def _listen(host: str, port: int) -> socket.socket:
    try:
        family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        listener = socket.create_server(address, family=family)
    except (socket.gaierror, UnicodeError) as error:
        raise NosolinkError(f"--host {host!r} is not a known address") from error
    except OSError as error:
        cause = os.strerror(error.errno or 0)
        raise NosolinkError(f"cannot listen on {host}, --port {port}: {cause}") from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
