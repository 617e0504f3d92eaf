from napsac.pack import migrate, plan_migration


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def read(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def move_in(world, source, **options):
    memory = world.cold()
    return migrate(memory, plan_migration(memory, source, **options))


def actions(result):
    return {item.source: item.action for item in result.items}


def new_paths(result):
    return {item.source: item.path for item in result.items if item.path}


def front(*lines, body="A fact.\n"):
    return "\n".join(("---", *lines, "---", body))
