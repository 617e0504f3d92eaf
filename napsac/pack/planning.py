"""What a migration will do with each file. It writes nothing."""

import os
from pathlib import Path

from napsac.errors import InvalidInput
from napsac.markdown.document import join
from napsac.markdown.privacy import private_mark
from napsac.memory.api import Memory
from napsac.memory.setup import missing_pages
from napsac.pack.backups import layout
from napsac.pack.backups.comparison import Comparison
from napsac.pack.backups.saving import not_held_warning
from napsac.pack.earlier_runs import follow_pages, page_finder
from napsac.pack.formats import KNOWN_FORMATS, read_source
from napsac.pack.found import Found, LeftOut, SourceFile
from napsac.pack.items import WRITING, Item, MigrationPlan
from napsac.pack.judging import item_for, judge
from napsac.pack.listing import listing
from napsac.pack.source import open_source
from napsac.results import joined_warnings
from napsac.store.index.survey import Survey
from napsac.store.tree import Tree
from napsac.text.secrets import find_secrets, redacted


def plan_migration(
    memory: Memory,
    source: str | os.PathLike[str],
    *,
    include_private: bool = False,
    overwrite: bool = False,
    encoding: str | None = None,
    into: str | None = None,
) -> MigrationPlan:
    """Read a folder, a file or a zip in any format that is known, or a backup. Writes nothing.

    `into` is a directory to put everything under. `encoding` reads text that is not Unicode.
    """
    with open_source(Path(source), encoding, into) as opened:
        if backup := layout.read_backup(opened):
            if into:
                raise InvalidInput("A backup is restored whole, so leave --into out.")
            return _plan_restore(memory, backup)
        source_format, found = read_source(opened)
    if all(isinstance(one, LeftOut) and one.action == "skip" for one in found):
        raise InvalidInput(
            f"{source} holds no Markdown memory and no export with one. {KNOWN_FORMATS}"
        )
    survey = Survey.take(memory.workspace, initialised=False)
    files, read = follow_pages(survey, [one for one in found if isinstance(one, SourceFile)])
    followed = iter(files)
    found = [next(followed) if isinstance(one, SourceFile) else one for one in found]
    for page, document in read.items():
        survey.saw(page, document)
    pages_at = page_finder(survey.tree)

    def decide(one: Found) -> Item:
        if isinstance(one, LeftOut):
            return Item(source=one.name, path=None, action=one.action, reason=one.reason)
        if not include_private and (mark := private_mark(one.header, one.body)):
            return item_for(one, "hold", f"{mark}; --include-private moves it too")
        pages = pages_at(one.path)
        if pages and pages[0] not in read:
            return item_for(one, "fail", f"Notion refuses to show {pages[0].url}")
        return judge(one, pages, read[pages[0]] if pages else None, overwrite)

    items = [decide(one) for one in found]
    file_of = {
        item: one if isinstance(one, SourceFile) else None
        for item, one in zip(items, found, strict=True)
    }
    texts = {item: join(file.header, file.body) for item, file in file_of.items() if file}
    creates = set_up_pages(survey.tree, items)
    writes = bool(creates) or any(item.action in WRITING for item in items)
    plan = MigrationPlan(
        items=items,
        creates=creates,
        writes=writes or survey.index_is_behind(),
        source_format=source_format,
        warning=_key_warning(texts),
    )
    plan._files, plan._overwrite, plan._read = file_of, overwrite, read
    return plan


def _plan_restore(memory: Memory, backup: layout.Backup) -> MigrationPlan:
    survey = Survey.take(memory.workspace, initialised=False)
    comparison = Comparison(survey.workspace, survey.tree, backup)
    comparison.tell_index(survey)
    items = list(comparison.items.values())
    writes = bool(comparison.marks) or any(item.action in WRITING for item in items)
    plan = MigrationPlan(
        items=items,
        creates=[],
        writes=writes or survey.index_is_behind(),
        source_format=layout.NAME,
        warning=joined_warnings(
            not_held_warning(backup.manifest.left_out),
            _unlisted_warning(backup.unlisted),
            _key_warning({item: backup.texts[item.source] for item in items}),
        ),
    )
    plan._files, plan._backup = dict.fromkeys(items), backup
    return plan


def _unlisted_warning(names: tuple[str, ...]) -> str | None:
    if not names:
        return None
    return f"No part of the backup, and so not restored: {listing(names)}. Migrate that afterwards."


def _key_warning(texts: dict[Item, str]) -> str | None:
    holders = [
        f"{redacted(item.source)} ({kind})"
        for item, text in texts.items()
        if item.action in WRITING
        for kind in dict.fromkeys(kind for kind, _ in find_secrets(text))
    ]
    if not holders:
        return None
    names = listing(holders)
    return f"A secret key would go to Notion, in {names}. Take it out of the source first."


def set_up_pages(tree: Tree, items: list[Item]) -> list[str]:
    """What init would make, less a starter page whose place a file is about to take."""
    coming = {item.path for item in items if item.action in WRITING}
    return [title for title in missing_pages(tree) if title not in coming]
