"""A long message reads the same from its row and from a bucket."""

import pytest

from reverie import Memory, Settings
from reverie.doctor import Health, examine
from reverie.errors import ServiceError

LONG = (
    "Minutes. " + ("Nothing to report." + " " * 770 + "\n\n") * 130 + "The zeppelin is moored at the quay."
)  # 103 KB
LINE = {"id": "long", "channel": "docs", "text": LONG}


def opened(db, settings, group="default", reader=None):
    return Memory(db, group, reader=reader, settings=Settings(**settings))


def contents(bucket):
    return sorted(each.get()["Body"].read().decode() for each in bucket.objects.all())


@pytest.fixture(params=["rows", "s3"])
def settings(request):
    return {} if request.param == "rows" else request.getfixturevalue("s3")


def test_a_long_message_is_embedded_found_quoted_and_exported_whole(db, settings, jsonl, tmp_path):
    with opened(db, settings) as memory:
        memory.import_path(path := jsonl(LINE), embed=False)
        memory.sync_copies()
        memory.embed()
        [hit] = memory.search("airship", 1)
        assert (hit.text, "zeppelin" in hit.quote) == (LONG, True)
        assert memory.import_path(path).unchanged == 1
        memory.export(tmp_path / "all.jsonl")
    with Memory(tmp_path / "restored.db") as restored:
        restored.import_path(tmp_path / "all.jsonl")
        assert restored.search("zeppelin")[0].text == LONG


def test_text_that_looks_like_a_pointer_stays_text(db, settings):
    text = "\ufdd0abc/1/def\nzeppelin"
    with opened(db, settings) as memory:
        memory.remember(text)
        memory.sleep()
        assert memory.search("zeppelin")[0].text == text


def test_only_what_is_long_moves_and_it_keeps_its_group_and_readers(db, s3, bucket, jsonl):
    with opened(db, s3) as memory:
        memory.import_path(jsonl({"text": "short"}))
        memory.import_path(jsonl({**LINE, "private": True, "author": "Ines"}), include_private=True)
    assert contents(bucket) == [LONG]
    for group, reader in (("other", None), ("default", "Sam")):
        with opened(db, s3, group, reader) as outsider:
            assert "zeppelin" not in repr(outsider.search("zeppelin"))


def test_edits_move_too_and_redacting_and_forgetting_reach_the_bucket(db, s3, bucket, jsonl):
    with opened(db, s3) as memory, opened(db, s3, "other") as other:
        kept = LONG.replace("zeppelin", "barge")
        other.import_path(jsonl({"text": kept}))
        memory.import_path(jsonl(LINE))
        memory.import_path(jsonl({**LINE, "text": f"{LONG} Really."}))
        assert contents(bucket) == [kept, LONG, f"{LONG} Really."]
        memory.redact(memory.search("zeppelin")[0].id, "zeppelin")
        assert ["zeppelin" in text for text in contents(bucket)] == [False, False]
        assert memory.forget(source_id="long").notice is None
        assert contents(bucket) == [kept]


def test_an_outage_loses_nothing_and_forgetting_outlasts_it(db, s3, bucket, jsonl, nowhere, tmp_path):
    with opened(db, s3) as memory, opened(db, {**s3, "s3_endpoint_url": f"http://{nowhere}"}) as cut_off:
        cut_off.import_path(jsonl(LINE))
        assert (cut_off.search("zeppelin")[0].text, contents(bucket)) == (LONG, [])
        memory.sleep()
        [hit] = cut_off.search("zeppelin")
        assert (hit.source_id, hit.text) == ("long", LONG[:2000])
        with pytest.raises(ServiceError, match="bucket cannot be used"):
            cut_off.export(tmp_path / "all.jsonl")
        assert "s3" in cut_off.forget(source_id="long").notice
        assert (cut_off.search("zeppelin"), contents(bucket)) == ([], [LONG])
        memory.sleep()
        assert contents(bucket) == []


def test_forgetting_leaves_no_version_in_a_bucket_that_keeps_them(db, s3, bucket, jsonl):
    bucket.Versioning().enable()
    with opened(db, s3) as memory:
        memory.import_path(jsonl(LINE), embed=False)
        memory.sync_copies()
        memory.forget(source_id="long")
    assert list(bucket.object_versions.all()) == []


def test_forgetting_in_a_backup_spares_what_only_the_live_store_has(sqlite_db, s3, bucket, jsonl, tmp_path):
    with opened(sqlite_db, s3) as memory:
        memory.remember("Hello", source_id="short")
        memory.sync_copies()
        memory.backup(tmp_path / "backup.db")
        memory.import_path(jsonl(LINE), embed=False)
        memory.sync_copies()
    with opened(tmp_path / "backup.db", s3) as backup:
        backup.forget(source_id="short")
    assert contents(bucket) == [LONG]


def test_an_object_that_was_lost_is_named_and_its_message_can_be_forgotten(db, s3, bucket, jsonl, tmp_path):
    with opened(db, s3) as memory:
        memory.import_path(jsonl(LINE), embed=False)
        memory.sync_copies()
        [lost] = bucket.objects.all()
        lost.delete()
        with pytest.raises(ServiceError, match=f"no object {lost.key}"):
            memory.export(tmp_path / "all.jsonl")
        assert memory.forget(source_id="long").messages == 1


def test_a_bucket_that_hangs_holds_up_one_read_and_not_each(db, s3, jsonl, silent):
    with opened(db, s3) as memory:
        memory.import_path(jsonl(LINE), embed=False)
        memory.sync_copies()
        episode = memory.episodes()[0].id
    with opened(db, {**s3, "s3_endpoint_url": f"http://{silent}"}) as cut_off:
        for cause in ("ReadTimeout", "a moment ago"):
            with pytest.raises(ServiceError, match=cause):
                cut_off.episode(episode)
        assert cut_off.search("zeppelin")[0].text == LONG[:2000]


def test_the_engines_work_together_and_the_doctor_tries_each(
    db, qdrant, neo4j, s3, bucket, bolt, jsonl, nowhere
):
    def findings(settings):
        return {(check.part, check.health) for check in examine(db, settings=Settings(**settings))}

    together = {**qdrant, **neo4j, **s3}
    with opened(db, together) as memory:
        memory.import_path(jsonl(LINE, {"author": "Sam", "text": "Ines owns the kiln."}))
        memory.sleep()
        assert {copy.engine: copy.waiting for copy in memory.sync_copies()} == {
            "qdrant": 0,
            "neo4j": 0,
            "s3": 0,
        }
        assert memory.search("airship", 1)[0].text == LONG
        assert bolt("MATCH ()-[f:FACT]->() RETURN f.predicate") == ["owns"]
        memory.forget(group=True)
    assert (contents(bucket), bolt("MATCH (e:Entity) RETURN e")) == ([], [])
    parts = ("Qdrant", "Neo4j", "S3")
    assert {(part, Health.OK) for part in parts} <= findings(together)
    down = {"qdrant_url": f"http://{nowhere}", "neo4j_url": f"bolt://{nowhere}", "s3_secret_key": "wrong"}
    assert {(part, Health.FAILED) for part in parts} <= findings({**together, **down})
    assert ("Store", Health.FAILED) in findings({})
