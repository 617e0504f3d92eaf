"""Notion may respell a link, or refuse its host. Neither may disturb a write."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from napsac import to_blocks
from napsac.format.addresses import comparable_url
from napsac.markdown.link_syntax import notion_accepts
from napsac.markdown.runs import SOURCE, from_rich_text
from napsac.sandbox import links
from tests.pack.helpers import move_in

# Each right-hand side is what Node 20 gives.
RESPELLED = {
    "https://a.example/find?q=rye+bread": "https://a.example/find?q=rye%20bread",
    "https://a.example/logo.svg?raw": "https://a.example/logo.svg?raw=",
    "https://Bücher.example": "https://xn--bcher-kva.example/",
    "https://faß.example/ä?ö=ü#é": "https://xn--fa-hia.example/ä?%C3%B6=%C3%BC#é",
    "https://a.example/?a=1&b=2&a=3&&7=x": "https://a.example/?7=x&a=1&a=3&b=2",
    "https://a.example/Rye_(grain)?to=/a:b": "https://a.example/Rye_(grain)?to=%2Fa%3Ab",
    "https://a.example/it's{x}?#top": "https://a.example/it%27s%7Bx%7D#top",
}
REFUSED = [
    *("http://10.0.0.256/", "https://build.123/log", "http://1.2.3.4.5", "http://08.1.1.1/"),
    *("https://xn--a.example/", "https://www.XN--0.example/", "https://xn--.example/"),
]
FORMS = [
    "- [Source]({})",
    "- See {} today",
    "![Logo]({})",
    "| Where |\n|---|\n| [Here]({}) |",
    '[Source]({} "Title")',
    "[Source][1]\n\n[1]: {}",
]


@pytest.fixture(params=["respells", "keeps"])
def either(request, world, monkeypatch):
    if request.param == "keeps":
        monkeypatch.setattr(links, "respelled", lambda url: url)
    return world


@pytest.mark.slow
@pytest.mark.parametrize(("sent", "kept"), RESPELLED.items())
def test_the_sandbox_respells_links(world, sent, kept):
    world.memory.update("notes/link", f"[Source]({sent})")
    assert world.memory.get("notes/link").content == f"[Source]({kept})\n"


@pytest.mark.slow
@pytest.mark.parametrize("form", FORMS)
def test_no_false_conflict_and_no_needless_write(either, form):
    text = "".join(
        f"{form.replace('[1]', f'[{n}]').format(u)}\n\n" for n, u in enumerate(RESPELLED)
    )
    saved = either.memory.update("notes/links", text)
    assert either.memory.get("notes/links").sha == saved.sha
    either.wire.requests.clear()
    either.memory.update("notes/links", text)
    assert either.wire.writes == []
    either.memory.update("notes/links", f"{text}More\n", sha=saved.sha)
    assert [write.method for write in either.wire.writes if b"Source" in write.content] == []


def test_the_same_link_can_be_appended_twice(either):
    for _ in range(2):
        either.memory.update("notes/links", "- [Logo](https://a.example/?raw)", append=True)
    assert either.memory.get("notes/links").content.count("Logo") == 2


@pytest.mark.slow
def test_a_migration_verifies_and_is_not_done_twice(either, tmp_path):
    (tmp_path / "notes").mkdir()
    text = "".join(f"- [Source]({url})\n" for url in [*RESPELLED, *REFUSED])
    (tmp_path / "notes" / "links.md").write_text(text, "utf-8")
    for action in ("create", "unchanged"):
        report = move_in(either, tmp_path)
        assert ([item.action for item in report.items], report.verified) == ([action], 1)


@pytest.mark.parametrize(
    "form", ["`[a]({})`\n", "```\n[a]({})\n```\n", "- a\n  ```\n  [a]({})\n  ```\n"]
)
def test_respelling_a_link_in_code_is_a_change(world, form):
    before = world.memory.update("notes/code", form.format("https://a.example/?q=a+b"))
    after = world.memory.update("notes/code", form.format("https://a.example/?q=a%20b"))
    assert before.sha != after.sha
    assert "q=a%20b" in world.memory.get("notes/code").content


@pytest.mark.slow
@pytest.mark.parametrize(
    "url", [*REFUSED, "https://a.example/?q=%E9", "https://a.example/?" + "é" * 400]
)
def test_a_link_that_notion_would_refuse_or_garble_stays_grey_source(world, url):
    [block] = to_blocks(f"[Source]({url})")
    assert from_rich_text(block["paragraph"]["rich_text"]) == [(f"[Source]({url})", SOURCE, None)]
    text = f"- [Source]({url})\n- {url}\n"
    world.memory.update("notes/link", text)
    assert world.memory.get("notes/link").content == text


@pytest.mark.parametrize("url", REFUSED)
def test_the_sandbox_refuses_a_host_that_a_browser_would(url):
    assert not links.is_valid(url)


HOSTS = ["a.example", "Ä.example", "é:@a.example", "1.2.3", "0x7f.1", "a.9", "[::1]:80", "a.io:443"]
PIECES = [*"/?#&=+a1é'|{`\\()[<\"%;:@.", "%20", "%2B", "%2F", "%FF", "%C3%A9", ".."]


@pytest.mark.slow
@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.sampled_from(HOSTS), st.lists(st.sampled_from(PIECES), max_size=8))
def test_any_link_that_is_sent_is_taken_and_means_the_same_afterwards(host, pieces):
    url = f"https://{host}/{''.join(pieces)}"
    if notion_accepts(url):
        assert links.is_valid(url) and notion_accepts(links.respelled(url))
        assert comparable_url(links.respelled(url)) == comparable_url(url)
