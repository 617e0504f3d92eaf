"""The doctor and a smoke test against real Notion, in new pages that are trashed afterwards.

NAPSAC_LIVE_TOKEN=... NAPSAC_LIVE_PAGE=https://... pytest tests/test_live.py
"""

import os

import pytest

from napsac import Memory, upkeep
from napsac.check import audit
from napsac.doctor import diagnose
from napsac.format.addresses import page_id

TOKEN, PAGE = os.environ.get("NAPSAC_LIVE_TOKEN"), os.environ.get("NAPSAC_LIVE_PAGE")
TEXT = """\
---
description: Smoke test
tags: smoke, live
---
#### Heading

- One with **bold**, `code`, [a link](https://example.com/a) and [a relative one](smoke.md)
  - Two
    - Three
      - [ ] Four, where the aardvark approves

| A | B |
|---|---|
| 1 | 2 |

```py
print("🙂")
```
"""


def smoke(memory, scratch_page):
    diagnosis = diagnose(memory, wait=True)
    assert diagnosis.ok, diagnosis.report
    notion = memory.workspace.notion
    existing = {block["id"] for block in notion.children(scratch_page)}
    root = notion.create_page(scratch_page, "NAPSAC smoke test", [], siblings=existing)["id"]
    try:
        assert memory.init(root).status == "created"
        saved = memory.update("projects/smoke", TEXT)
        assert saved.index_updated
        assert (memory.get("smoke").content, memory.get("smoke").sha) == (TEXT, saved.sha)
        assert not memory.update("projects/smoke", TEXT).changed
        edited = "---\ntags: smoke\n---\nFirst\n\n" + TEXT.split("---\n", 2)[2].replace("Two", "2")
        memory.update("projects/smoke", edited, sha=saved.sha)
        assert memory.get("smoke").content == edited
        assert [row.path for row in memory.list(tag="smoke").rows] == ["projects/smoke"]
        assert memory.search("aardvark approval").results[0].path == "projects/smoke"
        upkeep.forget(memory, "projects/smoke")
        upkeep.restore(memory, "projects/smoke")
        assert audit(memory).findings == []
    finally:
        notion.trash(root)


@pytest.mark.skipif(not (TOKEN and PAGE), reason="set NAPSAC_LIVE_TOKEN and NAPSAC_LIVE_PAGE")
def test_against_notion():
    with Memory(TOKEN, PAGE) as memory:
        smoke(memory, page_id(PAGE))


@pytest.mark.slow
def test_against_the_sandbox(blank):
    smoke(blank.memory, blank.root)
    assert blank.titles() == []
