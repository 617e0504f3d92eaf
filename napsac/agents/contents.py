"""What a file under `/memories` holds, and the text of the page that stores it. Pure."""

import hashlib
from dataclasses import dataclass, field, replace

from napsac.agents import names, verbatim
from napsac.format.header import Header, split_frontmatter
from napsac.markdown.blocks import kind_of
from napsac.markdown.document import Document, join
from napsac.markdown.link_syntax import with_comparable_links
from napsac.markdown.runs import Block
from napsac.text.plain import clean

_DESCRIPTION = "An agent's file, kept exactly as written"


@dataclass(frozen=True)
class Contents:
    text: str
    # The rest of a verbatim file's page, where people may add things. It is no part of the file.
    header: Header = field(default_factory=Header)
    above: list[Block] = field(default_factory=list)
    below: list[Block] = field(default_factory=list)

    @classmethod
    def of_page(cls, document: Document, name: str) -> "Contents":
        header, blocks = document.header, document.body_blocks
        if names.is_markdown(name):
            if names.name_in(header.text("topic")) != name:
                return cls(document.text)
            typed = _without_last_topic(header)
            return cls(join(typed if typed.lines else None, document.body))
        code = [block for block in blocks if kind_of(block) == "code"]
        if not code:
            return cls(document.body, header)
        start = blocks.index(code[0])
        below = [block for block in blocks[start:] if kind_of(block) != "code"]
        return cls(verbatim.text_in(code), header, blocks[:start], below)

    @property
    def sha(self) -> str:
        """Of the file alone: its name, and what people write around a verbatim file, may change."""
        text = with_comparable_links(self.text)
        return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()

    def made_private(self) -> "Contents":
        return replace(self, header=self.header.setting("sync", "false"))

    def page_text(self, name: str, path: str) -> str:
        """The page for a file of this name, stored at this path."""
        return self._as_markdown(name, path) if names.is_markdown(name) else self._as_code(name)

    def _as_code(self, name: str) -> str:
        header = self.header
        if not header.text("description"):
            header = header.setting("description", _DESCRIPTION)
        header = header.setting("topic", names.topic_for(name))
        code = verbatim.code_blocks(self.text, name.rpartition(".")[2])
        return Document(header, [], [*self.above, *code, *self.below]).text

    def _as_markdown(self, name: str, path: str) -> str:
        typed, body = split_frontmatter(clean(self.text))
        carried = _without_last_topic(self.header)
        if carried.text("description") == _DESCRIPTION:
            carried = carried.without("description")
        header = (typed or Header()).merged_with(carried)
        above, below = (Document(header, [], blocks).body for blocks in (self.above, self.below))
        body = "\n\n".join(filter(None, (above, body, below)))
        # Ours is the last topic, so it wins over a typed one that looks like a name.
        if name != names.ordinary_name(path) or names.name_in(header.text("topic")):
            header = header.adding("topic", names.topic_for(name))
        return join(header if header.lines else typed, body)


def _without_last_topic(header: Header) -> Header:
    span = header.span_of("topic")
    return Header(header.lines[: span.start] + header.lines[span.stop :])
