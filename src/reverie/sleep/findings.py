"""Everything that sleep reads out of episodes. Reading needs no transaction, so nobody waits for it."""

import logging
from collections.abc import Collection, Iterator, Mapping, Sequence
from datetime import tzinfo
from typing import NamedTuple

from reverie.assertions import ALIAS, Assertion, Mention, Span
from reverie.incoming import Origin
from reverie.ontology import Ontology
from reverie.sleep.statements import statements_of
from reverie.store import corrections, episodes, verdicts
from reverie.store.episodes import Transcript
from reverie.store.transaction import Transaction
from reverie.store.verdicts import Verdict

log = logging.getLogger("reverie")


class Material(NamedTuple):
    """All that the findings of some episodes depend on."""

    transcripts: Mapping[int, Transcript]
    verdicts: Mapping[int, list[Verdict]]
    ontology: Ontology
    zone: tzinfo


class Findings(NamedTuple):
    """With a `failure`, which names an exception, the local rules' assertions are missing."""

    transcript: Transcript
    assertions: list[Assertion]
    statements: list[Span]
    failure: str | None = None


def load(tx: Transaction, episode_ids: Collection[int]) -> Material:
    return Material(
        episodes.transcripts(tx, episode_ids),
        verdicts.of_episodes(tx, episode_ids, verdicts.ASSERTING),
        corrections.ontology(tx),
        tx.group.zone,
    )


def read(material: Material) -> dict[int, Findings]:
    return dict(_read(material, list(material.transcripts)))


def _read(material: Material, ids: Sequence[int]) -> list[tuple[int, Findings]]:
    """Halves a batch that raises, until the episodes at fault stand alone."""
    from reverie.sleep.extract.episodes import extract  # late: its patterns would slow every command's start

    try:
        extracted = extract([material.transcripts[id_] for id_ in ids], material.zone)
        return [(id_, _findings(material, id_, found)) for id_, found in zip(ids, extracted, strict=True)]
    except Exception as error:  # whatever one conversation trips over must not cost all the others
        if len(ids) == 1:
            log.debug("Extraction failed on episode %d.", ids[0], exc_info=True)
            transcript = material.transcripts[ids[0]]
            return [(ids[0], Findings(transcript, list(_stated(transcript)), [], type(error).__name__))]
    half = len(ids) // 2
    return _read(material, ids[:half]) + _read(material, ids[half:])


def _findings(material: Material, episode_id: int, local: list[Assertion]) -> Findings:
    from reverie.sleep.llm.recorded import with_recorded  # late, as above

    transcript = material.transcripts[episode_id]
    found = with_recorded(local, material.verdicts[episode_id], transcript, material.ontology, material.zone)
    unstated = (
        each
        for each in found
        if each.predicate == ALIAS or each.spans[-1].message_id not in transcript.claims
    )
    statements = statements_of(transcript.utterances, transcript.salience)
    return Findings(transcript, [*_stated(transcript), *unstated], statements)


def _stated(transcript: Transcript) -> Iterator[Assertion]:
    for utterance in transcript.utterances:
        if utterance.origin == Origin.RECALLED:
            continue  # memory never feeds on itself
        for claim in transcript.claims.get(utterance.id, ()):
            yield Assertion(
                claim["predicate"],
                Mention(claim["subject"], claim["subject_type"]),
                Mention(claim["object"], claim["object_type"]),
                utterance.at if claim["at"] is None else claim["at"],
                (Span(utterance.id, claim["start"], claim["start"] + claim["length"]),),
                claim["ends"],
                claim["reason"],
            )
