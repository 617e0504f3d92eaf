"""Writing other tools' memories as files of dated bullets. Pure."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from napsac.format import paths
from napsac.format.budget import characters_in
from napsac.format.dates import read_day
from napsac.format.facts import new_fact
from napsac.format.header import Header
from napsac.format.header_values import as_value
from napsac.pack.disk.source import Source
from napsac.pack.importing.found import SourceFile
from napsac.text.plain import one_line, plural

# Under the 4,000 tokens from which `check` calls a file too large.
MOST_TOKENS = 3500
# What would make a heading, a quote, a rule or a list of its own out of a bullet's text.
_BLOCK_MARK = re.compile(r"\A(?:\d{1,9}(?=[.)] )|(?=#{1,6} |>|[-*+] |-[- ]*$))", re.MULTILINE)
_LIST_ITEM = re.compile(r"\n+ *(?:[-*+]|\d{1,9}[.)]) ")
_CODE_OR_TABLE = re.compile(r"^ *(?:```|~~~|\|)", re.MULTILINE)


@dataclass(frozen=True)
class Fact:
    text: str
    # A day as 2026-12-25, or something vaguer such as a year or `recent`. Empty if not known.
    date: str = ""
    details: Sequence[str] = ()

    @property
    def bullet(self) -> str:
        text = _BLOCK_MARK.sub(lambda number: f"{number[0]}\\", self._dated_text)
        text += "".join(f"\n{Fact(detail).bullet.rstrip()}" for detail in self.details)
        first, *rest = text.split("\n")
        return "\n".join([f"- {first}", *(f"  {line}" if line else "" for line in rest)]) + "\n"

    @property
    def _dated_text(self) -> str:
        """The date closes the fact's own words, above any list that it has."""
        if not self.date:
            return self.text
        bracket = new_fact("", read_day(self.date)).bracket or f" ({self.date})"
        if _CODE_OR_TABLE.search(self.text):
            return f"{self.text}\n\n{bracket.lstrip()}"
        item = _LIST_ITEM.search(self.text)
        end = item.start() if item else len(self.text)
        return self.text[:end] + bracket + self.text[end:]


def path_for(directory: str, name: str) -> str:
    """A slash in a person's or a project's name makes no directory."""
    return f"{directory}{paths.slug(name) or 'untitled'}"


def header_of(**fields: str) -> Header | None:
    lines = tuple(f"{key}: {as_value(one_line(value))}" for key, value in fields.items() if value)
    return Header(lines) if lines else None


def fact_files(
    source: Source, template: SourceFile, facts: Sequence[Fact], format_name: str
) -> Iterator[SourceFile]:
    """The template with the facts below its body, as several files if one would be too large."""
    parts: list[list[str]] = [[]]
    length = 0
    for fact in facts:
        bullet = fact.bullet
        if parts[-1] and length + len(bullet) > characters_in(MOST_TOKENS):
            parts.append([])
            length = 0
        parts[-1].append(bullet)
        length += len(bullet)
    for number, bullets in enumerate(parts, 1):
        suffix = f", part {number}" if number > 1 else ""
        yield SourceFile(
            name=template.name + suffix,
            path=source.place(template.path + suffix),
            header=template.header,
            body=template.body + "".join(bullets),
            original_name=one_line(f"{source.into}{template.original_name}{suffix}"),
            reason=f"{plural(len(bullets), 'fact')} from {format_name}",
        )
