"""Reading the memory once, filling the template, and saving it."""

import base64
import hashlib
import os
from datetime import date
from importlib.resources import files as package_files
from itertools import groupby
from pathlib import Path

import jinja2

from napsac.check.auditing import examine
from napsac.dashboard import changes, charts, files
from napsac.errors import InvalidInput
from napsac.format import paths
from napsac.format.addresses import page_url
from napsac.format.housekeeping import START_TOKENS
from napsac.markdown.inline_parser import parse_inline
from napsac.markdown.runs import text_of
from napsac.memory.api import Memory
from napsac.notion.pages import title_of
from napsac.pack.disk.destination import check_files, write_files
from napsac.text.plain import one_line, plural, shorten
from napsac.text.secrets import redacted

_LONGEST_LINE = 280


def write_dashboard(memory: Memory, file: str | os.PathLike[str]) -> None:
    """Write the page, which only its owner may read. It replaces only another `.html` file."""
    path = Path(file)
    # Reading a large memory takes minutes, so a wrong place is refused first.
    check_files(path.parent, [path.name], force=True)
    if path.exists() and path.suffix.lower() not in (".html", ".htm"):
        raise InvalidInput(f"{path} exists and is no .html file. Choose another name.")
    contents = {path.name: _render(memory).encode()}
    write_files(path.parent, contents, force=True, dry_run=False, private=[path.name])


def _render(memory: Memory) -> str:
    snapshot, findings = examine(memory)
    tree, shown = snapshot.tree, files.shown_files(snapshot)
    pages = sorted(tree.files, key=lambda page: (paths.valid_directory(page.path), page.path))
    by_directory = groupby(pages, lambda page: paths.valid_directory(page.path))
    style, script = _asset("page.css"), _asset("filter.js")
    # The browser itself then refuses every request, and any style or script but these two.
    policy = (
        f"default-src 'none'; style-src {_hash(style)}; script-src {_hash(script)}; "
        "img-src data:; base-uri 'none'; form-action 'none'"
    )
    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters |= {"text": _text, "words": _words, "plural": plural, "day": _day}
    return environment.from_string(_asset("page.html")).render(
        policy=policy,
        style=style,
        script=script,
        title=title_of(memory.workspace.notion.page(tree.root_id)),
        root_url=page_url(tree.root_id),
        today=snapshot.today,
        pages=pages,
        directories={name: list(inside) for name, inside in by_directory},
        shown=shown,
        unreadable=snapshot.unreadable,
        changes=changes.recent_changes(snapshot, [*shown.values()]),
        lately_days=changes.LATELY_DAYS,
        faults=list(files.faults(findings)),
        growth=charts.growth(pages, shown, snapshot.today),
        journals=list(charts.journals([*shown.values()])),
        tokens=snapshot.index.tokens,
        budget=START_TOKENS,
    )


def _asset(name: str) -> str:
    return (package_files("napsac.dashboard") / name).read_text(encoding="utf-8")


def _hash(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"


def _text(text: str) -> str:
    """One short line, without any key. The template escapes it."""
    return shorten(one_line(redacted(text)), _LONGEST_LINE)


def _words(markdown: str) -> str:
    """As Notion shows it, without marks and links."""
    return _text(text_of(parse_inline(markdown, {})))


def _day(day: date) -> str:
    return f"{day.day} {day:%b %Y}"
