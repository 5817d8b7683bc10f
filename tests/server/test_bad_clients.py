"""Clients that stall, trickle, vanish or ask for much cost the others nothing."""

import asyncio
import json
import socket
import sys
import threading
from contextlib import asynccontextmanager
from urllib.parse import urlsplit

import pytest
import uvicorn

from benchmarks import clients
from benchmarks.clients import request
from nosolink import Linker
from nosolink.server import connections, create_app, turns, uploads

SMALL = request("/link", {"mentions": ["pneumonia"]})
MANY = [f"cancer {number}" for number in range(10_000)]


@asynccontextmanager
async def running(app):
    """The server of `nosolink serve` on this event loop, so that a test can change its limits."""
    config = uvicorn.Config(app, http=connections.Connection, ws="none", log_config=None)
    server = uvicorn.Server(config)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        task = asyncio.create_task(server.serve([listener]))
        try:
            async with asyncio.timeout(60):
                yield listener.getsockname()[1], server.server_state
        finally:
            server.should_exit = True
            await task


async def until(condition):
    while not condition():
        await asyncio.sleep(0.01)


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(uploads, "PATIENCE", 0.2)


@pytest.fixture
def gate(monkeypatch):
    """Holds every call of the linker that is off the event loop, until it is opened."""
    gate = threading.Event()
    gate.calls = []
    for name in ("link_many", "annotate_many"):

        def held(linker, texts, real=getattr(Linker, name), **options):  # noqa: B008
            if threading.current_thread() is not threading.main_thread():
                gate.calls.append(texts)
                assert gate.wait(60)
            return real(linker, texts, **options)

        monkeypatch.setattr(Linker, name, held)
    yield gate
    gate.set()


@pytest.mark.parametrize(
    "sent",
    [b"", SMALL[:20], SMALL[:-5], SMALL + SMALL[:20], SMALL.replace(b"localhost", b"x.test")[:-5]],
    ids=["silent", "headers", "body", "second request", "refused"],
)
def test_a_stalled_client_is_dropped(tiny, impatient, caplog, sent):
    async def stall():
        async with running(create_app(tiny)) as (port, state):
            await clients.stall(port, sent)
            await until(lambda: not state.connections and not state.tasks)

    asyncio.run(stall())
    assert not caplog.text


def test_endless_headers_are_cut_off(tiny, monkeypatch):
    monkeypatch.setattr(uploads, "PATIENCE", 600)  # so that only their length can end them

    async def send():
        async with running(create_app(tiny)) as (port, state):
            await clients.stall(port, SMALL[:30] + b"x" * 2 * connections.HEAD_LIMIT)
            return state.total_requests

    assert asyncio.run(send()) == 0


@pytest.mark.parametrize(("slowest", "status"), [(1_000, b"408"), (1, b"200")])
def test_an_upload_may_be_slow_but_no_trickle(tiny, monkeypatch, slowest, status):
    monkeypatch.setattr(uploads, "PATIENCE", 1)
    monkeypatch.setattr(uploads, "SLOWEST", slowest)

    async def upload():
        async with running(create_app(tiny)) as (port, _):
            reader, writer = await asyncio.open_connection("127.0.0.1", port)
            writer.write(SMALL[:-25])
            answer, rest = asyncio.create_task(reader.readline()), iter(SMALL[-25:])
            while not (await asyncio.wait([answer], timeout=0.1))[0]:
                writer.write(bytes([next(rest, 10)]))
            writer.close()
            return answer.result()

    assert asyncio.run(upload()).split()[1] == status


def test_an_answer_that_is_never_read_is_dropped(tiny, impatient):
    wordy = request("/search", {"mentions": ["cancer"] * 10_000})

    async def ignore():
        async with running(create_app(tiny)) as (port, state):
            client = asyncio.create_task(clients.ignore(port, wordy * 3))
            await until(lambda: state.connections)
            await until(lambda: not state.connections)
            assert not client.done()
            client.cancel()

    asyncio.run(ignore())


def test_a_client_may_wait_long_for_its_answer(tiny, impatient, gate):
    async def wait():
        async with running(create_app(tiny)) as (port, _), clients.connection(port) as ask:
            asyncio.get_running_loop().call_later(5 * uploads.PATIENCE, gate.set)
            return json.loads(await ask(request("/link", {"mentions": MANY[:100]})))

    assert len(asyncio.run(wait())) == 100


@pytest.mark.parametrize(("path", "field"), [("/link", "mentions"), ("/annotate", "texts")])
def test_a_batch_ends_when_its_client_leaves(tiny, gate, caplog, path, field):
    async def leave():
        async with running(create_app(tiny)) as (port, state):
            client = asyncio.create_task(clients.vanish(port, request(path, {field: MANY}), 60))
            await until(lambda: gate.calls)
            client.cancel()
            await until(lambda: not state.connections)
            gate.set()
            await until(lambda: not state.tasks)

    asyncio.run(leave())
    [texts] = gate.calls
    assert len(texts) < turns.SLICE / 10
    assert not caplog.text


@pytest.mark.parametrize(
    "heavy",
    [
        request("/link", {"mentions": MANY[:1000]}),
        request("/link", {"mentions": ["a/b/c/" * 160]}),
        request("/link", {"mentions": [{"text": "AD", "context": "a (AB) " * 500}]}),
        request("/annotate", {"text": "gout; " * 200}),
    ],
    ids=["batch", "list", "brackets", "text"],
)
def test_others_are_answered_while_a_heavy_request_runs(tiny, gate, heavy):
    async def ask(port, sent):
        async with clients.connection(port) as ask:
            return json.loads(await ask(sent))

    async def both():
        async with running(create_app(tiny)) as (port, _):
            first = asyncio.create_task(ask(port, heavy))
            await until(lambda: gate.calls)
            assert (await ask(port, SMALL))[0]["ids"] == ["MESH:D011014"]
            assert sys.getswitchinterval() < interval
            gate.set()
            await first

    interval = sys.getswitchinterval()
    asyncio.run(both())
    assert sys.getswitchinterval() == interval


def test_an_open_id_space_answers_while_another_opens(tiny, gate):
    spaces = {"OMIM": lambda: Linker(tiny.index, to="OMIM"), "MESH": lambda: tiny}

    async def both():
        async with (
            running(create_app(tiny, id_spaces=spaces)) as (port, _),
            clients.connection(port) as one,
            clients.connection(port) as other,
        ):
            gate.set()
            await one(request("/health?to=OMIM"))
            gate.clear()
            gate.calls.clear()
            opening = asyncio.create_task(other(request("/health?to=MESH")))
            await until(lambda: gate.calls)
            assert json.loads(await one(request("/health?to=OMIM")))["to"] == "OMIM"
            gate.set()
            await opening

    asyncio.run(both())


def test_sigterm_does_not_wait_for_a_stalled_upload(serving, tiny_folder):
    with socket.socket() as client, serving("--index", tiny_folder) as server:
        client.connect(("127.0.0.1", urlsplit(server.url).port))
        client.sendall(SMALL.replace(b"Host:", b"Expect: 100-continue\r\nHost:")[:-5])
        assert b"100 Continue" in client.recv(100)
        client.settimeout(60)
        server.stop()
        assert client.recv(100) == b""  # and not the 408 of the upload's own, longer deadline
    assert server.log == ""
