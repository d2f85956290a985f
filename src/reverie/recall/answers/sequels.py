"""People split a thought over messages, so what answers is often the next thing that its author said."""

from datetime import UTC, timedelta

from reverie import moments
from reverie.incoming import Origin
from reverie.recall.answers.quoting import LONGEST_ANSWER, tells_enough
from reverie.recall.questions.cues import UNSETTLED
from reverie.recall.search.searcher import Found
from reverie.records import Citation
from reverie.store import assertions, messages
from reverie.store.transaction import Transaction

_REACH = 3  # messages
_PAUSE = timedelta(minutes=20)


def with_sequel(
    tx: Transaction, answer: str, quotes: list[Citation], found: Found, until: int
) -> tuple[str, list[Citation]]:
    """Only one that search found too. Between two people, the next message is another turn."""
    more = sequel(tx, quotes[0].message_id, until) if found.is_crowd else None
    if not more or all(hit.id != more.message_id for hit in found.hits):
        return answer, quotes
    if len(longer := f"{answer} … {more.quote}") > LONGEST_ANSWER:
        return answer, quotes
    return longer, [quotes[0], more, *(each for each in quotes[1:] if each.message_id != more.message_id)]


def sequel(tx: Transaction, message_id: int, until: int) -> Citation | None:
    """None if it says little, is in doubt, or states a fact of its own."""
    talk = messages.around(tx, message_id, _REACH)
    place = next(place for place, message in enumerate(talk) if message.id == message_id)
    said = talk[place]
    following = next((message for message in talk[place + 1 :] if message.author == said.author), None)
    if not (following and said.author and following.origin == Origin.PERSON):
        return None
    if (at := following.at) and (moments.from_datetime(at, UTC) > until or at - (said.at or at) > _PAUSE):
        return None
    if not tells_enough(following.text) or UNSETTLED.search(following.text):
        return None
    return None if assertions.citing(tx, [following.id]) else Citation.of(following, following.text.strip())
