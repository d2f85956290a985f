"""A mock of Crustdata's company enrichment, built from its documentation.

with CompanyServer({"acme.example": company("Acme", "acme.example")}) as server:
    CompanyDirectory(server.settings()).lookup("acme.example")
"""

from json_server import JsonServer, Response

from reverie.settings import Settings

KEY = "made-up-" + "company-key"


def company(name, domain, *, other_domains=(), **sections):
    """A company's record. Further keywords are whole sections, such as `headcount={"total": 40}`."""
    basics = {"name": name, "primary_domain": domain, "all_domains": [domain, *other_domains]}
    return {**sections, "basic_info": {**basics, **sections.get("basic_info", {})}}


def failure(status, kind, *, metadata=(), headers=None):
    return Response(
        {"error": {"type": kind, "message": kind, "metadata": [*metadata]}}, status, headers or {}
    )


class CompanyServer(JsonServer):
    """Knows `companies` (domain -> record or records) and denies `unlicensed` sections.

    The responses in `first` are sent before any of that.
    """

    def __init__(self, companies=None, *, unlicensed=(), first=()):
        super().__init__()
        self.companies = companies or {}
        self.unlicensed = unlicensed
        self.first = list(first)

    def settings(self, **changes):
        return Settings(**{"crustdata_base_url": self.origin, "crustdata_api_key": KEY, **changes})

    def respond(self, request):
        if self.first:
            return self.first.pop(0)
        if request.headers.get("authorization") != f"Bearer {KEY}":
            return failure(401, "unauthorized")
        if (request.path, request.headers.get("x-api-version")) != ("/company/enrich", "2025-11-01"):
            return failure(400, "invalid_request")
        fields = request.body.get("fields", ["basic_info"])
        if denied := [field for field in fields if field in self.unlicensed]:
            return failure(403, "permission_error", metadata=[{"denied_fields": denied}])
        return Response([self._result(domain, fields) for domain in request.body["domains"]])

    def _result(self, domain, fields):
        records = self.companies.get(domain, [])
        matches = [
            {
                "confidence_score": 1.0,
                "company_data": {name: record[name] for name in fields if name in record},
            }
            for record in (records if isinstance(records, list) else [records])
        ]
        return {"matched_on": domain, "match_type": "domain", "matches": matches}
