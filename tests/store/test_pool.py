from reverie.pool import MemoryPool


def test_a_pool_keeps_groups_apart_and_an_evicted_memory_still_works(db):
    with MemoryPool(db, size=1) as pool:
        first = pool.get("one")
        assert pool.get("one") is first
        with pool.get("two") as second:
            second.remember("Hello", embed=False)
        assert pool.get("one") is not first
        assert (first.status().messages, pool.get("two").status().messages) == (0, 1)
