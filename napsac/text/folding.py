"""Folding text, so that spellings of one thing compare as equal."""

import re
import unicodedata

import regex

INVISIBLE = regex.compile(r"\p{Default_Ignorable_Code_Point}")
# Accents, the vowel marks that writers of these scripts mostly leave out, and Arabic's stretching
# stroke. Marks that spell other scripts' letters stay.
_OPTIONAL_MARKS = regex.compile(
    r"(?V1)[\u0300-\u036f\u0640[\p{Mn}&&[\p{scx=Arabic}\p{scx=Hebrew}\p{scx=Syriac}]]]"
)
_POINTING = regex.compile(r"(?<=[\p{Greek}\p{Hebrew}])\p{Mn}+|[\u0640\u064b-\u0652]")
_FOREIGN_DIGIT = re.compile(r"(?![0-9])\d")
_PLAIN_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "æ": "ae", "œ": "oe", "’": "'"})
# Letters that are typed in more than one way, and the separators of thousands and decimals.
_ARABIC_VARIANTS = str.maketrans("ٱىیکة\u066c\u066b", "اييكه,.")


def caseless(text: str) -> str:
    """For an exact match in any letter case. Turkish pairs İ with i, and I with ı."""
    return unicodedata.normalize("NFC", text.casefold().replace("i\u0307", "i").replace("ı", "i"))


def without_pointing(text: str) -> str:
    """Without marks that change no word: Greek capitals drop theirs, and vowels are optional."""
    bare = _POINTING.sub("", unicodedata.normalize("NFD", text))
    return unicodedata.normalize("NFC", bare)


def fold(text: str) -> str:
    """For a loose match: without case, accents, vowel marks and what cannot be seen."""
    if text.isascii():
        return text.lower()
    decomposed = unicodedata.normalize("NFKD", INVISIBLE.sub("", text))
    bare = _FOREIGN_DIGIT.sub(lambda digit: str(int(digit[0])), _OPTIONAL_MARKS.sub("", decomposed))
    return caseless(bare).translate(_PLAIN_LETTERS).translate(_ARABIC_VARIANTS)
