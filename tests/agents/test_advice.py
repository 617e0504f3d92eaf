"""No message of the library can send a model to a shell."""

import ast
import re
from pathlib import Path

import pytest

import napsac
from napsac.agents.advice import Advice

ADVICE = Advice({"list": "memory_list", "undo": "memory_undo"}, "memory_list", "memory_get")
REACHED_BY_TOOLS = ("upkeep", "memory", "search", "links", "store", "notion", "rewrite", "format")
SHELL = re.compile(r"napsac [a-z]|(?<![\w-])--[a-z]{2}|NAPSAC_[A-Z]|NOTION_[A-Z]")


def strings_in(node):
    """Each string but the docstrings, with a path in place of whatever an f-string fills in."""
    if isinstance(node, ast.JoinedStr):
        parts = [part.value if isinstance(part, ast.Constant) else "a/b" for part in node.values]
        yield "".join(parts)
    elif isinstance(node, ast.Constant) and isinstance(node.value, str):
        yield node.value
    elif not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)):
        for child in ast.iter_child_nodes(node):
            yield from strings_in(child)


@pytest.mark.slow
def test_no_shell_text_in_the_library_gets_through():
    package = Path(napsac.__file__).parent
    messages = [
        text
        for layer in REACHED_BY_TOOLS
        for file in (package / layer).glob("*.py")
        for text in strings_in(ast.parse(file.read_text("utf-8")))
        if SHELL.search(text) and "\\" not in text  # a backslash marks a pattern
    ]
    assert len(messages) > 5
    for advice in (ADVICE, Advice({}, "view", "view")):
        assert [text for text in map(advice.reworded, messages) if SHELL.search(text)] == []


@pytest.mark.parametrize(
    ("message", "reworded"),
    [
        ("No file. `napsac list` shows the files.", "No file. memory_list shows the files."),
        ("3 lines went; `napsac undo a/b` helps.", "3 lines went; memory_undo on a/b helps."),
        ("3 lines went; `napsac erase x. y` helps. More.", "3 lines went. More."),
        ("`napsac undo a/b https://x/1`.", "memory_undo on a/b with version https://x/1."),
        ("Not read. Use --encoding.", "Not read."),
        ("It's gone. Run `napsac init`. It's new.", "It's gone. It's new."),
        ("'Do. `napsac list` --all' is absent.", "'Do. `napsac list` --all' is absent."),
    ],
)
def test_rewording(message, reworded):
    assert ADVICE.reworded(message) == reworded
