"""A new user's machine: an empty home folder, a copy of the plugin, and only a loopback network."""

import json
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from evals.hosts.doubles import ADDRESS
from napsac.sandbox.refusals import Json

HOSTS_VARIABLE = "NAPSAC_TEST_HOSTS"
REPOSITORY = Path(__file__).resolve().parents[2]
NOTION_SERVER = "https://mcp.notion.com/mcp"
# New namespaces: the host can reach nothing, and whatever it starts ends with it.
_ISOLATED = ["unshare", "--map-root-user", "--net", "--pid", "--kill-child", "--mount-proc"]
_WITH_LOOPBACK = ["sh", "-c", 'ip link set lo up && exec "$@"', "sh"]
_TIMEOUT_SECONDS = 180


@dataclass(frozen=True)
class Outcome:
    output: str
    requests: list[Json]
    """What the host sent to the model."""


def manual_steps(host: str) -> list[str]:
    """The lines of docs/hosts.md that install the plugin in `claude` or `codex`."""
    manual = (REPOSITORY / "docs" / "hosts.md").read_text(encoding="utf-8")
    return re.findall(rf"(?m)^ *({host} plugin (?:marketplace add|install|add) .*)$", manual)


class Machine:
    def __init__(self, folder: Path) -> None:
        self.home, self.clone = folder / "home", folder / "napsac"
        self.project, self.run_folder = self.home / "project", folder / "run"
        self.project.mkdir(parents=True)
        self.run_folder.mkdir()
        for name in (".claude-plugin", "plugin"):
            shutil.copytree(REPOSITORY / name, self.clone / name)
        for name in (".mcp.json", "mcp.json"):
            file = self.clone / "plugin" / name
            file.write_text(file.read_text().replace(NOTION_SERVER, f"{ADDRESS}/mcp"))

    def install(self, host: str, options: str = "") -> None:
        """Follow the manual. `options` go on its last step."""
        self.run(f"{' && '.join(manual_steps(host))} {options}", within=self.clone)

    def run(self, command: str, script: Sequence[Json] = (), within: Path | None = None) -> Outcome:
        """Run a shell line that must succeed. `script` is the tool calls that the model makes."""
        log = self.run_folder / "requests.jsonl"
        log.write_text("")
        (self.run_folder / "script.json").write_text(json.dumps(script))
        doubles = [sys.executable, "-m", "evals.hosts.doubles", str(self.run_folder)]
        done = subprocess.run(
            [*_ISOLATED, *_WITH_LOOPBACK, *doubles, "sh", "-c", command],
            cwd=within or self.project,
            env=self._environment(),
            capture_output=True,
            text=True,
            timeout=_TIMEOUT_SECONDS,
        )
        if done.returncode:
            raise RuntimeError(f"`{command}` failed:\n{done.stdout}{done.stderr}")
        return Outcome(done.stdout, [*map(json.loads, log.read_text().splitlines())])

    def _environment(self) -> dict[str, str]:
        hosts = Path(os.environ[HOSTS_VARIABLE]).resolve() / "node_modules" / ".bin"
        # Our own copies come first, so that no host that the machine already has is ever run.
        if not all((hosts / name).exists() for name in ("claude", "codex")):
            raise RuntimeError(f"The hosts are not installed in {hosts}.")
        node = Path(shutil.which("node") or "/usr/bin/node").parent
        return {
            "HOME": str(self.home),
            "PATH": f"{hosts}:{node}:/usr/bin:/bin:/usr/sbin:/sbin",
            "PYTHONPATH": str(REPOSITORY),
            "ANTHROPIC_BASE_URL": ADDRESS,
            "ANTHROPIC_API_KEY": "made-up",
        }
