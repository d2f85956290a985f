def test_the_extent_runs_from_the_oldest_dated_message_to_the_newest(memory, jsonl):
    assert memory.extent().first is None
    memory.remember("The kiln is lit.", at="2026-03-05", channel="workshop")
    memory.remember("The shop is open.", at="2026-01-05", channel="shop")
    memory.import_path(jsonl({"text": "Nobody dated this."}))

    extent = memory.extent()
    assert (f"{extent.first:%F}", f"{extent.last:%F}") == ("2026-01-05", "2026-03-05")
