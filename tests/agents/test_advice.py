"""No message of the library can send a model to a shell."""

import ast
import re
from pathlib import Path

import pytest

import napsac
from napsac.agents.advice import Advice
from napsac.errors import InvalidInput, PartlySaved, Remedy

ADVICE = Advice({"list": "memory_list", "undo": "memory_undo"}, "memory_list", "memory_get")
REACHED_BY_TOOLS = ("upkeep", "memory", "search", "links", "store", "notion", "rewrite", "format")
# Commands that no tool runs, the text of pages, and notes on the route, which become remedies.
FOR_PEOPLE = ("erasing", "pruning", "digests", "mergers", "rules", "route")
SHELL = re.compile(r"napsac [a-z]|(?<![\w-])--[a-z]{2}|NAPSAC_[A-Z]|NOTION_[A-Z]|_PROXY")


def strings_in(node):
    """Each string, but for docstrings and remedies."""
    is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    is_remedy = isinstance(node, ast.Call) and getattr(node.func, "id", "") == "Remedy"
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        yield node.value
    elif not (is_docstring or is_remedy):
        for child in ast.iter_child_nodes(node):
            yield from strings_in(child)


def shell_texts(source):
    # A sentence has a space, and a pattern has a backslash.
    sentences = (text for text in strings_in(ast.parse(source)) if " " in text and "\\" not in text)
    return list(filter(SHELL.search, sentences))


def test_shell_text_is_found_outside_a_remedy_only():
    source = 'raise Error(f"No {x}. Pass --yes.", Remedy("Set NAPSAC_ROOT."))'
    assert shell_texts(source) == [". Pass --yes."]


@pytest.mark.slow
def test_no_cause_or_warning_has_shell_text():
    package = Path(napsac.__file__).parent
    files = [file for layer in REACHED_BY_TOOLS for file in (package / layer).rglob("*.py")]
    found = {
        file.name: texts
        for file in files
        if file.stem not in FOR_PEOPLE and (texts := shell_texts(file.read_text("utf-8")))
    }
    assert len(files) > 50
    assert found == {}


def test_a_remedy_is_given_as_a_tool_or_not_at_all():
    error = PartlySaved(
        "a/b may be partly saved.",
        None,
        Remedy("Set NAPSAC_ROOT."),
        Remedy("lists the versions", "history", ("a/b",)),
        Remedy("finishes it", "undo", ("a/b", "https://x/1")),
    )
    assert ADVICE.failure(error, "memory_undo") == (
        "a/b may be partly saved. memory_undo with a/b and https://x/1 finishes it. "
        "Call memory_get first, so that nothing is lost or added twice."
    )


def test_a_cause_is_never_reworded():
    cause = "'Run `napsac list` --all' does not occur."
    assert ADVICE.failure(InvalidInput(cause), "memory_update").startswith(cause)
