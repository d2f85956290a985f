"""What the store keeps so as not to count messages or read every person."""

from contextlib import closing
from pathlib import Path
from zipfile import ZipFile

import pytest

from reverie import Memory
from reverie.language.names import whole_heading
from reverie.store.database import Database
from reverie.store.directory import people_filed_under
from reverie.store.scope import Scope


def totals(memory):
    status = memory.status()
    return status.messages, status.episodes, status.channels, status.people


def counted(memory):
    episodes = memory.episodes(1_000)
    said = [message for episode in episodes for message in episode.messages]
    people = {message.author for message in said} - {None}
    return len(said), len(episodes), len({message.channel for message in said}), len(people)


@pytest.fixture
def pottery(memory):
    for key, (author, channel) in enumerate(
        [
            ("Ines Marr", "kiln"),
            ("Ines Marr", "kiln"),
            ("Ines Marr", "shop"),
            ("Kofi", "shop"),
            (None, "till"),
        ]
    ):
        memory.remember(f"note {key}", author=author, channel=channel, source_id=str(key), embed=False)
    return memory


def test_the_status_follows_what_is_forgotten(pottery):
    assert totals(pottery) == (5, 3, 3, 2)
    for key in "03412":
        pottery.forget(source_id=key)
        assert totals(pottery) == counted(pottery)
    assert totals(pottery) == (0, 0, 0, 0)


def test_a_restored_group_has_its_totals_and_knows_its_people(pottery, tmp_path):
    pottery.export(tmp_path / "all.jsonl")
    with Memory(":memory:") as restored:
        restored.import_path(tmp_path / "all.jsonl", embed=False)
        assert totals(restored) == (5, 3, 3, 2)
        restored.state("Ines", "owns", "the kiln")
        assert restored.facts()[0].subject == "Ines Marr"


def test_an_upgraded_store_has_its_totals_and_knows_its_people(tmp_path):
    with ZipFile(Path(__file__).with_name("formats") / "0001.zip") as archive:
        archive.extractall(tmp_path)
    with Memory(tmp_path / "store.db", "team") as memory:
        assert totals(memory)[:2] == counted(memory)[:2]
    with closing(Database(tmp_path / "store.db")) as database, Scope(database, "team").reading() as tx:
        assert [person.name for person in people_filed_under(tx, [whole_heading("OMAR")])] == ["Omar"]


def test_a_forgotten_persons_name_leaves_the_file(sqlite_db):
    with Memory(sqlite_db) as memory:
        memory.remember("hello", author="Zebulon Quist", embed=False)
        memory.forget(author="Zebulon Quist")
    assert b"zebulon" not in Path(sqlite_db).read_bytes().lower()


@pytest.mark.parametrize(
    ("author", "said"),
    [("The Big Boss", "BigBoss"), ("dev42", "dev 42"), ("Zoë Ångström", "zoe"), ("C++ Guild", "c++ guild")],
)
def test_a_person_is_found_under_any_spelling_of_their_name(memory, author, said):
    memory.remember("hello", author=author, embed=False)
    memory.state(said, "owns", "the kiln")
    assert memory.facts()[0].subject == author
