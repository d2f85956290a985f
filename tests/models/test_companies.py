import pytest
from company_server import KEY, CompanyServer, company, failure
from json_server import Response

from reverie.errors import ModelError
from reverie.models.companies import CompanyDirectory, CompanyProfile

DOMAIN = "kilnworks.example"
KILNWORKS = company(
    "Kilnworks",
    DOMAIN,
    basic_info={"description": "Makes kilns.", "year_founded": 2011},
    headcount={"total": 40},
    locations={"headquarters": "Leeds"},
    taxonomy={"professional_network_industry": "Machinery"},
)
KNOWN = {DOMAIN: KILNWORKS}


class Timeline:
    """A clock that moves only when it is slept on."""

    def __init__(self):
        self.waits = []

    def directory(self, server, **changes):
        settings = server.settings(**changes)
        return CompanyDirectory(settings, clock=lambda: sum(self.waits), sleep=self.waits.append)


@pytest.fixture
def timeline():
    return Timeline()


def test_a_known_domain_gives_a_profile(timeline):
    with CompanyServer(KNOWN) as server:
        profile = timeline.directory(server).lookup("WWW.Kilnworks.example")
    assert profile == CompanyProfile(DOMAIN, "Kilnworks", "Makes kilns.", "Machinery", "Leeds", 40, 2011)
    assert server.requests[0].body["exact_match"] is True


def test_missing_and_null_sections_leave_fields_empty(timeline):
    with CompanyServer({DOMAIN: company("Kilnworks", DOMAIN, headcount=None)}) as server:
        assert timeline.directory(server).lookup(DOMAIN) == CompanyProfile(DOMAIN, "Kilnworks")


@pytest.mark.parametrize("first", [[], [failure(404, "not_found")]])
def test_an_unknown_domain_is_a_miss(timeline, first):
    with CompanyServer(first=first) as server:
        assert timeline.directory(server).lookup(DOMAIN) is None


def test_only_a_company_that_has_the_domain_is_accepted(timeline):
    lookalike = company("Kiln Works", "kiln-works.example")
    parent = company("Firing Group", "firing.example", other_domains=[DOMAIN])
    with CompanyServer({DOMAIN: [lookalike]}) as server:
        directory = timeline.directory(server)
        assert directory.lookup(DOMAIN) is None
        server.companies[DOMAIN].append(parent)
        assert directory.lookup(DOMAIN).name == "Firing Group"
        server.companies[DOMAIN].append(KILNWORKS)
        assert directory.lookup(DOMAIN).name == "Kilnworks"


def test_unlicensed_sections_are_asked_for_only_once(timeline):
    with CompanyServer(KNOWN, unlicensed=["headcount", "taxonomy"]) as server:
        directory = timeline.directory(server)
        profile = directory.lookup(DOMAIN)
        assert directory.lookup(DOMAIN) == profile
    assert (profile.employees, profile.industry, profile.headquarters) == (None, None, "Leeds")
    assert len(server.requests) == 3


def test_the_sixteenth_request_in_a_minute_waits(timeline):
    with CompanyServer(KNOWN) as server:
        directory = timeline.directory(server)
        for _ in range(15):
            directory.lookup(DOMAIN)
        assert timeline.waits == []
        directory.lookup(DOMAIN)
    assert timeline.waits == [60]


@pytest.mark.parametrize(("reset", "wait"), [("7", 8), ("0.4", 1), ("86400", 60), ("soon", 60)])
def test_a_rate_limited_request_is_repeated_after_the_stated_wait(timeline, reset, wait):
    limited = failure(429, "rate_limit", headers={"x-ratelimit-reset": reset})
    with CompanyServer(KNOWN, first=[limited]) as server:
        assert timeline.directory(server).lookup(DOMAIN).name == "Kilnworks"
    assert timeline.waits == [wait]


def test_a_spent_allowance_delays_the_next_request(timeline):
    last = Response([], headers={"x-ratelimit-remaining": "0", "x-ratelimit-reset": "20"})
    with CompanyServer(KNOWN, first=[last]) as server:
        directory = timeline.directory(server)
        directory.lookup(DOMAIN)
        assert timeline.waits == []
        directory.lookup(DOMAIN)
    assert timeline.waits == [21]


def test_a_lasting_rate_limit_is_an_error(timeline):
    with (
        CompanyServer(first=[failure(429, "rate_limit")] * 9) as server,
        pytest.raises(ModelError, match="429"),
    ):
        timeline.directory(server).lookup(DOMAIN)
    assert len(server.requests) == 4


@pytest.mark.parametrize(
    ("response", "expected"),
    [
        (failure(400, "invalid_request"), "HTTP 400"),
        (failure(401, f"wrong key {KEY}"), "CRUSTDATA_API_KEY"),
        (failure(402, "insufficient_credits"), "credits"),
        (failure(403, "permission_error"), "may enrich"),
        (failure(403, "permission_error", metadata=[{"denied_fields": ["basic_info"]}]), "may enrich"),
        (Response(b"Forbidden", 403), "may enrich"),
        (Response(b"Bad gateway", 502), "try again later"),
        (Response({"status": "ok"}), "expected form"),
    ],
)
def test_other_failures_are_explained_and_not_retried(timeline, response, expected):
    with (
        CompanyServer(KNOWN, first=[response]) as server,
        pytest.raises(ModelError, match=expected) as caught,
    ):
        timeline.directory(server).lookup(DOMAIN)
    assert KEY not in str(caught.value)
    assert len(server.requests) == 1


def test_a_stopped_server_is_an_error(timeline):
    with CompanyServer() as server:
        directory = timeline.directory(server)
    with pytest.raises(ModelError, match="cannot be reached"):
        directory.lookup(DOMAIN)


def test_a_key_is_required(timeline):
    with CompanyServer() as server, pytest.raises(ModelError, match="CRUSTDATA_API_KEY"):
        timeline.directory(server, crustdata_api_key=None)
