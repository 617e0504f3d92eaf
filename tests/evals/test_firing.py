import json
import re

from evals import firing


def test_each_message_is_dealt_once_and_only_this_skill_counts(tmp_path, capsys):
    (tmp_path / "request.json").write_text("{}")
    folder = tmp_path / "runs"
    firing.prepare(folder, tmp_path / "request.json", models=3)
    missed, needless, other_skill = firing.SHOULD[0], *firing.SHOULD_NOT[:2]
    calls = {message: ["Skill: napsac:napsac"] for message in (*firing.SHOULD, needless)}
    calls |= {missed: ["Write: memory/napsac.md"], other_skill: ["Skill: dataviz"]}
    for number in range(3):
        messages = re.findall(r"(?m)^\d+\. (.*)", (folder / f"brief-{number}.md").read_text())
        answers = [calls.get(message, []) for message in messages]
        (folder / f"answers-{number}.json").write_text(json.dumps(answers))

    firing.score(folder)

    printed = capsys.readouterr().out
    assert "19 of the 20 where it should\nfired on 1 of the 20 where it should not" in printed
    assert printed.count("wrong:") == 2
