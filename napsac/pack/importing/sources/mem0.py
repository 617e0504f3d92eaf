"""What Mem0's `get_all` returns. Each user's memories become a file, oldest first."""

from collections import defaultdict
from typing import Any

from napsac.pack.disk.source import Source
from napsac.pack.importing.found import Found, LeftOut, SourceFile
from napsac.pack.importing.sources.facts import Fact, fact_files, header_of, path_for
from napsac.pack.importing.sources.json_files import (
    JsonFile,
    as_list,
    as_name,
    as_text,
    day_of,
    unread_entry,
    unread_keys,
)

NAME = "Mem0's export"
_DEFAULT_TOP_K = 20
_DETAIL_KEYS = ("run_id", "actor_id", "expiration_date")


def _records(value: Any) -> list[Any]:
    return as_list(value.get("results") if isinstance(value, dict) else value)


def recognises(value: Any) -> bool:
    is_empty = isinstance(value, dict) and value.get("results") == []
    return is_empty or any(isinstance(one, dict) and "memory" in one for one in _records(value))


def read(file: JsonFile, source: Source) -> list[Found]:
    records = _records(file.value)
    by_owner: defaultdict[tuple[str, str], list[Fact]] = defaultdict(list)
    left_out = []
    for number, record in enumerate(records, 1):
        if not isinstance(record, dict) or "memory" not in record:
            left_out.append(unread_entry(file.name, number, record, "a memory"))
        elif text := as_text(record["memory"]):
            by_owner[_owner(record)].append(Fact(text, day_of(record), _details(record)))
        else:
            left_out.append(LeftOut(f"{file.name}: entry {number}", "skip", "empty"))
    count = file.value.get("count") if isinstance(file.value, dict) else None
    if isinstance(file.value, dict):
        left_out += unread_keys(file.name, file.value, ("results", "count", "next", "previous"))
        if isinstance(count, int) and count > len(records):
            reason = f"it counts {count:,} memories but holds {len(records):,}; export the rest too"
            left_out.append(LeftOut(f"{file.name}: count", "skip", reason))
    if len(records) == _DEFAULT_TOP_K and count is None:
        reason = f"`get_all` stops at these {len(records)} unless given a larger `top_k`"
        left_out.append(LeftOut(f"{file.name}: any others", "skip", reason))
    found: list[Found] = []
    for (directory, owner), facts in by_owner.items():
        template = SourceFile(
            name=f"{file.name}: {owner}" if owner else file.name,
            path=path_for(directory, owner or "mem0"),
            header=header_of(topic=owner),
            body="",
            original_name=f"Mem0, {owner}" if owner else "Mem0",
        )
        facts.sort(key=lambda fact: fact.date)
        found += fact_files(source, template, facts, NAME)
    return [*found, *left_out]


def _owner(record: dict[str, Any]) -> tuple[str, str]:
    user = as_name(record.get("user_id"))
    return ("contacts/", user) if user else ("context/", as_name(record.get("agent_id")))


def _details(record: dict[str, Any]) -> list[str]:
    metadata = record.get("metadata")
    details = dict(metadata) if isinstance(metadata, dict) else {"metadata": metadata}
    # An agent's id names the file of a memory that has no user.
    keys = (*_DETAIL_KEYS, "agent_id") if record.get("user_id") else _DETAIL_KEYS
    for key in keys:
        details.setdefault(key, record.get(key))
    if categories := as_list(record.get("categories")):
        details.setdefault("categories", ", ".join(map(as_text, categories)))
    return [f"{as_text(key)}: {as_text(value)}" for key, value in details.items() if as_text(value)]
