"""The amount that opens a note's text, as people and models type it. Pure.

A price parser finds some number anywhere in a text, and picks a meaning for `1.200`. A total
needs the opposite: only the opening amount, in any unit, and a reason where that is in doubt.
"""

import re
from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

NO_FIGURE = "no figure opens it"
AMBIGUOUS = "its figure can be read in two ways"
NOT_ONE_FIGURE = "it opens with a range or a calculation"

# Each line is a unit, then its other spellings. `$` and `¥` are several countries' money, and
# `pounds` and `m` several things, so they are never added to another spelling.
_CURRENCY_SPELLINGS = """
€ eur euro euros
$ dollar dollars bucks
£ gbp quid
₹ inr
USD usd us$
CAD c$ ca$
AUD a$ au$
NZD nz$
BRL r$
CHF chf
PLN zł
CZK kč
JPY yen 円
kr kr
Rs rs rupees
₽ руб рублей
₩ 원
元 块
"""
_MEASURE_SPELLINGS = """
seconds s sec secs second
minutes min mins minute minuten minutos minuti минут 分钟 分
hours h hr hrs hour std stunde stunden heure heures hora horas час часа часов
days day
km kms kilometre kilometres kilometer kilometers
metres metre meter meters
miles mi mile
kg kgs kilo kilos kilogram kilograms
g gram grams
mg milligram milligrams
lb lbs
ft foot feet
litres l litre liter liters
ml
kcal
calories calorie
steps step schritte pasos шагов 步 歩
% percent
"""
_CODES = (
    "AED ARS AUD BGN BRL CAD CHF CLP CNY COP CZK DKK EGP EUR GBP HKD HUF IDR ILS INR ISK JPY KES "
    "KRW MAD MXN MYR NGN NOK NZD PHP PKR PLN RMB RON RUB SAR SEK SGD THB TRY TWD UAH USD VND ZAR"
)
_SCALES = {
    "hundred": 10**2,
    **dict.fromkeys(("k", "thousand", "grand", "tsd"), 10**3),
    **dict.fromkeys(("lakh", "lakhs"), 10**5),
    **dict.fromkeys(("m", "mm", "mn", "mio", "million", "millions", "millionen"), 10**6),
    **dict.fromkeys(("crore", "crores"), 10**7),
    **dict.fromkeys(("b", "bn", "mrd", "billion"), 10**9),
}
# As in `€5 m` and `€18 Grand Hotel`.
_MAY_BE_NO_SCALE = re.compile(r"\s(?:\w|grand|hundred|(?!Mio|Mrd|Tsd|Millionen)[A-Z]\w+)")
# After a number these begin the rest of the sentence. Any other word says what was counted.
_NO_UNIT = re.compile(
    "a|after|again|an|and|as|at|before|but|by|during|each|for|from|in|including|last|of|on|or|"
    "over|per|so|the|this|to|today|tonight|total|via|while|with|without|x|yesterday"
)


def _by_spelling(table: str) -> dict[str, str]:
    rows = [line.split() for line in table.strip().split("\n")]
    return {spelling: row[0] for row in rows for spelling in row}


