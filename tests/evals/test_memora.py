import json

import pytest

from evals import conversation, memora
from evals.connector import Connector
from napsac.sandbox import Sandbox

PRESENT = {"kind": "memory_presence", "ask": "Is the total there?", "expected": "yes"}
ABSENT = {"kind": "forgetting_absence", "ask": "Is the old goal there?", "expected": "no"}


@pytest.mark.parametrize(
    ("verdicts", "score"),
    [("yes yes no no", 1), ("yes no no no", 0.5), ("yes yes yes no", 0.75), ("no no yes yes", 0)],
)
def test_a_questions_score(verdicts, score):
    assert memora.question_score([PRESENT, PRESENT, ABSENT, ABSENT], verdicts.split()) == score


def test_a_week_from_persona_to_score(tmp_path, capsys):
    days = ("2025-06-01", "2025-06-02")
    question = {"task": "reasoning", "date": days[1], "question": "Total?", "checks": [PRESENT]}
    persona = {"chats": [{"date": day, "user": ["Hi"]} for day in days], "questions": [question]}
    (tmp_path / "persona.json").write_text(json.dumps(persona))
    week = tmp_path / "week"
    memora.prepare(week, tmp_path / "persona.json")

    page = {"properties": {"title": "journal/spending"}, "content": "- Tea, 3 euros"}
    arguments = {"parent": {"page_id": Sandbox.root_id}, "pages": [page]}
    Connector(week / "day-01").call("notion-create-pages", arguments)
    (hit,) = Connector(week / "day-02").call("notion-search", {"query": "euros"})["results"]
    assert hit["timestamp"].startswith(days[0])

    conversation.reply(week / "questions", "Three in all")
    memora.judge(week)
    brief = (week / "judge.md").read_text()
    assert all(text in brief for text in ("Three in all", PRESENT["ask"], "Tea, 3 euros"))

    (week / "verdicts.json").write_text('{"checks": [["yes"]], "small_talk": []}')
    memora.score(week)
    assert "reasoning: 100\nlines of small talk: 0\ncalls by day: 1 1" in capsys.readouterr().out
