import io
import json
import os
import tempfile
from typing import NamedTuple

import pytest
import respx

from napsac.cli import run

TOKEN = "ntn_" + "Made0Up" * 4


class Outcome(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.code == 0, self.err
        return json.loads(self.out)

    def is_error(self, *words, code=1):
        """One line on stderr with these words, and nothing else."""
        one_line = self.err.startswith("Error: ") and self.err.count("\n") == 1
        return (
            (self.code, self.out) == (code, "") and one_line and all(w in self.err for w in words)
        )


class Terminal(io.TextIOWrapper):
    def isatty(self):
        return True


@pytest.fixture
def kept(tmp_path, monkeypatch):
    """Where unsaved text goes."""
    (tmp_path / "kept").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "kept"))
    return tmp_path / "kept"


@pytest.fixture
def notion(blank, monkeypatch):
    """The world, reached as Notion is: by a token, a root and an address."""
    monkeypatch.setenv("NOTION_TOKEN", TOKEN)
    monkeypatch.setenv("NAPSAC_ROOT", blank.root)
    monkeypatch.setattr("time.sleep", blank.clock.sleep)
    with respx.mock(assert_all_called=False) as router:
        route = router.route(url__startswith=os.environ["NOTION_BASE_URL"])
        yield route.mock(side_effect=blank.wire.handle_request)


@pytest.fixture
def napsac(notion, kept, capsys, monkeypatch):
    def command(*arguments, stdin="", terminal=False):
        data = io.BytesIO(stdin.encode() if isinstance(stdin, str) else stdin)
        monkeypatch.setattr("sys.stdin", (Terminal if terminal else io.TextIOWrapper)(data))
        outcome = Outcome(run(list(map(str, arguments))), *capsys.readouterr())
        assert TOKEN[4:].lower() not in (outcome.out + outcome.err).lower()
        return outcome

    return command
