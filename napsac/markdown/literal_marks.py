"""Marks that CommonMark reads as markup, but that belong to a path, a name or a formula.

A mark that is taken for text stays on the page and comes back as typed. So a wrong call here
costs a style, and never a character.
"""

import re
from typing import NamedTuple

# Backslashes before a character that never needs escaping, as in `\\nas01\.ssh` or `\(x\)`.
# After a digit or `www`, an escaped dot may be what keeps a list or a link from starting.
PLAIN_BACKSLASHES = (
    r"""(?<!\\)\\++(?=[^\W_]|["%'(,/;?@^{}])"""
    r"|(?<![\\0-9])(?<!www)\\++(?=[.)])"
)
# As in `C:\Users\<name>` or `%APPDATA%\<app>`. That backslash is the path's own, and no escape.
PLACEHOLDER_IN_A_PATH = re.compile(r"(?:\b[A-Za-z]:|\w%|\\(?!_)[\w.$][\w.$ ()-]{0,80}+)\\<")
# How much of the text between two marks is looked at, from each end.
REACH = 80

_ENDS_AN_OPERAND = re.compile(r"[A-Za-z0-9)\]]")
_STARTS_AN_OPERAND = re.compile(r"[A-Za-z0-9(]")
_JOINS_WHAT_FOLLOWS = re.compile(r"[A-Za-z0-9)\]}/\\.^=$|@]")
_JOINS_WHAT_PRECEDES = re.compile(r"[A-Za-z0-9/\\({]|\.[A-Za-z0-9]")
_STARTS_NO_PHRASE = re.compile(r"[/\\)\]{},;:?+=^|]|\.(?!\.)|_[a-z]")
_ENDS_NO_PHRASE = re.compile(r"[/\\(\[{^=-]")
_LETTERS = re.compile(r"[A-Za-z]{2,}")
_SYMBOLS = re.compile(r"[ -/:-@\[-`{-~]+")
_ONE_WORD = re.compile(r"[^\s*`\[]+")
_OPENS_WITH_A_NAME = re.compile(r"[A-Za-z0-9]+_|[a-z]+(?:[A-Z/(]|\.[a-z]{2})")
# Programmers add an underscore to a name that the language has taken.
_ENDS_WITH_A_NAME = re.compile(r"(?:\w_\w+|\s(?:class|type|id|from|lambda|filter|input))\Z")
_FOLLOWS_A_NAME = re.compile(r"""["'][\])]""")  # row['_id_']
_SLASHES = ("/", "\\")


class MarkPair(NamedTuple):
    """Two runs of `*` or `_` that CommonMark pairs, and the text around them."""

    before: str  # one character
    opening: str
    inner: str
    closing: str
    after: str  # two characters


def is_text(pair: MarkPair, *, is_double: bool) -> bool:
    """Whether the marks are the author's own characters, and not emphasis."""
    is_blanked_out = min(len(pair.opening), len(pair.closing)) > 3
    if is_blanked_out and not _LETTERS.fullmatch(pair.inner):
        return True  # ****1234 or 5678****
    if pair.opening[0] == "_":
        return _is_name(pair) or _is_inside_a_token(pair)
    if is_double:
        return _is_power(pair) or _is_deep_glob(pair)
    return _is_inside_a_token(pair)


def _is_inside_a_token(pair: MarkPair) -> bool:
    """As in `a*b*c`, `*.py,*.js`, `COUNT(*) + SUM(*)` or `V^{F}_{K} + x_{i}`."""
    return bool(
        _JOINS_WHAT_FOLLOWS.match(pair.before)
        or _STARTS_NO_PHRASE.match(pair.inner)
        or _ENDS_NO_PHRASE.match(pair.inner[-1])
        or _JOINS_WHAT_PRECEDES.match(pair.after)
        or _SYMBOLS.fullmatch(pair.inner)
        or pair.before == pair.inner[0]  # "*" or "*"
    )


def _is_name(pair: MarkPair) -> bool:
    """As in `_admin_`, `__init__`, or `_cache_dir and class_`."""
    if _ONE_WORD.fullmatch(pair.inner):
        return True
    if _OPENS_WITH_A_NAME.match(pair.inner) or _FOLLOWS_A_NAME.match(pair.after):
        return True
    if pair.before in ("%", "_", "\\"):
        return True  # LIKE '%_x_%' or C:\__old__
    return pair.inner[0].islower() and bool(_ENDS_WITH_A_NAME.search(pair.inner))


def _is_power(pair: MarkPair) -> bool:
    """As in `x**2 + y**2`, but not `un**believ**able`."""
    between_operands = _ENDS_AN_OPERAND.match(pair.before) and _STARTS_AN_OPERAND.match(pair.after)
    return bool(between_operands) and not _LETTERS.fullmatch(pair.inner)


def _is_deep_glob(pair: MarkPair) -> bool:
    """As in `src/**/test/**` or `**/cache/**`, but not `**/help**`."""
    starts, ends = pair.inner.startswith(_SLASHES), pair.inner.endswith(_SLASHES)
    if starts and (ends or pair.before in _SLASHES):
        return True
    return ends and (pair.before in _SLASHES or pair.after.startswith(_SLASHES))
