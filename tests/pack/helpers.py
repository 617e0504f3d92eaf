import io
import zipfile

from napsac.pack import migrate, plan_migration

PACK_INDEX = "---\nversion: 2\nfile_count: 0\nsync_order:\n---\n# Memory Index\n"


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def read(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def move_in(world, source, *, force=False, **options):
    memory = world.cold()
    return migrate(memory, plan_migration(memory, source, **options), force=force)


def actions(result):
    return {item.source: item.action for item in result.items}


def new_paths(result):
    return {item.source: item.path for item in result.items if item.path}


def front(*lines, body="A fact.\n"):
    return "\n".join(("---", *lines, "---", body))


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def unzipped(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def bodies(world):
    """Every file's body by its path, but for the starter page."""
    return {
        path: world.person.get(path).body for path in world.paths() if path != "context/general"
    }


def one_file(folder, name, content):
    return write(folder, {name: content}) / name
