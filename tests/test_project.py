"""The docs' commands run, their links lead somewhere, and the layers hold."""

import ast
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from napsac.cli import run

ROOT = Path(__file__).resolve().parents[1]
DOCS = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
LAYERS = [
    *("cli", "demo", "check", "pack", "upkeep", "hosts", "memory", "notion"),
    *("markdown", "format", "sandbox", "errors"),
]


def test_imports_point_down():
    for file in ROOT.glob("napsac/*/**/*.py"):
        layer = file.relative_to(ROOT).parts[1]
        nodes = [
            n for n in ast.walk(ast.parse(file.read_text("utf-8"))) if isinstance(n, ast.ImportFrom)
        ]
        used = {n.module.split(".")[1] for n in nodes if (n.module or "").startswith("napsac.")}
        assert used <= set(LAYERS[LAYERS.index(layer) :]), file


@pytest.mark.parametrize("doc", DOCS, ids=lambda doc: doc.name)
def test_links_lead_somewhere(doc):
    prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", doc.read_text("utf-8"))
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", prose)
    assert [target for target in targets if not (doc.parent / target).exists()] == []


@pytest.mark.parametrize("script", sorted(ROOT.glob("examples/*.py")), ids=lambda path: path.name)
def test_example_runs(script, tmp_path):
    environment = os.environ | {"PYTHONPATH": str(ROOT), "PYTHONUTF8": "1"}
    done = subprocess.run(
        [sys.executable, script], cwd=tmp_path, env=environment, capture_output=True
    )
    assert (done.returncode, done.stderr) == (0, b"")
    assert done.stdout


def test_the_readme_shows_what_the_demo_prints(tmp_path, capsys):
    assert run(["demo", "--sandbox", str(tmp_path / "demo.sandbox")]) == 0
    printed = re.sub(r"so/[0-9a-f]{32}", "so/…", capsys.readouterr().out)
    shown = re.search(r"(?s)```console\n(.*?)```", DOCS[0].read_text("utf-8"))[1]
    for command in shown.split("\n$ "):
        assert command.strip() in printed


def test_the_demo_will_not_damage_a_sandbox_in_use(tmp_path, capsys):
    sandbox = ["--sandbox", str(tmp_path / "mine.sandbox")]
    assert run([*sandbox, "init"]) == 0
    assert run([*sandbox, "demo"]) == 2
    assert "in use" in capsys.readouterr().err
