"""Compares what episodes assert now with what is stored for them, and writes what is new."""

from collections.abc import Iterable, Mapping
from hashlib import blake2b
from typing import Any, NamedTuple

from reverie import moments
from reverie.assertions import Assertion
from reverie.graph.names import Family, Name, read_name
from reverie.ontology import LITERALS, Ontology
from reverie.sleep.findings import Findings
from reverie.store import assertions, mentions
from reverie.store.mentions import Spelling
from reverie.store.transaction import AnyRow, Transaction, within_group


class Replacement(NamedTuple):
    """`obsolete` rows are still stored, and new mentions mean no entity yet."""

    obsolete: list[AnyRow]
    changed_ids: list[int]


class _Found(NamedTuple):
    row: dict[str, Any]
    assertion: Assertion
    names: dict[str, Name]


def replace_assertions(
    tx: Transaction, episode_ids: Iterable[int], findings: Mapping[int, Findings], ontology: Ontology
) -> Replacement:
    stored = {_identity(row._asdict()): row for row in assertions.rows_of_episodes(tx, episode_ids)}
    found = {
        _identity(each.row): each
        for episode_id, finding in findings.items()
        for each in (
            _describe(tx, episode_id, finding, assertion, ontology) for assertion in finding.assertions
        )
    }
    changed = []
    for identity in found.keys() & stored.keys():
        old, new = stored[identity], found[identity].row
        if any(getattr(old, column) != value for column, value in new.items()):
            assertions.amend(tx, old.id, **new)
            changed.append(old.id)
    learnt = {row.signature: row.learnt_at for row in stored.values()}
    changed += _add(tx, [each for identity, each in found.items() if identity not in stored], learnt)
    obsolete = [row for identity, row in stored.items() if identity not in found]
    return Replacement(obsolete, changed + [row.id for row in obsolete])


def _identity(row: Mapping[str, Any]) -> tuple[Any, ...]:
    return row["episode_id"], row["signature"], *(span[0] for span in row["spans"])


def _describe(
    tx: Transaction, episode_id: int, findings: Findings, assertion: Assertion, ontology: Ontology
) -> _Found:
    transcript = findings.transcript
    sides = {"subject": assertion.subject, "object": assertion.object}
    names = {
        side: read_name(mention.text, Family.of_type(ontology, mention.type))
        for side, mention in sides.items()
        if mention and mention.type not in LITERALS
    }
    value = assertion.object.text if assertion.object and assertion.object.type in LITERALS else None
    last = assertion.spans[-1].message_id
    # People are signed by id where it is known, so that a correction outlasts a change of name.
    signed = [
        mention and (within_group(mention.person_id or 0) or (side in names and names[side].key))
        for side, mention in sides.items()
    ]
    content = repr((within_group(last), assertion.predicate, assertion.ends, value, signed)).encode()
    row = {
        "episode_id": episode_id,
        "channel_id": transcript.channel_id,
        "signature": blake2b(content, key=tx.group.secret, digest_size=12).hexdigest(),
        "predicate": assertion.predicate,
        "value": value,
        "ends": assertion.ends,
        "at": assertion.at,
        "said_at": next(utterance.at for utterance in transcript.utterances if utterance.id == last),
        "reason": assertion.reason,
        "spans": [list(span) for span in assertion.spans],
        "speakers": sorted(
            {utterance.author_id for utterance in transcript.utterances if utterance.author_id}
        ),
        "stated": last in transcript.claims,
        "retracted": False,
    }
    return _Found(row, assertion, names)


def _add(tx: Transaction, new: list[_Found], learnt: Mapping[str, int]) -> list[int]:
    now = moments.now()
    rows = [
        {**each.row, "id": tx.group.new_id(), "learnt_at": learnt.get(each.row["signature"], now)}
        for each in new
    ]
    assertions.add(tx, rows)
    mentioned = [
        {
            "assertion_id": row["id"],
            "side": side,
            "key": name.key,
            "text": (mention := getattr(each.assertion, side)).text,
            "type": mention.type,
            "person_id": mention.person_id,
        }
        for row, each in zip(rows, new, strict=True)
        for side, name in each.names.items()
    ]
    mentions.add(tx, mentioned)
    mentions.index(tx, (Spelling(name.key, name.words) for each in new for name in each.names.values()))
    return [row["id"] for row in rows]
