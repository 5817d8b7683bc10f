"""The list of subcommands, which costs no import of them."""

import subprocess
import sys

import pytest

from nosolink.cli.commands import COMMANDS


def test_help_imports_no_part_of_linking(environment):
    command = [sys.executable, "-X", "importtime", "-m", "nosolink", "--help"]
    done = subprocess.run(command, env=environment, capture_output=True, encoding="utf-8")
    assert all(name in done.stdout for name in COMMANDS)
    assert "numpy" not in done.stderr


@pytest.mark.parametrize("name", COMMANDS)
def test_each_has_its_own_help(command, name):
    status, printed, _ = command(name, "--help")
    assert status == 0
    assert f"nosolink {name} [OPTIONS]" in printed
    assert printed.count("--") > 1


def test_a_mistyped_command_gets_a_suggestion(command):
    status, _, printed = command("anotate")
    assert status == 2
    assert "'annotate'" in printed