_CURRENCIES, _MEASURES = _by_spelling(_CURRENCY_SPELLINGS), _by_spelling(_MEASURE_SPELLINGS)
_CURRENCY = (
    rf"(?:[A-Z]{{0,2}}[$¢£¥֏৳฿₠-₿円元块원]|(?:{_CODES.replace(' ', '|')}"
    r"|(?i:euros?|eur|dollars?|bucks|quid|usd|gbp|chf|inr|yen|zł|kč|kr|rs|rupees|руб|рублей)|RM|Rp)(?![^\W\d]))"
)
_FIGURE = re.compile(
    rf"""(?P<sign>[-−–+])? (?: (?P<before>{_CURRENCY}) (?:(?<=[rs])\.)? \s? )? (?P<late_sign>[-−])?
    (?P<number> \d++ (?: [.,'’]\d++ | \s\d{{3}}(?![^\W\d]|\d) )*+ | \.\d++ ) (?: [.,][-–](?!\d) )?
    (?: (?P<gap>\s?) (?P<scale>(?i:{"|".join(_SCALES)})) (?![\w&'’-]) (?: \.(?=\s?{_CURRENCY}) )? )?
    (?: \s? (?P<after>{_CURRENCY}) (?!\d)
      | (?P<word_gap>[\s-]?) (?P<word>%|分钟|[分步歩]|°?[^\W\d_]+(?:-ups?)?) )?
    """,
    re.VERBOSE,
)
# A number's whole part and its fraction, in each way of grouping digits.
_NUMBERS = [
    re.compile(form)
    for form in (
        r"([1-9]\d{0,2}(?:,\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.(\d+))?",  # 1,200.20; 1,20,000
        r"([1-9]\d{0,2}(?:\.\d{3})+)(?:,(\d+))?",  # 1.200,20
        r"([1-9]\d{0,2}(?:[\s'’]\d{3})+)(?:[.,](\d+))?",  # 1 200,20; 1'200.20
        r"(\d*)(?:[.,](\d+))?",
    )
]
_THOUSANDS_OR_FRACTION = re.compile(r"[1-9]\d{0,2}\.\d{3}")
_DECIMAL_COMMA = re.compile(r"0,\d|\d+,\d\d?(?![\d,])")
_EITHER_COMMA = re.compile(r"[1-9]\d{0,2},\d{3}(?![\d,.])")
_MOST_DIGITS = 18
_HOURS_AND_MINUTES = re.compile(
    r"(\d{1,4}) ?(?:hours?|hrs?|h)"
    r"(?:([0-5]\d)\b(?![.,:]\d)|,? ?(?:and )?([0-5]?\d) ?(?:minutes?|mins?|m)\b)"
)
# A unit that is often followed by its fraction, as in `5 ft 10` and `2 lb 3 oz`, and theirs.
_SMALLER_UNITS = {
    **dict.fromkeys(("days", "hours", "minutes"), ("hours", "minutes", "seconds")),
    **dict.fromkeys(("ft", "lb", "st", "stone"), ("lb", "oz")),
    **dict.fromkeys(("km", "metres", "m"), ("metres", "m", "cm")),
    "kg": ("g",),
    "litres": ("ml",),
}
_AND_A_HALF = re.compile(r" (?:and a (?:half|quarter)|y medi[ao]|et demie?|e mezz[ao])\b")
_CENTS = re.compile(
    r"\s\d\d(?:\s?(?:cents?|pence|c|p)\b|(?!\s?[\w%]|[.,:]\d))|\s\d\d (?:for|to|at|on) "
)
# Goes on as a date, a time, a fraction or an open end: 12/25, 10:30, 5-10, 1 1/2, 20+, 18?
_GOES_ON = re.compile(r"[-–—/:*_`€$£]?\d|\s\d+/\d|[+?]|[-–](?:\s|$)")
_JOINER = re.compile(r"\s?([-–—~+*×=]|(?<=\s)/|\.{2,3}|…|x(?![a-z])|(?:to|or|plus|minus|bis)\b)\s?")
_ORDINAL_OR_TIME = re.compile(
    r"nd|rd|th|[ap]m|o|[¼-¾⅐-⅞²³].*|may|june?|july?|sept?|jan|feb|mar|apr|aug|oct|nov|dec|"
    r"january|february|march|april|august|september|october|november|december"
)
_YEAR = re.compile(r"20[123]\d")
# `12.04. Lunch` opens with a day.
_DAY_AND_MONTH = re.compile(r"[0-3]?\d\.[01]?\d\.(?![.\d])")
# Thousands and millions in other languages. `mil` is either.
_OTHER_SCALE = re.compile(r"mil|mila|mille|mln|milliarden?|tys|tn|trillion|тыс|млн|млрд")
_ESCAPE = re.compile(r"\\(?=[!-/:-@\[-`{-~])")
_LINK = re.compile(r"^\[([^\[\]]*)\]\([^()]*\)")
# Emphasis and code marks. Between two digits or two spaces, a star multiplies.
_MARK = re.compile(r"((?<=\d)[*_`]+(?=\d)|(?<= )\*(?= ))|[*_`]+")
_LONGEST_OPENING = 200


class Figure(NamedTuple):
    amount: Decimal | None
    unit: str = ""
    doubt: str = ""  # why there is no amount


def read_figure(text: str) -> Figure:
    text = _LINK.sub(r"\1", _MARK.sub(r"\1", _ESCAPE.sub("", text[:_LONGEST_OPENING])))
    text = text.replace("￥", "¥")
    if time := _HOURS_AND_MINUTES.match(text):
        figure = Figure(Decimal(int(time[1]) * 60 + int(time[2] or time[3])), "minutes")
        rest = text[time.end() :]
    else:
        figure, rest = _opening(text)
    if figure.amount is None:
        return figure
    if _is_first_of_two(figure, rest):
        return Figure(None, doubt=NOT_ONE_FIGURE)
    is_unclear = _has_a_fraction(figure, rest) or _GOES_ON.match(rest)
    return Figure(None, doubt=AMBIGUOUS) if is_unclear else figure


def read_figures(texts: Sequence[str]) -> list[Figure]:
    """The figures of one journal. Beside `2,5 kg`, `1,200 kg` may be either; `€1,200` cannot."""
    figures = list(map(read_figure, texts))
    measures = [
        (at, figure.unit, texts[at].lstrip("*_`+-"))
        for at, figure in enumerate(figures)
        if figure.amount is not None and "," in texts[at] and not _is_money(figure.unit)
    ]
    with_decimal_comma = {unit for _, unit, text in measures if _DECIMAL_COMMA.match(text)}
    for at, unit, text in measures:
        if unit in with_decimal_comma and _EITHER_COMMA.match(text):
            figures[at] = Figure(None, doubt=AMBIGUOUS)
    return figures


def _is_money(unit: str) -> bool:
    return re.fullmatch(_CURRENCY, unit) is not None


