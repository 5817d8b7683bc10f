"""The routes. Each parses, calls the Linker, and answers."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from fastapi import FastAPI, HTTPException, Request
from fastapi.exceptions import RequestValidationError
from fastapi.middleware.trustedhost import TrustedHostMiddleware
from fastapi.responses import FileResponse, Response
from fastapi.staticfiles import StaticFiles
from fastapi_offline import FastAPIOffline

from nosolink import Linker
from nosolink.data.source import StrPath
from nosolink.server import schema
from nosolink.server.bodies import BoundedRoute
from nosolink.server.failures import crashed, refuse
from nosolink.server.id_spaces import IdSpaces, Opener
from nosolink.server.jobs import Job, Mention
from nosolink.server.review.routes import review_router
from nosolink.server.review.saved import CorrectionsFile
from nosolink.server.turns import ClientGoneError, Turns
from nosolink.server.uploads import UploadDeadline

LOOPBACK = ("localhost", "127.0.0.1", "[::1]")

_PAGE = Path(__file__).with_name("page")
_POLICY = {
    "Content-Security-Policy": (
        "default-src 'self'; form-action 'none'; base-uri 'none'; frame-ancestors 'self'"
    )
}
_REFUSAL: dict[int | str, dict[str, Any]] = {"4XX": {"model": schema.Refusal}}


def create_app(
    linker: Linker,
    *,
    hosts: Sequence[str] = LOOPBACK,
    id_spaces: Mapping[str, Opener] = {},
    corrections: StrPath | None = None,
    allow_writes: bool = False,
) -> FastAPI:
    """The service as an ASGI application.

    It answers only under the names in `hosts` ("*" is any), so that a web site cannot read a
    private index by pointing its own name at this machine. `id_spaces` has a function that makes
    a linker for each further prefix that a request may give as `to`. Every answer follows the
    `corrections` file as it changes, and with `allow_writes` the page saves choices in it.
    """
    saved = CorrectionsFile(corrections, linker, writable=allow_writes) if corrections else None
    spaces = IdSpaces(linker, id_spaces, saved)

    app = FastAPIOffline(
        title="nosolink",
        summary="Link disease names, and the diseases in running text, to concept ids.",
        redoc_url=None,
        responses=_REFUSAL,
        max_body_size=schema.BODY_LIMIT,
        telemetry={"tracing": False, "logs": False},  # they may record what a request held
        exception_handlers={RequestValidationError: refuse},
    )
    app.router.route_class = BoundedRoute
    app.add_middleware(UploadDeadline)
    app.add_middleware(TrustedHostMiddleware, allowed_hosts=hosts)

    @app.post("/link", response_model=list[schema.Link])
    async def link(request: schema.LinkRequest, client: Request) -> Response:
        """For each mention, in order: one concept, several, or none."""
        job = Job("link", request.top_k, request.threshold, request.single)
        mentions = _mentions(request)
        return await _respond(client, await spaces.turns(request.to), job, mentions)

    @app.post("/annotate", response_model=list[schema.Annotation] | list[list[schema.Annotation]])
    async def annotate(request: schema.AnnotateRequest, client: Request) -> Response:
        """The diseases in `text`, in order of position; for `texts`, one such list a text."""
        job = Job("annotate", request.top_k, request.threshold, request.single)
        texts, listed = _texts(request), request.text is None
        return await _respond(client, await spaces.turns(request.to), job, texts, listed=listed)

    @app.post("/search", response_model=list[list[schema.Candidate]])
    async def search(request: schema.SearchRequest, client: Request) -> Response:
        """For each mention, its nearest distinct concepts, with no decision made."""
        job, mentions = Job("search", request.top_k), _mentions(request)
        return await _respond(client, await spaces.turns(request.to), job, mentions)

    @app.get("/concepts/{id:path}")
    async def concept(id: str, to: str | None = None) -> schema.Concept:
        """A concept, by its primary id, an alternate id, or a cross-reference of it alone.

        With `to`, it is of the vocabulary that is searched for that id space.
        """
        linker = (await spaces.turns(to)).linker
        if (found := linker.concept(id)) is None:
            raise HTTPException(404, "id: no single concept has it")
        parents = ((id_, linker.concept(id_)) for id_ in found.parents)
        return schema.Concept(
            id=found.id,
            name=found.name,
            names=list(found.names),
            alt_ids=list(found.alt_ids),
            xrefs=list(found.xrefs),
            parents=[schema.Parent(id=id_, name=p.name if p else None) for id_, p in parents],
        )

    @app.get("/health")
    async def health(to: str | None = None) -> schema.Health:
        """Answers once the index is loaded, and says what it holds."""
        linker = (await spaces.turns(to)).linker
        index, counts = linker.index, linker.index.counts()
        return schema.Health(
            vocabulary=index.origin.vocabulary,
            concepts=counts["concepts"],
            names=counts["names"],
            releases=dict(index.concepts.releases),
            to=linker.to,
            id_spaces=spaces.prefixes,
            roll_up=list(linker.roll_up),
        )

    @app.get("/", include_in_schema=False)
    async def page() -> FileResponse:
        return FileResponse(_PAGE / "index.html", headers=_POLICY)

    app.include_router(review_router(spaces.linker, saved, hosts))
    app.mount("/page", StaticFiles(directory=_PAGE))
    return app


def _mentions(request: schema.LinkRequest | schema.SearchRequest) -> list[Mention]:
    _limit(
        request.top_k * len(request.mentions),
        schema.CANDIDATE_LIMIT,
        "top_k: times the number of mentions",
    )
    return [(m, None) if isinstance(m, str) else (m.text, m.context) for m in request.mentions]


def _texts(request: schema.AnnotateRequest) -> list[Mention]:
    texts = [request.text] if request.text is not None else request.texts or []
    size = sum(map(len, texts))
    _limit(size, schema.CHARACTER_LIMIT, "texts: their characters together")
    _limit(request.top_k * size, schema.CHARACTER_LIMIT, "top_k: times the number of characters")
    return [(text, None) for text in texts]


def _limit(size: int, limit: int, what: str) -> None:
    if size > limit:
        raise HTTPException(422, f"{what} may be at most {limit:,}")


async def _respond(
    client: Request, turns: Turns, job: Job, mentions: list[Mention], *, listed: bool = True
) -> Response:
    """A list of the mentions' rows; if not `listed`, the only one's row."""
    try:
        rows = await turns.answer(job, mentions, client.is_disconnected)
    except ClientGoneError:
        return Response(status_code=499)  # which nobody receives
    except Exception as error:
        return crashed(error)
    if listed:  # bracketed before they are joined, which saves copying a large answer
        rows = rows or [b""]
        rows[0] = b"[" + rows[0]
        rows[-1] += b"]"
    return Response(b",".join(rows), media_type="application/json")
