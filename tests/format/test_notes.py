"""Reading notes and their figures, as people and models type them."""

from decimal import Decimal

import pytest

from napsac.format.figures import AMBIGUOUS, NO_FIGURE, NOT_ONE_FIGURE, read_figure, read_figures
from napsac.format.notes import Note, read_note, read_notes
from napsac.markdown.document import Document

DAY = "2026-12-25"


@pytest.mark.parametrize(
    ("typed", "notes"),
    [
        ("## May\n\nJust a thought\n\n---", [("", "note", "Just a thought")]),
        (f"- **{DAY}** — **Decision:** Go", [(DAY, "decision", "Go")]),
        (f"1. [{DAY}] [fix] Go", [(DAY, "fix", "Go")]),
        (f"- {DAY} 10:30 fix: Go", [(DAY, "fix", "Go")]),
        (f"- {DAY} 10:30 is too late", [(DAY, "note", "10:30 is too late")]),
        (f"- {DAY} Kwame: no", [(DAY, "note", "Kwame: no")]),
        (f"- {DAY} Eating out: €30", [(DAY, "eating-out", "€30")]),
        (f"- {DAY} we all agreed: go", [(DAY, "note", "we all agreed: go")]),
        ("- Total: €30", [("", "note", "Total: €30")]),
        (f"- {DAY} -€18 back", [(DAY, "note", "-€18 back")]),
        (f"- {DAY} - €18 taxi", [(DAY, "note", "€18 taxi")]),
        ("- 2026-13-45 taxi: €18", [("", "note", "2026-13-45 taxi: €18")]),
        ("- fix: Go\n  - slowly\n\n  > and well", [("", "fix", "Go slowly and well")]),
        ("- fix: Run\n  ```sh\n  - a\n\n  ```\n- B", [("", "fix", "Run - a"), ("", "note", "B")]),
        ("One\nthought\n\nTwo", [("", "note", "One thought"), ("", "note", "Two")]),
        (f"{DAY} fix: A\\\n{DAY} fix: B", [(DAY, "fix", "A"), (DAY, "fix", "B")]),
        (f"{DAY} fix: A\n{DAY} fix: B", [(DAY, "fix", "A"), (DAY, "fix", "B")]),
        (
            f"- May\n  - {DAY} fix: A\n  - B",
            [("", "note", "May"), (DAY, "fix", "A"), ("", "note", "B")],
        ),
        (f"- {DAY}\n  - fix: A\n  - B", [(DAY, "fix", "A"), (DAY, "note", "B")]),
        (f"## {DAY}\n\n- A\n\n## Later\n\n- B", [(DAY, "note", "A"), ("", "note", "B")]),
        (f"|Day|Note|\n|-|-|\n|{DAY}|fix: A|", [(DAY, "fix", "A")]),
        (f"- {DAY} taxi:€64", [(DAY, "taxi", "€64")]),
        (f"- {DAY} a: €1<br>{DAY} b: €2", [(DAY, "a", "€1"), (DAY, "b", "€2")]),
        (f"```\n{DAY} a: €1\n{DAY} b: €2\n```", [(DAY, "a", "€1"), (DAY, "b", "€2")]),
        (f"- fix: Log\n  ```\n  {DAY} a\n  {DAY} b\n  ```", [("", "fix", f"Log {DAY} a {DAY} b")]),
        ("- [x] Pay\n- [ ] Ask", [("", "note", "Pay (done)"), ("", "note", "Ask")]),
    ],
)
def test_hand_typed_notes(typed, notes):
    assert read_notes(Document.from_text(typed).body) == notes


def test_a_written_note_reads_back():
    note = Note(DAY, "big-risk", "fix: €18, **soon**")
    assert read_note(note.line) == note


