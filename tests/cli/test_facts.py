PATH = "projects/ledger"


def test_a_value_is_saved_changed_and_looked_up(napsac):
    napsac("init")
    saved = napsac("remember", PATH, "Cutover is in May", "--from", "Dana", "--date", "2026-11-02")
    assert saved == (0, "", f"Saved in {PATH}: Cutover is in May (2026-11-02, from Dana)\n")
    assert "+- Cutover is in July" in napsac("change", PATH, "May", "July", "--dry-run").out
    line = "- Cutover is in June (2026-12-25; was May from 2026-11-02)"
    assert napsac("change", PATH, "May", "June", "--format", "json").json["line"] == line
    assert napsac("facts", "--since", "7d").out == f"{PATH}\n{line}\n"
    assert napsac("facts", "--as-of", "2026-12-01").out.endswith("\n  On 2026-12-01: May\n")
    (fact,) = napsac("facts", PATH, "--as-of", "2026-12-01", "--format", "json").json
    assert (fact["then"], fact["earlier"]) == ("May", [{"value": "May", "since": "2026-11-02"}])
    assert napsac("change", PATH, "May", "July").is_error("No fact", "was May")


def test_no_facts_is_no_error(napsac):
    napsac("init")
    assert napsac("facts") == (0, "", "No fact matches.\n")
    assert napsac("facts", "--format", "json").json == []
