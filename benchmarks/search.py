"""Recall of `Memory.search` on natural questions, beside SQLite FTS5's BM25.

python -m benchmarks.search [CORPUS_DIR]
"""

import argparse
import json
import re
import sqlite3
import time
from collections.abc import Callable, Container, Mapping, Sequence
from pathlib import Path
from typing import TypedDict

from napsac import Memory
from napsac.format.paths import slug
from napsac.sandbox import Sandbox
from napsac.search.terms import STOP_WORDS

QUESTIONS = Path(__file__).with_name("search_questions.json")
DEFAULT_CORPUS = Path(__file__).resolve().parents[2] / "shared" / "markdown" / "real"
DEPTHS = (1, 3, 5)

Search = Callable[[str], list[str]]
"""A question in, paths out, best first."""


class Question(TypedDict):
    question: str
    answers: list[str]


def path_of(file_name: str) -> str:
    return f"projects/{slug(file_name.removesuffix('.md'))}"


def read_corpus(directory: Path) -> dict[str, str]:
    return {path_of(file.name): file.read_text("utf-8") for file in sorted(directory.glob("*.md"))}


def napsac_search(corpus: Mapping[str, str]) -> Search:
    now = time.time()
    sandbox = Sandbox(clock=lambda: now)
    memory = Memory("sandbox", sandbox.root_id, transport=sandbox)
    memory.init()
    # Ten minutes between saves, so that no page counts as just edited and is read again.
    for path, text in corpus.items():
        memory.update(path, text)
        now += 600
    return lambda question: [hit.path for hit in memory.search(question).results]


def fts5_search(corpus: Mapping[str, str], stop_words: Container[str] = ()) -> Search:
    database = sqlite3.connect(":memory:")
    database.execute("CREATE VIRTUAL TABLE files USING fts5(path, text, tokenize=porter)")
    database.executemany("INSERT INTO files VALUES (?, ?)", corpus.items())

    def search(question: str) -> list[str]:
        words = re.findall(r"\w+", question.lower())
        kept = [word for word in words if word not in stop_words] or words
        rows = database.execute(
            "SELECT path FROM files WHERE files MATCH ? ORDER BY bm25(files)",
            (" OR ".join(f'"{word}"' for word in kept),),
        )
        return [path for (path,) in rows]

    return search


def place_of_answer(search: Search, question: Question) -> float:
    """Where the first file that answers stands, from 1; infinite if none is found."""
    answers = set(map(path_of, question["answers"]))
    found = enumerate(search(question["question"]), 1)
    return next((place for place, path in found if path in answers), float("inf"))


def figures(places: Sequence[float]) -> list[float]:
    """Recall at each depth, then the mean reciprocal rank."""
    recalls = [sum(place <= depth for place in places) / len(places) for depth in DEPTHS]
    return [*recalls, sum(1 / place for place in places) / len(places)]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.search", description=__doc__)
    parser.add_argument("corpus_dir", nargs="?", type=Path, default=DEFAULT_CORPUS)
    directory = parser.parse_args().corpus_dir
    corpus = read_corpus(directory)
    labelled = json.loads(QUESTIONS.read_text("utf-8"))
    tuning, held_out = labelled["tuning"], labelled["held_out"]
    needed = {name for question in tuning + held_out for name in question["answers"]}
    if missing := sorted(name for name in needed if path_of(name) not in corpus):
        parser.error(f"{directory} lacks {missing[0]}. Give the directory of the labelled files.")
    searches = {
        "NAPSAC": napsac_search(corpus),
        "FTS5": fts5_search(corpus),
        "FTS5, no stop words": fts5_search(corpus, STOP_WORDS),
    }
    groups = {
        "Tuning": tuning,
        "Held out": held_out,
        # FTS5 does not split CJK into words, so those questions flatter us.
        "Held out, English": [one for one in held_out if one["question"].isascii()],
    }
    print(f"{len(corpus)} files, model-labelled questions, SQLite {sqlite3.sqlite_version}\n")
    print("| Questions | Search |", *(f"Recall@{depth} |" for depth in DEPTHS), "MRR |")
    print("|---" * (len(DEPTHS) + 3) + "|")
    for group, questions in groups.items():
        for name, search in searches.items():
            row = figures([place_of_answer(search, question) for question in questions])
            print(f"| {group} ({len(questions)}) | {name} |", *(f"{one:.2f} |" for one in row))


if __name__ == "__main__":
    main()
