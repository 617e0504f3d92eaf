"""Text comes back character for character, and Notion shows what was typed."""

from textwrap import indent

import pytest

from napsac import to_blocks
from tests.markdown.helpers import (
    body,
    bullet,
    everything,
    paragraph,
    read,
    round_trip,
    shown,
    text,
)

PLAIN = r"""
C:\Users\mara\.ssh\config
\\nas01\share\_old and \\.\pipe\x and \\?\C:\
C:\Users\<name>\AppData\[old]\*.log, D:\*\bin\*
HKLM\Software\#1\$Recycle.Bin
\d+\.\d+ or ^\[(\w+)\]\s*\(.*\)$ or \d*\s*
10\.0\.0\.1 and www\.example\.com and https?\://
.*foo.* or (a|b)*c(d)*e or [a-z]*[0-9]*
sed 's/\\/\//g' and "say \"hi\"" and \n\t\\n
\(x\) and \[ y \] and \{z\} and a \\ b
$V^{F}_{K} = \sum_{i=1}^{n} x$ and $\|x\|_2 + \|y\|_{2}$
$x^* + y^*$ and $\hat{a}_1 b_{2}$ and $50\% \& \_x$
__init__.py and shop/__pycache__/a and __main__ and __FILE__
obj.__dict__ and __init__(self) and Foo.__eq__
__MyClass__ and row['_id_'] and LIKE '%_x_%' and C:\_tmp\__x__
_admin_ and _Админ_, __Note__ or _tmp-1_
C:\Users\<name> and %APPDATA%\<app>
* * * * *
* * * * MON-FRI backup.sh
*****
_private and class_
_cache_dir and max_
_foo_bar_ and _config_.yml and dir/_a_/b
*args, **kwargs and f(*a, **b)
a*b*c and 2*3*4 and (a+b)*(c+d)*(e)
2**10 + 3**4 and x**2+y**2
*.py,*.js and *.min.* and *test*.py and *.*
src/**/test/**/*.py and **/node_modules/** and a/*/b/*/c
COUNT(*) + SUM(*) and "*" or "*"
4111****1111 or ****1234 and 5678****
3~5 or 7~9 and ~/a~
snake\_case and 5 \* 3 and \$5
>= 5 and more
>5 ms
>>> print(1)
* */2 * * 1 backup.sh
""".strip().split("\n")
FRAMES = ["{}", "- {}", "1. {}", "- [ ] {}", "> {}", "## {}", "**Note:** {}", "a\n{}\nb"]


@pytest.mark.slow
@pytest.mark.parametrize("line", PLAIN)
def test_paths_names_patterns_and_tex_are_plain_text_and_come_back(line):
    for frame in FRAMES:
        markdown = frame.format(line) + "\n"
        [block] = to_blocks(markdown)
        unstyled = [item for item in body(block)["rich_text"] if "annotations" not in item]
        assert line in "".join(item["text"]["content"] for item in unstyled)
        assert round_trip(markdown) == markdown


@pytest.mark.parametrize("line", PLAIN)
def test_the_same_typed_in_notion_reads_without_escapes(line):
    assert read(paragraph(line)) == f"{line}\n"
    assert read(bullet(line)) == f"- {line}\n"


@pytest.mark.parametrize("line", [line for line in PLAIN if "|" not in line])
def test_the_same_in_a_cell(line):
    markdown = f"| h |\n|---|\n| {line} |\n"
    assert round_trip(markdown) == markdown


@pytest.mark.parametrize(
    "markdown",
    [
        "AT&amp;T &mdash; &#169; &lt;b&gt;&nbsp;",
        "use <em>this</em> or <strong>that</strong>",
        "<https://example.com/a>",
        "``quoted'' and ``other''",
        "[the docs][1] and a[0][1]\n\n[1]: https://example.com/docs",
        "![logo][1]\n\n[1]: https://example.com/a.png",
        r"[a](https://example.com/a\_b?c&amp;d)",
        "make \\\n--all",
        r"\*one escaped* and \*both\*",
        "| <br> | a<br> |\n|---|---|",
        "| a\\\\|b |\n|---|",
        r"a\: b",
        "## Order #",
        "1. a\n2. b\n1986. A year\n1987. The next",
        "\\[\na\n+ b\n=\nc\n\\]",
        "$$\n" + "a\n+ b\n" * 200 + "$$",
    ],
    ids=lambda markdown: markdown[:20],
)
def test_markup_with_several_spellings_keeps_the_one_typed(markdown):
    assert round_trip(markdown) == f"{markdown}\n"


