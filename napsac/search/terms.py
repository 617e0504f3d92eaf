"""From text to the terms that a search compares, in any script."""

import re
import threading
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, pairwise

import regex
import snowballstemmer

from napsac.search.dates import take_dates
from napsac.text.folding import fold
from napsac.text.words import is_unspaced, syllable_pairs, syllables_of, words_in

STOP_WORDS = frozenset(
    re.findall(
        r"\w+",
        "a about am an and any are as at be been but by can could did do does for from had has "
        "have how i if in into is it its me my of on or our s should so t than that the their "
        "them there these they this to us was we were what when where which who whom why will "
        "with would you your",
    )
)
# A question says "did we choose" where the note says "chose", and no stemmer joins the two.
_IRREGULAR_FORMS = {
    form: base
    for group in re.findall(
        r"\S+",
        "begin/began/begun break/broke/broken bring/brought build/built buy/bought child/children "
        "choose/chose/chosen drive/drove/driven eat/ate/eaten find/found fly/flew/flown "
        "forget/forgot/forgotten freeze/froze/frozen give/gave/given grow/grew/grown hold/held "
        "keep/kept know/knew/known lead/led leave/left lose/lost make/made meet/met pay/paid "
        "person/people run/ran say/said sell/sold send/sent speak/spoke/spoken spend/spent "
        "take/took/taken teach/taught tell/told think/thought win/won write/wrote/written",
    )
    for base, *forms in [group.split("/")]
    for form in forms
}
_LONGEST_STEMMED = 40
_FEWEST_GROUPED_DIGITS = 6

_ARABIC_ARTICLE = re.compile("^(?:[وبفك]?ال|لل)(?=...)")
# In Japanese, a kanji with only kana around it is a word, or the stem of one.
_LONE_KANJI = regex.compile(r"(?<!\p{Han})\p{Han}(?!\p{Han})")
_INNER_BOUNDARY = regex.compile(
    r"(?V1)(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})|(?<=\p{L})(?=\d)|(?<=\d)(?=\p{L})"
)
_PUNCTUATED = re.compile(r"(?<![^\W_])[^\W_]++(?:[-‐–_.][^\W_]++)++")
_THOUSANDS = re.compile(r"(?<!\d)\d{1,3}(?:,\d\d){0,3}(?:[,.' ]\d{3}(?!\d))++")
_DIGIT_GROUPS = re.compile(r"(?<!\d)\d++(?:[-‐–./() ]{1,3}\d++)++")
_DIGIT = re.compile(r"\d")

_stemmer = snowballstemmer.stemmer("english")
_stemming = threading.Lock()


def is_lone_syllable(word: str) -> bool:
    return is_unspaced(word) and len(syllables_of(word)) == 1


@lru_cache(maxsize=100_000)
def terms_of(word: str) -> tuple[str, ...]:
    """A word's stem. In a script without spaces, its pairs of syllables."""
    word = fold(word)
    if not is_unspaced(word):
        return (_stem(word),) if word else ()
    syllables = syllables_of(word)
    if len(syllables) < 2:
        return (word,)
    # A Thai syllable of three characters is often a word by itself.
    long_syllables = (syllable for syllable in syllables if len(syllable) >= 3)
    return (*syllable_pairs(word), *long_syllables, *_LONE_KANJI.findall(word))


def _stem(word: str) -> str:
    if not (word.isascii() and word.isalpha() and len(word) < _LONGEST_STEMMED):
        return _ARABIC_ARTICLE.sub("", word)
    with _stemming:
        return str(_stemmer.stemWord(_IRREGULAR_FORMS.get(word, word)))


@lru_cache(maxsize=100_000)
def parts_of(word: str) -> tuple[str, ...]:
    """`darkMode` is `dark` and `Mode`, and `ops412` is `ops` and `412`."""
    return tuple(_INNER_BOUNDARY.split(word))


def terms_of_parts(word: str) -> list[str]:
    return [term for part in parts_of(word) for term in terms_of(part)]


def joined_terms(parts: list[str]) -> Iterator[str]:
    """Neighbours as one word, by twos, by threes and all together: `Wi-Fi` is also `wifi`."""
    for size in sorted({2, 3, len(parts)} - {0, 1}):
        for start in range(len(parts) - size + 1):
            group = parts[start : start + size]
            # 1.5 is not 15.
            joins_digits = any(a[-1].isdigit() and b[0].isdigit() for a, b in pairwise(group))
            if not joins_digits and not any(map(is_unspaced, group)):
                yield from terms_of("".join(group))


def grouped_numbers(text: str) -> dict[str, str]:
    """The digits of each number written in groups, such as 12,500 or a phone number."""
    # +44 (0)20 is dialled without that zero.
    groups = {found: _digits(found.replace("(0)", "")) for found in _DIGIT_GROUPS.findall(text)}
    long_numbers = {
        found: digits for found, digits in groups.items() if len(digits) >= _FEWEST_GROUPED_DIGITS
    }
    amounts = {found: _digits(found) for found in _THOUSANDS.findall(text)}
    return long_numbers | amounts


def _digits(text: str) -> str:
    return "".join(_DIGIT.findall(text))


def terms_in(text: str) -> list[str]:
    return list(chain.from_iterable(map(terms_of, words_in(text))))


def other_terms_in(text: str) -> list[str]:
    """What the same things are called when they are split, joined or dated in another way."""
    terms: list[str] = []
    for word in words_in(text):
        if len(parts := parts_of(word)) > 1:
            split = chain(terms_of_parts(word), joined_terms(list(parts)))
            terms += [term for term in split if term not in terms_of(word)]
    for name in _PUNCTUATED.findall(text):
        terms += joined_terms(words_in(name))
    dates, rest = take_dates(fold(text))
    terms += chain.from_iterable(date.terms_held() for date in dates)
    terms += set(grouped_numbers(rest).values())
    return terms
