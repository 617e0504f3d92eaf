"""`napsac check --format github`."""

from napsac.check import audit, github

TITLE = "50%, a: b\n::error::forged <img src=x> [link](https://x.test)"


def test_an_annotation_is_one_line_whatever_a_page_says(world):
    world.add_page(world.root, TITLE)
    (line,) = github.annotations(audit(world.memory))
    title, message = line.removeprefix("::warning title=").split("::", 1)
    assert title.startswith("stray-page in 50%25%2C a%3A b %3A%3Aerror%3A%3Aforged")
    assert message.startswith("50%25, a: b ::error::forged") and "\n" not in line


def test_the_summary_shows_a_pages_text_as_text(world):
    world.add_page(world.root, TITLE)
    summary = github.step_summary(audit(world.memory))
    assert "0 errors and 1 warning in 1 file." in summary
    table = summary[summary.index("<table>") : summary.index("</table>")]
    assert "&lt;img src=x&gt;" in table and "\n\n" not in table


def test_a_run_shows_nothing_from_a_private_file(world):
    world.memory.update("p/a", "---\nsync: false\nttl: zebra\n---\nSee [[zebra]]\n")
    report = audit(world.memory)
    assert all("zebra" in finding.message for finding in report.findings)
    shown = [*github.annotations(report), github.step_summary(report)]
    assert len(shown) == 3 and all("p/a" in text and "zebra" not in text for text in shown)
