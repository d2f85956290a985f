"""Everything that sleep reads out of episodes. It needs no transaction, so nobody waits for it."""

from collections.abc import Iterator, Mapping
from datetime import tzinfo
from typing import NamedTuple

from reverie.assertions import Assertion, Mention, Span
from reverie.sleep.extract import extract
from reverie.sleep.statements import statements_of
from reverie.store.episodes import Transcript


class Findings(NamedTuple):
    transcript: Transcript
    assertions: list[Assertion]
    statements: list[Span]


def read(transcripts: Mapping[int, Transcript], zone: tzinfo) -> dict[int, Findings]:
    extracted = extract([transcript.utterances for transcript in transcripts.values()], zone)
    return {
        episode_id: Findings(
            transcript,
            [
                *_stated(transcript),
                *(each for each in found if each.spans[-1].message_id not in transcript.claims),
            ],
            statements_of(transcript.utterances, transcript.salience),
        )
        for (episode_id, transcript), found in zip(transcripts.items(), extracted, strict=True)
    }


def _stated(transcript: Transcript) -> Iterator[Assertion]:
    for utterance in transcript.utterances:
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
