"""What a query asks of some files: its terms, how telling each is, and what none has. Pure."""

import math
import re
from collections.abc import Iterable, Sequence
from itertools import chain, pairwise
from typing import NamedTuple

from napsac.search.dates import Date, month_terms, take_dates
from napsac.search.searchable import Searchable, Spelling, Text, Weights, literal, loose, tidy
from napsac.search.terms import (
    STOP_WORDS,
    grouped_numbers,
    joined_terms,
    parts_of,
    terms_in,
    terms_of,
    terms_of_parts,
)
from napsac.search.vocabulary import Vocabulary, is_long_number
from napsac.text.folding import fold
from napsac.text.words import words_in

# How much a term counts, beside a word as it was typed.
_RELATIVE_SHARE = 0.4
_DATE_SHARE = 2.0
_AMOUNT = re.compile(r"(?<![\w.,])[0-9]{1,3}(?:[,.][0-9]{3})++(?![.,]?\w)")


class Occurrence(NamedTuple):
    """The whole query, found as a substring."""

    text: Text
    needle: str
    spelling: Spelling
    # False for a lone word, which may be inside another.
    is_phrase: bool


class Query:
    def __init__(self, text: str, files: Sequence[Searchable]) -> None:
        self._words = words_in(text)
        self._literal = literal(tidy(text))
        # Loosened, `->` or `|=` would be found nearly everywhere.
        self._loose = loose(tidy(text)) if self._words else ""
        self._is_one_word = len(self._words) == 1 and fold(self._words[0]) == self._literal
        self._vocabulary = Vocabulary(files)
        self._shares: Weights = {}
        # The words that no file has, as typed: those with nothing near, and those replaced.
        self.absent: list[str] = []
        self.stand_ins: dict[str, str] = {}

        dates, rest = take_dates(self._literal)
        in_dates = self._ask_for_dates(dates)
        # Words that a file has in another guise, and that are therefore not absent.
        in_other_guise = in_dates | self._ask_for_numbers(rest) | self._ask_for_joined_words()
        unmatched = []
        for word, typed in _telling_words(text).items():
            share = _RELATIVE_SHARE if word in in_dates else 1.0
            if not self._ask_for(word, share) and word not in in_other_guise:
                unmatched.append(typed)
        # A query that stands in some file just as typed has no slip in it.
        stands_as_typed = bool(unmatched) and any(map(self.is_in, files))
        for typed in unmatched:
            if not self._ask_for_parts(typed) and not stands_as_typed:
                self._ask_for_stand_in(typed)
        self._add(self._vocabulary.compounds_of(set(terms_in(text))), _RELATIVE_SHARE)
        self.weights = {
            term: share * _rarity(self._vocabulary.holders[term], len(files))
            for term, share in self._shares.items()
        }
        # What was typed, as opposed to relatives of it, guesses, and the pieces of a date.
        self.main_terms = {term for term, share in self._shares.items() if share >= 1}

    def _add(self, terms: Iterable[str], share: float = 1.0) -> bool:
        """Ask for those of the terms that some file has. False if there are none."""
        held = [term for term in terms if term in self._vocabulary.holders]
        for term in held:
            self._shares[term] = max(share, self._shares.get(term, 0))
        return bool(held)

    def _ask_for_dates(self, dates: list[Date]) -> set[str]:
        """Returns the query's words that belong to a date which some file has."""
        found = set()
        for date in dates:
            if self._add(date.terms_asked(), _DATE_SHARE):
                found.update(words_in(date.text))
        return found

    def _ask_for_numbers(self, text: str) -> set[str]:
        """Returns the query's words that belong to a number which some file has."""
        found = set()
        for number, digits in grouped_numbers(text).items():
            if self._add(self._vocabulary.same_numbers(digits)):
                found.update(words_in(number))
        return found

    def _ask_for_joined_words(self) -> set[str]:
        """`wi-fi` and `wi fi` find `wifi`. Returns the query's words that were found so."""
        runs = [words_in(run) for run in self._literal.split()]
        neighbours = pairwise(chain.from_iterable(runs))
        pairs = [[first, second] for first, second in neighbours if first not in STOP_WORDS]
        found = set()
        for words in runs + pairs:
            is_possessive = words[-1:] == ["s"]
            # `WiFi` is found by its parts, and must not count twice.
            joined = self._vocabulary.simple_terms.intersection(joined_terms(words))
            if not is_possessive and self._add(joined, _RELATIVE_SHARE):
                found.update(words)
        return found

    def _ask_for(self, word: str, share: float = 1.0) -> bool:
        if word.isdigit():
            return self._add(self._vocabulary.same_numbers(word), share)
        self._add(self._vocabulary.relatives(word), _RELATIVE_SHARE)
        has_month = self._add(month_terms(word), _RELATIVE_SHARE)
        return self._add(terms_of(word), share) or has_month

    def _ask_for_parts(self, word: str) -> bool:
        """Only where they stand together in a file, or `GitHub` would find every `git`."""
        if self._add(self._vocabulary.written_apart(fold(word))):
            return True
        parts = [fold(part) for part in parts_of(word)]
        # An account number is typed in one piece with its letters, and written in groups.
        if any(self._ask_for(part) for part in parts if is_long_number(part)):
            return True
        stand_together = any(self._vocabulary.are_neighbours(*pair) for pair in pairwise(parts))
        return stand_together and self._add(terms_of_parts(word))

    def _ask_for_stand_in(self, word: str) -> None:
        if stand_in := self._vocabulary.stand_in(fold(word)):
            self.stand_ins[word] = stand_in
            # It is a guess, so it must not outweigh the words that are certain.
            self._add(terms_of(stand_in), _RELATIVE_SHARE)
        elif not self._vocabulary.relatives(fold(word)):
            self.absent.append(word)

    def occurrence(self, file: Searchable) -> Occurrence | None:
        for needle, spelling, is_phrase in (
            (self._literal, literal, not self._is_one_word),
            (self._loose, loose, len(self._words) > 1),
        ):
            for text in (file.readable, file.written):
                if needle and needle in text.respelled(spelling):
                    return Occurrence(text, needle, spelling, is_phrase)
        return None

    def is_in(self, file: Searchable) -> bool:
        """Whether the whole query is somewhere in the file or its path."""
        return self._is_in_path(file) or self.occurrence(file) is not None

    def is_phrase_in(self, file: Searchable) -> bool:
        if self._is_one_word:
            return False
        found = self.occurrence(file)
        return self._is_in_path(file) or (found is not None and found.is_phrase)

    def _is_in_path(self, file: Searchable) -> bool:
        return bool(self._literal) and self._literal in fold(file.path)


def _telling_words(text: str) -> dict[str, str]:
    """The words as typed, by their folded form. Common ones count only if there is no other.

    An amount such as 12,500 is one word.
    """
    amounts = {re.sub("[,.]", "", amount): amount for amount in _AMOUNT.findall(text)}
    typed = {fold(word): word for word in words_in(_AMOUNT.sub(" ", text))} | amounts
    return {word: typed[word] for word in typed if word not in STOP_WORDS} or typed


def _rarity(holders: int, files: int) -> float:
    """BM25's inverse document frequency."""
    return math.log(1 + (files - holders + 0.5) / (holders + 0.5))
