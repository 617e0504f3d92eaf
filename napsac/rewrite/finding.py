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
from napsac.text.folding import INVISIBLE, caseless, fold, without_pointing
from napsac.text.words import is_unspaced, splits_a_word, words_in

# After a whole word, these make another: `don't`, `C++`.
_MAKES_ANOTHER_WORD = re.compile(r"(?<=n)'t\b|(?<=\w)(?:\+\+|#)(?!\w)")
# Korean has spaces, but a title and particles stand on the word without one.
_HANGUL = "[가-힣]"
_KOREAN_ENDING = re.compile(
    "(?:씨|님|네|은|는|이|가|을|를|의|와|과|도|만|에|게|서|께|한테|으?로|랑|하고|부터|까지|보다|처럼|"
    f"야|아|다|예요|입니다)*+(?!{_HANGUL})"
)
# What Markdown, or a comment in code, puts between two words that a line break parts.
_AT_A_LINE_BREAK = re.compile(r"^[\s>#/]++|\\$|<br ?/?>")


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
            if self.inside_words or _is_whole(whole, start, end):
                first, last = (bisect_right(line_starts, at) for at in (start, end - 1))
                yield from range(first, last + 1)

    @cached_property
    def _pattern(self) -> str:
        """A line can break after a hyphen, and in a script without spaces between any letters."""
        text = self._comparable
        return "".join(
            re.escape(char) + (" ?" if _may_break(char, text[at:]) else "")
            for at, char in enumerate(text, 1)
        )

    def is_spelled_otherwise_in(self, text: str) -> bool:
        """With other accents or punctuation: `José` for `Jose`, `Dr Lee` for `Dr. Lee`."""
        words = "[\\W_]*".join(map(re.escape, words_in(fold(self.text))))
        alike = (line for line in text.split("\n") if re.search(rf"\b{words}\b", fold(line)))
        return bool(words) and not all(map(self.is_in, alike))

    def may_run_past(self, line: str) -> bool:
        """Whether a line, seen without its neighbours, ends or opens with some of its words."""
        words, wanted = _comparable(_as_shown(line)).split(), self._comparable.split()
        return any(
            words[-cut:] == wanted[:cut] or words[: len(wanted) - cut] == wanted[cut:]
            for cut in range(1, len(wanted))
        )


def _may_break(char: str, rest: str) -> bool:
    if char == "-":
        return rest[:1].isalpha()
    return is_unspaced(char) and is_unspaced(rest)


def _comparable(text: str) -> str:
    visible = INVISIBLE.sub("", text).replace("’", "'")
    return " ".join(caseless(without_pointing(visible)).split())


def _as_shown(line: str) -> str:
    """A kept version is Markdown, where marks can stand between words."""
    return text_of(parse_inline(_AT_A_LINE_BREAK.sub(" ", line), {}))


def _header_value(line: str) -> str:
    """Without YAML's quotes and escapes."""
    return ", ".join(list_items(line.partition(": ")[2]))


def _is_whole(text: str, start: int, end: int) -> bool:
    if _is_inside(text, start) or _is_inside(text, end) or _MAKES_ANOTHER_WORD.match(text, end):
        return False
    opens_inside = re.fullmatch(f"{_HANGUL}{{2}}", text[max(start - 1, 0) : start + 1])
    ends_in_korean = re.fullmatch(_HANGUL, text[end - 1])
    return not opens_inside and (not ends_in_korean or bool(_KOREAN_ENDING.match(text, end)))


def _is_inside(text: str, position: int) -> bool:
    """Whether a cut there goes through a word, a number, or a code such as `A4471`."""
    pair = text[max(position - 1, 0) : position + 1]
    is_one_code = len(pair) == 2 and pair.isalnum() and not any(map(is_unspaced, pair))
    return is_one_code or splits_a_word(text, position)
