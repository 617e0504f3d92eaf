"""The MCP memory server's graph. An entity becomes a file, with the relations that start at it."""

from dataclasses import dataclass, field
from typing import Any

from napsac.format import paths
from napsac.format.header import Header
from napsac.pack.disk.source import Source
from napsac.pack.importing.found import Found, SourceFile, numbered
from napsac.pack.importing.sources.facts import Fact, fact_files, header_of, path_for
from napsac.pack.importing.sources.json_files import (
    JsonFile,
    as_list,
    as_name,
    as_text,
    day_of,
    unread_entry,
)

NAME = "the MCP memory server's graph"
_DIRECTORY_WORDS = {
    "projects/": {"project", "initiative"},
    "contacts/": {
        *("person", "people", "contact", "colleague", "friend", "customer", "client"),
        *("company", "organization", "organisation", "team", "vendor"),
    },
}


@dataclass
class _Entity:
    kinds: list[str] = field(default_factory=list)
    observations: list[Fact] = field(default_factory=list)
    relations: list[Fact] = field(default_factory=list)
    related: list[str] = field(default_factory=list)


def _records(value: Any) -> list[Any]:
    """The server's file has a record a line, and its `read_graph` tool gives two lists."""
    if isinstance(value, dict) and "type" not in value:
        return [*as_list(value.get("entities")), *as_list(value.get("relations"))]
    return as_list(value)


def _is_entity(record: Any) -> bool:
    if not isinstance(record, dict) or not as_text(record.get("name")):
        return False
    return record.get("type") == "entity" or "entityType" in record or "observations" in record


def _is_relation(record: Any) -> bool:
    if not isinstance(record, dict) or not all(as_text(record.get(end)) for end in ("from", "to")):
        return False
    return record.get("type") == "relation" or "relationType" in record


def recognises(value: Any) -> bool:
    return any(_is_entity(record) or _is_relation(record) for record in _records(value))


def read(file: JsonFile, source: Source) -> list[Found]:
    entities: dict[str, _Entity] = {}
    left_out = []
    for number, record in enumerate(_records(file.value), 1):
        if _is_entity(record):
            entity = entities.setdefault(as_name(record["name"]), _Entity())
            if kind := as_text(record.get("entityType")):
                entity.kinds.append(kind)
            texts = filter(None, map(as_text, as_list(record.get("observations"))))
            entity.observations += [Fact(text, day_of(record)) for text in texts]
        elif _is_relation(record):
            start, end = as_name(record["from"]), as_name(record["to"])
            verb = as_text(record.get("relationType")) or "is related to"
            entity = entities.setdefault(start, _Entity())
            entity.relations.append(Fact(f"{start} {verb} {end}", day_of(record)))
            entity.related.append(end)
        else:
            left_out.append(unread_entry(file.name, number, record, "an entity or a relation"))
    path_of = _paths(entities)
    found: list[Found] = []
    for name, entity in entities.items():
        header = header_of(topic=name, tags=", ".join(dict.fromkeys(entity.kinds))) or Header()
        related = [source.place(path_of[end]) for end in entity.related if end in entities]
        if related:
            header = header.adding("related", ", ".join(dict.fromkeys(related)))
        template = SourceFile(
            name=f"{file.name}: {name}",
            path=path_of[name],
            header=header,
            body=f"# {name}\n\n",
            original_name=f"MCP memory server, {name}",
        )
        found += fact_files(source, template, [*entity.observations, *entity.relations], NAME)
    return [*found, *left_out]


def _paths(entities: dict[str, _Entity]) -> dict[str, str]:
    """Made distinct here, as `related` has to name each entity's own file."""
    path_of: dict[str, str] = {}
    taken: set[str] = set()
    for name, entity in entities.items():
        words = {word.removesuffix("s") for word in paths.slug(" ".join(entity.kinds)).split("-")}
        directories = (key for key, known in _DIRECTORY_WORDS.items() if known & words)
        path = path_for(next(directories, "context/"), name[:60])
        path_of[name] = numbered(path, taken) if path in taken else path
        taken.add(path_of[name])
    return path_of
