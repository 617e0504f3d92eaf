"""Where words begin and end, in any script."""

import re
import unicodedata
from itertools import pairwise

import regex

from napsac.text.folding import INVISIBLE

# Complex_Context is Unicode's name for Thai, Lao, Khmer, Burmese and their kin.
_UNSPACED = (
    r"[[\p{Han}\p{Hiragana}\p{Katakana}ー\p{Hangul}\p{Line_Break=Complex_Context}]&&[\p{L}\p{M}]]"
)
_LETTER = rf"[[\p{{L}}\p{{N}}]--{_UNSPACED}]"
_WORD = regex.compile(rf"(?V1){_UNSPACED}++|{_LETTER}[{_LETTER}\p{{M}}]*+")
_ASCII_WORD = re.compile("[A-Za-z0-9]+")
_IS_UNSPACED = regex.compile(rf"(?V1){_UNSPACED}")
# A character with its marks, and with the vowels that Thai and Lao write before or after it.
_SYLLABLE = regex.compile(r"[เ-ไເ-ໄ]?\X[ะาະາ]*+")
# Between two letters, or inside a number such as 6.5 or 1,200.
_INSIDE_A_WORD = regex.compile(
    rf"(?V1)(?<=[[\p{{L}}\p{{M}}]--{_UNSPACED}])[[\p{{L}}\p{{M}}]--{_UNSPACED}]"
    r"|(?<=\d)[.,]?\d|(?<=\d[.,])\d"
)


def words_in(text: str) -> list[str]:
    """As they are written. In a script without spaces, a whole run counts as one."""
    if text.isascii():
        return _ASCII_WORD.findall(text)
    return _WORD.findall(unicodedata.normalize("NFKC", INVISIBLE.sub("", text)))


def splits_a_word(text: str, position: int) -> bool:
    """Whether a cut there goes through a word or a number. Without spaces, no cut is known to."""
    return bool(_INSIDE_A_WORD.match(text, position))


def is_unspaced(word: str) -> bool:
    return bool(_IS_UNSPACED.match(word))


def syllables_of(word: str) -> list[str]:
    """Of a word in a script without spaces."""
    return _SYLLABLE.findall(word)


def syllable_pairs(word: str) -> list[str]:
    """Where no spaces show the words, overlapping pairs of syllables stand in for them."""
    return ["".join(pair) for pair in pairwise(syllables_of(word))] or [word]
