"""Finding the page that an earlier run made of a file, wherever that page is now."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace

from napsac.format import paths
from napsac.format.header import ORIGINAL_NAME, Header
from napsac.links.written import links_in_body, with_names
from napsac.markdown.blocks import kind_of, rich_texts, walk
from napsac.markdown.document import Document, to_blocks
from napsac.markdown.runs import Block, plain_text
from napsac.pack import provenance
from napsac.pack.first_release import as_first_imported
from napsac.pack.found import SourceFile, numbered, path_without_symbols
from napsac.pack.moved_links import MovedLinks
from napsac.pack.single_file import UNHEADED_PATH
from napsac.store.index.survey import Survey, row_for
from napsac.store.tree import Page, Tree

# Reading all of a large memory would take minutes. A move counts as an edit, so moved pages are
# likely to be among those edited last.
_RECENT_PAGES_READ = 50
_NOTION_ID = re.compile(r"[0-9a-f]{32}(?=\.md$)")


def page_finder(tree: Tree) -> Callable[[str], list[Page]]:
    """As `Tree.matches`, but quick for a path that is free, which most in a migration are."""
    spellings = {paths.respell(page.path) for page in tree.files} | {p.path for p in tree.files}
    return lambda path: tree.matches(path) if path in spellings else []


def says_the_same(file: SourceFile, there: Document) -> bool:
    """Whether a page holds the file as a run of any version left it."""
    return _unstamped_sha(there) in _shas(file)


def texts_of(blocks: list[Block]) -> set[str]:
    texts = (plain_text(text) for block in walk(blocks) for text in rich_texts(block))
    return {"".join(text.split()) for text in texts} - {""}


def follow_pages(
    survey: Survey, files: list[SourceFile]
) -> tuple[list[SourceFile], dict[Page, Document]]:
    """The files, each with the path that its page has now, and the pages that were read."""
    workspace, pages_at = survey.workspace, page_finder(survey.tree)
    at_path = {file: pages[0] for file in files if (pages := pages_at(file.path))}
    read = workspace.read_all(list(dict.fromkeys(at_path.values())), workspace.read).contents
    names = {_name_of(file) for file in files}

    def is_anothers(page: Page, file: SourceFile) -> bool:
        """Whether the page came from another file, whose name gives the same path."""
        name = _recorded_name(read[page]) if page in read else ""
        return name in names and name != _name_of(file)

    settled = {file: page for file, page in at_path.items() if not is_anothers(page, file)}
    missing = [file for file in files if file not in settled]
    spare = set(survey.tree.files) - set(settled.values())
    likely = [page for page in _likely_pages(survey, missing, spare) if page not in read]
    read |= workspace.read_all(likely, workspace.read).contents
    imported = {
        page: document
        for page, document in read.items()
        if page in spare and document.header.word(provenance.IMPORTED)
    }
    moved = _match(missing, imported)
    taken = {*(page.path for page in survey.tree.files), *(file.path for file in files)}

    links = MovedLinks(survey.tree.files, settled | moved, read) if moved else None

    def followed(file: SourceFile) -> SourceFile:
        page = moved.get(file) or settled.get(file)
        relinked = links.as_on_page(file, page, read[page]) if links and page in read else file
        if file in moved:
            return replace(relinked, path=moved[file].path, reason="an earlier run's page is there")
        if file in at_path and file not in settled:
            path = numbered(file.path, taken)
            taken.add(path)
            reason = f"numbered, as {file.path} holds another file"
            return replace(file, path=path, original_name=_name_of(file), reason=reason)
        return relinked

    return [followed(file) for file in files], read


def _likely_pages(survey: Survey, missing: list[SourceFile], spare: set[Page]) -> list[Page]:
    """Those edited last, and those that share a name or a row of the index with a file."""
    if not missing:
        return []
    latest_first = sorted(spare, key=lambda page: (page.edited, page.path), reverse=True)
    recent, older = latest_first[:_RECENT_PAGES_READ], latest_first[_RECENT_PAGES_READ:]
    if not older:
        return recent
    old_paths = [path_without_symbols(file.original_name) for file in missing if file.original_name]
    # The first release put a pasted list where it put any text with no heading.
    old_paths += [UNHEADED_PATH for file in missing if file.unconverted]
    names = {_base_name(path) for path in (*old_paths, *(file.path for file in missing))}
    descriptions = {
        row_for(replace(older[0], path=file.path), _document(file)).description for file in missing
    } - {""}
    entries = survey.index.by_page(survey.tree.files)
    return recent + [
        page
        for page in older
        if _base_name(page.path) in names
        or any(entry.row.description in descriptions for entry in entries.get(page.id, ()))
    ]


def _base_name(path: str) -> str:
    return _without_number(paths.name_of(path))


def _without_number(path: str) -> str:
    return re.sub(r"-\d{1,3}$", "", path)


def _match(missing: list[SourceFile], imported: dict[Page, Document]) -> dict[SourceFile, Page]:
    """By the name that a page records, and else by its text. No page is given to two files."""
    by_name: defaultdict[str, list[Page]] = defaultdict(list)
    for page, document in imported.items():
        by_name[_recorded_name(document)].append(page)
    nameless = {page: imported[page] for page in by_name.pop("", [])}
    moved = {}
    for file in missing:
        pages = by_name.get(_name_of(file), [])
        same = [page for page in pages if says_the_same(file, imported[page])]
        if ours := same or [page for page in pages if _is_made_of(file, page, imported[page])]:
            moved[file] = ours[0]
            pages.remove(moved[file])
    # Text decides only for a file whose page may record no name: its path gave the name, or the
    # first release imported it unconverted.
    rest = [
        one for one in missing if one not in moved and (one.unconverted or not one.original_name)
    ]
    if nameless:
        moved |= _match_by_text(rest, nameless)
    return moved


def _match_by_text(files: list[SourceFile], pages: dict[Page, Document]) -> dict[SourceFile, Page]:
    """Pages that say the same, and then those that have only gained lines or had links moved."""
    by_sha: defaultdict[str, list[Page]] = defaultdict(list)
    for page, document in pages.items():
        by_sha[_unstamped_sha(document)].append(page)
    moved = {}
    for file in files:
        if same := next(filter(None, map(by_sha.get, _shas(file))), None):
            namesakes = [one for one in same if _base_name(one.path) == _base_name(file.path)]
            moved[file] = (namesakes or same)[0]
            same.remove(moved[file])
    texts = {page: _texts_without_links(pages[page]) for left in by_sha.values() for page in left}
    for file in files:
        if texts and file not in moved and _prose(document := _document(file)):
            ours = _texts_without_links(document)
            holders = [page for page in texts if ours <= texts[page]]
            if len(holders) == 1:
                moved[file] = holders[0]
                del texts[holders[0]]
    return moved


def _is_made_of(file: SourceFile, page: Page, there: Document) -> bool:
    """A page that has moved needs more than the name, which a file of another source may have."""
    first_path = path_without_symbols(file.original_name or file.name)
    if _without_number(page.path) in (_without_number(file.path), first_path):
        return True
    ours = _prose(_document(file))
    return not ours or not ours.isdisjoint(_prose(there))


def _prose(document: Document) -> set[str]:
    """Headings and links alone could be those of any page."""
    blocks = [block for block in document.body_blocks if not kind_of(block).startswith("heading")]
    texts = _texts_without_links(Document(None, [], blocks))
    return {text for text in texts if any(map(str.isalnum, text))}


def _texts_without_links(document: Document) -> set[str]:
    links = links_in_body(document.body, document.header)
    if not links:
        return texts_of(document.body_blocks)
    return texts_of(to_blocks(with_names(document.body, dict.fromkeys(links, "-"))))


def _name_of(file: SourceFile) -> str:
    return _comparable(file.original_name or f"{file.path}.md")


def _recorded_name(document: Document) -> str:
    return _comparable(document.header.fields.get(ORIGINAL_NAME, ""))


def _comparable(name: str) -> str:
    """macOS spells accents its own way, and a page of Notion's keeps its id when it is renamed."""
    page_id = _NOTION_ID.search(name)
    return page_id[0] if page_id else paths.normal(name)


def _document(file: SourceFile) -> Document:
    return Document.from_text(file.text(provenance.UNFINISHED))


def _shas(file: SourceFile) -> list[str]:
    return [_unstamped_sha(_document(one)) for one in (file, *as_first_imported(file))]


def _unstamped_sha(document: Document) -> str:
    header = provenance.unstamped(document.frontmatter) or Header()
    lines = tuple(filter(str.strip, header.lines))
    return Document(Header(lines), [], document.body_blocks).sha
