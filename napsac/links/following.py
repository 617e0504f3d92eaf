"""Finding the files that link to others, and keeping those links whole after a move."""

from napsac.format import paths
from napsac.format.header import Header
from napsac.format.opening import with_labels
from napsac.links.relinking import Relinker, linked_among
from napsac.links.targets import Names
from napsac.store.change import Change
from napsac.store.session import Session
from napsac.store.tree import Page


class Links:
    """One reading of every file, through the cache if there is one.

    `former` are the pages that have just moved or gone, as they were, with their headers. Links
    were written for those paths.
    """

    def __init__(self, session: Session, former: dict[Page, Header], *, fresh: bool) -> None:
        self._session = session
        readings = session.texts.read(session.tree, session.tree.files, fresh=fresh)
        session.warn(readings.warning)
        as_before = {page.id: page for page in former}
        self._texts = {as_before.get(page.id, page): one for page, one in readings.contents.items()}
        files = [*former, *(page for page in session.tree.files if page.id not in as_before)]
        headers = former | {
            page: with_labels(text.header, text.readable.split("\n"))
            for page, text in self._texts.items()
        }
        self._names = Names.with_headers(files, headers)

    def leading_to(self, targets: list[Page]) -> dict[Page, list[Page]]:
        """For each target, the files that link to it, mention it or name its path."""
        sources: dict[Page, list[Page]] = {target: [] for target in targets}
        for page, text in self._texts.items():
            for target in linked_among(targets, self._names, page, text.header, text.source):
                sources[target].append(page)
        return sources

    def changes_for(self, moves: dict[Page, str]) -> list[Change]:
        """Each is planned from the page itself, read just now."""
        new_names = set(map(paths.name_of, moves.values()))
        # A link by a bare name is led astray when another file takes that name.
        namesakes = [page for page in self._texts if paths.name_of(page.path) in new_names]
        linking = self.leading_to(list(dict.fromkeys([*moves, *namesakes]))).values()
        affected = {page.id: page for group in (moves, *linking) for page in group}
        present = [page for page in self._session.tree.files if page.id in affected]
        documents = self._session.workspace.read_all(present, self._session.read)
        self._session.warn(documents.warning)
        relinker = Relinker(self._names, moves)
        return [
            Change.rewriting(page, document, text)
            for page, document in documents.contents.items()
            if (text := relinker.relinked(affected[page.id], document)) != document.text
        ]


def relink(session: Session, moves: dict[Page, str], *, fresh: bool = False) -> list[str]:
    """Respell the links that these moves have broken. Returns the paths of the files changed."""
    changes = Links(session, dict.fromkeys(moves, Header()), fresh=fresh).changes_for(moves)
    for change in changes:
        session.save(change, renews=False)
    return sorted(change.path for change in changes)