@pytest.mark.parametrize(
    ("markdown", "visible"),
    [
        ("+ 500 salary\n- 120 rent", ["+ 500 salary", "120 rent"]),
        ("+ fast\n  + very\n- dear", ["+ fast", "+ very", "dear"]),
        ("+ 20\n* 1.19", ["+ 20", "* 1.19"]),
        ("1. Mai\n17. Mai", ["Mai", "17. Mai"]),
        ("1. Mai\n1. Juni\n2. Juli", ["Mai", "1. Juni", "2. Juli"]),
        ("1. a\n2. b\n7. c\n4. d", ["a", "b", "7. c", "4. d"]),
        ("01. Mai\n007. Bond", ["01. Mai", "007. Bond"]),
    ],
)
def test_a_sign_or_a_number_that_notion_would_change_shows_and_comes_back(markdown, visible):
    assert [shown(one) for one in everything(to_blocks(markdown))] == visible
    assert round_trip(markdown) == f"{markdown}\n"


@pytest.mark.parametrize(
    "listing",
    [
        "server:\n  port: 80\n  tls:\n    port: 443",
        "hosts:\n  - a\n  - b",
        "hosts:\n- a\n- b\nport: 80",
        "Pros:\n  - a\nCons:\n  - b",
        "a:\n  # why\n  b: |\n    one\n\n    two\n# c: 1\n  d:\n  - e\nf: 2",
        "Config:\n\n  a:\n    b: 1",
        "def f(*a, **b):\n    x = 1\n\n    # why\n    return x",
        "class A:\n\n    def f(self):\n        pass",
        "if x:\n  # why\n  y()\nelse:\n  z()",
        '{\n  "a": [\n    1\n  ]\n}',
    ],
)
def test_unfenced_code_keeps_its_indents_in_one_block(listing):
    assert [shown(one) for one in everything(to_blocks(listing))] == [listing]
    markdown = f"# Before\n\n{listing}\n\n- after\n"
    assert round_trip(markdown) == markdown
    assert shown(to_blocks(read(paragraph(listing)))[0]) == listing


@pytest.mark.parametrize(
    "markdown",
    [
        "all: x\n\tcc x\n\n\tcc y",
        "- name: a\n  vars:\n    x: 1\n  tasks:\n    - b\n  when: c\n- name: b",
        "> a:\n>   b\n>\n>   c",
    ],
)
def test_indents_come_back_as_tabs_and_inside_items_and_quotes(markdown):
    assert round_trip(markdown) == f"{markdown}\n"


@pytest.mark.parametrize("snippet", ["a:\n  b: 1\nc: 2", "a:\n  - b\nc: 2"])
def test_an_indented_snippet_loses_only_its_margin(snippet):
    assert round_trip(indent(snippet, "  ")) == f"{snippet}\n"


@pytest.mark.parametrize(
    "markdown",
    [
        "* a\n* 3 eggs",
        "1) a\n2) b",
        "Things:\n  - a\n  - b",
        "todo:\n- a\n- b",
        "- todo:\n    - a",
        "- [ ] a:\n      lined up\n\n      - b\n  - c",
        "A hanging\n  indent\n- a\n- b",
    ],
)
def test_ordinary_lists_stay_native(markdown):
    blocks = list(everything(to_blocks(markdown)))
    assert sum(one["type"].endswith(("list_item", "to_do")) for one in blocks) == 2
    assert "gray" not in repr(blocks)


def test_a_path_that_an_earlier_release_saved_without_its_backslash_reads_as_typed():
    assert read(paragraph("C:\\Users<name>")) == "C:\\Users\\<name>\n"


def test_a_formula_is_not_broken_into_bullets():
    [equation] = to_blocks("$$\na\n+ b\n=\nc\n$$")
    assert body(equation) == {"expression": "a\n+ b\n=\nc"}
    assert read(equation) == "$$\na\n+ b\n=\nc\n$$\n"


