"""The routes that only the page calls. Each does its work in a thread."""

from collections.abc import Awaitable, Callable, Sequence
from secrets import token_hex
from typing import Any

from fastapi import APIRouter, Depends, HTTPException, Request, Response
from fastapi.responses import JSONResponse

from nosolink import Linker, NosolinkError
from nosolink.server.bodies import BoundedRoute
from nosolink.server.failures import crashed
from nosolink.server.review import downloads, schema
from nosolink.server.review.choices import annotation_row, candidate_row, following, link_rows
from nosolink.server.review.find import find, nearest
from nosolink.server.review.guard import is_rebindable, require_own_page
from nosolink.server.review.names import account
from nosolink.server.review.saved import CorrectionsFile
from nosolink.server.review.uploads import Unreadable, open_upload
from nosolink.server.threads import in_thread


class _Route(BoundedRoute):
    items = 30_000  # leaves room for 20,000 choices
    refusal = "This browser holds too many choices. Serve with --corrections, and save them there."


def review_router(
    linker_for: Callable[[str | None], Awaitable[Linker]],
    saved: CorrectionsFile | None,
    hosts: Sequence[str],
) -> APIRouter:
    """`linker_for` gives the linker of an id space, with the corrections file laid over it."""
    router = APIRouter(
        prefix="/review",
        route_class=_Route,
        include_in_schema=False,
        dependencies=[Depends(require_own_page)],
    )
    run = token_hex(8)

    def writable(client: Request) -> CorrectionsFile | None:
        """The file, if this client may change it. Nobody else is shown its rows."""
        trusted = "*" not in hosts or not is_rebindable(client)
        return saved if saved and saved.writable and trusted else None

    def required(client: Request) -> CorrectionsFile:
        if not (file := writable(client)):
            raise HTTPException(403, "this server does not let the page change its corrections")
        return file

    async def answer(request: schema.Asking, work: Callable[[Linker], Any]) -> Response:
        linker = await linker_for(request.to)
        return await _respond(lambda: work(following(linker, request.choices)))

    @router.get("/state")
    async def state(client: Request) -> dict[str, Any]:
        """When `run` changes, any answer may have. The page follows a `file` row by row."""
        if file := writable(client):
            about = {"name": file.path.name, "key": file.key, "version": file.version()}
            return {"run": run, "file": about}
        return {"run": run + (saved.version() if saved else ""), "file": None}

    @router.get("/corrections")
    async def corrections(client: Request) -> Response:
        def listed() -> dict[str, Any]:
            reading = required(client).read()
            rows = [(mention, vars(answer)) for mention, answer in reading.answers().items()]
            return {"version": reading.version, "rows": rows}

        return await _respond(listed)

    @router.post("/corrections")
    async def change(request: schema.Changes, client: Request) -> Response:
        """It answers once the changes are on the disk."""
        if request.file != (file := required(client)).key:
            raise HTTPException(409, "the server has another corrections file now")
        return await _respond(lambda: file.change(request.changes)._asdict())

    @router.post("/link")
    async def link(request: schema.OfMentions) -> Response:
        return await answer(request, lambda linker: link_rows(linker, request.mentions))

    @router.post("/annotate")
    async def annotate(request: schema.OfText) -> Response:
        def rows(linker: Linker) -> list[dict[str, Any]]:
            return [annotation_row(linker, found) for found in linker.annotate(request.text)]

        return await answer(request, rows)

    @router.post("/find")
    async def find_concepts(request: schema.OfQuery) -> Response:
        def found(linker: Linker) -> dict[str, Any]:
            candidates, fault = (find if request.typed else nearest)(linker, request.query)
            return {"candidates": [candidate_row(linker, c) for c in candidates], "fault": fault}

        return await answer(request, found)

    @router.post("/names", max_body_size=schema.BODY_LIMIT)
    async def names(request: schema.OfTable) -> Response:
        def read(linker: Linker) -> dict[str, Any]:
            with open_upload(request.table, linker) as opened:
                return account(opened, linker)

        return await answer(request, read)

    @router.post("/linked-table", max_body_size=schema.BODY_LIMIT)
    async def linked_table(request: schema.OfTable) -> Response:
        return await answer(request, lambda linker: downloads.linked_table(linker, request.table))

    @router.post("/annotated-text")
    async def annotated_text(request: schema.OfText) -> Response:
        return await answer(request, lambda linker: downloads.annotated_text(linker, request.text))

    @router.post("/corrections-table")
    async def corrections_table(request: schema.Asking, client: Request) -> Response:
        def table(linker: Linker) -> Response:
            rows = file.read().answers() if (file := writable(client)) else {}
            choices = {choice.mention: choice.answer for choice in request.choices}
            return downloads.corrections_table(linker, rows | choices)

        return await answer(request, table)

    return router


async def _respond(work: Callable[[], Any]) -> Response:
    """What `work` gives, as JSON unless it is a response already; or else why it failed."""

    def response() -> Response:
        result = work()
        return result if isinstance(result, Response) else JSONResponse(result)

    try:
        return await in_thread(response)
    except HTTPException:
        raise
    except Unreadable as error:
        details = {"detail": str(error), "option": error.option, "sheets": error.sheets}
        return JSONResponse(details, 422)
    except NosolinkError as error:
        return JSONResponse({"detail": str(error)}, 422)
    except Exception as error:
        return crashed(error)
