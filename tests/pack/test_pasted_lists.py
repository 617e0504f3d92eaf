"""A list of memories that an assistant recited, as people paste it."""

import json
from textwrap import indent

import pytest

from napsac.errors import InvalidInput
from napsac.markdown.blocks import own_text
from napsac.pack import plan_migration
from tests.pack.helpers import bodies, move_in, one_file, write, zipped


def test_a_copy_from_a_settings_page_has_no_dates(blank, tmp_path):
    text = "Loves dogs.\r\nIs a nurse, and works\r\nnight shifts.\r\n\r\n• Lives in Porto.\r\n"
    move_in(blank, one_file(tmp_path, "copied.txt", text))
    assert bodies(blank) == {
        "context/memory": (
            "- Loves dogs.\n- Is a nurse, and works\n  night shifts.\n- Lives in Porto.\n"
        )
    }


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Here it is:\n\n```\nPeople\n[2026-03] - Ada: likes tea\n```\n\nThat is all.\n",
            {
                "context/m": "- Here it is:\n- That is all.\n",
                "contacts/ada": "- Ada: likes tea (2026-03)\n",
            },
        ),
        (
            "## Identity\n```\n[2025] - Is a nurse\n```\n## Career\n```\n[unknown] - Ran\n```\n",
            {"context/identity": "- Is a nurse (2025)\n", "context/career": "- Ran\n"},
        ),
        (
            "Sure.\n\n[2026-03-04] - Be brief.\n\nAnything else?\n",
            {"context/m": "- Sure.\n- Be brief. (2026-03-04)\n- Anything else?\n"},
        ),
        (
            "1. [2024-04-30]. Has pets:\n   - Rex\n   - Tom\n",
            {"context/m": "- Has pets: (2024-04-30)\n  - Rex\n  - Tom\n"},
        ),
        (
            '```json\n[{"memory": "Likes tea", "run_id": "trip"}]\n```\n',
            {"context/mem0": "- Likes tea\n  - run_id: trip\n"},
        ),
    ],
    ids=["remarks", "several-blocks", "short", "nested", "json"],
)
@pytest.mark.parametrize("kept_in", ["file", "folder", "zip"])
def test_an_answer_as_people_copy_it(blank, tmp_path, text, expected, kept_in):
    files = {"m.zip": zipped({"saved/m.txt": text})} if kept_in == "zip" else {"m.txt": text}
    write(tmp_path, files)
    move_in(blank, tmp_path if kept_in == "folder" else tmp_path / next(iter(files)))
    assert bodies(blank) == expected


def test_a_fact_that_opens_like_a_heading_or_a_list_is_still_one_bullet(blank, tmp_path):
    texts = ["# of seats is 4", "1. in her class", "> 5 years here", "- 3 degrees"]
    source = one_file(tmp_path, "x.json", json.dumps([{"memory": text} for text in texts]))
    assert move_in(blank, source).verified == 1
    _, *bullets = blank.notion.children(blank.id_of("context/mem0"))
    assert [own_text(block) for block in bullets] == texts


@pytest.mark.parametrize("name", ["list.rtf", "list.PDF", "list.csv", "list.html"])
def test_another_programs_file_is_not_taken_for_a_list(blank, tmp_path, name):
    with pytest.raises(InvalidInput, match="Save its text as plain text"):
        plan_migration(blank.memory, one_file(tmp_path, name, "{\\rtf1 Likes tea}"))


def test_a_pasted_heading_keeps_those_that_it_is_under(blank, tmp_path):
    text = (
        "# About you\n## Dislikes\n### Food\n[2025-01-01] - Olives\n"
        "## Likes\n### Food\n[2025-01-01] - Figs\n## Projects\n**Apollo**\n[2025-01-01] - Late\n"
    )
    move_in(blank, one_file(tmp_path, "list.txt", text))
    assert bodies(blank) == {
        "context/dislikes-food": "- Olives (2025-01-01)\n",
        "context/likes-food": "- Figs (2025-01-01)\n",
        "projects/apollo": "- Late (2025-01-01)\n",
    }


@pytest.mark.parametrize("name", ["m.txt", "m.md"])
@pytest.mark.parametrize("layout", ["{}", "```\n{}```\n", "``` text\n{}```\n"])
def test_an_entry_with_a_word_for_its_date_is_a_fact_of_its_own(blank, tmp_path, name, layout):
    text = "[2025-04-09] - Moved\n[recent] - Rows\n[long-term] - Sings\n[May 2024] - Ran\n"
    move_in(blank, one_file(tmp_path, name, layout.format(text)))
    assert bodies(blank) == {
        "context/m": (
            "- Moved (2025-04-09)\n- Rows (recent)\n- Sings (long-term)\n- Ran (May 2024)\n"
        )
    }


@pytest.mark.parametrize(
    ("name", "lines"),
    [("m.txt", "Rows\nSings"), ("m.md", "- Rows\n- Sings"), ("m.md", "1. Rows\n2. Sings")],
)
def test_a_fenced_list_without_dates_is_no_code(blank, tmp_path, name, lines):
    move_in(blank, one_file(tmp_path, name, f"```\n{lines}\n```\n"))
    assert bodies(blank) == {"context/memory": "- Rows\n- Sings\n"}


def test_a_pasted_number_stays_unless_it_counts_the_entries(blank, tmp_path):
    text = "3. Mai ist Feiertag\n1. Tea\n2. Figs\n4. Dogs\n2019. Moved\n2020. Married\n- Nurse\n"
    move_in(blank, one_file(tmp_path, "list.txt", text))
    shown = [own_text(block) for block in blank.notion.tree(blank.id_of("context/memory"))[1:]]
    assert shown == [
        "3. Mai ist Feiertag",
        "Tea",
        "Figs",
        "Dogs",
        "2019. Moved",
        "2020. Married",
        "Nurse",
    ]


@pytest.mark.parametrize("wrapper", ["", "```\n"])
def test_an_entrys_own_code_stays_with_it(blank, tmp_path, wrapper):
    code = "```sh\n# never on Fridays\nmake deploy  ENV=prod\n```\n"
    others = "[2024-07-01] - Loves dogs.\n[2024-08-01] - Has a cat.\n[2024-09-01] - Rows.\n"
    text = f"{wrapper}[2024-06-01] - Deploys with:\n{code}{others}{wrapper}"
    move_in(blank, write(tmp_path, {"chatgpt.txt": text}) / "chatgpt.txt")
    ((path, body),) = bodies(blank).items()
    assert path == "context/chatgpt" and indent(code, "  ") in body
    assert "- Loves dogs. (2024-07-01)" in body


def test_an_entry_that_opens_in_another_way_does_not_join_the_one_above(blank, tmp_path):
    tags = ["unknown", "(recent)", "[]", "2025-06-01", "【最近】", f"[{'not known, ' * 5}early]"]
    text = "".join(f"[2025-03-02] - Dated.\n{tag} - Other.\n" for tag in tags)
    move_in(blank, write(tmp_path, {"list.txt": text}) / "list.txt")
    lines = bodies(blank)["context/list"].splitlines()
    assert lines[::2] == ["- Dated. (2025-03-02)"] * 6
    assert lines[1:8:2] == ["- Other.", "- Other. (recent)", "- Other.", "- Other. (2025-06-01)"]
