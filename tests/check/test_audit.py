"""What an audit reads, what it survives, and what the command prints."""

import json
from collections import Counter

import jsonschema
import pytest

from napsac import to_blocks
from napsac.check import REPORT_SCHEMA, audit
from napsac.check.rules import RULES
from napsac.cli import run
from napsac.errors import NotionError
from napsac.format.addresses import page_url
from napsac.sandbox import Sandbox
from napsac.upkeep import forget
from tests.check.helpers import TOKEN, add_file, fix, mention, pasted, refuse, set_settings, text_of
from tests.test_project import ROOT, layers_imported_by
from tests.world import Outage, World, shared


def test_each_list_of_blocks_is_read_once(world):
    outside = world.add_page(world.root, "Mine")
    add_file(world, "context/nested", "- a\n  - b\n    - c\n\n|a|\n|-|\n|b|")
    add_file(world, "context/long", [*pasted(*map(str, range(150))), *[mention(outside)] * 2])
    audit(world.cold())
    assert set(Counter(str(request.url) for request in world.wire.requests).values()) == {1}


@pytest.mark.slow
def test_real_files_raise_no_false_alarm(world):
    for number, file in enumerate(sorted(shared("markdown/real").glob("*.md"))):
        add_file(world, f"context/file-{number}", to_blocks(file.read_text("utf-8")))
    world.memory.init()
    report = audit(world.memory)
    assert report.files > 50
    assert report.errors == 0
    alarms = {"secret", "raw-markdown", "index-drift", "hidden-text", "bad-header"}
    assert not {one.rule for one in report.findings} & alarms


@pytest.mark.parametrize("status", [404, 500])
def test_an_unreadable_file_is_a_finding_and_the_rest_is_fixed(world, status):
    refuse(world, world.memory.update("context/locked", "A fact.").page_id, status)
    add_file(world, "Bad Title")
    report = audit(world.memory, fix=True)
    assert [(one.rule, one.path) for one in report.findings] == [
        ("unreadable-page", "context/locked")
    ]
    assert "A fact." in world.person.list().content


@pytest.mark.slow
@pytest.mark.parametrize("title", ["projects/", "_index", "_conventions"])
def test_a_partial_view_is_audited_but_not_repaired(world, title):
    world.memory.update("projects/ledger", "A fact.")
    world.memory.update("context/team", "---\nrelated: projects/ledger\n---\nAna.")
    world.notion.retitle(world.id_of("context/team"), "context/Team")
    refuse(world, world.id_of(title))
    report = audit(world.cold(), fix=True)
    assert {(one.rule, one.path) for one in report.findings} == {
        ("unreadable-page", title),
        ("bad-title", "context/Team"),
    }
    assert not world.wire.writes


def test_the_audit_gives_up_when_notion_is_down(world):
    for number in range(60):
        add_file(world, f"context/file-{number}")
    memory = world.cold()
    world.wire.outage = Outage(at=5, applied=False, for_good=True)
    with pytest.raises(NotionError):
        audit(memory)
    assert len({request.url for request in world.wire.requests}) < 30


@pytest.fixture
def on_disk(tmp_path, monkeypatch):
    monkeypatch.setenv("NAPSAC_SANDBOX", str(tmp_path / "memory.sandbox"))
    monkeypatch.delenv("GITHUB_STEP_SUMMARY", raising=False)
    world = World(Sandbox(tmp_path / "memory.sandbox"))
    world.memory.init()
    return world


@pytest.mark.slow
@pytest.mark.parametrize("options", [[], ["--format", "json"], ["--format", "github"], ["--fix"]])
def test_a_secret_is_never_printed(on_disk, capsys, options):
    add_file(on_disk, f"Key {TOKEN}", f"---\nttl: {TOKEN}\nrelated: {TOKEN}\n---\n{TOKEN}")
    on_disk.add_page(on_disk.root, TOKEN)
    set_settings(on_disk, f"largest file: {TOKEN}")
    assert run(["check", *options]) == 1
    printed = "".join(capsys.readouterr())
    assert "It holds a GitHub token" in printed
    assert TOKEN[4:16].lower() not in printed.lower()


def test_github_gets_annotations_and_a_step_summary(on_disk, capsys, tmp_path, monkeypatch):
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(summary := tmp_path / "summary.md"))
    summary.write_text("An earlier step\n")
    add_file(on_disk, "context/Team")
    assert run(["check", "--format", "github"]) == 1
    assert capsys.readouterr().out.startswith("::error title=")
    assert summary.read_text().startswith("An earlier step\n## NAPSAC check")


