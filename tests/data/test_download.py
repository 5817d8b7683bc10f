"""`nosolink build medic`, against a server on loopback."""

import gzip
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pytest

from nosolink import Linker

RELEASE = gzip.compress(
    b"# Made-up terms: be kind.\n# Fields:\n# DiseaseName\tDiseaseID\tSynonyms\n#\n"
    b"Gout\tMESH:D006073\tPodagra\n"
)
BODIES = {"/whole": RELEASE, "/cut": RELEASE[:-12], "/page": b"<html>Are you human?</html>"}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.paths.append(self.path)
        self.send_response(200 if self.path in BODIES else 404)
        self.end_headers()
        self.wfile.write(BODIES.get(self.path, b""))

    def log_message(self, *_):
        pass


@pytest.fixture
def serve(monkeypatch, tmp_path):
    """Point the download at a path of the server. Gives the paths that were asked for."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("no_proxy", "*")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.paths = []
        Thread(target=server.serve_forever, args=[0.01]).start()

        def serve(path):
            monkeypatch.setenv("NOSOLINK_MEDIC_URL", f"http://127.0.0.1:{server.server_port}{path}")
            return server.paths

        yield serve
        server.shutdown()


def test_it_builds_the_release_and_shows_the_terms(command, serve):
    asked = serve("/whole")
    status, out, err = command("build", "medic", "-o", "medic.index")
    assert (status, out) == (0, "")
    assert "ctdbase.org/about/legal.jsp" in err
    assert "Made-up terms: be kind." in err
    assert Linker.load("medic.index").link("podagra").ids == ["MESH:D006073"]
    assert "already holds an index" in command("build", "medic", "-o", "medic.index")[0]
    assert asked == ["/whole"]


@pytest.mark.parametrize(
    ("path", "cause"),
    [("/gone", "404"), ("/cut", "not a whole gzip"), ("/page", "not a whole gzip")],
)
def test_a_failed_download_is_one_line_and_leaves_nothing(command, serve, tmp_path, path, cause):
    serve(path)
    error = command("build", "medic", "-o", "medic.index")[0]
    assert error.startswith("nosolink: could not download http://127.0.0.1")
    assert cause in error
    assert not list(tmp_path.iterdir())
