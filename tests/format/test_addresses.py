import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from napsac.errors import InvalidInput
from napsac.format.addresses import comparable_url, find_page_id, linked_page_id, page_id, page_url

DASHED = "1f2e3d4c-5b6a-7988-0716-253443526170"
ID = DASHED.replace("-", "")
OTHER = "ab" * 16
LINKS = [
    f"https://www.notion.so/{ID}",
    f"https://www.notion.so/team/Cafe-2031-{ID}?pvs=4",
    f"https://app.notion.com/p/Decade-{ID}?source=copy_link",
    f"https://app.notion.com/p/team/%E8%A8%98%E6%86%B6-{ID}/",
    f"https://team.notion.site/{ID}?v={OTHER}",
    f"https://www.notion.so/Plan-{ID}#{OTHER}",
    f"https://www.notion.so/{OTHER}?v={OTHER}&p={ID}&pm=s",
    f"https://www.notion.so/{OTHER}?v={OTHER}&amp;p={ID}",
    f"notion://www.notion.so/{ID}",
]
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=100)


@pytest.mark.parametrize("link", [*LINKS, ID, ID.upper(), DASHED, f"notion.so/Plan-{ID}"])
def test_the_id_is_found_through_the_clutter_of_a_paste(link):
    for frame in ["{}", " {}\n", "<{}>", '"{}"', "({}).", "**{}**", "「{}」。", "\ufeff{}\u200b"]:
        assert page_id(frame.format(link)) == DASHED


@pytest.mark.parametrize("frame", ["[Plan]({})", "<{}|Plan>", "use {} please"])
def test_a_link_inside_other_text(frame):
    assert {page_id(frame.format(link)) for link in LINKS} == {DASHED}


@seeded
@given(st.uuids())
def test_an_id_may_be_of_any_uuid_version(identifier):
    assert page_id(page_url(str(identifier))) == str(identifier)


@pytest.mark.parametrize(
    "text", ["", ID[1:], f"a{ID}", "https://team.notion.site/plan", f"https://notion.so/?v={ID}"]
)
def test_text_without_a_page_id(text):
    assert find_page_id(text) is None


def test_a_refusal_does_not_repeat_what_may_be_a_token():
    with pytest.raises(InvalidInput, match="Copy link") as refusal:
        page_id("ntn_pasted_by_mistake")
    assert "ntn_" not in str(refusal.value)


def test_only_links_into_notion_name_a_page():
    assert linked_page_id(LINKS[2]) == DASHED
    assert linked_page_id(f"https://example.com/{ID}") is None
    assert linked_page_id(f"https://notion.so.example.com/{ID}") is None


def test_notions_respellings_compare_equal():
    assert comparable_url("https://Example.com") == comparable_url("https://example.com/")
    assert comparable_url("https://a.io/?q=é") == comparable_url("https://a.io/?q=%C3%A9")
    assert comparable_url(LINKS[1]) == comparable_url(LINKS[2]) != comparable_url(LINKS[5])
    assert comparable_url("https://a.io/A") != comparable_url("https://a.io/a")


@seeded
@given(st.lists(st.sampled_from(["https://", "?p=", ID, *"[]/%#@:℀\0\ud800 -"]), max_size=8))
def test_no_paste_crashes_or_invents_an_id(parts):
    assert find_page_id("".join(parts)) in (None, DASHED)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("?q=a+b", "?q=a%2Bb"),
        ("a/b", "a%2Fb"),
        ("?a=1&b=2", "?a=1%26b=2"),
        ("?a=1&a=2", "?a=2&a=1"),
        ("?q=%E9", "?q=%E8"),
        ("a#b", "a%23b"),
        ("a+b", "a%20b"),
    ],
)
def test_links_that_mean_different_things_compare_unequal(one, other):
    assert comparable_url(f"https://a.io/{one}") != comparable_url(f"https://a.io/{other}")
