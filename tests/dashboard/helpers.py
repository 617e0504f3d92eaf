import html
import re

from napsac import upkeep
from napsac.dashboard import write_dashboard
from tests.world import DAY

PRIVATE = "---\ndescription: Zebra notes\ntags: zebra\nttl: 1d\nsync: false\n---\n"


def page_of(world, folder):
    write_dashboard(world.cold(), folder / "status.html")
    return (folder / "status.html").read_text("utf-8")


def section(page, name):
    """What the sections with this id or class say, as one line."""
    found = " ".join(re.findall(rf'(?s)<section \w+="{name}">(.*?)</section>', page))
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", found)).split())


def live_in(world):
    """Two months of use, ending on 23 February 2027."""
    memory = world.memory
    memory.remember("projects/ledger", "The cutover is on **17 August**")
    memory.update("contacts/zoë", "---\ndescription: Buyer at Harbour\ntags: sales\n---\n- Hi")
    memory.update("now/trip", "---\ndescription: In Oslo\nttl: 2027-01-05\n---\n- At the fair")
    memory.update("now/draft", "- Half of the memo is written")
    upkeep.note(memory, "spending", "€18.50 to the airport", type="taxi")
    world.wait(40 * DAY)
    memory.change("projects/ledger", "17 August", "7 September")
    for text in ("€1,200.20 for the desk", "$40 for a cable", "forgot how much"):
        upkeep.note(memory, "spending", text)
    world.wait(20 * DAY)
    memory.change("projects/ledger", "7 September", "21 September")
    memory.update("now/todo", "- [ ] Send the model\n- [x] Book a room\n")
    memory.update(
        "now/leave", "---\ndescription: On leave until March\nttl: 2027-03-01\n---\n- Kofi covers"
    )
    return world


def plant_files(world, count):
    """Files that people made by hand, over five years."""
    homes = [world.add_page(world.root, f"{name}/") for name in ("contacts", "projects")]
    for number in range(count):
        path = f"{('contacts', 'projects')[number % 2]}/file-{number}"
        world.add_page(homes[number % 2], path, f"- Knows number {number} as {number**3:x}")
        world.wait(5 * 365 * DAY / count)
    return world
