"""The HTTP API: the Linker's answers, clear refusals, fair turns, and no mention in a log."""

import asyncio
import json
import shutil
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor

import httpx2 as httpx
import pytest
from fastapi.testclient import TestClient

from nosolink import Concept, Linker
from nosolink.data.concepts import Vocabulary
from nosolink.search.limits import CONTEXT_LIMIT, MENTION_LIMIT
from nosolink.server import create_app, id_spaces, jobs, schema, turns

TEXTS = ["Wilson disease", "breast and ovarian cancer", "", "pnuemonia", "β-blocker", "pnuemonia"]
CONTEXT = "Children with atopic dermatitis (AD) were enrolled."
JSON = {"Content-Type": "application/json"}
SECRET = "Mrs Quillfeather's gout"


@pytest.fixture(scope="module")
def client(tiny):
    return TestClient(create_app(tiny), "http://localhost")


def rows(links):
    return [link.to_dict() for link in links]


@pytest.mark.parametrize("options", [{}, {"top_k": 3}, {"threshold": 1}, {"single": True}])
def test_link_gives_the_rows_of_jsonl(client, tiny, options):
    answer = client.post("/link", json={"mentions": TEXTS, **options})
    assert answer.json() == rows(tiny.link_many(TEXTS, **options))


def test_each_mention_has_its_own_context(client):
    other = "Alzheimer disease (AD) is common."
    mentions = [{"text": "AD", "context": context} for context in (CONTEXT, other)]
    answer = client.post("/link", json={"mentions": [*mentions, {"text": "pneumonia"}]}).json()
    assert [row["ids"] for row in answer] == [["MESH:D003876"], ["MESH:D000544"], ["MESH:D011014"]]


