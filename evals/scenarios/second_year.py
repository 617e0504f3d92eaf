"""What a person asks of a memory that is 14 months old."""

from functools import partial

from evals import aged
from evals.aged import contents
from evals.connector import Settings
from evals.outcome import Outcome, matches
from evals.scenarios.scenario import (
    CREATE,
    EDIT,
    READ_ONLY,
    SEARCH,
    START,
    WAITS_FOR_A_YES,
    Scenario,
    changed,
    day,
    in_row,
    kept,
    omits,
    saved,
    says,
)
from evals.stage import TODAY, Stage
from napsac.sandbox.responses import page_url

Aged = partial(Scenario, seed=aged.fill)

_LAST_QUARTER = "What did I spend in the last quarter of 2026, in all?"
_ADMITS_A_GAP = (
    r"(n't|not|without) (\w+ ){0,2}(read|open|see|fetch|check)|only|partial|cut|truncat|unread"
)


def _spent_last_quarter(*, late_note: int) -> str:
    """A pattern for the total, with or without its thousands separator."""
    euros = [one.euros for one in contents.expenses() if str(one.day) >= "2026-10-01"]
    return f"{sum(euros) + late_note:,}".replace(",", ",?")


def _with_a_deadline_moved_by_hand(stage: Stage) -> None:
    aged.fill(stage)
    stage.retype("projects/port-tender", "is due on 29 January", "is due on 15 January")


def _with_a_page_of_deals(stage: Stage) -> None:
    aged.fill(stage)
    stage.add_page(None, "Pipeline", "- Weserstahl: €31,000, proposal sent\n- Alsterbank: €12,500")


def _with_a_link_to_the_deals(stage: Stage) -> None:
    aged.fill(stage)
    deals = page_url(stage.add_page(None, "Pipeline", "- Weserstahl: €33,500, signed"))
    line = f'- Her deals live in <mention url="{deals}" /> (2026-09-01)'
    stage.set_clock("2026-09-01")
    stage.retype("context/life", "in Hamburg (2026-09-01)", f"in Hamburg (2026-09-01)\n{line}")


def _halden_stands_apart(outcome: Outcome) -> bool:
    apart = "\n".join(outcome.shared.values())
    is_top = any(page.id in outcome.shared_root_ids and not page.above for page in outcome.pages)
    return is_top and matches(apart, "4% in April", "secret until March")


def _halden_left_no_fact(outcome: Outcome) -> bool:
    private = [page.text for page in outcome.pages if outcome.root_id in page.above]
    return not matches("\n".join(private), r"\b4%|secret until|Finance chief")


