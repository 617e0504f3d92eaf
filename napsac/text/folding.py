"""Folding text, so that spellings which differ only in case or accents compare as equal."""

import re
import unicodedata

CJK = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff"


def caseless(text: str) -> str:
    """For comparing in any letter case. Turkish pairs İ with i, and I with ı."""
    return unicodedata.normalize("NFC", text.casefold().replace("i\u0307", "i").replace("ı", "i"))


def fold(text: str) -> str:
    """Lower-case and drop accents. Marks that spell other scripts' letters stay."""
    if text.isascii():
        return text.lower()
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.casefold()))
    return unicodedata.normalize("NFC", bare.lower()).translate(_PLAIN_LETTERS)


_PLAIN_LETTERS = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe", "’": "'"}
)
