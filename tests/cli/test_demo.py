def test_the_demo_says_it_is_invented_and_keeps_out_of_the_users_group(reverie, monkeypatch):
    monkeypatch.setenv("REVERIE_GROUP", "ours")
    shown = reverie.ok("demo")
    assert "all invented" in shown
    assert "? Who owns the unlock service?\nJuno Park" in shown
    assert "in April 2026?\nPriya Raman" in shown
    assert "? Who owns payroll?\nI don't know." in shown
    assert [reverie.json("status", "--group", name)["messages"] for name in ("ours", "default")] == [0, 0]
    again = reverie.json("demo")
    assert all(each["question"] in shown for each in again)


def test_the_demo_refuses_a_group_in_use(reverie):
    reverie.ok("remember", "Our own note", "--group", "demo")
    status, _, err = reverie("demo")
    assert (status, "your own messages" in err) == (1, True)
    assert reverie.json("status", "--group", "demo")["messages"] == 1
