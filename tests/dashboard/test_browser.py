"""The page in headless Chromium."""

import shutil

import pytest

from napsac import upkeep
from tests.dashboard.helpers import live_in, page_of, plant_files

CHROMIUM = shutil.which("chromium")
pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not CHROMIUM, reason="chromium is not on PATH; .ci/run installs it"),
]
PHONE = {"width": 360, "height": 740}
MARKUP = "</title><script>document.title='ran'</script><img src=x.png><b id=made>{{ 7 * 7 }}"
# The lowest contrast between any text and the colour behind it, as WCAG measures it.
CONTRAST = """() => {
  const light = (colour) => colour.match(/[\\d.]+/g).slice(0, 3)
    .map((part) => ((part / 255 + 0.055) / 1.055) ** 2.4)
    .reduce((sum, part, at) => sum + part * [0.2126, 0.7152, 0.0722][at], 0.05);
  const behind = (element) => {
    const colour = getComputedStyle(element).backgroundColor;
    return colour === "rgba(0, 0, 0, 0)" ? behind(element.parentElement) : colour;
  };
  const ratios = [...document.querySelectorAll("body :is(a, p, span, del, small, time)")]
    .map((element) => light(getComputedStyle(element).color) / light(behind(element)));
  return [Math.min(...ratios.map((r) => Math.max(r, 1 / r))), light(behind(document.body))];
}"""


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def show(browser, tmp_path):
    """Opens a world's page. It may ask for nothing but itself, and log no complaint."""
    requests, complaints = [], []

    def opened(world, **settings):
        page_of(world, tmp_path)
        tab = browser.new_page(offline=True, **settings)
        tab.on("request", lambda request: requests.append(request.url))
        tab.on("console", lambda message: complaints.append(message.text))
        tab.on("pageerror", complaints.append)
        tab.goto((tmp_path / "status.html").as_uri())
        return tab

    yield opened
    for context in browser.contexts:
        context.close()
    assert (requests, complaints) == ([(tmp_path / "status.html").as_uri()], [])


def listed(tab, words):
    tab.fill("#filter", words)
    return tab.locator("#files li:visible a").all_inner_texts()


def fits_the_screen(tab):
    return tab.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_the_filter_takes_names_tags_and_descriptions_and_each_file_links_to_notion(show, world):
    tab = show(live_in(world))
    for words in ("ZOE", "#sales", "harbour buyer"):
        assert listed(tab, words) == ["contacts/zoë"]
    link = tab.locator("#files li:visible a").get_attribute("href")
    assert link == "https://www.notion.so/" + world.id_of("contacts/zoë").replace("-", "")
    assert listed(tab, "expired") == ["now/trip"]
    assert (listed(tab, "nobody"), tab.inner_text("#matches")) == ([], "0 files")
    assert listed(tab, "") == world.paths()


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_it_fits_a_phone_and_is_legible(show, world, scheme):
    live_in(world).memory.remember("now/" + "long" * 45, "word" * 100)
    upkeep.note(world.memory, "large", "€" + "9" * 30)
    tab = show(world, viewport=PHONE, color_scheme=scheme)
    contrast, background = tab.evaluate(CONTRAST)
    assert fits_the_screen(tab) and contrast >= 4.5
    assert (background < 0.1) == (scheme == "dark")


def test_page_text_stays_text(show, world):
    world.notion.retitle(world.root, MARKUP)
    header = f"---\ndescription: {MARKUP}\ntags: {MARKUP}\n---\n"
    world.memory.update("now/a", f"{header}- [ ] `{MARKUP}` (2026-12-25; was `{MARKUP}`)\n")
    world.add_page(world.id_of("now/"), f'now/"{MARKUP}', "[Click](https://a.example/)")
    tab = show(world)
    assert tab.title() == f"{MARKUP} · NAPSAC"
    for part in ("h1", "#lately", "#now", "#attention", "#files"):
        assert MARKUP in tab.inner_text(part)
    assert tab.locator("img, #made, a:not([href^='#'], [href^='https://www.notion'])").count() == 0


def test_the_browser_would_refuse_any_other_script(browser, world, tmp_path):
    tab = browser.new_page(offline=True)
    tab.set_content(page_of(world, tmp_path) + "<script>document.title = 'ran'</script>")
    assert tab.title() == "Memory · NAPSAC"
    tab.close()


def test_2500_files(show, world):
    tab = show(plant_files(world, 2500), viewport=PHONE)
    assert tab.locator("#files li").count() == 2501 and fits_the_screen(tab)
    assert listed(tab, "file-2499") == ["projects/file-2499"]
    # However much there is to say, the list of files is a few screens down.
    assert tab.evaluate("document.getElementById('files').offsetTop") < 4 * PHONE["height"]
