"""`memory_init`."""

from typing import Literal

from napsac.errors import Conflict, Remedy
from napsac.format import paths, rules
from napsac.format.addresses import page_url
from napsac.markdown.document import Document
from napsac.memory.results import InitResult
from napsac.notion.connection import Json
from napsac.notion.failures import unless_refused
from napsac.notion.pages import title_of
from napsac.store.change import Change
from napsac.store.conventions import read_conventions
from napsac.store.session import Session, writing
from napsac.store.starter import STARTER
from napsac.store.tree import Tree, is_titled
from napsac.store.workspace import Workspace


def missing_pages(tree: Tree) -> list[str]:
    present = {
        paths.INDEX: tree.system_page(paths.INDEX),
        paths.CONVENTIONS: tree.system_page(paths.CONVENTIONS),
        "context/": tree.directory("context/"),
        paths.GENERAL: tree.matches(paths.GENERAL),
    }
    return [title for title, found in present.items() if not found]


def create_missing(session: Session, titles: list[str]) -> None:
    """All but `_index`, which is made last and whole."""
    if paths.CONVENTIONS in titles:
        blocks = Document.from_text(rules.CONVENTIONS_PAGE).blocks
        session.workspace.create(session.tree, paths.CONVENTIONS, blocks)
        session.conventions = read_conventions(blocks)
    if "context/" in titles:
        session.workspace.create(session.tree, "context/", [])
    if paths.GENERAL in titles:
        session.save(Change.creating(paths.GENERAL, STARTER))


def initialise(workspace: Workspace, *, dry_run: bool) -> InitResult:
    workspace.root_id = workspace.root_id or _earlier_root(workspace)
    makes_root = workspace.root_id is None
    if makes_root and dry_run:
        everything = [rules.ROOT_TITLE, *missing_pages(Tree("", []))]
        return InitResult(root_page_id="", status="created", created=everything)
    root_id = workspace.root_id = workspace.root_id or _create_root(workspace)
    subject = f"The set-up of {page_url(root_id)}" if makes_root else "The set-up"
    remedy = Remedy("finishes it", "init", (page_url(root_id),))
    with writing(workspace, subject, dry_run=dry_run, remedy=remedy, initialised=False) as session:
        is_new, missing = not session.tree.is_memory, missing_pages(session.tree)
        if paths.CONVENTIONS in missing and not is_new:
            # It may only look like a memory. Any other page was checked by the survey.
            workspace.refuse_inside_a_memory(workspace.notion.page(root_id))
        needs_repair = bool(missing) or session.survey.index_is_behind()
        if makes_root:
            # Made before the other pages, so that it stands between them and the welcome.
            workspace.create(session.tree, paths.INDEX, [], first=False)
        if not dry_run:
            create_missing(session, missing)
            # Here the index is part of the job, so a failure is an error and not a warning.
            session.survey.mend_index()
            session.index_updated = True
    status: Literal["created", "repaired", "unchanged"]
    if is_new:
        status = "created"
    elif needs_repair:
        status = "repaired"
    else:
        status = "unchanged"
    created = [rules.ROOT_TITLE, *missing] if makes_root else missing
    return InitResult(root_page_id=session.tree.root_id, status=status, created=created)


def _earlier_root(workspace: Workspace) -> str | None:
    """The private memory that this person has already, so that a repeat makes no other.

    People rename and move a root, so it is known by its `_conventions`.
    """
    notion = workspace.notion
    found = [*notion.search(paths.CONVENTIONS), *notion.search(rules.ROOT_TITLE)]
    own_ids = notion.identity().ids if found else frozenset()
    roots: dict[str, Json] = {}
    for page in found:
        if page.get("in_trash") or page["created_by"]["id"] not in own_ids:
            continue
        if _looks_like_a_new_root(page):
            roots[page["id"]] = page
        elif is_titled(title_of(page), paths.CONVENTIONS):
            root = unless_refused(notion.page, workspace.parent_of(page) or page["id"])
            if root and not root.get("in_trash"):
                roots[root["id"]] = root
    if len(roots) > 1 or any("workspace" not in root["parent"] for root in roots.values()):
        # It may be a team's, or one that is kept apart for a confidential subject.
        raise Conflict(
            f"You have a memory already, at {' and '.join(map(page_url, roots))}. Give the link "
            "of the one to use, or of a page to hold a new one."
        )
    return next(iter(roots), None)


def _looks_like_a_new_root(page: Json) -> bool:
    """As a set-up leaves it that stopped before `_conventions`."""
    icon = (page.get("icon") or {}).get("emoji")
    looks_like_ours = (title_of(page), icon) == (rules.ROOT_TITLE, rules.ROOT_ICON)
    return looks_like_ours and "workspace" in page["parent"]


def _create_root(workspace: Workspace) -> str:
    welcome = Document.from_text(rules.WELCOME).blocks
    page = workspace.notion.create_page(None, rules.ROOT_TITLE, welcome, icon=rules.ROOT_ICON)
    return str(page["id"])
