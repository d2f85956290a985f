"""Looks companies up by domain in Crustdata's enrichment API."""

import threading
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from http import HTTPStatus
from typing import TYPE_CHECKING, TypeVar

from pydantic import AliasPath, BaseModel, Field, TypeAdapter, ValidationError

from reverie.errors import ModelError
from reverie.settings import Settings

if TYPE_CHECKING:
    import httpx2

Body = TypeVar("Body")

_API_VERSION = "2025-11-01"
_REQUIRED_SECTION = "basic_info"
_SECTIONS = (_REQUIRED_SECTION, "headcount", "locations", "taxonomy")
_TIMEOUT = 30.0
_WINDOW = 60.0
_REQUESTS_A_WINDOW = 15
_MOST_WAITS = 3
_REMEDIES: dict[int, str] = {
    HTTPStatus.UNAUTHORIZED: "check CRUSTDATA_API_KEY",
    HTTPStatus.PAYMENT_REQUIRED: "add credits to the account",
    HTTPStatus.FORBIDDEN: "use a CRUSTDATA_API_KEY that may enrich companies",
    HTTPStatus.TOO_MANY_REQUESTS: "try again when its rate limit has passed",
}


@dataclass(frozen=True)
class CompanyProfile:
    domain: str
    name: str
    description: str | None = None
    industry: str | None = None
    headquarters: str | None = None
    employees: int | None = None
    year_founded: int | None = None


class _Company(BaseModel):
    primary_domain: str | None = Field(None, validation_alias=AliasPath("basic_info", "primary_domain"))
    all_domains: list[str] | None = Field(None, validation_alias=AliasPath("basic_info", "all_domains"))
    name: str | None = Field(None, validation_alias=AliasPath("basic_info", "name"))
    description: str | None = Field(None, validation_alias=AliasPath("basic_info", "description"))
    year_founded: int | None = Field(None, validation_alias=AliasPath("basic_info", "year_founded"))
    employees: int | None = Field(None, validation_alias=AliasPath("headcount", "total"))
    headquarters: str | None = Field(None, validation_alias=AliasPath("locations", "headquarters"))
    industry: str | None = Field(
        None, validation_alias=AliasPath("taxonomy", "professional_network_industry")
    )


class _Match(BaseModel):
    confidence_score: float | None = None
    company_data: _Company


class _Result(BaseModel):
    matches: list[_Match]


class _Denial(BaseModel):
    denied: list[str] = Field(default=[], validation_alias=AliasPath("error", "metadata", 0, "denied_fields"))


class CompanyDirectory:
    """Crustdata, asked no faster than its default rate limit. Threads may share it, and take turns."""

    def __init__(
        self,
        settings: Settings,
        *,
        clock: Callable[[], float] = time.monotonic,
        sleep: Callable[[float], None] = time.sleep,
    ) -> None:
        if not settings.crustdata_api_key:
            raise ModelError("Companies cannot be looked up without a key: set CRUSTDATA_API_KEY.")
        self._key = settings.crustdata_api_key
        self._url = f"{settings.crustdata_base_url.rstrip('/')}/company/enrich"
        self._clock, self._sleep = clock, sleep
        self._sections = list(_SECTIONS)
        self._recent: deque[float] = deque(maxlen=_REQUESTS_A_WINDOW)
        self._resume_at = clock()
        self._turn = threading.Lock()

    def lookup(self, domain: str) -> CompanyProfile | None:
        """The company that has this domain, or None if none is known. May wait for the rate limit."""
        domain = _canonical(domain)
        with self._turn:
            response = self._request(domain)
            while response.status_code == HTTPStatus.FORBIDDEN and self._drop_denied_sections(response):
                response = self._request(domain)
        if response.status_code == HTTPStatus.NOT_FOUND:
            return None
        if response.status_code != HTTPStatus.OK:
            remedy = _REMEDIES.get(response.status_code, "check CRUSTDATA_BASE_URL or try again later")
            raise ModelError(f"Crustdata answered HTTP {response.status_code} to a look-up: {remedy}.")
        results = _read(response, list[_Result])
        if results is None:
            raise ModelError("Crustdata's reply is not in the expected form: check CRUSTDATA_BASE_URL.")
        return _best_profile(domain, [match for result in results for match in result.matches])

    def _drop_denied_sections(self, response: "httpx2.Response") -> bool:
        """Stops asking for what the key is not licensed for. False if that leaves nothing new to try."""
        denial = _read(response, _Denial) or _Denial()
        denied = {field.partition(".")[0] for field in denial.denied}.intersection(self._sections)
        if not denied or _REQUIRED_SECTION in denied:
            return False
        self._sections = [section for section in self._sections if section not in denied]
        return True

    def _request(self, domain: str) -> "httpx2.Response":
        for _ in range(_MOST_WAITS + 1):
            self._wait_for_rate_limit()
            response = self._post(domain)
            self._recent.append(self._clock())
            limited = response.status_code == HTTPStatus.TOO_MANY_REQUESTS
            if limited or response.headers.get("x-ratelimit-remaining") == "0":
                self._resume_at = self._clock() + _seconds_until_reset(response)
            if not limited:
                break
        return response

    def _wait_for_rate_limit(self) -> None:
        if len(self._recent) == _REQUESTS_A_WINDOW:
            self._resume_at = max(self._resume_at, self._recent[0] + _WINDOW)
        if (delay := self._resume_at - self._clock()) > 0:
            self._sleep(delay)

    def _post(self, domain: str) -> "httpx2.Response":
        import httpx2

        headers = {
            "Authorization": f"Bearer {self._key.get_secret_value().strip()}",
            "x-api-version": _API_VERSION,
        }
        body = {"domains": [domain], "exact_match": True, "fields": self._sections}
        try:
            return httpx2.post(self._url, json=body, headers=headers, timeout=_TIMEOUT)
        except (httpx2.HTTPError, httpx2.InvalidURL, ValueError):  # their messages can quote the key
            raise ModelError(
                "Crustdata cannot be reached: check the network, CRUSTDATA_BASE_URL and CRUSTDATA_API_KEY."
            ) from None


def _read(response: "httpx2.Response", shape: type[Body]) -> Body | None:
    try:
        return TypeAdapter(shape).validate_json(response.content)
    except ValidationError:
        return None


def _seconds_until_reset(response: "httpx2.Response") -> float:
    seconds = response.headers.get("x-ratelimit-reset", "").partition(".")[0]
    return min(float(seconds) + 1, _WINDOW) if seconds.isdecimal() else _WINDOW  # rounded up


def _canonical(domain: str) -> str:
    return domain.strip().lower().removeprefix("www.").rstrip("./")


def _best_profile(domain: str, matches: list[_Match]) -> CompanyProfile | None:
    """The score has no stated range, so it only orders the companies that do have the domain."""
    ranked = [
        match.company_data for match in sorted(matches, key=lambda match: -(match.confidence_score or 0))
    ]
    owners = [company for company in ranked if _canonical(company.primary_domain or "") == domain]
    owners += [company for company in ranked if domain in map(_canonical, company.all_domains or [])]
    for company in owners:
        if company.name:
            return CompanyProfile(domain, **company.model_dump(exclude={"primary_domain", "all_domains"}))
    return None