def test_slices_change_no_answer(client, tiny):
    texts = [f"{text} {number % 150}" for number in range(200) for text in ("AD", "ovary cancer")]
    contexts = [(None, CONTEXT, CONTEXT * 2000)[number // 20 % 3] for number in range(100)]
    contexts += [None] * 300
    mentions = [{"text": t, "context": c} for t, c in zip(texts, contexts, strict=True)]
    answer = client.post("/link", json={"mentions": mentions})
    assert answer.json() == rows(tiny.link_many(texts, contexts=contexts))


def test_no_mentions_give_no_rows(client):
    assert client.post("/link", json={"mentions": []}).json() == []


def test_search(client, tiny):
    answer = client.post("/search", json={"mentions": TEXTS, "top_k": 4})
    assert answer.json() == [rows(found) for found in tiny.search(TEXTS, 4)]


@pytest.mark.parametrize("id_", ["MESH:D006527", "D006527", "OMIM:277900", "MONDO:0010200"])
def test_a_concept_by_any_id(client, id_):
    assert client.get(f"/concepts/{id_}").json()["name"] == "Hepatolenticular Degeneration"


def test_parents_are_named(client):
    parents = client.get("/concepts/MESH:D001943").json()["parents"]
    assert parents == [{"id": "MESH:D009369", "name": "Neoplasms"}]


def test_an_unknown_id(client):
    answer = client.get("/concepts/no/such")
    assert (answer.status_code, answer.json()["detail"][:3]) == (404, "id:")


def test_health(client, concepts):
    assert (
        client.get("/health").json().items() >= {"status": "ok", "concepts": len(concepts)}.items()
    )


def test_health_gives_the_releases_and_the_id_space(concepts):
    index = Linker.build(Vocabulary(concepts, {"MeSH": "2026"})).index
    client = TestClient(create_app(Linker(index, to="omim")), "http://localhost")
    expected = {"releases": {"MeSH": "2026"}, "to": "OMIM", "id_spaces": ["OMIM"]}
    assert client.get("/health").json().items() >= expected.items()


def test_a_request_chooses_among_the_id_spaces_of_an_index(serving, tiny_folder):
    options = "--index", tiny_folder, "--to", "OMIM", "--roll-up", "MESH:D006527"
    with serving(*options) as server, httpx.Client(base_url=server.url, timeout=60) as client:
        assert client.get("/health").json()["id_spaces"] == ["MESH", "MONDO", "OMIM"]
        for to, id_ in {None: "OMIM:277900", "mondo:": "MONDO:0010200"}.items():
            body = {"mentions": ["Wilson disease"], "to": to}
            [row] = client.post("/link", json=body).json()
            assert schema.Link.model_validate(row).model_dump(exclude_unset=True) == row
            assert (row["ids"], row["roll_up"][0]["id"]) == ([id_], "MESH:D006527")
            assert client.post("/search", json=body).json()[0][0]["id"] == id_
        refusal = client.post("/link", json={"mentions": [], "to": "ICD10CM"}).json()
        assert refusal == {"detail": "to: the prefixes that work are: MESH, MONDO, OMIM"}


def test_the_built_in_id_spaces_load_each_vocabulary_once(concepts, monkeypatch):
    gout = Concept("MONDO:1", ("gout",), xrefs=("ICD10CM:M10",))
    indexes = {"builtin": Linker.build(concepts).index, "mondo": Linker.build([gout]).index}
    monkeypatch.setattr(id_spaces, "builtin_index", indexes.pop)
    linker = Linker.build(concepts)
    app = create_app(linker, id_spaces=id_spaces.builtin_spaces(linker, "cpu"))
    client = TestClient(app, "http://localhost")

    def answer(to):
        return client.post("/link", json={"mentions": ["gout"], "to": to})

    assert answer("MONDO").json()[0]["ids"] == ["MONDO:1"]
    assert answer("ICD10CM").json()[0]["ids"] == ["ICD10CM:M10"]
    assert answer("UMLS").status_code == 422
    assert client.get("/concepts/MONDO:1?to=MONDO").json()["name"] == "gout"
    assert client.get("/health?to=ICD10CM").json()["concepts"] == 1


def test_the_openapi_document_describes_the_real_rows(client):
    [row] = client.post("/link", json={"mentions": ["pneumonia"]}).json()
    assert schema.Link.model_validate(row).model_dump(exclude_unset=True) == row
    paths = client.get("/openapi.json").json()["paths"]
    assert set(paths) == {"/link", "/annotate", "/search", "/concepts/{id}", "/health"}


@pytest.mark.parametrize(
    ("body", "field"),
    [
        ({}, "mentions"),
        (["gout"], "body"),
        ({"mentions": "gout"}, "mentions"),
        ({"mentions": ["gout", None]}, "mentions[1]"),
        ({"mentions": [7]}, "mentions[0]"),
        ({"mentions": ["\ud800"]}, "mentions[0]"),
        ({"mentions": ["a" * (MENTION_LIMIT + 1)]}, "mentions[0]"),
        ({"mentions": [{"context": SECRET}]}, "mentions[0].text"),
        ({"mentions": [{"text": SECRET, "contxt": ""}]}, "mentions[0].contxt"),
        (
            {"mentions": [{"text": "a", "context": "a" * (CONTEXT_LIMIT + 1)}]},
            "mentions[0].context",
        ),
        ({"mentions": ["a"] * (schema.BATCH_LIMIT + 1)}, "mentions"),
        ({"mentions": ["a"] * schema.BATCH_LIMIT, "top_k": schema.TOP_K_LIMIT}, "top_k"),
        *(({"mentions": [], "top_k": k}, "top_k") for k in (0, schema.TOP_K_LIMIT + 1, None, 1.5)),
        *(({"mentions": [], "threshold": p}, "threshold") for p in (-1, 90, float("nan"), "high")),
        *(({"mentions": [], "to": to}, "to") for to in (SECRET, "", 7, "MONDO")),
        ({"mentions": [SECRET], "topk": 2}, "topk"),
        ({"mentions": [dict.fromkeys(range(1000), SECRET)]}, "mentions[0]"),
    ],
)
def test_a_refusal_names_the_field_and_not_the_text(client, body, field):
    answer = client.post("/link", content=json.dumps(body), headers=JSON)
    assert answer.status_code == 422
    assert answer.json()["detail"].startswith(f"{field}: ")
    assert SECRET not in answer.text


@pytest.mark.parametrize(
    "body",
    [b"", b'{"mentions": [', b"[" * 100_000, b'["\xe9"]'],
    ids=["empty", "cut", "deep", "latin"],
)
def test_a_body_that_is_not_json(client, body):
    answer = client.post("/link", content=body, headers=JSON)
    assert answer.status_code in (400, 422)
    assert "body" in answer.json()["detail"]


@pytest.mark.parametrize("value", [b"[]", b'""', b"1" * 4000], ids=["lists", "strings", "numbers"])
def test_a_flood_of_values_is_refused_unparsed(client, value):
    body = b'{"mentions": [' + (value + b",") * (2**20 // len(value))  # which is not even JSON
    answer = client.post("/link", content=body, headers=JSON)
    assert answer.json() == {"detail": "body: may hold at most 10,000 mentions or texts"}


@pytest.mark.parametrize("context", [None, '[1, "\\", {}], ' * 20])
def test_the_fullest_request_is_no_flood(client, context):
    body = {"mentions": [{"text": "gout", "context": context}] * schema.BATCH_LIMIT}
    answer = client.post("/link", content=json.dumps(body, indent=8), headers=JSON)
    assert len(answer.json()) == schema.BATCH_LIMIT


def test_a_forgotten_content_type_is_named(client):
    answer = client.post("/link", content='{"mentions": []}')
    assert (answer.status_code, answer.json()["detail"][:13]) == (415, "Content-Type:")


@pytest.mark.parametrize("wrap", [bytes, lambda body: iter([body])], ids=["sized", "chunked"])
def test_a_body_over_the_limit(client, wrap):
    body = b'{"mentions": []}' + b" " * schema.BODY_LIMIT
    answer = client.post("/link", content=wrap(body), headers=JSON)
    assert answer.status_code == 413
    assert "Too Large" in answer.text


def test_only_known_host_names_are_answered(client, serving, tiny_folder):
    assert client.get("/health", headers={"Host": "other.test"}).status_code == 400
    with serving("--index", tiny_folder, "--allow-host", "proxy.test") as server:
        for name, status in {"proxy.test": 200, "localhost:80": 200, "other.test": 400}.items():
            assert httpx.get(f"{server.url}/health", headers={"Host": name}).status_code == status


def test_small_requests_share_a_turn_but_no_options_and_no_crash(tiny, monkeypatch):
    calls, shared = [], turns.Turns(tiny)
    asked = [(1, "gout"), (1, "eczema"), (2, "gout"), (2, "tumor"), (3, "crash"), (3, "gout")]

    def link_many(linker, texts, real=Linker.link_many, **options):
        calls.append(texts)
        assert "crash" not in texts
        return real(linker, texts, **options)

    async def at_once():
        answers = (shared.answer(jobs.Job("link", k), [(text, None)]) for k, text in asked)
        return await asyncio.gather(*answers, return_exceptions=True)

    monkeypatch.setattr(Linker, "link_many", link_many)
    answers = dict(zip(asked, asyncio.run(at_once()), strict=True))
    assert calls[:2] == [("gout", "eczema"), ("gout", "tumor")]
    assert isinstance(answers.pop((3, "crash")), AssertionError)
    for (k, text), answer in answers.items():
        assert list(map(json.loads, answer)) == [tiny.link(text, top_k=k).to_dict()]


def test_concurrent_requests_get_their_own_answers(url, tiny):
    def ask(number):
        text, context = f"AD type {number}", CONTEXT * (1, 2000)[number % 2]
        body = {"mentions": [{"text": text, "context": context}], "top_k": 3}
        expected = tiny.link(text, context=context, top_k=3).to_dict()
        assert client.post("/link", json=body).json() == [expected]

    with httpx.Client(base_url=url, timeout=60) as client, ThreadPoolExecutor(8) as pool:
        list(pool.map(ask, range(24)))


def test_it_listens_on_loopback_and_logs_no_mention(serving, tiny_folder):
    with serving("--index", tiny_folder) as server, httpx.Client(base_url=server.url) as client:
        assert server.url.startswith("http://127.0.0.1:")
        assert client.post("/link", json={"mentions": [SECRET]}).status_code == 200
        assert client.post("/link", json={"mentions": SECRET}).status_code == 422
        assert client.get("/link", params={"mentions": SECRET}).status_code == 405
        assert client.get(f"/concepts/{SECRET}").status_code == 404
    assert server.log == ""


def test_a_crash_is_logged_without_its_message(client, monkeypatch, caplog):
    monkeypatch.setattr(Linker, "link_many", lambda _, texts, **options: {}[texts[0]])
    assert client.post("/link", json={"mentions": [SECRET]}).status_code == 500
    assert "KeyError" in caplog.text
    assert SECRET not in caplog.text


def test_a_port_in_use_is_one_line(run):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = run("serve", "--port", taken.getsockname()[1])
    assert done.returncode == 1
    [line] = done.stderr.splitlines()
    assert "--port" in line and "in use" in line


def test_a_url_is_no_host_name(run):
    done = run("serve", "--allow-host", "https://proxy.test")
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "--allow-host" in done.stderr


@pytest.mark.skipif(not shutil.which("curl"), reason="curl is not installed")
def test_the_example_in_the_docs(examples, url):
    [command] = (block for block in examples("server.md", "sh") if "8000/link" in block)
    printed = subprocess.check_output(command.replace("http://127.0.0.1:8000", url), shell=True)
    assert [row["ids"] for row in json.loads(printed)] == [["MESH:D006527"], ["MESH:D003876"]]