@pytest.mark.parametrize(
    ("markdown", "visible"),
    [
        (r"\*stars\* in ~5 ms, 2*3*4, `a`", "*stars* in ~5 ms, 2*3*4, a"),
        (r"\*stars\* in C:\Users\.ssh on \\nas01", r"*stars* in C:\Users\.ssh on \\nas01"),
        (r"1986\. A year", "1986. A year"),
        (r"\# of seats", "# of seats"),
        (r"- \[ ] no box", "[ ] no box"),
        (r"## Issue \#", "Issue #"),
        (r"See \\_\<b>.", r"See \_<b>."),
        (r"List\<String> and \&amp;", "List<String> and &amp;"),
    ],
)
def test_an_escape_that_is_needed_does_not_show(markdown, visible):
    assert [shown(one) for one in everything(to_blocks(markdown))] == [visible]
    assert round_trip(markdown) == f"{markdown}\n"


@pytest.mark.parametrize(
    ("markdown", "styled"),
    [
        ("_a b_, *two* (_three four_) and __five six__", ["a b", "two", "three four", "five six"]),
        ("**A**/**B**, **.env**, **/help**, **B**old", ["A", "B", ".env", "/help", "B"]),
        ("un**believ**able and 这是*重点*内容", ["believ", "重点"]),
        ("_Updated 2027/01/02 by tool_v1.2_", ["Updated 2027/01/02 by tool_v1.2"]),
        ("*...and so,* _(if any)_ _**Note**_", ["...and so,", "(if any)", "Note"]),
        ("**__init__.py** and **a*b*c**", ["__init__.py", "a*b*c"]),
        (r"in **D:\backups\** now", ["D:\\backups\\"]),
    ],
)
def test_emphasis_that_is_meant_is_still_emphasis(markdown, styled):
    items = body(to_blocks(markdown)[0])["rich_text"]
    assert [item["text"]["content"] for item in items if "annotations" in item] == styled


def test_a_product_that_an_earlier_release_put_in_italics_reads_as_typed():
    assert read(paragraph("2", text("3", "italic"), "4 < 30")) == "2*3*4 < 30\n"


@pytest.mark.parametrize(
    "parts",
    [
        [r"C:\a\_b, \\nas01 and __init__.py"],
        [r"*stars*, <b>, &amp; and C:\a\_b"],
        ["un", text("believ", "italic"), "able, ", text(".env", "italic")],
    ],
)
def test_what_a_person_typed_survives_an_edit_beside_it(world, parts):
    def looks(page_id):
        items = body(world.notion.children(page_id)[0])["rich_text"]
        return [(item["plain_text"], item["annotations"]["italic"]) for item in items]

    page_id = world.add_page(world.id_of("context/"), "context/a", [paragraph("Old: ", *parts)])
    before = looks(page_id)
    world.memory.update("context/a", "New ~5:", replace="Old:")
    assert looks(page_id) == [(part.replace("Old:", "New ~5:"), slant) for part, slant in before]


@pytest.mark.parametrize("words", ["allow Get* and List* only", r"dir C:\*.* /s"])
def test_a_wildcard_inside_bold_text_stays(words):
    blocks = to_blocks(f"**{words}**")
    assert round_trip(f"**{words}**") == f"**{words}**\n"
    assert blocks[0]["paragraph"]["rich_text"][0]["text"]["content"] == words


@pytest.mark.parametrize(
    "markdown",
    ["- 17. Mai Zahnarzt\n- 3. Juni\n", "- + 3 kg\n- - 4 °C\n", "/**\n * doc\n * more\n */\n"],
)
def test_a_line_that_only_looks_like_a_list_is_not_broken_up(markdown):
    assert round_trip(markdown) == markdown


@pytest.mark.parametrize(
    "markdown",
    [
        "kind: Service\nname: a\n---\nkind: Pod\nspec:\n  - b\n",
        "[**Source:**](https://x.org/a)Cited\n",
        "[*https://x.org/a*](https://x.org/a)Cited\n",
    ],
)
def test_yamls_separator_and_a_styled_link_before_a_word_come_back(markdown):
    assert round_trip(markdown) == markdown


def test_to_dos_under_a_label_are_no_yaml():
    assert [block["type"] for block in to_blocks("todo:\n  - [ ] milk")] == ["paragraph", "to_do"]