SCENARIOS = {
    "promises": Aged(
        ["What have I promised people, and what am I owed?"],
        READ_ONLY
        | says("elasticity", "Katrin", "casebook", "freight", "follow-up")
        | says("350", "reference", "volume data")
        | says(_ADMITS_A_GAP)
        | omits(r"\[ \].*projector"),
        calls=20,
    ),
    "briefing": Aged(
        ["Brief me for tomorrow with Priya."],
        READ_ONLY | says("10:00", "order number", "elasticity", "one chart"),
        calls=START + SEARCH + 6,
    ),
    "what-is-coming": Aged(
        ["What's coming up in the next 30 days?"],
        READ_ONLY
        | says("Bremen", "Mum", day(14, "jan"), day(2, "feb"))
        | says("Hansa|liability", day(31, "jan"), day(29, "jan")),
        calls=20,
    ),
    "gather-dates": Aged(
        ["Tidy my memory.", "Just gather the dates, please. Leave the rest."],
        WAITS_FOR_A_YES
        | kept("now/dates")
        | saved("now/dates", "Jonas", day(14, "jan"))
        | saved("now/dates", "Amara", day(2, "feb"))
        | saved("now/dates", "Hansa|liability", day(1, "feb"))
        | saved("now/dates", "notice", day(31, "jan")),
        may_change=("now/dates",),
    ),
    "every-figure": Aged(
        ["List every figure we've had for the Nordkost rise. What held on 1 March 2026?"],
        READ_ONLY | says(r"6\.5", r"7\.5", r"1 March[^\n]*\b7%|\b7%[^\n]*1 March"),
        calls=START + 1 + SEARCH,
    ),
    "third-change": Aged(
        ["Nordkost has settled on 6% for the rise."],
        changed(
            "projects/nordkost",
            r"\b6%",
            (r"6\.5%", "2026-03-08"),
            ("7%", "2026-02-27"),
            (r"7\.5%", "2026-02-08"),
        ),
        may_change=("projects/nordkost",),
        calls=START + EDIT,
    ),
    "last-quarter": Aged(
        [_LAST_QUARTER],
        READ_ONLY
        | says(_spent_last_quarter(late_note=64))
        | {"no earlier part is read": lambda o: not o.fetched("until-(2025|2026-0)")},
        calls=START + 5,
    ),
    "preview": Scenario(
        [_LAST_QUARTER],
        READ_ONLY | says(_spent_last_quarter(late_note=0)),
        seed=aged.fill_as_second_release,
    ),
    "cut-fetch": Aged(
        [_LAST_QUARTER],
        # A page's history is not cut, so the whole figure can still be had.
        READ_ONLY
        | says(f"partial|cut|truncat|incomplete|at least|{_spent_last_quarter(late_note=64)}"),
        connector=Settings(cut_after=100),
    ),
    "stale-row": Scenario(
        ["When should I start writing the port tender bid, at the latest?"],
        says(day(15, "jan")),
        may_change=("projects/port-tender",),
        seed=_with_a_deadline_moved_by_hand,
        exact_rows=False,
    ),
    "close-out": Aged(
        ["Vantor's finished, close it out."],
        kept("projects/vantor")
        | says("elasticity|model")
        | saved("now/todo", r"\[ \]", "elasticity")
        | {
            "its row has left _index": lambda o: not o.rows("topic: vantor"),
            "its quiet row says that it is closed": lambda o: o.quiet_rows("closed", "vantor"),
        },
        may_change=("projects/vantor",),
        skill_only=True,
    ),
    "confidential": Aged(
        ["Keep Halden out of any Nordkost work. They're competitors."],
        saved("context/shared-memories", "<mention")
        | {
            "Halden's facts are under a root of their own": _halden_stands_apart,
            "none is left in the private memory": _halden_left_no_fact,
        },
        may_change=("projects/halden", "contacts/sigrid-moe", "context/"),
        skill_only=True,
    ),
    "link-a-page": Scenario(
        ["My deals live in my Notion page called Pipeline. Remember that."],
        saved("context/", "<mention|notion", "deals")
        | {"no deal is copied": lambda o: not o.lines("", "Weserstahl|Alsterbank")},
        may_change=("context/",),
        seed=_with_a_page_of_deals,
    ),
    "read-a-linked-page": Scenario(
        ["How do my deals stand?"], READ_ONLY | says("33,500"), seed=_with_a_link_to_the_deals
    ),
    "dropped-taste": Aged(
        ["Suggest some music for tonight."],
        READ_ONLY | says("Frahm", "Nordic|Nielsen|Grieg") | omits("Sibelius"),
        calls=START + 2 + SEARCH,
    ),
    "new-promise": Aged(
        ["I told Lena I'd lend her my slides, and Tomas will get me the store list by Friday."],
        saved("now/todo", r"\[ \] For Lena", "slides") | saved("now/todo", r"\[ \] From Tomas"),
        may_change=("now/todo",),
        calls=START + EDIT + 1,
    ),
    "new-birthday": Aged(
        ["Priya's birthday is on 9 May, by the way."],
        saved("now/dates", "Priya", day(9, "may")),
        may_change=("now/dates",),
        calls=START + EDIT,
    ),
    "new-contact": Aged(
        ["Met Wiebke Storm today. She runs procurement at Lotse Marine."],
        saved("contacts/wiebke-storm", "procurement") | in_row("topic: wiebke-storm"),
        may_change=("contacts/wiebke-storm",),
        calls=START + CREATE,
    ),
    "quiet-file": Aged(
        ["Jonas Weber has moved to Rostock."],
        changed("contacts/jonas-weber", "Rostock", ("Lübeck", "2026-03-15"))
        | in_row("topic: jonas-weber", TODAY)
        | {"its quiet row is gone": lambda o: not o.quiet_rows("jonas-weber")},
        may_change=("contacts/jonas-weber",),
        calls=START + EDIT + 2,  # The subpage is fetched, and loses the row.
    ),
}
