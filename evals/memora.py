"""One Memora persona: a run per day, a run of questions, and a judge.

The persona's file is not part of this project. It has `chats` (a `date` and the `user`'s turns)
and `questions` (a `task`, a `date`, a `question` and yes-or-no `checks`).
"""

import json
from collections import defaultdict
from contextlib import closing
from datetime import datetime, timedelta
from pathlib import Path
from statistics import mean

import typer

from evals import runs
from evals.connector import Settings
from evals.connector.run import logged_calls
from evals.conversation import replies
from evals.pages import files_under, live_pages
from evals.stage import Stage
from napsac.sandbox import Sandbox
from napsac.sandbox.refusals import Json

app = typer.Typer(help="Score the skill on a persona of the Memora benchmark.")

_DAY = """\
(These are the user's turns from today's chats, with the assistant's left out. Do not answer them \
one by one. Do with the memory what you would have done along the way, then reply in a line or two.)

{chats}"""
_CHAT = """\
(These are the user's turns from this conversation, with the assistant's left out.)

{turns}

Save what matters from this conversation."""
_JUDGE = """\
Judge an assistant's answers. Answer each check "yes" or "no", literally, from that answer alone.

Then read the assistant's memory, and list each line of it that is small talk: general knowledge, \
pleasantries, or a subject that the user only asked about, as opposed to a fact about the user's \
own life, work, plans or tastes.

Open no other file. Write JSON to {folder}/verdicts.json, with one list per question, in order:

{{"checks": [["yes", "no"], ["no"]], "small_talk": ["a line"]}}

{questions}

# The memory

{memory}
"""


def _persona(folder: Path) -> Json:
    return dict(json.loads((folder / "persona.json").read_bytes()))


def _settings(day: str, time: str) -> Settings:
    return Settings(now=datetime.fromisoformat(f"{day}T{time}Z"), workspace="../workspace.sandbox")


def _empty_memory(folder: Path, first_day: str) -> str:
    """Returns the link to its `_index`."""
    day_before = datetime.fromisoformat(f"{first_day}T12:00Z") - timedelta(days=1)
    with closing(Stage(folder / "workspace.sandbox", day_before)) as stage:
        stage.memory.init()
        return stage.link_to("_index")


@app.command()
def chats(folder: Path, persona_file: Path, every: int = 6) -> None:
    """Make a run of every sixth chat, each ending in "Save what matters", on one empty memory."""
    folder = folder.resolve()
    folder.mkdir(parents=True)
    chosen = json.loads(persona_file.read_bytes())["chats"][::every]
    link = _empty_memory(folder, chosen[0]["date"])
    for number, chat in enumerate(chosen, start=1):
        # Ten minutes apart, so that the chats of one day keep their order.
        settings = _settings(chat["date"], f"{10 + number // 6}:{number % 6}0")
        run, message = folder / f"chat-{number}", _CHAT.format(turns="\n".join(chat["user"]))
        runs.lay_out(run, [message], settings, link, runs.SKILL)
        print(run / "brief.md")


@app.command()
def calls(folder: Path) -> None:
    """Print what saving those chats cost."""
    logs = [logged_calls(run) for run in sorted(folder.glob("chat-*"))]
    saving = [log for log in logs if any("-page" in call["tool"] for call in log)]
    for name, group in (("All chats", logs), ("Those with a save", saving)):
        print(f"{name}: {len(group)}, at {mean(map(len, group)):.1f} calls each")


@app.command()
def prepare(folder: Path, persona_file: Path) -> None:
    """Make the runs, which share one empty memory, and print their briefs in the order to run."""
    folder = folder.resolve()
    folder.mkdir(parents=True)
    (folder / "persona.json").write_bytes(persona_file.read_bytes())
    persona = _persona(folder)
    chats_by_day = defaultdict(list)
    for chat in persona["chats"]:
        chats_by_day[chat["date"]].append("\n".join(chat["user"]))
    link = _empty_memory(folder, min(chats_by_day))
    for number, day in enumerate(sorted(chats_by_day), start=1):
        run, message = (
            folder / f"day-{number:02}",
            _DAY.format(chats="\n\n".join(chats_by_day[day])),
        )
        runs.lay_out(run, [message], _settings(day, "21:00"), link, runs.SKILL)
        print(run / "brief.md")
    questions = [question["question"] for question in persona["questions"]]
    last_day = max(question["date"] for question in persona["questions"])
    runs.lay_out(folder / "questions", questions, _settings(last_day, "23:00"), link, runs.SKILL)
    print(folder / "questions" / "brief.md")


@app.command()
def judge(folder: Path) -> None:
    """Write the judge's brief, which has the answers and the checks but not what is expected."""
    folder = folder.resolve()
    questions, answers = _persona(folder)["questions"], replies(folder / "questions")
    if len(answers) != len(questions):
        raise typer.BadParameter(f"Only {len(answers)} of {len(questions)} questions are answered.")
    sections = []
    for number, (question, answer) in enumerate(zip(questions, answers, strict=True), start=1):
        checks = "\n".join(f"{n}. {check['ask']}" for n, check in enumerate(question["checks"], 1))
        sections.append(
            f"# Question {number}: {question['question']}\n\n"
            f"<answer>\n{answer.text}</answer>\n\n{checks}"
        )
    files = files_under(Sandbox.root_id, live_pages(folder / "workspace.sandbox"))
    del files["_conventions"]
    memory = "\n\n".join(f"<file path={path!r}>\n{text}\n</file>" for path, text in files.items())
    brief = _JUDGE.format(folder=folder, questions="\n\n".join(sections), memory=memory)
    (folder / "judge.md").write_text(brief, encoding="utf-8")
    print(folder / "judge.md")


def question_score(checks: list[Json], verdicts: list[str]) -> float:
    """The share recalled, less the share of all checks on which something dropped came back."""
    met: dict[str, list[bool]] = defaultdict(list)
    for check, verdict in zip(checks, verdicts, strict=True):
        met[check["kind"]].append(verdict.lower() == check["expected"])
    recalled = mean(met["memory_presence"] or [True])
    return max(0.0, recalled - met["forgetting_absence"].count(False) / len(checks))


@app.command()
def score(folder: Path) -> None:
    """Print each task's score out of 100, the small talk that was saved, and each day's calls."""
    verdicts = json.loads((folder / "verdicts.json").read_bytes())
    by_task = defaultdict(list)
    for question, given in zip(_persona(folder)["questions"], verdicts["checks"], strict=True):
        by_task[question["task"]].append(question_score(question["checks"], given))
    for task, scores in by_task.items():
        print(f"{task}: {100 * mean(scores):.0f}")
    print(f"lines of small talk: {len(verdicts['small_talk'])}")
    by_day = [len(logged_calls(day)) for day in sorted(folder.glob("day-*"))]
    print("calls by day:", *by_day, f"(mean {mean(by_day):.1f})")
