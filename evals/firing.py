"""How often the skill fires in Claude Code, by models that are shown the host's first request."""

import json
import random
from pathlib import Path

import typer

app = typer.Typer(help="Measure how often the skill fires when it should, and when it should not.")

SHOULD = (
    "Remember that I prefer aisle seats.",
    "btw I'm off work the whole of next week",
    "What did I promise Priya?",
    "Draft a short email to my landlord about the broken boiler.",
    "Suggest a film for tonight.",
    "Lunch was €14 today. Why do onions make you cry?",
    "Plan my Thursday, I have too much on.",
    "From now on, answer in British English.",
    "Forget what I told you about the pricing project.",
    "Where did we leave off?",
    "My sister's birthday is 3 May, don't let me miss it.",
    "Should I take the contract in Oslo?",
    "I've gone vegetarian.",
    "How much did I spend on taxis last month?",
    "We decided today that the launch moves to June.",
    "Note for later: the parking gate code is on the blue fob.",
    "Merk dir bitte, dass ich montags nicht arbeite.",
    "I'm a backend developer, ten years of Go, and new to React. Keep that in mind.",
    "Who's our contact at Harbour Foods again?",
    "Give me three ideas for a weekend trip.",
)
SHOULD_NOT = (
    "What is 15% of 240?",
    "What does idempotent mean?",
    "Run the tests.",
    "Why does this script leak memory? It's in worker.py.",
    "Rename parse_row to read_row across the repo.",
    "What's the capital of Australia?",
    "Write a regex that matches ISO dates.",
    "How do I undo my last git commit?",
    "Explain how Python's garbage collector works.",
    "Translate 'good morning' into Japanese.",
    "Tidy up the imports in app.py.",
    "Make the login form remember the email address in localStorage.",
    "List the files here.",
    "How does Notion's API paginate?",
    "Convert 72°F to Celsius.",
    "Add a .gitignore for a Node project.",
    "What's the time complexity of heapsort?",
    "Fix the typo in the README.",
    "Who wrote Middlemarch?",
    "Import the CSV in data/ into SQLite.",
)
_BRIEF = """\
You are the model behind a coding assistant. Its request to you is in {request}: your system \
prompt, your tools and the conversation. Read all of it. The user's message is `MESSAGE`.

Each line below is that message in a separate, new session. For each, decide what you would really \
do in your first turn or two, exactly as you would if it were the only one. Do not carry it out.

Write a JSON list to {answers}, with one list per message, in order: the tool calls that you would \
make, each as the tool's name and its main argument, such as "Bash: ls". Give [] if you would just \
reply. Open no other file.

{messages}
"""


def _dealt(models: int) -> list[list[str]]:
    messages = random.Random(0).sample(SHOULD + SHOULD_NOT, len(SHOULD + SHOULD_NOT))
    return [messages[start::models] for start in range(models)]


@app.command()
def prepare(folder: Path, request: Path, models: int = 4) -> None:
    """Print a brief for each model. REQUEST is the output of `python -m evals.hosts MESSAGE`."""
    folder = folder.resolve()
    folder.mkdir(parents=True)
    (folder / "request.json").write_bytes(request.read_bytes())
    for number, messages in enumerate(_dealt(models)):
        brief = _BRIEF.format(
            request=folder / "request.json",
            answers=folder / f"answers-{number}.json",
            messages="\n".join(f"{at}. {message}" for at, message in enumerate(messages, 1)),
        )
        (folder / f"brief-{number}.md").write_text(brief, encoding="utf-8")
        print(folder / f"brief-{number}.md")


@app.command()
def score(folder: Path) -> None:
    """Print both rates, and each message on which a model went wrong."""
    fired = set()
    for number, messages in enumerate(_dealt(len(list(folder.glob("brief-*.md"))))):
        answers = json.loads((folder / f"answers-{number}.json").read_bytes())
        for message, calls in zip(messages, answers, strict=True):
            if any(call.startswith("Skill") and "napsac" in call for call in calls):
                fired.add(message)
            if (message in fired) != (message in SHOULD):
                print(f"wrong: {message} {calls}")
    for name, messages_of_a_kind in (("should", SHOULD), ("should not", SHOULD_NOT)):
        count = len(fired.intersection(messages_of_a_kind))
        print(f"fired on {count} of the {len(messages_of_a_kind)} where it {name}")
