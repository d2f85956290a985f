"""Which internet domain is a company's. It is never guessed from the name alone."""

import re
from typing import NamedTuple

from reverie import moments
from reverie.graph.view import GraphView
from reverie.incoming import Origin
from reverie.language.terms import terms, words
from reverie.store import keywords, messages
from reverie.store.filters import MessageFilter
from reverie.store.nodes import Node
from reverie.store.schema import PASSAGE_BITS
from reverie.store.transaction import Transaction

_HOST = r"(?:[a-z0-9-]{1,63}\.){1,8}[a-z]{2,24}(?![\w-]|\.\w)"
_GIVEN = re.compile(rf"(?:https?://)?(?:www\.)?({_HOST})(?:/.*)?")
_LINK = re.compile(rf"(?:\bhttps?://|\bwww\.)({_HOST})")
# The registered name and its suffix. In acme.slack.com that name is not acme.
_REGISTERED = re.compile(r"([a-z0-9-]+)\.(?:(?:co|com|org|net|ac|gov)\.[a-z]{2}|[a-z]+)$")
_NOT_PUBLIC = (".local", ".internal", ".lan", ".corp", ".home", ".localhost")
_LEGAL_FORMS = frozenset({"inc", "ltd", "llc", "plc", "corp", "co", "gmbh", "ag", "bv", "sa", "limited"})
_MOST_LINKS = 200


class Domain(NamedTuple):
    name: str
    source: str  # "correction", "fact" or "link"


def domain_of(tx: Transaction, company: Node) -> Domain | None:
    if described := (company.properties or {}).get("domain"):
        return _given(described, "correction")
    for period in GraphView(tx).about([company.key]):
        if period.predicate == "has_domain" and period.holds_at(moments.now()):
            return _given(period.object.name, "fact")
    linked = _linked(tx, company.name)
    return Domain(linked.pop(), "link") if len(linked) == 1 else None


def _given(text: str, source: str) -> Domain | None:
    found = _GIVEN.fullmatch(text.strip().lower())
    return Domain(found[1], source) if found and not found[1].endswith(_NOT_PUBLIC) else None


def _linked(tx: Transaction, name: str) -> set[str]:
    """The domains, registered under this very name, that people have linked to."""
    parts = words(name)
    while parts[1:] and parts[-1] in _LEGAL_FORMS:
        parts.pop()
    label, visible = "".join(parts), MessageFilter(hidden_channels=tx.hidden_channels)
    passages = (
        passage
        for spelling in {label, " ".join(parts)}
        for opening in ("https", "http", "www")
        for passage in keywords.postings(tx, terms(f"{opening} {spelling}"), _MOST_LINKS, visible).tolist()
    )
    hosts = (
        host
        for message in messages.by_id(tx, {passage >> PASSAGE_BITS for passage in passages}).values()
        if message.origin in (Origin.PERSON, Origin.AGENT)
        for host in _LINK.findall(message.text.lower())
        if not host.endswith(_NOT_PUBLIC)
    )
    registered = filter(None, map(_REGISTERED.search, hosts))
    return {found[0] for found in registered if found[1].replace("-", "") == label}