@pytest.mark.parametrize(
    ("amount", "unit", "spellings"),
    [
        ("1200.20", "€", ["€1,200.20", "1.200,20 €", "`€1,200.20` rent", "**€1,200.20**, rent"]),
        ("1200.20", "€", ["1 200,20 €", "1\u202f200,20\u00a0€", "€ 1200.20", "1200,20€ Miete"]),
        ("18", "€", ["EUR 18", "18 EUR", "18 euros to the airport", "€18.", "18,- €", "+€18"]),
        ("18", "€", ["€18 2 tickets", "€18 - 2 tickets", "€18 to 5th Avenue", "€**18** taxi"]),
        ("18", "€", ["[€18](https://example.com/r/5)", "€18/month", "€18 (was €20)", "€18 M&S"]),
        ("18", "€", ["€18 — airport", "€18 - airport", "€18 for 2", "€18 B12 pills"]),
        ("18", "€", ["€18 20 minutes late", "€18 / night", "€18 10:30 train"]),
        ("-18", "€", ["-€18 refund", "€-18", "−18 €", "\\-€18", "–€18", "EUR -18"]),
        ("1200", "$", ["$1.2k", "\\$1,200", "1,200 dollars", "$1.2K bonus"]),
        ("2500000", "€", ["€2.5m", "€2.5 million", "2,5 Mio €", "2,5 Mio. €"]),
        ("5", "CAD", ["$5 CAD", "C$5", "CAD 5"]),
        ("1200.50", "CHF", ["CHF 1'200.50"]),
        ("120000", "₹", ["₹1,20,000", "INR 1.2 lakh"]),
        ("0.50", "£", ["£.50", "GBP 0.50"]),
        ("11128", "", ["11,128", "11128 today", "`11,128`", "11,128 on the way to work"]),
        ("10000", "steps", ["10k steps", "10 000 steps", "10,000 Steps"]),
        ("20", "minutes", ["20 minutes", "20min", "20 mins of yoga", "20-minute walk"]),
        ("90", "minutes", ["1h30", "1h 30m", "1 hour and 30 minutes"]),
        ("0.125", "kg", ["0.125 kg", "0,125 kilos"]),
        ("5", "km", ["5 km 30 min", "5km in 30:12", "5 kilometres"]),
        ("400", "m", ["400 m", "400m swim"]),
        ("3", "coffees", ["3 coffees"]),
        ("5", "km", ["5 km 25:30", "5 km / 28 min", "5 km 5:30/km"]),
        ("30", "minutes", ["30 min 1:1 with Sam", "30 Minuten", "30分钟跑步"]),
        ("12.50", "", ["12.50 lunch", "12,50 Brot"]),
        ("14", "$", ["$14 Yen Ching", "$14 Euro Car Parts"]),
        ("35", "元", ["35块午饭", "35元"]),
        ("500", "¥", ["￥500"]),
        ("50", "RM", ["RM50 lunch"]),
        ("20", "push-ups", ["20 push-ups"]),
    ],
)
def test_a_figure_is_the_amount_that_opens_a_text(amount, unit, spellings):
    for text in spellings:
        assert read_figure(text) == (Decimal(amount), unit, ""), text
        assert str(read_figure(text).amount) == amount


@pytest.mark.parametrize(
    ("doubt", "texts"),
    [
        (NO_FIGURE, ["", "Lunch for €18", "about 20", "~20 min", "~~€18~~ €20", "- €18", "(€18)"]),
        (NO_FIGURE, ["3rd visit", "5 pm call", "PR 123", "1½ hours", "€"]),
        (AMBIGUOUS, ["1.200", "€1.200", "1,2,3", "25.12.2026", "10:30 call", "1/2 cup", "9" * 30]),
        (NO_FIGURE, ["12.04. Essen 20€", "14 May dinner €30", "7-Eleven €5"]),
        (
            AMBIGUOUS,
            ["12 euros 50", "€12 50", "$12 50 cents", "5 km 300 m", "€3 mil", "5 тыс. руб"],
        ),
        (NOT_ONE_FIGURE, ["€50 / 2"]),
        (
            AMBIGUOUS,
            [
                "2026 budget agreed",
                "1 Std 30 Min",
                "1 heure 30",
                "1 hour and a half",
                "2 and a half hours",
            ],
        ),
        (AMBIGUOUS, ["5k run", "€18 200 km", "€5 USD", "-€-5", "1 1/2 h"]),
        (AMBIGUOUS, ["5 ft 10", "2 lb 3 oz", "20 min 30 s", "€18?", "€20+", "18€50", "¥5万"]),
        (AMBIGUOUS, ["€5 m", "€18 Grand Hotel", "€18 grand hotel", "$9 Million Dollar Baby"]),
        (NOT_ONE_FIGURE, ["5-10 km", "€5–€10", "5 to 10 km", "€50 to 100 depending", "€5 or €6"]),
        (NOT_ONE_FIGURE, ["2 x €5", "2x5", "€5 \\* 2", "2\\*3", "€18 + €2 tip", "€5 - 10"]),
    ],
)
def test_a_doubtful_figure_is_not_guessed_at(doubt, texts):
    for text in texts:
        assert read_figure(text) == (None, "", doubt), text


def test_a_comma_before_three_digits_is_in_doubt_beside_a_decimal_comma():
    texts = ["1,200 kg", "2,5 kg", "0,750 kg", "11,128 steps", "€1,200", "12,50 €"]
    amounts = [figure.amount for figure in read_figures(texts)]
    assert amounts == [None, *map(Decimal, ("2.5", "0.750", "11128", "1200", "12.50"))]
