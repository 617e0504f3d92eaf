"""The commands, as a user types them."""

import json
import shlex

import pytest

from napsac.cli import run


@pytest.fixture
def napsac(tmp_path, capsys):
    def command(line, code=0):
        assert run(["--sandbox", str(tmp_path / "memory.sandbox"), *shlex.split(line)]) == code
        return capsys.readouterr()

    command("init")
    command("note ledger 'Cut over on Monday' --type decision")
    return command


@pytest.mark.slow
def test_forget_restore_and_move_say_where_the_page_went(napsac):
    assert "Moved journal/ledger to _archive/" in napsac("forget journal/ledger").out
    assert "Restored journal/ledger from _archive/" in napsac("restore journal/ledger").out
    assert "is taken" in napsac("move journal/ledger context/general", code=2).err
    assert "to journal/books: https://" in napsac("move journal/ledger journal/books").out
    assert "to Notion's trash" in napsac("forget journal/books --trash").out
    assert "Look in Notion's trash" in napsac("restore journal/books", code=1).err


@pytest.mark.slow
def test_prune_acts_only_when_told_to(napsac):
    assert "Pass --yes" in napsac("prune --keep 0", code=1).err
    plan = json.loads(napsac("prune --keep 0 --yes --dry-run --format json").out)
    assert len(plan["proposals"]) == 2
    assert "Moved 2 files" in napsac("prune --keep 0 --yes").err
    assert "Nothing to forget" in napsac("prune --keep 0").err


@pytest.mark.slow
def test_digest_says_what_it_did(napsac):
    assert "exit code 1" in napsac("digest --with false", code=1).err
    assert "folded 1 note (a selection)" in napsac("digest").err
    assert "up to date" in napsac("digest ledger").err
    assert "merged; rebuilt decision" in napsac("digest --rebuild --with 'echo Monday.'").err
    assert "no file journal/absent" in napsac("digest absent", code=1).err


@pytest.mark.slow
def test_history_and_undo(napsac, tmp_path):
    (tmp_path / "new.md").write_text("Overwritten")
    assert "No earlier version" in napsac("history journal/ledger").err
    assert "napsac undo journal/ledger" in napsac(f"update journal/ledger -f {tmp_path}/new.md").err
    assert "\n+Overwritten\n" in napsac("history journal/ledger --diff").out
    assert "Brought back journal/ledger" in napsac("undo journal/ledger").err
    assert "already has that text" in napsac("undo journal/ledger 2").err
    assert (
        "no version was kept" in napsac(f"update journal/ledger -f {tmp_path}/new.md --no-keep").err
    )
    assert len(json.loads(napsac("history journal/ledger --format json").out)["versions"]) == 2
    assert "journal/ledger" in napsac("list --since 1d").out


@pytest.mark.slow
def test_erase_shows_the_lines_and_acts_only_when_told_to(napsac):
    refused = napsac("erase monday", code=1)
    assert "journal/ledger: " in refused.out and "Pass --yes" in refused.err
    assert "In a title" in napsac("erase ledger --dry-run").out
    assert "history and trash" in napsac("erase monday --yes").err
    assert "No line holds" in napsac("erase monday").err


@pytest.mark.slow
@pytest.mark.parametrize("line", ["move journal/ old/", "forget journal/ context/general"])
def test_several_files_get_a_plan_and_a_question(napsac, line):
    refused = napsac(line, code=1).err
    assert "journal/ledger " in refused and "Pass --yes" in refused
    assert "Would move journal/ledger" in napsac(f"{line} --dry-run").out
    assert "Moved journal/ledger" in napsac(f"{line} --yes").out
