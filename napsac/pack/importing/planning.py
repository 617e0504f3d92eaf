"""What an import will do with each file. It writes nothing."""

from functools import partial

from napsac.format import paths, rules
from napsac.format.housekeeping import MOST_ROWS
from napsac.markdown.document import Document
from napsac.pack.disk.source import Source
from napsac.pack.importing.earlier_runs import follow_pages, page_finder
from napsac.pack.importing.found import Found, LeftOut, SourceFile
from napsac.pack.importing.judging import item_for, judge
from napsac.pack.importing.sources import read_source
from napsac.pack.importing.writing import move_in, set_up_pages
from napsac.pack.plans import WRITING, Item, Job, MigrationPlan, count_blocks
from napsac.pack.provenance import UNFINISHED
from napsac.store.index.survey import Survey
from napsac.store.starter import STARTER
from napsac.store.tree import Tree
from napsac.store.workspace import Workspace
from napsac.text.secrets import find_secrets


def plan_import(
    workspace: Workspace,
    source: Source,
    *,
    include_private: bool,
    include_keys: bool,
    overwrite: bool,
) -> MigrationPlan:
    source_format, found = read_source(source)
    files = [one for one in found if isinstance(one, SourceFile)]
    held = set() if include_private else {file for file in files if file.private_mark}
    survey = Survey.take(workspace, initialised=False)
    followed, read = follow_pages(survey, files, held)
    found = [followed[one] if isinstance(one, SourceFile) else one for one in found]
    for page, document in read.items():
        survey.saw(page, document)
    pages_at = page_finder(survey.tree)

    def decide(one: Found) -> Item:
        if isinstance(one, LeftOut):
            return Item(source=one.name, path=None, action=one.action, reason=one.reason)
        if one.private_mark and not include_private:
            return item_for(one, "hold", f"{one.private_mark}; --include-private moves it too")
        pages = pages_at(one.path)
        if pages and pages[0] not in read:
            return item_for(one, "fail", f"Notion refuses to show {pages[0].url}")
        item = judge(one, pages, read[pages[0]] if pages else None, overwrite)
        if item.action in WRITING and not include_keys:
            for kind, _ in find_secrets(one.text(UNFINISHED)):
                return item_for(
                    one, "hold", f"it has {kind}; take that out, or pass --include-keys"
                )
        return item

    items = [decide(one) for one in found]
    to_write = {
        item: one
        for item, one in zip(items, found, strict=True)
        if isinstance(one, SourceFile) and item.action in WRITING
    }
    creates = set_up_pages(survey.tree, items)
    plan = MigrationPlan(
        items=items,
        creates=creates,
        writes=bool(creates or to_write) or survey.index_is_behind(),
        blocks=_blocks_made(survey.tree, list(to_write.values()), creates),
        source_format=source_format,
    )
    return plan.done_by(Job(partial(move_in, files=to_write, read=read, overwrite=overwrite)))


def _blocks_made(tree: Tree, files: list[SourceFile], creates: list[str]) -> int:
    directories = {paths.directory_of(file.path) for file in files}
    documents = [file.document for file in files]
    documents += [Document.from_text("") for name in directories if not tree.directory(name)]
    documents += [
        Document.from_text(rules.CONVENTIONS_PAGE if title == paths.CONVENTIONS else STARTER)
        for title in creates
    ]
    # A directory's heading in `_index` is counted above. Its quiet rows need a page and a line.
    has_quiet_rows = len(tree.files) + len(files) > MOST_ROWS
    in_all = directories | {page.title for page in tree.directories}
    for_quiet_rows = 2 * len(in_all) + min(len(tree.files), MOST_ROWS) if has_quiet_rows else 0
    return count_blocks(documents) + for_quiet_rows
