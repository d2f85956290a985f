"""What agents said that would end a person's fact. `periods.fold` holds it back until it is confirmed."""

from collections import defaultdict
from collections.abc import Iterable

from reverie.errors import NotFoundError
from reverie.graph.periods import Period
from reverie.graph.view import GraphView
from reverie.records import Unconfirmed
from reverie.store import assertions
from reverie.store.assertions import Claim


def listed(view: GraphView, present: int) -> list[Unconfirmed]:
    return [
        Unconfirmed(message_id, view.cite(_contesting(periods, message_id)), view.facts(periods, present))
        for message_id, periods in sorted(_contested(view, assertions.said_by_agents(view.tx)).items())
    ]


def claims_of(view: GraphView, message_id: int) -> list[Claim]:
    """A handover may both end one fact and start another, and these are settled together."""
    if message_id in view.tx.group.ids and (periods := _contested(view, [message_id]).get(message_id)):
        return _contesting(periods, message_id)
    raise NotFoundError(f"No message {message_id} awaits confirmation: see `reverie correct pending`.")


def _contested(view: GraphView, message_ids: Iterable[int]) -> dict[int, list[Period]]:
    """The open periods that each message contests. One that a person has since ended needs no verdict."""
    found = defaultdict(list)
    for period in view.about(view.topics(assertions.citing(view.tx, message_ids))):
        if not period.ended_by:
            for message_id in {claim.spans[-1].message_id for claim in period.contested_by}:
                found[message_id].append(period)
    return found


def _contesting(periods: list[Period], message_id: int) -> list[Claim]:
    claims = (claim for period in periods for claim in period.contested_by)
    return list({claim.id: claim for claim in claims if claim.spans[-1].message_id == message_id}.values())
