"""Adds an outside profile to companies whose domain is known. It carries provenance, and is not a fact."""

from dataclasses import asdict, replace
from datetime import UTC, datetime, timedelta
from typing import Any

from reverie.errors import ModelError
from reverie.models.companies import CompanyDirectory, CompanyProfile
from reverie.sleep.domains import Domain, domain_of
from reverie.store import corrections, directory, nodes
from reverie.store.nodes import Node
from reverie.store.scope import Scope
from reverie.store.transaction import Transaction

_PROVIDER = "crustdata"
_LOOKUPS_A_SLEEP = 45  # three windows of the rate limit
_MISS_HOLDS = timedelta(days=30)
_PROSE = frozenset({"name", "description", "industry", "headquarters"})


def refresh(scope: Scope, companies: CompanyDirectory | None, failures: list[str]) -> None:
    with scope.reading() as tx:
        is_outdated = bool(_unfounded(tx))
    if is_outdated:
        with scope.writing() as tx:
            drop_unfounded(tx)
    if companies:
        _enrich(scope, companies, failures)


def drop_unfounded(tx: Transaction) -> None:
    nodes.save(tx, [node._replace(enrichment=None) for node in _unfounded(tx)])


def _enrich(scope: Scope, companies: CompanyDirectory, failures: list[str]) -> None:
    """A failure ends the stage: it is the key's or the service's, and would only repeat."""
    with scope.reading() as tx:
        known, public = _companies(tx), _public(tx)
        wanted = [(node, domain) for node in known if _is_due(node) and (domain := domain_of(public, node))]
    cache = {
        node.enrichment["domain"]: node.enrichment for node in known if node.enrichment and not _is_due(node)
    }
    lookups = 0
    for node, domain in wanted:
        if domain.name not in cache:
            if (lookups := lookups + 1) > _LOOKUPS_A_SLEEP:
                return
            try:
                cache[domain.name] = _entry(domain, companies.lookup(domain.name))
            except ModelError as error:
                failures.append(f"Companies were not looked up further in this run. {error}")
                return
        with scope.writing() as tx:
            _save(tx, node.id, domain, cache[domain.name])


def _unfounded(tx: Transaction) -> list[Node]:
    """Those that were looked up under a domain that is no longer known to be theirs."""
    if not (enriched := nodes.enriched(tx)):
        return []
    public = _public(tx)
    domains = {
        node.id: domain.name
        for node in _companies(tx)
        if node.enrichment and (domain := domain_of(public, node))
    }
    return [
        node for node in enriched if node.enrichment and node.enrichment["domain"] != domains.get(node.id)
    ]


def _public(tx: Transaction) -> Transaction:
    """Whoever sees a company sees its profile, so nothing private may lead to one."""
    private = frozenset(channel.id for channel in directory.all_channels(tx) if channel.private)
    return replace(tx, hidden_channels=private)


def _companies(tx: Transaction) -> list[Node]:
    return sorted(nodes.of_types(_public(tx), corrections.ontology(tx).with_subtypes("company")))


def _is_due(node: Node) -> bool:
    if not node.enrichment:
        return True
    age = datetime.now(UTC) - datetime.fromisoformat(node.enrichment["fetched_at"])
    return not node.profile and age > _MISS_HOLDS


def _entry(domain: Domain, profile: CompanyProfile | None) -> dict[str, Any]:
    fetched_at = datetime.now(UTC).isoformat(timespec="seconds")
    found = {name: value for name, value in asdict(profile).items() if value is not None} if profile else {}
    return {**found, "domain": domain.name, "provider": _PROVIDER, "fetched_at": fetched_at}


def _save(tx: Transaction, node_id: int, domain: Domain, entry: dict[str, Any]) -> None:
    clean = {name: tx.group.redact(value) if name in _PROSE else value for name, value in entry.items()}
    for node in nodes.by_id(tx, [node_id]):
        if domain_of(_public(tx), node) == domain:  # it may have been forgotten during the look-up
            nodes.save(tx, [node._replace(enrichment={**clean, "domain_source": domain.source})])
