import pytest

from reverie import InputError, Memory, NotFoundError

ADDRESS = "odile@example.org"


def test_every_field_is_redacted_before_it_reaches_the_disk(sqlite_db, disk_bytes):
    with Memory(sqlite_db) as memory:
        agent = memory.agent.named(ADDRESS)
        node = agent.add(ADDRESS, ADDRESS, tags=[ADDRESS], aliases=[ADDRESS], properties={ADDRESS: [ADDRESS]})
        agent.update(node.id, title=f"To {ADDRESS}", content=f"To {ADDRESS}", properties={"to": ADDRESS})
        session = agent.start_session(description=ADDRESS, channel=ADDRESS).id
        secrets = {"login": {"password": "plumtree88", "passcode": 73914620}, "to": [ADDRESS]}
        call = agent.log_action(session, "mail", secrets, secrets)
        decision = agent.record_decision(session, ADDRESS, ADDRESS, alternatives=[ADDRESS], context=[node.id])
        agent.record_outcome(decision.id, ADDRESS, ADDRESS, success=True, impact=ADDRESS)
        agent.end_session(session, True, ADDRESS)
        assert call.properties["arguments"]["login"]["password"].startswith("[secret:")
        assert agent.search(ADDRESS).hits
        stored = disk_bytes(sqlite_db)
    assert [word for word in (b"odile", b"plumtree", b"73914620") if word in stored] == []


@pytest.mark.parametrize("way", ["remove", "purge", "update", "channel", "author", "group"])
def test_what_is_removed_leaves_no_bytes(sqlite_db, disk_bytes, way):
    with Memory(sqlite_db) as memory:
        agent = memory.agent
        node = agent.add("Quixglaz", "quixglaz", tags=["quixglaz"], channel="lab", at="2020-01-01")
        assert b"quixglaz" in disk_bytes(sqlite_db)
        {
            "remove": lambda: agent.remove(node.id),
            "purge": lambda: memory.sleep(purge_dormant=True),
            "update": lambda: (agent.update(node.id, title="New", content="", tags=[]), memory.sleep()),
            "channel": lambda: memory.forget(channel="lab"),
            "author": lambda: memory.forget(author="Agent"),
            "group": lambda: memory.forget(group=True),
        }[way]()
        assert b"quixglaz" not in disk_bytes(sqlite_db)


def test_removing_a_session_takes_its_steps_and_their_edges(agent):
    rule, session = agent.add("Vent first", type="rule"), agent.start_session().id
    agent.record_decision(session, "Fire tonight", "Late", context=[rule.id])
    assert agent.remove(session) == 2
    assert (agent.stats().nodes, agent.stats().edges, agent.search("fire tonight").hits[1:]) == (1, 0, [])


def test_groups_share_nothing_and_are_forgotten_apart(db, memory):
    memory.state("Ines", "owns", "gas kiln")
    ours = memory.agent.add("Celadon recipe")
    memory.agent.link("gas kiln", ours.id)
    with Memory(db, "other") as other:
        assert (other.agent.search("celadon").hits, other.agent.stats().edges) == ([], 0)
        theirs = other.agent.add("Celadon prices")
        for attempt in (other.agent.get, other.agent.remove, lambda id_: other.agent.link(theirs.id, id_)):
            with pytest.raises(NotFoundError):
                attempt(ours.id)
        assert memory.forget(group=True).experience == 1
        assert [hit.node.id for hit in other.agent.search("celadon").hits] == [theirs.id]
    assert (memory.agent.stats().nodes, memory.agent.stats().edges) == (0, 0)
    again = memory.agent.add("Celadon again")
    assert [hit.node.id for hit in memory.agent.search("celadon").hits] == [again.id]


@pytest.fixture
def secret(memory, agent, jsonl):
    """A session in a private channel that only Ines is in."""
    said = {"channel": "board", "private": True, "members": ["Ines"], "author": "Ines", "id": "b1"}
    memory.import_path(jsonl({**said, "text": "Keep this quiet"}), include_private=True)
    session = agent.start_session(description="Sell the studio", channel="board")
    agent.log_action(session.id, "value_studio")
    agent.end_session(session.id, True)
    return session


def test_a_reader_sees_no_trace_of_experience_in_a_channel_that_is_closed_to_them(db, agent, secret):
    public = agent.add("Studio lease")
    agent.link(public.id, secret.id)
    agent.record_lesson("Studio buyers haggle", learned_from=[secret.id])
    with Memory(db, reader="Bram") as outsider, Memory(db, reader="Ines") as member:
        theirs = outsider.agent
        assert [hit.node.id for hit in theirs.search("sell the studio").hits] == [public.id]
        assert (theirs.sessions(), theirs.tool_runs(), theirs.explore(public.id).edges) == ([], [], [])
        assert (theirs.stats().nodes, theirs.stats().edges) == (1, 0)
        assert str(secret.id) not in theirs.export("json")
        for attempt in (theirs.get, theirs.timeline, theirs.remove, theirs.reasoning_chain):
            with pytest.raises(NotFoundError):
                attempt(secret.id)
        with pytest.raises(InputError, match="not open to this reader"):
            theirs.add("Let me in", channel="board")
        assert member.agent.search("sell the studio").hits[0].node.id == secret.id
        assert member.agent.tool_runs()[0].private


def test_private_experience_stays_private_when_its_channel_loses_its_last_message(db, memory, secret):
    memory.forget(source_id="b1")
    assert memory.agent.get(secret.id).title == secret.title
    with Memory(db, reader="Bram") as outsider:
        assert outsider.agent.sessions() == []


def test_forgetting_an_author_takes_their_experience_and_nobody_elses(memory, agent):
    memory.remember("The kiln is hot", author="Ines")
    hers, his = agent.named("Ines"), agent.named("Bram").add("Glaze notes", channel="lab", embed=False)
    hers.add("Glaze prices", channel="lab", embed=False)
    hers.log_action(hers.start_session().id, "fire_kiln")

    assert memory.forget(author="ines", channel="lab").experience == 1
    report = memory.forget(author="ines")

    assert (report.messages, report.experience) == (1, 2)
    assert (agent.stats().nodes, agent.get(his.id).author) == (1, "Bram")
