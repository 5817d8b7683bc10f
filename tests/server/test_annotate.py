"""`POST /annotate`."""

import asyncio
import json
import shutil
import subprocess

import httpx2 as httpx
import pytest
from fastapi.testclient import TestClient

from nosolink import Linker
from nosolink.search.limits import CONTEXT_LIMIT
from nosolink.server import create_app, schema

NOTE = "😷 Has pneumonia.\r\nNo hypertension. Her mother had breast and ovarian cancer."
TEXTS = [NOTE, "", "Children with atopic dermatitis (AD) were enrolled.", "Nothing here.", NOTE]
LONGEST = "a" * CONTEXT_LIMIT


@pytest.fixture(scope="module")
def client(tiny):
    return TestClient(create_app(tiny), "http://localhost")


def test_one_text(client):
    rows = client.post("/annotate", json={"text": NOTE}).json()
    assert [(NOTE[row["start"] : row["end"]], row["ids"], row["assertion"]) for row in rows] == [
        ("pneumonia", ["MESH:D011014"], "present"),
        ("hypertension", ["MESH:D006973"], "negated"),
        ("breast and ovarian cancer", ["MESH:D001943", "MESH:D010051"], "family"),
    ]
    assert schema.Annotation.model_validate(rows[0]).model_dump(exclude_unset=True) == rows[0]


@pytest.mark.parametrize("options", [{}, {"top_k": 3}, {"threshold": 1}, {"single": True}])
def test_several_texts_get_the_linkers_answers(client, tiny, options):
    texts = [*TEXTS, NOTE * 200, *(f"{number}. {NOTE}" for number in range(100))]
    expected = [[a.to_dict() for a in found] for found in tiny.annotate_many(texts, **options)]
    assert client.post("/annotate", json={"texts": texts, **options}).json() == expected


@pytest.mark.parametrize("body", [{"text": ""}, {"texts": []}])
def test_nothing_to_annotate(client, body):
    assert client.post("/annotate", json=body).json() == []


@pytest.mark.parametrize(
    ("body", "start"),
    [
        ({}, 'body: must be either {"text"'),
        ({"text": NOTE, "texts": [NOTE]}, "body: "),
        ({"mentions": [NOTE]}, "mentions: "),
        ({"text": [NOTE]}, "text: "),
        ({"text": "\ud800"}, "text: "),
        ({"text": LONGEST + "a"}, "text: "),
        ({"texts": NOTE}, "texts: "),
        ({"texts": [NOTE, None]}, "texts[1]: "),
        ({"texts": [NOTE, LONGEST + "a"]}, "texts[1]: "),
        ({"texts": [""] * (schema.BATCH_LIMIT + 1)}, "texts: "),
        ({"texts": [LONGEST] * 3}, "texts: "),
        ({"text": LONGEST, "top_k": 3}, "top_k: "),
        ({"text": NOTE, "threshold": 2}, "threshold: "),
        ({"text": NOTE, "to": "MONDO"}, "to: "),
    ],
)
def test_a_refusal_names_the_field_and_not_the_text(client, body, start):
    headers = {"Content-Type": "application/json"}
    answer = client.post("/annotate", content=json.dumps(body), headers=headers)
    assert answer.status_code == 422
    assert answer.json()["detail"].startswith(start)
    assert "pneumonia" not in answer.text


@pytest.mark.parametrize(
    "texts", [[NOTE * 3000], [f"{number}. {NOTE}" for number in range(1000)]], ids=["long", "many"]
)
def test_a_small_request_overtakes_a_large_one(tiny, monkeypatch, texts):
    app, real = create_app(tiny), Linker.annotate_many

    async def both():
        started, loop = asyncio.Event(), asyncio.get_running_loop()

        def annotate_many(*arguments, **options):
            loop.call_soon_threadsafe(started.set)
            return real(*arguments, **options)

        monkeypatch.setattr(Linker, "annotate_many", annotate_many)
        transport = httpx.ASGITransport(app)
        async with httpx.AsyncClient(transport=transport, base_url="http://localhost") as client:
            large = asyncio.create_task(client.post("/annotate", json={"texts": texts}))
            await started.wait()
            await client.get("/health")
            assert not large.done()
            assert len((await large).json()) == len(texts)

    asyncio.run(both())


def test_a_finder_of_ones_own_serves_every_id_space(serving, tiny_folder, tiny, odd_finder):
    body = {"text": NOTE}
    with (
        serving("--index", tiny_folder, "--finder", odd_finder) as server,
        httpx.Client(base_url=server.url, timeout=60) as client,
    ):
        answers = [client.post("/annotate", json=body | {"to": to}) for to in (None, "MONDO")]
    expected = [a.text for a in Linker(tiny.index, finder=odd_finder).annotate(NOTE)]
    assert expected != [a.text for a in tiny.annotate(NOTE)]
    assert [[row["text"] for row in answer.json()] for answer in answers] == [expected] * 2


def test_another_id_space(url):
    body = {"text": "He has Wilson disease.", "to": "MONDO"}
    [row] = httpx.post(f"{url}/annotate", json=body, timeout=60).json()
    assert row["ids"] == ["MONDO:0010200"]


@pytest.mark.skipif(not shutil.which("curl"), reason="curl is not installed")
def test_the_example_in_the_docs(examples, url):
    [command] = (block for block in examples("server.md", "sh") if "8000/annotate" in block)
    printed = subprocess.check_output(command.replace("http://127.0.0.1:8000", url), shell=True)
    assert [row["assertion"] for row in json.loads(printed)] == ["present", "negated"]
