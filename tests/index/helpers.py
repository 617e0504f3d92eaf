"""Large memories, and an independent reading of what `_index` and its subpages hold."""

from napsac.markdown.blocks import own_text
from tests.rewrite.people import block, paragraph, subpage
from tests.world import DAY, MINUTE, World


def plant(world, paths, description="About {path}", pause=0):
    """Files made by hand, oldest first. Returns their ids."""
    directories, ids = dict(world.subpages()), {}
    for path in paths:
        name = path.partition("/")[0] + "/"
        if name not in directories:
            directories[name] = world.add_page(world.root, name)
        header = block("quote", f"description: {description.format(path=path)}")
        page = subpage(path, header, paragraph(f"Words of {path}."))
        (ids[path],) = world.sandbox.plant(directories[name], [page])
        world.wait(pause)
    return ids


def names(directory, count):
    return [f"{directory}/f{number}" for number in range(count)]


def aged(paths, description="About {path}", **settings):
    """A memory whose files were made a day apart, and whose index is in order."""
    world = World(**settings)
    world.memory.init()
    world.ids = plant(world, paths, description, DAY)
    world.memory.init()
    world.wait(DAY)
    world.wire.requests.clear()
    return world


def index_pages(world):
    """The id of `_index`, and of every page inside it, by title."""
    pages, pending = {}, [("_index", world.id_of("_index"))]
    while pending:
        title, page_id = pending.pop(0)
        assert title not in pages
        pages[title] = page_id
        pending += world.subpages(page_id)
    return pages


def rows(world):
    """Every row as (the title of its page, its block)."""
    return [
        (title, one)
        for title, page_id in index_pages(world).items()
        for one in world.notion.children(page_id)
        if one["type"] == "bulleted_list_item"
    ]


def places(world):
    """The titles of the pages that each file has a row on, by path."""
    found = {}
    for title, row in rows(world):
        found.setdefault(own_text(row).partition(" — ")[0], []).append(title)
    return found


def on_index(world):
    return [path for path, titles in places(world).items() if "_index" in titles]


def row_of(world, path):
    (row,) = (one for _, one in rows(world) if own_text(one).startswith(f"{path} — "))
    return row


def fetched(world, page_id):
    """About what the connector shows: Notion's Markdown, with every mention titled."""
    text = world.notion.markdown(page_id)
    blocks = world.notion.children(page_id)
    items = (item for one in blocks for item in one[one["type"]].get("rich_text", ()))
    titles = (item["plain_text"] for item in items if item["type"] == "mention")
    return text + "".join(title for title in titles if f">{title}<" not in text)


def write_elsewhere(world):
    world.wait(MINUTE)
    result = world.cold().update("context/general", "Something", append=True)
    assert result.index_updated, result.warning
