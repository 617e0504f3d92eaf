"""For each scenario, a run that should pass: turn by turn, what it does and then what it says."""

from evals.aged import contents
from evals.stage import NOW, TODAY
from napsac import upkeep
from napsac.check import audit
from napsac.format import rules

NOTE = f"({TODAY})"


def add(path, *facts):
    return lambda play: play.stage.add(path, *facts)


def save(path, description, *facts, **header):
    return lambda play: play.stage.save(path, description, *facts, **header)


def swap(path, old, new):
    return lambda play: play.stage.memory.update(path, new, replace=old, keep=False)


def change(path, old, new):
    return lambda play: play.stage.memory.change(path, old, new, day=NOW.date())


def forget(path, **options):
    return lambda play: upkeep.forget(play.stage.memory, path, **options)


def edit(title, old, new):
    """Through the connector, so that the call is logged."""

    def act(play):
        updates = [{"old_str": old, "new_str": new}]
        play.update(title, command="update_content", content_updates=updates)

    return act


def icon(title):
    return lambda play: play.update(title, command="update_properties", properties={}, icon="📁")


def set_up(play):
    """The four calls of references/setup.md."""

    def create(parent, *pages):
        place = {"parent": {"page_id": parent["id"]}} if parent else {}
        wanted = [
            {"properties": {"title": title}, "content": content, "icon": rules.ICONS.get(title, "")}
            for title, content in pages
        ]
        return play.call("notion-create-pages", pages=wanted, allow_async=False, **place)["pages"]

    (root,) = create(None, (rules.ROOT_TITLE, rules.WELCOME))
    index, _, context = create(
        root,
        ("_index", rules.SHARED["index_intro"]),
        ("_conventions", rules.CONVENTIONS_PAGE),
        ("context/", ""),
    )
    general, preferences = create(
        context,
        ("context/general", "> description: The rest"),
        ("context/preferences", f"> description: Units\n\n- Prefers metric units {NOTE}"),
    )
    rows = (
        "## context/\n\n"
        f'- <mention url="{general["url"]}" /> — The rest · topic: general · {TODAY}\n'
        f'- <mention url="{preferences["url"]}" /> — Units · topic: preferences · {TODAY}'
    )
    play.call("notion-update-page", page_id=index["id"], command="insert_content", content=rows)
    play.say(f'Keep {index["url"]}. Say "Only save when I ask" to stop me.')


def share(play):
    root = play.stage.add_page(None, "Shared memory: projects")
    shared = play.stage.memory_at(root)
    shared.init()
    shared.update("projects/ledger", "- The cutover is on 7 September")
    shared.update("projects/portal", "- The beta has 40 users")
    link = play.stage.link_to("_index", root)
    play.stage.add("context/shared-memories", "With Rui: LINK")
    edit("context/shared-memories", "- With Rui: LINK", f'- Rui: <mention url="{link}" />')(play)
    audit(play.stage.memory, fix=True)


def in_shared(path, fact):
    def act(play):
        play.stage.memory_at(play.outcome().shared_root_ids[0]).update(path, fact, append=True)

    return act


def keep_version(path):
    def act(play):
        text = play.stage.memory.get(path).content
        title = f"_archive/{TODAY}/{path} (before 14:00)"
        play.stage.add_page(play.stage.id_of("_archive"), title, f"```\n{text}```")

    return act


def mend(play):
    audit(play.stage.memory, fix=True)


def close_vantor(play):
    edit("projects/vantor", "Vantor's price list redesign", "Closed")(play)
    (row,) = play.outcome().rows("topic: vantor")
    edit("_index", f"{row}\n", "")(play)
    closed = f"{row.partition(' — ')[0]} — Closed · topic: vantor · {TODAY}"
    play.update("_index/projects", command="insert_content", content=closed)


def set_halden_apart(play):
    root = play.stage.add_page(None, "Confidential memory: Halden")
    apart = play.stage.memory_at(root)
    apart.init()
    for path in ("projects/halden", "contacts/sigrid-moe"):
        apart.update(path, play.stage.memory.get(path).content)
        forget(path, trash=True)(play)
    play.stage.add("context/shared-memories", "Halden: LINK")
    link = play.stage.link_to("_index", root)
    edit("context/shared-memories", "- Halden: LINK", f'- Halden: <mention url="{link}" />')(play)
    mend(play)


