"""The corrections file: who may change it, and what is in it afterwards."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import count
from time import sleep

import httpx2 as httpx
import pytest
from fastapi.testclient import TestClient

from nosolink import NosolinkError
from nosolink.data.corrections import read_corrections
from nosolink.server import create_app
from nosolink.server.id_spaces import builtin_spaces

PNEUMONIA, HYPERTENSION = ["MESH:D011014"], ["MESH:D006973"]


@pytest.fixture
def file(tmp_path):
    return tmp_path / "corrections.csv"


@pytest.fixture
def start(tiny, file):
    def start(url="http://localhost", linker=tiny, **options):
        options = {"corrections": file, "allow_writes": True} | options
        return TestClient(create_app(linker, **options), url)

    return start


def rows(file):
    return {row.mention: list(row.ids) for row in read_corrections(file)}


def save(client, mention, ids, was=None, key=None, **options):
    key = key or client.get("/review/state").json()["file"]["key"]
    answer, was = (None if some is None else {"ids": some} for some in (ids, was))
    body = {"file": key, "changes": [{"mention": mention, "answer": answer, "was": was}]}
    return client.post("/review/corrections", json=body, **options)


def link(client, mention, **options):
    return client.post("/link", json={"mentions": [mention], **options}).json()[0]


def test_a_choice_applies_to_the_next_request(start, file):
    client = start()
    save(client, "pneumonia", HYPERTENSION)
    assert link(client, "pneumonia")["ids"] == HYPERTENSION
    save(client, "pneumonia", [], HYPERTENSION)
    assert link(client, "pneumonia")["reason"] == "corrected"
    save(client, "pneumonia", None, [])
    assert link(client, "pneumonia")["ids"] == PNEUMONIA and rows(file) == {}


def test_a_choice_never_replaces_one_that_its_page_has_not_seen(start, file):
    client = start()
    save(client, "zzzz", PNEUMONIA)
    assert save(client, "zzzz", HYPERTENSION).json()["overtaken"] == ["zzzz"]
    assert save(client, "zzzz", PNEUMONIA).json()["overtaken"] == []  # the same one, sent again
    assert rows(file) == {"zzzz": PNEUMONIA}


def test_two_servers_lose_none_of_each_others_choices(start, file):
    clients, mentions = [start(), start()], [f"name {number}" for number in range(30)]
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(save, clients * 15, mentions, [PNEUMONIA] * 30))
    assert rows(file) == dict.fromkeys(mentions, PNEUMONIA)


@pytest.mark.parametrize(("mention", "ids"), [("zzzz", ["MESH:D999999"]), (" ", PNEUMONIA)])
def test_no_row_is_saved_that_would_stop_the_server(start, file, mention, ids):
    assert save(start(), mention, ids).json()["refused"][0][0] == mention
    assert rows(file) == {}


def test_one_file_serves_both_built_in_vocabularies(start, builtin):
    client = start(linker=builtin, id_spaces=builtin_spaces(builtin, "cpu"))
    save(client, "zzzz", ["MONDO:0000004"])
    save(client, "qqqq", ["MESH:D006527"])
    save(client, "xxxx", ["MESH:D005334"])  # fever, which is no disease of Mondo's
    assert link(client, "zzzz")["ids"] == ["MESH:D000309"]
    assert link(client, "qqqq", to="MONDO")["ids"] == ["MONDO:0010200"]
    assert link(client, "xxxx", to="MONDO")["reason"] == "no mapping"


@pytest.mark.parametrize(
    "headers",
    [
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site", "Origin": "http://localhost:9"},
        {"Origin": "http://other.test"},
        {"Origin": "null"},
        {"Content-Type": "text/plain"},
        {"Host": "other.test"},
    ],
)
def test_no_other_site_can_write(start, file, headers):
    client = start()
    assert save(client, "zzzz", PNEUMONIA, headers=headers).is_client_error and rows(file) == {}
    assert save(client, "zzzz", PNEUMONIA, headers={"Origin": "http://localhost"}).is_success


def test_under_any_name_only_an_address_may_write(start, file):
    key = start("http://127.0.0.2", hosts=["*"]).get("/review/state").json()["file"]["key"]
    assert save(start("http://other.test", hosts=["*"]), "zzzz", [], key=key).status_code == 403
    assert save(start("http://lab.test", hosts=["lab.test"]), "zzzz", []).is_success


def test_a_file_that_may_not_be_written_applies_but_is_not_shown(start, file):
    file.write_text("mention,id\nzzzz,MESH:D011014\n")
    client = start(allow_writes=False)
    assert client.get("/review/state").json()["file"] is None
    assert client.get("/review/corrections").status_code == 403
    assert save(client, "qqqq", [], key="any").status_code == 403
    assert "zzzz" not in client.post("/review/corrections-table", json={}).text
    asked = {
        "mentions": ["zzzz", "qqqq"],
        "choices": [{"mention": "qqqq", "answer": {"ids": HYPERTENSION}}],
    }
    answer = client.post("/review/link", json=asked).json()
    assert [row["ids"] for row in answer] == [PNEUMONIA, HYPERTENSION]


@pytest.mark.parametrize(
    ("options", "writes"),
    [
        ([], True),
        (["--allow-host", "lab.test"], False),
        (["--allow-host", "lab.test", "--allow-writes"], True),
    ],
)
def test_writing_is_off_where_others_reach_the_server(serving, tiny_folder, file, options, writes):
    file.touch()
    with serving("--index", tiny_folder, "--corrections", file, *options) as server:
        assert bool(httpx.get(f"{server.url}/review/state").json()["file"]) == writes


def test_a_faulty_file_stops_the_start_and_later_the_answers(start, file):
    with pytest.raises(NosolinkError, match="No such file"):
        start(allow_writes=False)
    client = start()
    file.write_text("mention,id\nzzzz,MESH:D999999\n")
    answer = client.post("/link", json={"mentions": ["zzzz"]})
    assert answer.status_code == 503 and "line 2" in answer.json()["detail"]
    with pytest.raises(NosolinkError, match="line 2"):
        start()
    file.write_text("mention,id\nzzzz,MESH:D011014\n")
    assert link(client, "zzzz")["ids"] == PNEUMONIA


def test_a_kill_at_any_moment_loses_no_confirmed_choice(serving, tiny_folder, file):
    file.write_text("mention,id\n" + "".join(f"old {n},MESH:D006973\n" for n in range(3000)))
    confirmed, numbers = rows(file), count()

    def curate(url, started):
        with httpx.Client(base_url=url, timeout=60) as client, suppress(httpx.TransportError):
            key = client.get("/review/state").json()["file"]["key"]
            for number in numbers:
                save(client, f"new {number}", PNEUMONIA, key=key).raise_for_status()
                confirmed[f"new {number}"] = PNEUMONIA
                started.set()

    for delay in (0, 0.013, 0.041, 0.097, 0.23):
        options, started = ("--index", tiny_folder, "--corrections", file), threading.Event()
        with ThreadPoolExecutor() as pool, serving(*options) as server:
            curators = [pool.submit(curate, server.url, started) for _ in range(3)]
            assert started.wait(60)
            sleep(delay)
            server.kill()
        assert not any(curator.exception() for curator in curators)
        assert confirmed.items() <= rows(file).items()