def unit_named(word: str) -> str:
    """The usual spelling of a unit."""
    return _MEASURES.get(word.lower(), word.lower())


def write_figure(amount: Decimal, unit: str) -> str:
    if re.fullmatch(r"[A-Z]{0,2}[$£¥₠-₿]", unit):
        return f"{'-' if amount < 0 else ''}{unit}{amount.copy_abs():,f}"
    return f"{amount:,f} {unit}".rstrip()


def _opening(text: str) -> tuple[Figure, str]:
    """The first amount, and the text after it."""
    found = _FIGURE.match(text)
    if not found:
        return Figure(None, doubt=NO_FIGURE), text
    word = (found["word"] or "").lower()
    is_money = found["before"] or found["after"]
    is_a_name = found["word_gap"] == "-" and found["word"].istitle()  # 7-Eleven
    if not is_money and (
        is_a_name or _ORDINAL_OR_TIME.fullmatch(word) or _DAY_AND_MONTH.match(text)
    ):
        return Figure(None, doubt=NO_FIGURE), text
    # `12.50 lunch` is a price, and counts no lunches.
    is_a_price = word not in _MEASURES and re.fullmatch(r"\d+[.,]\d\d", found["number"])
    has_unit = word and not (is_money or is_a_price or _NO_UNIT.fullmatch(word))
    end = found.start("word_gap") if word and not has_unit else found.end()
    unit = _currency(found) if is_money else unit_named(word) if has_unit else ""
    amount, scale = _number(found), (found["scale"] or "").lower()
    if scale in ("m", "mm", "b") and not is_money:
        # 400 m are metres or minutes.
        scale, unit, end = "", scale, found.end("scale")
    may_be_no_scale = scale and _MAY_BE_NO_SCALE.fullmatch(found["gap"] + found["scale"])
    is_unclear = (
        (found["sign"] and found["late_sign"])
        or _OTHER_SCALE.fullmatch(word)
        or (has_unit and word not in _MEASURES and _YEAR.fullmatch(found["number"]))
        or (scale == "k" and not is_money and word not in _MEASURES)  # 5k run
        or (may_be_no_scale and (found["before"] or not found["after"]))
        or (is_money and word and word != "x" and not found["word_gap"])  # €5万
    )
    if amount is None or unit is None or is_unclear:
        return Figure(None, doubt=AMBIGUOUS), text
    if scale:
        amount *= _SCALES[scale]
        amount = amount.to_integral_value() if amount == int(amount) else amount
    is_negative = found["late_sign"] or found["sign"] not in (None, "+")
    return Figure(-amount if is_negative else amount, unit), text[end:]


def _number(found: re.Match[str]) -> Decimal | None:
    typed = found["number"]
    # `€18 200 km` may be two numbers. `10 000` and `1 200 €` are one.
    may_be_two = re.fullmatch(r"\d+(?: [1-9]\d\d)+", typed) and not found["after"]
    if may_be_two or _THOUSANDS_OR_FRACTION.fullmatch(typed) or len(typed) > _MOST_DIGITS:
        return None
    for form in _NUMBERS:
        if parts := form.fullmatch(typed):
            whole = re.sub(r"\D", "", parts[1])
            return Decimal(f"{whole}.{parts[2] or ''}")
    return None


def _currency(found: re.Match[str]) -> str | None:
    """None if the two sides of the number disagree. In `$5 CAD` the code says which dollar."""
    typed = filter(None, (found["before"], found["after"]))
    first, *others = (_CURRENCIES.get(name.lower(), name) for name in typed)
    # A shop's name can follow an amount, as in `£20 Euro Car Parts`.
    if not others or first == others[0] or found["after"].istitle():
        return first
    return others[0] if first in ("$", "¥") and others[0].isupper() else None


def _is_first_of_two(first: Figure, rest: str) -> bool:
    """As in `5 to 10 km` and `€18 + €2`, but not in `€18 - 2 tickets`."""
    joiner = _JOINER.match(rest)
    second = _opening(rest[joiner.end() :])[0] if joiner else None
    if joiner is None or second is None or second.doubt == NO_FIGURE:
        return False
    if joiner[1] == "/":
        return not second.unit
    if second.amount is None or first.amount is None or joiner[1] in "*×x":
        return True
    rises = joiner[1] == "to" and second.amount > first.amount
    return rises or not first.unit or second.unit in ("", first.unit)


def _has_a_fraction(first: Figure, rest: str) -> bool:
    """As in `12 euros 50` and `5 km 300 m`."""
    if _AND_A_HALF.match(rest):
        return True
    if first.unit not in _SMALLER_UNITS:
        return bool(_CENTS.match(rest)) and _is_money(first.unit)
    second, after = _opening(rest.lstrip())
    # A time or a range, as in `5 km 25:30`, is something else.
    is_a_number = second.amount is not None and not _GOES_ON.match(after)
    return is_a_number and second.unit in ("", *_SMALLER_UNITS[first.unit])
