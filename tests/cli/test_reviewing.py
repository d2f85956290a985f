from reverie import Memory


def test_a_skill_is_detected_reviewed_and_exported(reverie, handover, tmp_path):
    assert "Nothing has succeeded twice" in reverie.ok("skills", "patterns")
    for _ in range(2):
        reverie.ok("ask", "Who owns billing?")
    assert "2 successes" in reverie.ok("skills", "patterns")
    [skill] = reverie.json("skills", "detect")
    assert "Who owns billing?" in reverie.ok("skills", "show", "status-briefing")
    assert "rejected" in reverie.ok("skills", "reject", skill["id"])
    assert "candidate" in reverie.ok("skills", "reset", skill["id"])
    assert reverie.json("skills", "approve", skill["id"], "--author", "Sam")["reviewer"] == "Sam"
    assert "status-briefing" in reverie.ok("skills", "list", "--status", "approved")
    assert reverie.json("skills", "export", tmp_path) == [str(tmp_path / "status-briefing" / "SKILL.md")]
    assert "There is no skill 99" in reverie.refused("skills", "approve", 99)


def test_a_person_settles_what_agents_said(reverie, db, handover):
    with Memory(db) as memory:
        wrong, right = (memory.state(name, "owns", "billing", origin="agent") for name in ("Kai", "Lena"))
    assert "would end: Omar owns billing" in reverie.ok("correct", "pending")
    reverie.ok("correct", "decline", wrong.id)
    reverie.ok("correct", "confirm", right.id)
    assert [fact["subject"] for fact in reverie.json("facts")] == ["Lena"]
    assert "Nothing awaits" in reverie.ok("correct", "pending")
