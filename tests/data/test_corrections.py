"""Reading a file of corrections, and changing its rows."""

import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from nosolink import NosolinkError
from nosolink.data.corrections import edit_corrections, read_corrections

ODD = [
    "=cmd|' /C calc'!A0",
    "'=1+1",
    "''-ve",
    "-ve lump",
    "-1",
    "+",
    "@home",
    "'tis",
    'a "dry" eye',
    '"dry" eye',
    "one,\ntwo,three",
    "x,y\nz",
    "x\ty\nz",
    "x,y\r\nz",
    "a\tb;c|d",
    "# no comment",
    "mention",
    "Sjögren\u2028syndrome",
    "000123",
]


def rows(path, **options):
    return {row.mention: row.ids for row in read_corrections(path, **options)}


def test_the_download_of_release_0_1_opens_whole(write):
    text = '\ufeffmention,id\r\nAD,A:1\r\n"a, b",A:1|A:2\r\n\'-ve lump,A:2\r\n'
    assert rows(write("corrections.csv", text)) == {
        "AD": ("A:1",),
        "a, b": ("A:1", "A:2"),
        "-ve lump": ("A:2",),
    }


@pytest.mark.parametrize("text", ["", "\n", "mention,concept_id\n"])
def test_a_file_may_be_empty(write, text):
    path = write("fixes.csv", text)
    assert rows(path) == {}
    edit_corrections(path, {"zinc": []})
    assert rows(path) == {"zinc": ()}


def test_an_id_beside_a_concept_id_is_the_rows_own(write):
    assert rows(write("fixes.csv", "id,mention,concept_id\n7,gout,A:1\n")) == {"gout": ("A:1",)}


@pytest.mark.parametrize("name", ["fixes.csv", "fixes.tsv"])
def test_any_mention_comes_back_and_none_is_a_formula(tmp_path, name):
    for mention in ODD:
        edit_corrections(tmp_path / name, {mention: ["A:1", "A:2"]})
    assert rows(tmp_path / name) == dict.fromkeys(ODD, ("A:1", "A:2"))
    lines = (tmp_path / name).read_text().split("\n")
    assert not [line for line in lines if line.lstrip('"').startswith(("=", "@", "-v"))]
    edit_corrections(tmp_path / name, dict.fromkeys(ODD))
    assert rows(tmp_path / name) == {}


def test_other_rows_and_columns_stay_as_written(write):
    head = "Checked in May\r\n\r\nwho;Mention;ID\r\n"
    path = write("fixes.csv", f'{head}"Al";gout;A:1\r\nBo;MS;A:2\r\n"C\nD";ms;A:3\r\nEd;flu;A:4')
    edit_corrections(path, {"MS": ["A:5"], "ms": None, "zinc": [], "absent": None})
    assert path.read_bytes().decode() == (
        f'{head}"Al";gout;A:1\r\nBo;MS;A:5\r\nEd;flu;A:4\r\n;zinc;\r\n'
    )


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("fixes.xlsx", "", "only a plain .csv"),
        ("fixes.sssom.tsv", "", "only a plain .csv"),
        ("fixes.csv", "name,age\nAl,7\n", "no column"),
        ("fixes.csv", "mention,id\na,b,c\n", "line 2: more cells"),
        ("fixes.csv", "mention,concept_id,confidence,corrected\na,A:1,1,yes\n", "alone"),
    ],
)
def test_a_file_that_cannot_be_changed_is_left_alone(write, name, text, message):
    with pytest.raises(NosolinkError, match=message):
        edit_corrections(path := write(name, text), {"gout": ["A:1"]})
    assert path.read_text() == text


def test_editors_take_turns(tmp_path):
    path, mentions = tmp_path / "fixes.csv", [f"gout {n}" for n in range(24)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda mention: edit_corrections(path, {mention: ["A:1"]}), mentions))
    assert rows(path).keys() == set(mentions)


def test_a_kill_loses_no_change_that_was_confirmed(tmp_path, environment):
    script = (
        "from nosolink.data.corrections import edit_corrections\n"
        "for n in range(10**6):\n"
        "    edit_corrections('fixes.csv', {f'gout {n}': ['A:1']})\n"
        "    print(f'gout {n}', flush=True)"
    )
    options = {"cwd": tmp_path, "env": environment, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", script], **options) as editor:
        confirmed = [editor.stdout.readline() for _ in range(20)]
        editor.send_signal(signal.SIGKILL)
        confirmed += editor.stdout
    edit_corrections(tmp_path / "fixes.csv", {"after": []})
    assert rows(tmp_path / "fixes.csv").keys() >= {"after", *map(str.strip, confirmed)}


def test_a_broader_correction_brings_its_column(write):
    file = write("c.csv", 'mention;id;by\r\n"wet\nlung";X:1;me\r\n;;\r\ngout;X:2;you\r\n')
    edit_corrections(file, {"gout": ["X:3"], "bad gout": ["X:3"]}, broader=["bad gout"])
    assert file.read_bytes().decode().split("\r\n") == [
        "mention;id;by;relation",
        '"wet\nlung";X:1;me;',
        ";;",
        "gout;X:3;you;",
        "bad gout;X:3;;broader",
        "",
    ]
    assert [row.match for row in read_corrections(file)] == ["exact", "exact", "broad"]
