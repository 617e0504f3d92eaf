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


def test_forget_restore_and_move_say_where_the_page_went(napsac):
    assert "Moved journal/ledger to _archive/" in napsac("forget journal/ledger").out
    assert "Restored journal/ledger from _archive/" in napsac("restore journal/ledger").out
    assert "is taken" in napsac("move journal/ledger context/general", code=2).err
    assert "to journal/books: https://" in napsac("move journal/ledger journal/books").out
    assert "to Notion's trash" in napsac("forget journal/books --trash").out
    assert "Look in Notion's trash" in napsac("restore journal/books", code=1).err


def test_prune_acts_only_when_told_to(napsac):
    assert "Pass --yes" in napsac("prune --keep 0", code=1).err
    plan = json.loads(napsac("prune --keep 0 --yes --dry-run --format json").out)
    assert len(plan["proposals"]) == 2
    assert "Moved 2 files" in napsac("prune --keep 0 --yes").err
    assert "Nothing to forget" in napsac("prune --keep 0").err


def test_digest_says_what_it_did(napsac):
    assert "exit code 1" in napsac("digest --with false", code=1).err
    assert "folded 1 note (a selection)" in napsac("digest").err
    assert "up to date" in napsac("digest ledger").err
    assert "merged; rebuilt decision" in napsac("digest --rebuild --with 'echo Monday.'").err
    assert "no file journal/absent" in napsac("digest absent", code=1).err
