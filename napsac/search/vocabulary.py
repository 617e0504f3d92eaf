"""The words that some files have, and which of them a query's word may mean. Pure."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import chain

from rapidfuzz import process
from rapidfuzz.distance import OSA

from napsac.search.searchable import Searchable
from napsac.search.terms import (
    STOP_WORDS,
    is_lone_syllable,
    parts_of,
    terms_of,
    terms_of_parts,
)
from napsac.text.folding import fold
from napsac.text.words import is_unspaced

_SHORTEST_RELATIVE = 5
_LONGEST_ENDING = 3
_SHORTEST_PHONE_NUMBER = 7
_LONGEST_WORD = 40
# The shorter a word is, the likelier that one letter away is simply another word.
_LENGTH_FOR_AN_AFFIX = 3
_LENGTH_FOR_A_SWAP = 4
_LENGTH_FOR_ONE_SLIP = 5
_LENGTH_FOR_A_FIRST_LETTER = 7
_LENGTH_FOR_TWO_SLIPS = 9


class Vocabulary:
    def __init__(self, files: Sequence[Searchable]) -> None:
        self._files = files
        # For each term, how many files have it.
        self.holders = Counter(term for file in files for term in (*file.counts, *file.past_terms))
        words = set(chain.from_iterable(file.words for file in files))
        self._compounds = [word for word in words if len(parts_of(word)) > 1]
        # Of `darkMode` these are `dark` and `mode`, and nothing that was joined up.
        self.simple_terms = set(chain.from_iterable(map(terms_of_parts, words)))

    @cached_property
    def _spellings(self) -> dict[str, str]:
        return dict(chain.from_iterable(file.spellings.items() for file in self._files))

    @cached_property
    def _singulars(self) -> dict[str, str]:
        """`invocie` is two slips from `invoices`, but only one from its singular."""
        return {_singular(word): written for word, written in self._spellings.items()}

    def relatives(self, word: str) -> list[str]:
        """Forms that the stemmer keeps apart, and the pairs that hold a lone syllable."""
        if len(terms_of(word)) != 1:
            return []
        (term,) = terms_of(word)
        if is_lone_syllable(term):
            return [other for other in self.simple_terms if term in other]
        if len(term) < _SHORTEST_RELATIVE or not term.isalpha():
            return []
        shortest = max(_SHORTEST_RELATIVE, len(term) - _LONGEST_ENDING)
        shorter = self.simple_terms.intersection(term[:end] for end in range(shortest, len(term)))
        return [*shorter, *(other for other in self.simple_terms if other.startswith(term))]

    def compounds_of(self, terms: set[str]) -> Iterator[str]:
        """The terms of words such as `darkMode` that are made of these terms alone."""
        for word in self._compounds:
            if terms.issuperset(terms_of_parts(word)):
                yield from terms_of(word)

    def same_numbers(self, digits: str) -> list[str]:
        """A phone number is the same with or without its country's code and its first zero."""
        if not is_long_number(digits):
            return [digits] if digits in self.holders else []
        wanted = digits.lstrip("0")
        return [
            term
            for term in filter(is_long_number, self.holders)
            if wanted in term or wanted.endswith(term.lstrip("0"))
        ]

    def are_neighbours(self, first: str, second: str) -> bool:
        """Whether one folded word follows the other in some file."""
        if first not in self._spellings or second not in self._spellings:
            return False
        return any(f" {first} {second} " in file.folded_words for file in self._files)

    def written_apart(self, word: str) -> Iterator[str]:
        """The terms of two neighbouring words that make up this one: `darkmode`, `dark mode`."""
        for cut in range(1, min(len(word), _LONGEST_WORD)):
            first, second = word[:cut], word[cut:]
            cuts_a_number = first[-1].isdigit() and second[0].isdigit()
            if not cuts_a_number and self.are_neighbours(first, second):
                for half in {first, second} - STOP_WORDS:
                    yield from terms_of(half)

    def stand_in(self, word: str) -> str | None:
        """For a folded word that no file has: one that a file does have, as it is written there.

        A number with a slip is another number, so only letters are corrected.
        """
        if any(map(str.isdigit, word)) or is_unspaced(word) or len(word) > _LONGEST_WORD:
            return None
        choices = (
            _near(word, self._spellings, _is_slip)
            or _near(_singular(word), self._singulars, _is_slip)
            or _near(word, self._spellings, _is_affixed)
        )

        def nearest_then_commonest(choice: str) -> tuple[int, int, str]:
            holders = sum(self.holders[term] for term in terms_of(choice))
            return choices[choice], -holders, fold(choice)

        return min(choices, key=nearest_then_commonest, default=None)


def is_long_number(word: str) -> bool:
    """As long as a phone or account number, which no other number equals by chance."""
    return word.isdigit() and len(word.lstrip("0")) >= _SHORTEST_PHONE_NUMBER


def _singular(word: str) -> str:
    return re.sub("ies$", "y", word).removesuffix("s")


def _near(
    typed: str, spellings: dict[str, str], may_be_meant: Callable[[str, str], bool]
) -> dict[str, int]:
    """Words as they are written, each with its number of slips from the typed one."""
    near = process.extract(typed, spellings.keys(), scorer=OSA.distance, score_cutoff=2, limit=None)
    return {spellings[word]: int(slips) for word, slips, _ in near if may_be_meant(typed, word)}


def _is_slip(typed: str, word: str) -> bool:
    length = max(len(typed), len(word))
    # Either may be empty: the singular of the s in "Mara's" is, and so is a folded accent.
    same_start = typed[:1] == word[:1]
    if word in STOP_WORDS or any(map(str.isdigit, word)):
        return False
    if OSA.distance(typed, word) > 1:
        return len(typed) >= _LENGTH_FOR_TWO_SLIPS and same_start
    if sorted(typed) == sorted(word):
        return length >= _LENGTH_FOR_A_SWAP
    return length >= (_LENGTH_FOR_ONE_SLIP if same_start else _LENGTH_FOR_A_FIRST_LETTER)


def _is_affixed(typed: str, word: str) -> bool:
    """Hebrew and Arabic write "the", "in" and "my" as a letter or two on the word."""
    if typed.isascii() or min(len(typed), len(word)) < _LENGTH_FOR_AN_AFFIX:
        return False
    return typed in word or word in typed
