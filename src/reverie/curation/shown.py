"""Corrections as a reader sees them."""

from reverie import moments
from reverie.graph import entities
from reverie.graph.view import GraphView
from reverie.records import Correction, Margin
from reverie.store import assertions, corrections, episodes, messages
from reverie.store.corrections import Kind, StoredCorrection
from reverie.store.transaction import Transaction


def history(tx: Transaction) -> list[Correction]:
    return [seen for made in corrections.history(tx) if (seen := to_reader(tx, made))]


def margin(tx: Transaction, episode_id: int) -> Margin:
    current = episodes.current_id(tx, episode_id)
    said = {message.id for message in messages.in_episodes(tx, [current] if current else [])}
    view = GraphView(tx)
    beside = Margin(view.facts(view.around(assertions.citing(tx, said)), moments.now()), {})
    for made in filter(_is_about_a_message, corrections.history(tx)):
        if made.note and not made.undone_at and made.message_ids[0] in said:
            beside.notes.setdefault(made.message_ids[0], []).append(made.note)
    return beside


def to_reader(tx: Transaction, made: StoredCorrection) -> Correction | None:
    """None if the reader may not see what was corrected."""
    if made.kind in (Kind.MERGE, Kind.SPLIT):
        names = [entities.spelling_of(tx, key) for key in made.targets]
        return correction(made, " into ".join(filter(None, names))) if all(names) else None
    if _is_about_a_message(made):
        message = messages.by_id(tx, made.message_ids).get(made.message_ids[0])
        return correction(made, f"a message in {message.channel}") if message else None
    claims = [claim for claim in assertions.citing(tx, made.message_ids) if claim.signature in made.targets]
    if not claims:
        return None if tx.hidden_channels else correction(made, "a fact that is no longer asserted")
    subject, object_ = (side.name if side else "" for side in (claims[0].subject, claims[0].object))
    return correction(made, f"{subject} {claims[0].predicate} {object_}")


def correction(made: StoredCorrection, about: str) -> Correction:
    at, undone_at = moments.to_datetime(made.at), moments.to_datetime(made.undone_at)
    return Correction(made.id, made.kind, about, made.note, made.author, at, undone_at)


def _is_about_a_message(made: StoredCorrection) -> bool:
    return made.kind == Kind.ANNOTATE and not made.targets and bool(made.message_ids)
