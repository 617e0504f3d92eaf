"""Finding the lines that hold a text, however they spell it."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from urllib.parse import unquote

from napsac.format.header_values import list_items
from napsac.markdown.inline_parser import parse_inline
from napsac.markdown.runs import text_of
from napsac.text.folding import INVISIBLE, caseless, without_pointing
from napsac.text.words import is_unspaced, splits_a_word

# What Markdown puts between two words that a line break parts.
_AT_A_LINE_BREAK = re.compile(r"^[\s>]++|\\$|<br ?/?>")


@dataclass(frozen=True)
class Sought:
    """A text in any letter case and spacing. Unless `inside_words`, only whole words count."""

    text: str
    inside_words: bool = False

    @cached_property
    def _comparable(self) -> str:
        return _comparable(self.text)

    def is_in(self, line: str) -> bool:
        return bool(self.among([line]))

    def among(self, lines: list[str]) -> set[int]:
        """The positions of the lines that hold it, or over which it runs."""
        spellings = {tuple(map(spell, lines)) for spell in (str, unquote, _as_shown, _header_value)}
        return {at for spelled in spellings for at in self._among(spelled)}

    def _among(self, lines: tuple[str, ...]) -> Iterator[int]:
        # A blank line leaves two spaces, so nothing is found across it.
        comparable = list(map(_comparable, lines))
        whole = " ".join(comparable)
        line_starts = list(accumulate(len(line) + 1 for line in comparable))
        for found in re.finditer(f"(?=({self._pattern}))", whole) if self._comparable else ():
            start, end = found.span(1)
            if self.inside_words or not (_is_inside(whole, start) or _is_inside(whole, end)):
                first, last = (bisect_right(line_starts, at) for at in (start, end - 1))
                yield from range(first, last + 1)

    @cached_property
    def _pattern(self) -> str:
        """In a script without spaces, a line can break between any two letters."""
        text = self._comparable
        return "".join(
            re.escape(char) + (" ?" if is_unspaced(char) and is_unspaced(text[at:]) else "")
            for at, char in enumerate(text, 1)
        )


def _comparable(text: str) -> str:
    visible = INVISIBLE.sub("", text).replace("’", "'")
    return " ".join(caseless(without_pointing(visible)).split())


def _as_shown(line: str) -> str:
    """A kept version is Markdown, where marks can stand between words."""
    return text_of(parse_inline(_AT_A_LINE_BREAK.sub(" ", line), {}))


def _header_value(line: str) -> str:
    """Without YAML's quotes and escapes."""
    return ", ".join(list_items(line.partition(": ")[2]))


def _is_inside(text: str, position: int) -> bool:
    """Whether a cut there goes through a word, a number, or a code such as `A4471`."""
    pair = text[max(position - 1, 0) : position + 1]
    is_one_code = len(pair) == 2 and pair.isalnum() and not any(map(is_unspaced, pair))
    return is_one_code or splits_a_word(text, position)
