import csv
import io
import logging
from functools import partial

import pytest
from typer.main import get_command

from nosolink import Linker
from nosolink.cli import app

PUBTATOR = """\
1|t|Wilson disease (WD) and zinc.
1|a|WD is no hypertension.
1\t0\t14\tWilson disease\tSpecificDisease\tD000001
1\t24\t28\tzinc\tChemical\tD015032
1\t30\t32\tWD\tDiseaseOrPhenotypicFeature\tD000001,D000002
1\t39\t51\thypertension\tDisease
1\tCID\tD015032\tD006973

2|t|Pneumonia or ???
2|a|
2\t0\t9\tPneumonia\tDisease\t-1
2\t13\t16\t???\tDisease\tD000003

"""

BIOC = """\
<?xml version="1.0" encoding="UTF-8"?><!DOCTYPE collection SYSTEM "BioC.dtd">
<collection><source>Ours &amp; theirs</source><date/><key/>
<document><id>1</id><!-- checked -->
<passage><offset>0</offset><text>Wilson disease (WD) and zinc.</text>
<annotation id="0"><infon key="type">Disease</infon><infon key="MESH">D000001</infon>
<location offset="0" length="14"/><text>Wilson disease</text></annotation>
<annotation id="1"><infon key="type">Chemical</infon><infon key="MESH">D015032</infon>
<location offset="24" length="4"/><text>zinc</text></annotation></passage>
<passage><offset>30</offset><sentence><offset>30</offset><text>WD is rare.</text>
<annotation id="2"><infon key="type">Disease</infon>
<location offset="30" length="2"/><text>WD</text></annotation></sentence></passage>
<relation id="R0"><infon key="relation">CID</infon></relation></document>
<document><id>2</id><passage><offset>0</offset><text>Pneumonia</text>
<annotation id="0"><infon key="type">Disease</infon><infon key="identifier">-</infon>
<location offset="0" length="9"/><text>Pneumonia</text></annotation></passage></document>
</collection>
"""


@pytest.fixture(scope="session")
def pubtator():
    return PUBTATOR


@pytest.fixture(scope="session")
def bioc():
    return BIOC


@pytest.fixture
def nosolink(tiny, tmp_path, monkeypatch, capsys, caplog):
    """Run a subcommand in this process and in `tmp_path`, on the tiny index, for its output."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(Linker, "load", lambda _, **options: Linker(tiny.index, **options))
    caplog.set_level(logging.INFO, "nosolink")

    command = get_command(app)

    def nosolink(*arguments):
        command.main(list(map(str, arguments)), standalone_mode=False)
        return capsys.readouterr().out

    return nosolink


@pytest.fixture
def link(nosolink):
    return partial(nosolink, "link")


@pytest.fixture
def annotate(nosolink):
    return partial(nosolink, "annotate")


@pytest.fixture
def save(tmp_path):
    """Write text or bytes, exactly, to a file in `tmp_path`."""

    def save(name, content):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture(scope="session")
def parse():
    """The rows of CSV text, as dictionaries."""

    def parse(text, **options):
        limit = csv.field_size_limit(2**25)
        try:
            return list(csv.DictReader(io.StringIO(text, newline=""), **options))
        finally:
            csv.field_size_limit(limit)

    return parse


@pytest.fixture
def read_texts(read_links, monkeypatch):
    """The texts of `read_links`, which every linker now answers with those links."""
    monkeypatch.setattr(Linker, "link_many", lambda _, texts, **__: [*map(read_links.get, texts)])
    return list(read_links)
