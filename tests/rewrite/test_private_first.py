"""Private text is never on a page that is not private, wherever a write stops."""

from contextlib import suppress

import pytest

from napsac.errors import NapsacError
from napsac.markdown.document import Document
from tests.world import Outage

pytestmark = pytest.mark.slow

PATH = "context/pay"
PUBLIC = "- Band B\n\nPaid monthly\n"
SECRET = "- Band B, secret one\n- secret two\n\nPaid monthly\n\n## secret three\n"
HEADERS = {
    "no header": ("", "---\nsync: false\n---\n"),
    "a line more": ("---\ntags: hr\n---\n", "---\ntags: hr\nsync: false\n---\n"),
    "a value changed": ("---\nsync: true\n---\n", "---\nsync: false\n---\n"),
    "nested": ("---\na:\n  b: c\n---\n", "---\na:\n  b: c\nsync: false\n---\n"),
    "quote to code": ("---\ntags: hr\n---\n", "---\na:\n  b: c\nsync: false\n---\n"),
    "below a heading": ("# Pay\n\n> tags: hr\n\n", "# Pay\n\n> sync: false\n\n"),
}


def pages_left_by_each_failure(world, before, after):
    page_id = world.memory.update(PATH, before).page_id
    trial = world.copy()
    trial.cold().update(PATH, after)
    for at in range(len(trial.wire.requests) + 1):
        stopped = world.copy()
        stopped.wire.outage = Outage(at, applied=False, for_good=True)
        with suppress(NapsacError):
            stopped.cold().update(PATH, after)
        yield Document.from_blocks(stopped.notion.tree(page_id))


@pytest.mark.parametrize(("public", "private"), HEADERS.values(), ids=HEADERS)
def test_a_file_is_private_before_its_private_text_arrives(world, public, private):
    pages = list(pages_left_by_each_failure(world, public + PUBLIC, private + SECRET))
    assert "secret three" in pages[-1].text
    assert [page.text for page in pages if "secret" in page.text and not page.private] == []


@pytest.mark.parametrize("private", [private for _, private in HEADERS.values()], ids=HEADERS)
def test_a_file_is_private_until_its_private_text_is_gone(world, private):
    public = "---\nsync: true\n---\n"
    pages = list(pages_left_by_each_failure(world, private + SECRET, public + PUBLIC))
    assert not pages[-1].private
    assert [page.text for page in pages if "secret" in page.text and not page.private] == []
