"""The settings mean the same however a person restyled them."""

import pytest

from napsac import to_blocks
from napsac.check import audit
from napsac.check.rules import RULES
from napsac.format.rules import CONVENTIONS_PAGE
from napsac.store.conventions import Conventions, read_conventions
from tests.check.helpers import add_file, block, fix, pasted, set_conventions, set_settings

LINES = ("other directories: refused", "required fields: tags, description")
STYLES = {
    "capitals": "# DIRECTORIES\n- CONTEXT/ — a\n- Team/\n# SETTINGS\n"
    "- Other Directories: REFUSED.\n- Required Fields: Tags and Description",
    "bold and code": "**Directories:**\n- `context/`: a\n- **team** - b\n\n**Settings**\n"
    "- **other directories:** `refused`\n- `required fields`: *tags*, `description`",
    "numbered": "## 1. Directories\n1. context/\n2. team/\n## ⚙️ Team settings\n"
    f"3. {LINES[0]} (since May)\n4. {LINES[1]}",
    "tables": "## Directories\n|Name|Use|\n|-|-|\n|context/|a|\n|team|b|\n## Settings\n"
    "|Setting|Value|Why|\n|-|-|-|\n|other directories|refused|Tidy|\n"
    "|required fields|tags, description||",
    "remarks": "## Directories\nKeep these.\n- context/, team/ — ours\n  - why: habit\n"
    f"## Settings\nNote: ask Ana.\n### Layout\n- {LINES[0]}\n  - Agreed in May\n"
    "- required fields:\n  - tags\n  - description\n## Other\n- largest file: big",
    "fenced": "## Directories\n```\ncontext/\nteam/\n```\n## Settings\n```\n"
    + "\n".join(LINES)
    + "\n```",
    "toggles": [
        block("toggle", "Directories", *(block("to_do", name) for name in ("context/", "team/"))),
        block("toggle", "Settings", *(block("bulleted_list_item", line) for line in LINES)),
        block("bulleted_list_item", "Be kind"),
    ],
    "pasted": pasted("## Directories\n- context/\n- team/\n## Settings\n- " + "\n- ".join(LINES)),
}


@pytest.mark.parametrize("style", STYLES)
def test_restyled_lists_read_alike(style):
    page = STYLES[style]
    settings = {"other directories": "refused", "required fields": ["tags", "description"]}
    assert read_conventions(to_blocks(page) if isinstance(page, str) else page, RULES) == (
        Conventions(None, ("context/", "team/"), Conventions().settings | settings)
    )


def test_the_page_that_init_writes_states_the_defaults():
    assert read_conventions(to_blocks(CONVENTIONS_PAGE), RULES) == Conventions(format=1)


def test_a_bad_setting_keeps_its_default():
    conventions = read_conventions(to_blocks("## Settings\n- largest file: -3"), RULES)
    assert conventions.settings["largest file"] == 4000
    assert conventions.unreadable == [("largest file: -3", "a number of tokens")]


def test_ignored_rules_yield_to_select(world):
    set_settings(world, "Ignored rules: Stray Page, expired")
    world.add_page(world.root, "Holiday")
    assert audit(world.memory).findings == []
    assert audit(world.memory, select=["stray-page"]).warnings == 1


def test_a_newer_format_is_reported_and_nothing_is_fixed(world):
    set_conventions(world, "**NAPSAC Memory**, Format 2")
    add_file(world, "Bad Title")
    report = audit(world.cold(), fix=True)
    assert "format 2, newer" in report.findings[0].message
    assert not any(one.fixable for one in report.findings)
    assert not world.wire.writes


def test_the_original_plugins_workspace_has_only_warnings(blank):
    table = "|File|Topic|Updated|\n|-|-|-|\n|projects/ledger|Ledger|2026-01-02|"
    blank.add_page(blank.root, "_index", f"# Memory Index\n## projects/\n{table}")
    blank.add_page(blank.root, "_conventions", "## Naming\n- Lower case: always\n- No extension")
    blank.add_page(blank.root, "context/general", "Ana leads billing.")
    blank.add_page(blank.add_page(blank.root, "projects/"), "projects/ledger", "Cutover in May.")
    assert [(one.rule, one.severity) for one in audit(blank.memory).findings] == [
        ("index-drift", "warning"),
        ("misplaced-page", "warning"),
    ]
    assert fix(blank).findings == []
    assert blank.paths() == ["context/general", "projects/ledger"]
