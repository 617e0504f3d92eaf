"""Bad input gets one line, and nothing typed is lost."""

import stat
import uuid

import httpx
import pytest

from tests.cli.conftest import TOKEN
from tests.world import Outage


@pytest.mark.slow
@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["lst"], "lst"),
        (["list", "--colour"], "napsac list --help"),
        (["list", "--format", "xml"], "json"),
        (["update"], "PATH"),
        (["update", "a/b", "--replace", "one"], "--replace"),
        (["search"], "--help"),
        (["search", " "], "query"),
        (["init", "not a link"], "link"),
        (["get", "context/genral"], "Did you mean context/general?"),
        (["get", "two\nlines\x1b[2J"], "valid path"),
        (["update", "Projects/My Notes"], "projects/my-notes"),
        (["update", "_index"], "system page"),
        (["update", "a/b", "--file", "no\nsuch.md"], "Cannot read"),
        (["update", "a/b", "--file", "."], "directory"),
        (["update", "a/b", "--replace", "a", "b", "--file", "c"], "Leave out --file"),
        (["update", "context/general", "--replace", "zebra", "b"], "does not occur"),
        (["update", TOKEN], "[token]"),
        (["get", TOKEN], "[token]"),
        (["list", "--format", TOKEN], "[token]"),
        (["list", "--sandbox", "."], "sandbox"),
    ],
)
def test_bad_arguments(napsac, world, arguments, words):
    assert napsac(*arguments, stdin="Fact.").is_error(words)
    assert not world.wire.writes


@pytest.mark.slow
@pytest.mark.parametrize(
    ("content", "words"),
    [
        (" \n", "empty"),
        ("x" * 1_100_000, "1 MB"),
        ("> " * 60 + "x", "50"),
        (b"\x89\0\xff", "UTF-8"),
    ],
    ids=["empty", "large", "deep", "binary"],
)
def test_bad_content_is_refused_at_once(napsac, world, content, words):
    assert napsac("update", "a/b", stdin=content).is_error(words)
    assert not world.wire.requests


@pytest.mark.parametrize("name", ["NOTION_TOKEN", "NAPSAC_ROOT"])
def test_a_missing_setting(napsac, monkeypatch, name):
    monkeypatch.delenv(name)
    assert napsac("list").is_error(name)


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        (httpx.Response(401, json={"code": "unauthorized", "message": TOKEN}), "refused the token"),
        (httpx.ConnectError("No route"), "Check your connection"),
    ],
)
def test_a_wrong_token_and_no_network(napsac, notion, reply, words):
    notion.side_effect = reply if isinstance(reply, Exception) else lambda request: reply
    assert napsac("list").is_error(words)


@pytest.mark.slow
def test_an_unusable_root(napsac, blank):
    assert napsac("list").is_error("napsac init")
    assert napsac("list", "--root", uuid.uuid4()).is_error("not shared", "Connections")
    trashed = blank.add_page(blank.root, "Old")
    blank.notion.trash(trashed)
    assert napsac("list", "--root", trashed).is_error("trash")


@pytest.mark.slow
@pytest.mark.parametrize(("error", "code"), [(None, 1), (KeyboardInterrupt(), 130)])
def test_unsaved_stdin_is_kept_in_a_private_file(napsac, world, kept, error, code):
    world.wire.outage = Outage(0, applied=False, for_good=True, error=error)
    outcome = napsac("update", "a/b", stdin="Précieux.\n")
    (file,) = kept.glob("*.md")
    assert outcome.code == code and "not saved" in outcome.err and str(file) in outcome.err
    assert file.read_bytes() == "Précieux.\n".encode()
    assert stat.S_IMODE(file.stat().st_mode) == 0o600


def test_a_half_made_replacement_keeps_the_whole_new_text(napsac, world, kept):
    world.memory.update("context/general", "one\n\ntwo")

    def go_down():
        world.wire.outage = Outage(len(world.wire.requests), applied=False, for_good=True)

    world.wire.after_write = go_down
    outcome = napsac("update", "context/general", "--replace", "one", "uno\n\n# dos", "--no-keep")
    (file,) = kept.glob("*.md")
    assert outcome.is_error("partly saved", str(file))
    assert file.read_text() == "uno\n\n# dos\n\ntwo\n"


def test_ctrl_c_during_a_read(napsac, world):
    world.wire.outage = Outage(0, applied=False, for_good=True, error=KeyboardInterrupt())
    outcome = napsac("search", "anything")
    assert (outcome.code, outcome.out, outcome.err.strip()) == (130, "", "Interrupted.")


def test_a_wait_for_the_rate_limit_is_announced(napsac, notion, world):
    replies = [httpx.Response(429, json={"code": "rate_limited"}, headers={"Retry-After": "7"})]
    notion.side_effect = lambda request: (
        replies.pop() if replies else world.wire.handle_request(request)
    )
    outcome = napsac("list")
    assert outcome.code == 0 and "Waiting 7 s" in outcome.err


@pytest.mark.slow
@pytest.mark.parametrize("has_cache", [False, True])
def test_the_first_wait_mentions_the_cache(napsac, notion, world, monkeypatch, tmp_path, has_cache):
    monkeypatch.setenv("NAPSAC_CACHE", str(tmp_path / "cache") if has_cache else "")
    replies = [httpx.Response(429, json={}, headers={"Retry-After": "7"}) for _ in range(2)]
    notion.side_effect = lambda request: (
        replies.pop() if replies else world.wire.handle_request(request)
    )
    said = napsac("search", "anything").err
    assert (said.count("Waiting 7 s"), said.count("NAPSAC_CACHE")) == (2, 0 if has_cache else 1)


def test_a_text_that_opens_with_a_minus_is_told_where_it_goes(napsac):
    assert "goes after `--`" in napsac("note", "spending", "-€5 refund").err
