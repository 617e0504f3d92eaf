"""`memory_update`."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date

from napsac.errors import Conflict, InvalidInput, Remedy
from napsac.format import dates, paths
from napsac.format.budget import LEFT_OUT
from napsac.markdown.document import Document, join
from napsac.memory import appending
from napsac.memory.new_facts import not_yet_held
from napsac.memory.reading import heading_for, joined_sha
from napsac.memory.replacing import replaced
from napsac.memory.results import UpdateResult
from napsac.results import joined_warnings
from napsac.store.change import Change
from napsac.store.failure import REPEAT, REWRITE
from napsac.store.journals.parts import earlier_parts
from napsac.store.privacy import asks_to_publish
from napsac.store.readings import require_all
from napsac.store.session import Session, writing
from napsac.store.tree import Page, Tree
from napsac.store.workspace import Workspace
from napsac.text.plain import check_size, clean, listing, plural, shorten
from napsac.text.secrets import redacted

_NO_PATH = f"No path was given, so only what no file holds yet was added to {paths.GENERAL}."
_ADDED_AS_TEXT = "The lines between `---` were added as text, since not all are header keys."


@dataclass(frozen=True)
class Request:
    path: str | None
    content: str
    sha: str | None = None
    append: bool = False
    replace: str | None = None
    keep: bool = True

    @property
    def is_addition(self) -> bool:
        return self.replace is None and (self.append or self.path is None)

    @property
    def adds_only_what_is_new(self) -> bool:
        return self.path is None and self.replace is None and not self.append

    @property
    def is_whole_file(self) -> bool:
        return self.replace is None and not self.is_addition

    def checked(self) -> "Request":
        """Refuse what can be refused without asking Notion."""
        content = clean(self.content)
        check_size(content)
        if self.replace is not None and self.append:
            raise InvalidInput("Choose either append or replace, not both.")
        if self.replace == "":
            raise InvalidInput("The passage to replace is empty. Copy it from the file.")
        if self.replace is None:
            _refuse_empty(Document.from_text(content))
        path = None if self.path is None else paths.as_given(self.path)
        return replace(
            self, path=path, content=content, replace=self.replace and clean(self.replace)
        )


def _refuse_empty(document: Document) -> None:
    if not document.body.strip() and not document.header.lines:
        raise InvalidInput("The content is empty.", Remedy("removes a file", "forget"))


def update_file(workspace: Workspace, request: Request, *, dry_run: bool) -> UpdateResult:
    request = request.checked()
    whole = request.content if request.is_whole_file else None
    with writing(
        workspace, request.path or paths.GENERAL, dry_run=dry_run, content=whole
    ) as session:
        change = _plan(session, request).renewing(workspace.today())
        page = session.save(
            change,
            keep=request.keep,
            # On a half-written page, a sha, a passage or the file's end means something else.
            remedy=REPEAT if request.is_whole_file and not request.sha else REWRITE,
        )
    before, after = _lines(change.old), _lines(change.new)
    return UpdateResult(
        path=change.path,
        page_id=page.id or None,
        sha=change.new.sha,
        index_updated=session.index_updated,
        warning=joined_warnings(*_warnings(request, change, dry_run), session.warning),
        diff=change.diff if dry_run else None,
        sha_before=change.old.sha if change.old else None,
        changed=change.writes,
        kept=request.keep and bool(change.loss.lines),
        created=change.page is None,
        lines_added=(after - before).total(),
        lines_removed=(before - after).total(),
    )


def _lines(document: Document | None) -> Counter[str]:
    lines = (*document.header.lines, *document.body.split("\n")) if document else ()
    return Counter(filter(None, lines))


def _warnings(request: Request, change: Change, dry_run: bool) -> Iterator[str | None]:
    if request.adds_only_what_is_new:
        yield _NO_PATH
    elif request.path is None:
        yield f"No path was given, so {paths.GENERAL} was meant."
    yield change.warning
    if request.is_addition and change.old and change.writes:
        if appending.has_mixed_frontmatter(request.content):
            yield _ADDED_AS_TEXT
        if lost := ", ".join(f"`{line.strip()}`" for line in change.loss.in_header):
            yield f"In the header, this replaced {redacted(lost)}."
    header = change.new.header
    if header.word("ttl") and not dates.runs_out(header.word("ttl"), date.min):
        yield "Its `ttl` cannot be read, so it will not expire. Write one like 90d or 2027-06-30."
    yield _loss_warning(request, change, dry_run)


def _loss_warning(request: Request, change: Change, dry_run: bool) -> str | None:
    """For a write that takes away more than its caller may have meant to."""
    lost = len(change.loss.lines)
    is_most_of_file = request.is_whole_file and 2 * lost > _lines(change.old).total()
    if not (change.loss.is_large or is_most_of_file):
        return None
    if dry_run:
        return f"This would remove or change {plural(lost, 'line')} of {change.path}."
    way_back = "which an undo brings back" if request.keep else "and no version was kept"
    return f"This removed or changed {plural(lost, 'line')}, {way_back}."


def _plan(session: Session, request: Request) -> Change:
    if request.adds_only_what_is_new:
        return _plan_new_facts(session, request)
    path = request.path or paths.GENERAL
    page = session.tree.existing(path) if request.replace else session.tree.for_writing(path)
    if page is None:
        require_free_path(session.tree, path)
        text = appending.first_text(request.content) if request.append else request.content
        return _creation(path, text, is_stale=bool(request.sha))
    old = session.read(page)
    is_stale = bool(request.sha) and request.sha != old.sha
    if request.replace:
        if is_stale:
            raise _conflict(path)
        parts = [one.path for one in earlier_parts(session.tree, page.path)]
        elsewhere = f" Its earlier notes are in {listing(reversed(parts))}." if parts else ""
        text = replaced(path, old.text, request.replace, request.content, if_missing=elsewhere)
        change = _rewrite(request, page, old, text, is_stale=False)
        _refuse_empty(change.new)
        return change
    text = appending.appended(old, request.content) if request.append else request.content
    return _rewrite(request, page, old, text, is_stale=is_stale)


def _plan_new_facts(session: Session, request: Request) -> Change:
    """Old prompts read everything and write it all back, so only what is new may be added."""
    pages, general = session.tree.distinct_files(), session.tree.for_writing(paths.GENERAL)
    files = session.workspace.read_all(pages, session.read)
    require_all({page: error for page, error in files.unread.items() if page == general})
    session.warn(files.warning)
    documents = list(files.contents.values())
    header_update, addition = appending.split_header_update(request.content)
    lines = [line for line in addition.split("\n") if not line.startswith(LEFT_OUT)]
    by_heading = {
        heading_for(page.path).removeprefix("# "): document
        for page, document in files.contents.items()
    }
    facts = not_yet_held(Document.from_text("\n".join(lines)), by_heading)
    is_stale = bool(request.sha) and request.sha != joined_sha(documents)
    if general is None:
        return _creation(paths.GENERAL, join(header_update, facts), is_stale=is_stale)
    old = files.contents[general]
    text = appending.extended(old, header_update, facts)
    return _rewrite(request, general, old, text, is_stale=is_stale and request.sha != old.sha)


def _creation(path: str, text: str, *, is_stale: bool) -> Change:
    if is_stale:
        raise Conflict(f"{path} no longer exists. Write it without a sha to create it.")
    return Change.creating(path, text)


def _rewrite(request: Request, page: Page, old: Document, text: str, *, is_stale: bool) -> Change:
    may_publish = old.private and asks_to_publish(text, request.replace)
    change = Change.rewriting(page, old, text, may_publish=may_publish)
    # A stale sha is harmless when the page already says what the caller wants.
    if is_stale and change.writes:
        raise _conflict(page.path)
    if request.is_addition and change.loss.in_body:
        line = shorten(change.loss.in_body[0], 60)
        raise InvalidInput(f"Adding this would change the line {line!r}. Write the whole file.")
    return change


def _conflict(path: str) -> Conflict:
    return Conflict(f"{path} has changed since that sha was read. Read it again, then write.")


def require_free_path(tree: Tree, path: str) -> None:
    namesakes = [file.path for file in tree.files if paths.name_of(file.path) == path]
    if namesakes:
        raise InvalidInput(f"A write needs the full path. Did you mean {namesakes[0]}?")
    if not paths.is_valid(path) and "/" in path and tree.matches(paths.valid_spelling(path)):
        raise InvalidInput(
            f"{path!r} is not a valid path, and {paths.valid_spelling(path)} is another file. "
            "Choose a name in lower-case letters, digits and hyphens."
        )
    paths.require_valid(path)
