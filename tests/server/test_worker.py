import threading

import pytest
from http_server import eventually

from reverie import Memory, StoreError
from reverie.pool import MemoryPool
from reverie.worker import Worker


@pytest.mark.parametrize("fault", [StoreError("The bucket is down."), RuntimeError()], ids=["store", "other"])
def test_a_group_that_always_fails_does_not_keep_the_others_waiting(sqlite_db, monkeypatch, fault):
    def embed(memory, _):
        if memory.group == "a":
            raise fault

    monkeypatch.setattr(Memory, "embed", embed)
    with MemoryPool(sqlite_db) as pool:
        for group in "ab":
            pool.get(group).remember("Hello", embed=False)
        worker = Worker(pool.database, pool.settings, interval=0.01)
        thread = threading.Thread(target=worker.run)
        thread.start()
        try:
            eventually(lambda: pool.get("b").status().pending_sleep == 0)
        finally:
            worker.stop()
            thread.join()
        assert [pool.get(group).status().pending_sleep for group in "ab"] == [1, 0]