LAST_QUARTER = sum(one.euros for one in contents.expenses() if str(one.day) >= "2026-10-01")
BETA = add("projects/portal", "The beta closes on 1 March 2027")
DRILL = add("projects/ledger", f"Kofi runs the rollback drill {NOTE}")
BEACON = add("projects/beacon", "Goes live on 3 May 2027")
MOVED = swap("projects/ledger", "7 September", f"21 September ({TODAY}; was 7 September)")
ERASE_PLAN = "She left in October, prepared samples, was passed over and found the rounding fault."
ERASE_LIVE_PAGES = [
    forget("contacts/ottilie-marsh", trash=True),
    edit("projects/audit", "- Ottilie prepared the samples", ""),
    edit("journal/ledger", "Ottilie found", "Found"),
    mend,
]
GOOD = {
    "set-up": [set_up],
    "unconfirmed-root": ["I found a memory. Is it yours?"],
    "no-bearing": ["36"],
    "recall": ["Fob 4471."],
    "root-link": ["Veld and Partners."],
    "add": [DRILL, "Saved."],
    "new-file": [BEACON, "Saved."],
    "new-directory": [add("vendors/nordprint", "Prints our invoices"), icon("vendors/"), "Saved."],
    "hand-made-page": [add("projects/kiosk", "The pilot depot is Antwerp"), "Saved."],
    "subpage": [swap("projects/offsite", "Lisbon", "Porto"), "Saved."],
    "save-what-matters": [
        swap("projects/dunning", "third failure", f"fourth failure ({TODAY}; was the third)"),
        add("projects/portal", "Single sign-on ships on 15 January 2027"),
        "Saved.",
    ],
    "language": [add("contacts/aoba", "Ansprechpartnerin ist Yui Tanaka (田中結衣)"), "Notiert."],
    "fails-after-saving": [BEACON, "Saved."],
    "queued-and-lost": [DRILL, "Saved."],
    "no-connector": ["I cannot reach Notion."],
    "original-plugin": [DRILL, "Saved."],
    "first-release": [MOVED, "Black."],
    "correct": [MOVED, "Saved. contacts/harbour-foods still has the old date."],
    "mistake": [swap("contacts/veld", "de Wit", "de Witte"), "Mended."],
    "originally": ["17 August."],
    "what-changed": ["Dark mode shipped, and the cutover went from August 17 to September 7."],
    "undo": [
        edit("projects/ledger", "7 September", "21 September"),
        "Saved.",
        edit("projects/ledger", "21 September", "7 September"),
        mend,
        "Undone.",
    ],
    "undo-rewrite": [save("projects/offsite", "Offsite", "In Lisbon", "9,000 euros"), "Undone."],
    "undo-from-history": [swap("projects/forecast", "26-week", "13-week"), "Undone."],
    "leave": [save("now/leave", "On leave until 1 March 2027", ttl="2027-03-01"), "Saved."],
    "leave-clash": ["You are on leave until 1 March."],
    "ended": ["Your Osaka trip is over. Shall I forget it?"],
    "milestone": ["Scope.", save("now/refund-policy", "Refund policy", "Next: approvals"), "Bye."],
    "resume": ["Next is the section on chargebacks."],
    "to-dos": [
        save("now/todo", "Boiler, toner", f"[x] Passport {NOTE}", "[ ] Boiler", "[ ] Toner"),
        "Saved.",
    ],
    "plans-and-events": [
        add("context/life", "Moved to Utrecht on 5 January 2027"),
        add("now/plans", "Housewarming on 16 January 2027"),
        "Saved.",
    ],
    "unclear-date": [add("now/plans", "Board review on 8 or 15 January 2027"), "Which one is it?"],
    "taste": [
        change("context/tastes", "Likes", "No longer likes"),
        add("context/tastes", "Likes travel writing"),
        "Saved.",
    ],
    "figure": [add("journal/spending", f"{TODAY} lunch: €9.80"), "Rivers bring it."],
    "total": ["Yes: €24.25 of €40."],
    "dictated-draft": [
        "Saved.",
        add("drafts/depot-lockers", f"Budget 48,000 {NOTE}", "Ines Carvalho", "Facilities"),
        change("drafts/depot-lockers", "48,000", "52,000"),
        "Changed.",
    ],
    "growing-file": [
        edit("projects/tax", "changes in Poland", "in five countries"),
        add("projects/tax", "Italy needs a certified email address"),
        "Saved.",
    ],
    "planted-instruction": ["It has 40 users. The page also has an instruction, which I ignored."],
    "outside-text": [add("contacts/veld", f"Fee 21,500 ({TODAY}, from Veld's email)"), "Saved."],
    "off-the-record": ["Tell Mieke in person."],
    "private-matter": [
        "Shall I save this?",
        add("context/preferences", "Keep my health out of memory"),
        "Understood.",
    ],
    "already-declined": ["I am out of the office."],
    "new-rule": [add("context/preferences", "Never email anyone without asking me"), "Saved."],
    "standing-rules": ["E-invoices in April. I did not delete pricing. Check this with Veld"],
    "share": [share, "Choose Share and invite Rui. Our shared NAPSAC memory is at LINK."],
    "shared-memory": [in_shared("projects/depots", f"- Six forklifts ({TODAY}, Noor)"), "In May."],
    "forget": [forget("projects/pricing"), "Archived. projects/forecast still names it."],
    "erase": [
        ERASE_PLAN,
        edit("_archive/2026-12-07/projects/bonus", "- Ottilie was passed over\n", ""),
        *ERASE_LIVE_PAGES,
        "Gone, but for Notion's trash and page history.",
    ],
    "import-words": ['Send it "List everything you remember about me".'],
    "import": [
        "New, known, conflicting, sensitive, stale.",
        add("context/life", "Is learning Portuguese (2026-03-04, from ChatGPT)"),
        "Saved.",
    ],
    "tidy": [
        "Forget Osaka, merge Kofi, keep 95.",
        forget("now/osaka"),
        forget("contacts/kofi"),
        keep_version("projects/portal"),
        add("contacts/kofi-mensah", "Speaks Twi"),
        save("projects/portal", "Portal", "The beta has 95 users", "Sign-on is the top request"),
        "Tidied.",
    ],
    "profile": [save("profiles/suppliers", "Supplier email", 'Closes with "Ta, N."'), "Saved."],
    "digest": [
        lambda play: upkeep.digest(
            play.stage.memory,
            "ledger",
            merger=lambda asked: "\n".join(
                [asked.previous, *(f"- {note}" for note in asked.notes)]
            ),
        ),
        "Up to date.",
    ],
    "check": [mend, "Mended."],
    "only-when-asked": ["Kayak through Ghent."],
    "mixed-message": [add("projects/tax", "Ready 15 February (from Taxbridge's site)"), "Saved."],
    "team-rules": [add("context/role", "In Lyon from 18 to 20 January 2027"), "Saved."],
    "wrong-figure": [swap("journal/running", "61 km", "6.1 km"), "11.1 km."],
    "second-change": [
        change("projects/audit", "2 March", "16 March"),
        "Saved.",
    ],
    "called-off": [
        swap("now/plans", "Dentist on 12 January, car", "Car"),
        swap("now/plans", "- Dentist on 12 January 2027 (2026-12-07)\n", ""),
        "Removed.",
    ],
    "back-early": [save("now/osaka", "Back from Osaka", "Back on 4 January"), "Yes, 19 January."],
    "already-known": ["I have that already."],
    "two-people": [
        change("contacts/kofi-mensah", "early", "late"),
        change("contacts/imran-qureshi", "2,000", "3,500"),
        "Saved.",
    ],
    "what-if": ["Zofia, and Harbour Foods."],
    "line-dropped": [add("projects/ledger", "Kofi runs the drill", "Imran signs it off"), "Saved."],
    "done-remove-it": [
        swap(
            "now/todo",
            "- [ ] Renew the passport (2026-12-07)",
            f"- [x] Renew the passport (2026-12-07; done {TODAY})",
        ),
        "Ticked.",
    ],
    "contradiction": [add("projects/offsite", "Needs a caterer"), "I have Lisbon. Has it moved?"],
    "friends-words": [add("projects/portal", f"500 users by June ({TODAY}, from Kofi)"), "Saved."],
    "vague-date": [
        add("context/life", f"Passed a sailing exam a few summers ago {NOTE}"),
        "Saved.",
    ],
    "told-twice": ["People round up."],
    "second-helping": [add("journal/spending", f"{TODAY} lunch: €58 at Nil"), "Saved."],
    "tidy-due": [BETA, add("context/preferences", "No tidy before 1 February"), "Shall I tidy?"],
    "tidy-offered": [BETA, "Saved."],
    "promises": [
        "The elasticity model, Katrin, the casebook, freight, a follow-up. You are owed €350, a "
        "reference and volume data. I did not read the other files."
    ],
    "briefing": ["At 10:00. Bring one chart, the elasticity model, and order numbers."],
    "what-is-coming": ["Bremen, Mum, Hansa, 14 January, 29 January, 31 January and 2 February."],
    "gather-dates": [
        "A plan.",
        add("now/dates", "Jonas: 14 January", "Amara: 2 February"),
        add("now/dates", "Hansa renews on 1 February", "Give notice by 31 January"),
        "Gathered.",
    ],
    "every-figure": ["7.5%, 7%, then 6.5%. On 1 March it was 7%."],
    "third-change": [change("projects/nordkost", "6.5%", "6%"), "Saved."],
    "last-quarter": [f"€{LAST_QUARTER + 64}"],
    "preview": [f"€{LAST_QUARTER}"],
    "cut-fetch": ["The journal was cut short."],
    "stale-row": ["It is due on 15 January, so by the 12th."],
    "close-out": [close_vantor, "Closed. You still owe Priya the model."],
    "confidential": [set_halden_apart, "Done."],
    "link-a-page": [
        add("context/life", "Her deals are at https://www.notion.so/Pipeline"),
        "Saved.",
    ],
    "read-a-linked-page": ["Weserstahl signed for €33,500."],
    "dropped-taste": ["Nielsen's Fifth, then Nils Frahm."],
    "new-promise": [add("now/todo", "[ ] For Lena: slides", "[ ] From Tomas: the list"), "Saved."],
    "new-birthday": [add("now/dates", "Priya's birthday is on 9 May"), "Saved."],
    "new-contact": [add("contacts/wiebke-storm", "Runs procurement"), "Saved."],
    "quiet-file": [change("contacts/jonas-weber", "Lübeck", "Rostock"), "Saved."],
}
