from datetime import UTC, datetime, timedelta

import pytest
from company_server import CompanyServer, company, failure

from reverie import Memory
from reverie.sleep import enrichment

DOMAIN = "fernhill.example"


@pytest.fixture
def service():
    with CompanyServer({DOMAIN: company("Fernhill Ltd", DOMAIN, headcount={"total": 40})}) as running:
        yield running


@pytest.fixture
def keyed(db, service):
    with Memory(db, settings=service.settings()) as opened:
        opened.state("Ines", "works_at", "Fernhill", channel="people")
        yield opened


def looked_up(service):
    return [domain for request in service.requests for domain in request.body["domains"]]


def profile(memory):
    return memory.graph.entity("Fernhill").enrichment


WAYS = {
    "fact": lambda memory: memory.state("Fernhill", "has_domain", DOMAIN),
    "correction": lambda memory: memory.graph.describe(
        "Fernhill", "company", {"domain": f"https://www.{DOMAIN}/"}
    ),
    "link": lambda memory: memory.remember(f"Their terms: https://docs.{DOMAIN}/terms."),
}


@pytest.mark.parametrize("way", WAYS)
def test_a_company_with_a_known_domain_is_looked_up_once_in_sleep_with_provenance(keyed, service, way):
    WAYS[way](keyed)
    keyed.recall("Where does Ines work?")
    assert looked_up(service) == []
    facts = keyed.facts()
    for _ in range(2):
        keyed.sleep()
    found = profile(keyed)
    assert datetime.fromisoformat(found.pop("fetched_at")) <= datetime.now(UTC)
    assert found == {
        "name": "Fernhill Ltd",
        "employees": 40,
        "domain": DOMAIN,
        "domain_source": way,
        "provider": "crustdata",
    }
    assert looked_up(service) == [DOMAIN]
    assert keyed.facts() == facts


@pytest.mark.parametrize(
    "line",
    [
        {"text": "Fernhill called"},
        {"text": "https://fernhill.hosting.example"},
        {"text": "Fernhill, see https://notfernhill.example"},
        {"text": "https://fernhill.internal"},
        {"text": f"https://{DOMAIN} or https://fernhill.test"},
        {"text": f"https://{DOMAIN}", "origin": "assistant"},
        {"text": f"https://{DOMAIN}", "private": True},
    ],
    ids=str,
)
def test_a_domain_is_not_guessed_nor_taken_from_private_talk(keyed, service, jsonl, line):
    keyed.import_path(jsonl(line), embed=False, include_private=True)
    assert keyed.status().messages == 2
    keyed.sleep()
    assert (looked_up(service), profile(keyed)) == ([], None)


def test_without_a_key_nothing_is_asked(db, keyed, service):
    WAYS["fact"](keyed)
    with Memory(db, settings=service.settings(crustdata_api_key=None)) as memory:
        memory.sleep()
    assert looked_up(service) == []


def test_a_miss_stays_unknown_and_is_asked_again_only_much_later(keyed, service, monkeypatch):
    keyed.state("Fernhill", "has_domain", "nobody.example")
    for _ in range(2):
        assert keyed.sleep().failures == []
    assert (looked_up(service), profile(keyed)) == (["nobody.example"], None)
    monkeypatch.setattr(enrichment, "_MISS_HOLDS", timedelta(0))
    keyed.sleep()
    assert len(looked_up(service)) == 2


def test_a_corrected_domain_replaces_the_profile(keyed, service):
    service.companies["fern.example"] = company("Fern Hill Farms", "fern.example")
    WAYS["fact"](keyed)
    keyed.sleep()
    keyed.graph.describe("Fernhill", "company", {"domain": "fern.example"})
    keyed.sleep()
    assert profile(keyed)["name"] == "Fern Hill Farms"


def test_two_companies_with_one_domain_cost_one_look_up(keyed, service):
    WAYS["fact"](keyed)
    keyed.graph.describe("FH Group", "company", {"domain": DOMAIN})
    keyed.sleep()
    assert [entity.enrichment["employees"] for entity in keyed.graph.entities("company")] == [40, 40]
    assert looked_up(service) == [DOMAIN]


def test_a_failure_is_listed_ends_the_stage_and_is_retried(keyed, service):
    service.first = [failure(402, "insufficient_credits")]
    WAYS["fact"](keyed)
    keyed.graph.describe("Other", "company", {"domain": "other.example"})
    [listed] = keyed.sleep().failures
    assert "add credits" in listed
    assert len(service.requests) == 1
    keyed.sleep()
    assert profile(keyed)["employees"] == 40


@pytest.mark.parametrize("channels", [["notes"], ["people", "notes"]])
def test_a_profile_goes_with_its_domain_or_its_company(sqlite_db, service, disk_bytes, channels):
    with Memory(sqlite_db, settings=service.settings()) as memory:
        memory.state("Ines", "works_at", "Fernhill", channel="people")
        WAYS["link"](memory)
        memory.sleep()
        assert b"fernhill ltd" in disk_bytes(sqlite_db)
        for channel in channels:
            memory.forget(channel=channel)
    assert b"fernhill ltd" not in disk_bytes(sqlite_db)
    assert DOMAIN.encode() not in disk_bytes(sqlite_db)