def test_text_groups_findings_by_page(on_disk, capsys):
    page_id = add_file(on_disk, "context/Team")
    assert run(["check"]) == 1
    assert capsys.readouterr().out == (
        f"context/Team  {page_url(page_id)}\n"
        "  error bad-title: The title 'context/Team' is not a valid path.\n"
        "    Rename it to context/team. [--fix]\n"
        "  error index-drift: It has no row in _index.\n"
        "    Add the row. [--fix]\n\n"
        "2 errors and 0 warnings in 2 files. --fix mends 2.\n"
    )
    assert run(["check", "--fix", "--dry-run"]) == 1
    assert run(["check", "--fix"]) == 0
    assert capsys.readouterr().out.endswith("No findings in 2 files. Fixed 2.\n")


def test_json_fits_the_schema(on_disk, capsys):
    add_file(on_disk, "Bad Title", "")
    run(["check", "--fix", "--format", "json"])
    report = json.loads(capsys.readouterr().out)
    jsonschema.validate(report, REPORT_SCHEMA)
    assert report["fixed"]
    assert {"rule", "severity", "path", "message", "url", "fixable"} <= set(report["findings"][0])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("options", "code"),
    [
        ("", 1),
        ("--ignore index-drift", 0),
        ("--ignore index-drift --strict", 1),
        ("--ignore index-drift,empty-page --strict", 0),
        ("--select secret --select empty-page", 0),
        ("--select empty-page --strict", 1),
    ],
)
def test_exit_codes(on_disk, options, code):
    add_file(on_disk, "context/void", "")
    assert run(["check", *options.split()]) == code


@pytest.mark.parametrize("option", ["--select", "--ignore", "--explain"])
def test_a_misspelt_rule_is_refused(on_disk, capsys, option):
    assert run(["check", option, "secrets"]) == 1
    assert "Did you mean secret?" in capsys.readouterr().err


@pytest.mark.slow
@pytest.mark.parametrize("rule", RULES)
def test_explain_needs_no_workspace(capsys, rule):
    assert run(["check", "--explain", rule]) == 0
    assert capsys.readouterr().out.startswith(f"## {rule}\n\nLevel: {RULES[rule].severity}. ")


def test_a_pasted_line_with_a_mention_is_converted_with_the_rest(world):
    target = world.id_of("context/general")
    lines = [*pasted("## Plan"), mention(target, before="- See "), *pasted("  - child")]
    page = add_file(world, "context/plan", lines)
    fix(world)
    link = f"[context/general](https://www.notion.so/{target.replace('-', '')})"
    assert text_of(world, page) == f"## Plan\n\n- See {link}\n  - child\n"


def test_the_archive_raises_no_finding_but_secret(world):
    world.memory.update("context/deploy", f"Use {TOKEN}")
    forget(world.memory, "context/deploy")
    archive = world.id_of("_archive")
    version = "_archive/2026-12-25/context/general (before 14:02)"
    world.add_page(archive, version, f"```\n## Raw [[lost]] a\u200bb\n{TOKEN}\n```")
    world.add_page(world.add_page(archive, "Dragged here/"), f"Key {TOKEN}", pasted("## Raw"))
    assert [(one.rule, one.path, one.message) for one in audit(world.memory).findings] == [
        ("secret", "Key [secret]", "The title holds a GitHub token."),
        ("secret", "_archive/2026-12-25/context/deploy", "It holds a GitHub token."),
        ("secret", version, "It holds a GitHub token."),
    ]
    audit(world.cold(), ignore=["secret"])
    assert not [request for request in world.wire.requests if archive in request.url.path]


def test_an_unreadable_archive_is_named_and_stops_no_repair(world):
    refuse(world, world.add_page(world.root, "_archive"))
    add_file(world, "Bad Title")
    (finding,) = audit(world.memory, fix=True).findings
    assert (finding.rule, finding.path, finding.severity) == ("secret", "_archive", "warning")


def test_both_outputs_say_which_rules_are_off(on_disk, capsys):
    set_settings(on_disk, "ignored rules: secret")
    assert run(["check", "--ignore", "expired"]) == 0
    assert "Rules that are off: expired, secret.\n" in capsys.readouterr().out
    run(["check", "--format", "json"])
    assert json.loads(capsys.readouterr().out)["rules_off"] == ["secret"]
    run(["check", "--select", "secret"])
    assert "Rules that are off: all but those selected.\n" in capsys.readouterr().out
    run(["check", "--select", "secret", "--ignore", "secret"])
    assert " secret," in capsys.readouterr().out
    assert set(RULES) - set(audit(on_disk.memory, select=["secret"]).rules_off) == {"secret"}


def test_the_audit_stands_on_no_other_command():
    sources = [file.read_text("utf-8") for file in ROOT.glob("napsac/check/**/*.py")]
    layers = set().union(*map(layers_imported_by, sources))
    assert "memory" in layers
    assert not layers & {"upkeep", "pack"}


def test_a_files_subpages_are_searched_for_secrets(world):
    quotes = world.add_page(add_file(world, "context/trip"), "Quotes", "Three.")
    world.add_page(quotes, "Logins", f"Use {TOKEN}")
    (finding,) = audit(world.memory, select=["secret"]).findings
    assert (finding.path, finding.message) == ("Logins", "It holds a GitHub token.")
