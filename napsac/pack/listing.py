"""Naming many things in one warning."""

from collections.abc import Iterable

from napsac.text.plain import shorten

_MOST_CHARACTERS = 1000


def listing(names: Iterable[str], separator: str = ", ") -> str:
    return shorten(separator.join(names), _MOST_CHARACTERS)
