from pathlib import Path

import pytest

from napsac.cli import run
from tests.dashboard.helpers import section


@pytest.mark.slow
def test_the_demo_ends_by_naming_a_page_that_shows_what_it_did(tmp_path, capsys):
    assert run(["demo", "--sandbox", str(tmp_path / "demo.sandbox")]) == 0
    page = Path(capsys.readouterr().out.splitlines()[-1]).read_text("utf-8")
    assert "Their discount is 6.5% was 8% from" in section(page, "lately")
    assert "€1,240.60" in section(page, "journal") and "renewal offer" in section(page, "now")
    assert "finds no fault" in section(page, "attention")
