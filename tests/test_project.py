"""The docs' commands run, their links lead somewhere, and the layers hold."""

import ast
import graphlib
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import napsac
from napsac.cli import run

ROOT = Path(__file__).resolve().parents[1]
DOCS = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
LINKING = [*DOCS, ROOT / "CHANGELOG.md", ROOT / "CONTRIBUTING.md"]
LAYERS = [
    *("cli", "demo", "dashboard", "agents", "doctor", "check", "pack", "upkeep", "hosts"),
    *("memory", "search", "links", "store", "notion", "rewrite", "markdown", "format", "text"),
    *("sandbox", "results", "errors"),
]


def modules_imported_by(source):
    """A name taken from `napsac` itself counts as the module that it comes from."""
    modules = []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            modules += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, "Imports are absolute."
            names = [alias.name for alias in node.names if alias.name != "__version__"]
            for name in names:
                is_export = node.module == "napsac" and name in napsac._HOMES
                modules.append(napsac._HOMES[name] if is_export else f"{node.module}.{name}")
    return {module for module in modules if module.startswith("napsac.")}


def layers_imported_by(source):
    return {module.split(".")[1] for module in modules_imported_by(source)}


def test_there_is_no_import_circle():
    files = (file for file in ROOT.glob("napsac/**/*.py") if file.name != "__init__.py")
    sources = {
        ".".join(file.relative_to(ROOT).with_suffix("").parts): file.read_text("utf-8")
        for file in files
    }
    imports = {
        name: {
            one if one in sources else one.rpartition(".")[0] for one in modules_imported_by(text)
        }
        for name, text in sources.items()
    }
    assert "napsac.store.session" in imports["napsac.memory.update"]
    graphlib.TopologicalSorter(imports).prepare()


@pytest.mark.parametrize(
    "source",
    [
        "import napsac.memory.api",
        "from napsac import Memory",
        "from napsac import memory",
        "def late():\n    from napsac.memory.api import Memory",
    ],
)
def test_every_form_of_import_is_seen(source):
    assert layers_imported_by(source) == {"memory"}


@pytest.mark.slow
def test_imports_point_down():
    for file in ROOT.glob("napsac/*/**/*.py"):
        layer = file.relative_to(ROOT).parts[1]
        allowed = {"sandbox"} if layer == "sandbox" else set(LAYERS[LAYERS.index(layer) :])
        assert layers_imported_by(file.read_text("utf-8")) <= allowed | {"errors"}, file


@pytest.mark.parametrize("doc", LINKING, ids=lambda doc: doc.name)
def test_links_lead_somewhere(doc):
    prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", doc.read_text("utf-8"))
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", prose)
    assert [target for target in targets if not (doc.parent / target).exists()] == []


@pytest.mark.slow
@pytest.mark.parametrize("script", sorted(ROOT.glob("examples/*.py")), ids=lambda path: path.name)
def test_example_runs(script, tmp_path):
    environment = os.environ | {"PYTHONPATH": str(ROOT), "PYTHONUTF8": "1"}
    done = subprocess.run(
        [sys.executable, script], cwd=tmp_path, env=environment, capture_output=True
    )
    assert (done.returncode, done.stderr) == (0, b"")
    assert done.stdout


@pytest.mark.slow
def test_the_readme_shows_what_the_demo_prints(tmp_path, capsys):
    assert run(["demo", "--sandbox", str(tmp_path / "demo.sandbox")]) == 0
    printed = re.sub(r"_archive/.*", "_archive/…", capsys.readouterr().out)
    shown = re.search(r"(?s)```console\n(.*?)```", DOCS[0].read_text("utf-8"))[1]
    for command in shown.split("\n$ "):
        assert command.strip() in printed


def test_the_demo_will_not_damage_a_sandbox_in_use(tmp_path, capsys):
    sandbox = ["--sandbox", str(tmp_path / "mine.sandbox")]
    assert run([*sandbox, "init"]) == 0
    assert run([*sandbox, "demo"]) == 2
    assert "in use" in capsys.readouterr().err
