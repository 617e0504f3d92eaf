"""The command as a process."""

import os
import subprocess
import sys

import pytest

from napsac import Memory, __version__

PROGRAM = [sys.executable, "-m", "napsac"]


def start(*command, **variables):
    return subprocess.run(command, env=os.environ | variables, capture_output=True, check=False)


@pytest.mark.slow
def test_help_loads_nothing_heavy():
    done = start(sys.executable, "-X", "importtime", "-m", "napsac", "--help")
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.decode().splitlines()}
    assert done.returncode == 0 and b"migrate" in done.stdout and "typer" in loaded
    assert not loaded & {"pydantic", "httpx", "notion_client", "mistletoe", "jsonschema"}


def test_version(napsac):
    assert napsac("--version") == (0, f"napsac {__version__}\n", "")


def test_no_command_shows_the_help(napsac):
    outcome = napsac()
    assert outcome.code == 1 and outcome.err.startswith("Usage: napsac")


@pytest.mark.slow
def test_shell_completion():
    done = start(
        *PROGRAM, _NAPSAC_COMPLETE="complete_bash", COMP_WORDS="napsac mig", COMP_CWORD="1"
    )
    assert done.stdout.split() == [b"migrate"]


@pytest.mark.slow
def test_output_is_utf8_whatever_the_console(tmp_path):
    with Memory.from_env(sandbox=tmp_path / "local.db") as memory:
        memory.init()
        memory.update("a/b", "日本")
    done = start(
        *PROGRAM, "--sandbox", tmp_path / "local.db", "get", "a/b", PYTHONIOENCODING="ascii"
    )
    assert done.stdout == "日本\n".encode()


def test_the_help_groups_commands_by_task(napsac):
    code, out, _ = napsac("-h")
    assert code == 0 and "Take back:\n  history " in out and "...\n" not in out.partition("\n")[2]


@pytest.mark.parametrize(
    "usage", ["note [OPTIONS] PROJECT TEXT", "export [OPTIONS] [DIR]", "forget [OPTIONS] PATH..."]
)
def test_arguments_are_spelled_as_they_are_typed(napsac, usage):
    code, out, _ = napsac(usage.split()[0], "-h")
    assert code == 0 and out.startswith(f"Usage: napsac {usage}\n") and "<str>" not in out
