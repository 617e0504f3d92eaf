"""What an import will do with each file. It writes nothing."""

from functools import partial

from napsac.markdown.document import join
from napsac.markdown.privacy import private_mark
from napsac.pack.disk.source import Source
from napsac.pack.importing.earlier_runs import follow_pages, page_finder
from napsac.pack.importing.found import Found, LeftOut, SourceFile
from napsac.pack.importing.judging import item_for, judge
from napsac.pack.importing.sources import read_source
from napsac.pack.importing.writing import move_in, set_up_pages
from napsac.pack.plans import WRITING, Item, Job, MigrationPlan, key_warning
from napsac.store.index.survey import Survey
from napsac.store.workspace import Workspace


def plan_import(
    workspace: Workspace, source: Source, *, include_private: bool, overwrite: bool
) -> MigrationPlan:
    source_format, found = read_source(source)
    survey = Survey.take(workspace, initialised=False)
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
        source_format=source_format,
        warning=key_warning({item: join(one.header, one.body) for item, one in to_write.items()}),
    )
    return plan.done_by(Job(partial(move_in, files=to_write, read=read, overwrite=overwrite)))
