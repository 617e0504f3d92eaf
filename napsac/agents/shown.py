"""Which text of each file a model knows, so that it cannot overwrite what it has not seen. Pure."""

from napsac.format import paths


class Shown:
    """The `sha` of each file as the model last read it, or knowingly left it."""

    def __init__(self) -> None:
        self._shas: dict[str, str] = {}  # by path, in its valid spelling
        self._paths: dict[str, str] = {}  # by page id, as a link may stand for a path

    def sha_of(self, path: str) -> str | None:
        return self._shas.get(self._key(path))

    def saw(self, path: str, sha: str, page_id: str | None = None) -> None:
        self._shas[self._key(path)] = sha
        if page_id:
            self._paths[page_id] = self._key(path)

    def is_behind(self, path: str, sha: str | None) -> bool:
        """Whether the model knows a text of this file, and not the one with this sha."""
        return self.sha_of(path) not in (None, sha)

    def edited(self, path: str, before: str | None, after: str) -> None:
        """An edit of one passage does not show the model what others have changed elsewhere."""
        if before is None or not self.is_behind(path, before):
            self.saw(path, after)

    def moved(self, old_path: str, path: str) -> None:
        if sha := self._shas.pop(self._key(old_path), None):
            self.saw(path, sha)

    def drop(self, path: str) -> None:
        self._shas.pop(self._key(path), None)

    def _key(self, path: str) -> str:
        linked = self._paths.get(paths.page_named_by(path) or "")
        return linked or paths.respell(path)
