"""A file's text once something is added at its end. Pure."""

from napsac.format.header import KNOWN_KEYS, Header, split_frontmatter
from napsac.markdown.block_syntax import opens_table
from napsac.markdown.document import Document, join
from napsac.markdown.outline import verbatim_lines


def split_header_update(content: str) -> tuple[Header | None, str]:
    """What an addition says about the header, and what it adds at the end.

    Only frontmatter made entirely of NAPSAC's own keys is meant for the header.
    """
    header, rest = split_frontmatter(content)
    if header and header.has_only_known_keys:
        return header, rest
    return None, _with_rules_set_apart(content)


def has_mixed_frontmatter(content: str) -> bool:
    """Whether it opens with some of NAPSAC's own keys, among other lines."""
    header, _ = split_frontmatter(content)
    if header is None or header.has_only_known_keys:
        return False
    return any(key in KNOWN_KEYS for key in header.fields)


def _with_rules_set_apart(content: str) -> str:
    """Text that opens with `---` is entries between rules: no frontmatter, and no headings."""
    lines = content.strip("\n").split("\n")
    if lines[0].strip() != "---":
        return content
    code = verbatim_lines("\n".join(lines))
    return "\n".join(
        "\n***\n" if line.rstrip() == "---" and number not in code else line
        for number, line in enumerate(lines)
    )


def first_text(content: str) -> str:
    """The text of a file that an append creates. It has no header yet that could be overwritten."""
    return content if has_mixed_frontmatter(content) else join(*split_header_update(content))


def appended(old: Document, content: str) -> str:
    return extended(old, *split_header_update(content))


def extended(old: Document, header_update: Header | None, addition: str) -> str:
    header = old.frontmatter
    if header_update:
        header = header.merged_with(header_update) if header else header_update
    body, addition = old.body.rstrip("\n"), addition.strip("\n")
    if not addition.strip():
        return join(header, old.body)
    gap = "\n" if _starts_with_rows(addition) and body.endswith("|") else "\n\n"
    return join(header, f"{body}{gap}{addition}\n" if body else f"{addition}\n")


def _starts_with_rows(addition: str) -> bool:
    """Rows for a table that is there already, as opposed to a table of their own."""
    first, second, *_ = f"{addition}\n".split("\n", 2)
    return first.lstrip(" ").startswith("|") and not opens_table(first, second)
