"""The manual's chart of what a conversation loads, year by year, as SVG."""

from collections.abc import Iterator, Sequence

_WIDTH, _LEFT, _LONGEST_BAR, _ROW_HEIGHT, _TOP = 720, 150, 480, 46, 66
_LOADED, _EVERY_ROW = "#1d6f5c", "#c9c4b8"


def chart(years: Sequence[tuple[int, int, int]]) -> str:
    """Each year is its files, the tokens loaded, and the tokens of every row."""
    height = _TOP + _ROW_HEIGHT * len(years) + 8
    scale = _LONGEST_BAR / max(every_row for _, _, every_row in years)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {height}" '
        f'width="{_WIDTH}" font-family="sans-serif" font-size="13" fill="#1f2d27">',
        f'<rect width="{_WIDTH}" height="{height}" rx="8" fill="#fffefb"/>',
        '<text x="16" y="26" font-weight="bold">Tokens at the start of a conversation</text>',
        *_bar(16, 38, 14, _LOADED, "What it loads"),
        *_bar(_LEFT, 38, 14, _EVERY_ROW, "What it would load with every row on _index"),
    ]
    for number, (files, loaded, every_row) in enumerate(years):
        top = _TOP + _ROW_HEIGHT * number
        parts.append(f'<text x="16" y="{top + 21}">Year {number + 1}: {files:,} files</text>')
        parts += _bar(_LEFT, top, loaded * scale, _LOADED, f"{loaded:,}")
        parts += _bar(_LEFT, top + 17, every_row * scale, _EVERY_ROW, f"{every_row:,}")
    return "\n".join([*parts, "</svg>\n"])


def _bar(left: int, top: int, length: float, colour: str, label: str) -> Iterator[str]:
    yield f'<rect x="{left}" y="{top}" width="{length:.0f}" height="14" rx="2" fill="{colour}"/>'
    yield f'<text x="{left + length + 6:.0f}" y="{top + 12}">{label}</text>'
