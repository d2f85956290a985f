"""Answers what was decided, why and by whom. A decision has no name, so it is found by its talk."""

from collections import defaultdict
from collections.abc import Collection

from reverie.graph.linking import sharing_words
from reverie.graph.names import Family, is_identifier, read_name
from reverie.graph.periods import Period
from reverie.graph.view import GraphView
from reverie.language.terms import terms
from reverie.recall.asking import Asking, Tense
from reverie.recall.relations import Finding, day_of
from reverie.recall.search import Found
from reverie.store import assertions, messages

ACTS = ("decision", "reason", "decider")

_NEARBY = 3  # messages before a decision that say what it is about
_WORTH_OF_NEARBY = 0.7
_ENOUGH = 0.5
_MARGIN = 0.15


def decision_meant(view: GraphView, asking: Asking, subject: str, found: Found, present: int) -> str | None:
    """The entity of the decision whose words, or the talk leading to it, best cover the question's subject."""
    rarity = {term.text: term.weight for term in found.query.terms}
    asked = {word: rarity[word] for word in read_name(subject, Family.DECISION).words if word in rarity}
    near_hits = assertions.in_episodes(view.tx, {hit.episode_id for hit in found.hits[:5]})
    entities = sharing_words(view.tx, asked, Family.DECISION)
    entities.update(claim.object.key for claim in near_hits if claim.predicate == "decided" and claim.object)
    periods = [period for period in view.about(entities) if period.predicate == "decided"]
    if not (periods and asked):
        return None
    fits = _fits(view, periods, asked, {hit.id for hit in found.hits[:1]})
    close = [period for period in periods if fits[period] >= max(_ENOUGH, max(fits.values()) - _MARGIN)]
    moment = asking.window[1] if asking.window else present

    def suits(period: Period) -> tuple[bool, float, int]:
        if asking.about_reversal:
            return period.ended_by is not None, fits[period], period.start
        wants_standing = bool(asking.window) or asking.tense is Tense.PRESENT or asking.act == "decision"
        return (
            (period.holds_at(moment), period.start, 0)
            if wants_standing
            else (True, fits[period], -period.start)
        )

    return max(close, key=suits).object.key if close else None


def _fits(
    view: GraphView, periods: list[Period], asked: dict[str, float], top: set[int]
) -> dict[Period, float]:
    cited = view.load_messages(claim for period in periods for claim in period.claims)
    said = defaultdict(list)
    episode_ids = {cited[period.claims[0].spans[-1].message_id].episode_id for period in periods}
    for message in messages.in_episodes(view.tx, episode_ids):
        said[message.episode_id].append(message)
    fits = {}
    for period in periods:
        deciding = cited[period.claims[0].spans[-1].message_id]
        episode = said[deciding.episode_id]
        place = episode.index(deciding)
        talk = [episode[0], *episode[max(0, place - _NEARBY) : place + 2]]
        own = set(read_name(period.object.name, Family.DECISION).words)
        nearby = {term for message in talk for term in terms(message.text)}
        worth = {word: 1 if word in own else _WORTH_OF_NEARBY * (word in nearby) for word in asked}
        covered = sum(asked[word] * worth[word] for word in asked) / sum(asked.values())
        is_other = any(is_identifier(word) and not worth[word] for word in asked)
        fits[period] = 0 if is_other else covered + 0.1 * any(message.id in top for message in talk)
    return fits


def answer_about(view: GraphView, asking: Asking, entities: Collection[str], present: int) -> Finding | None:
    moment = asking.window[1] if asking.window else present
    begun = [
        period for period in view.about(entities) if period.predicate == "decided" and period.start <= moment
    ]
    if not begun:
        return None
    period = begun[-1]
    wants_latest = asking.about_reversal or (asking.act == "decision" and asking.tense is not Tense.FORMER)
    if period.ended_by and period.end <= moment and wants_latest:
        return _what_came_of(view, asking, period, moment)
    if asking.act == "reason" and not period.reason:
        return None
    reversal = f"; this was reversed on {day_of(view, period.end)}" if period.end <= present else ""
    return Finding([_sentence(view, period, asking) + reversal], period.claims[:2], [])


def _what_came_of(view: GraphView, asking: Asking, period: Period, moment: int) -> Finding | None:
    """Follows a reversed decision to the one that replaced it, if any did."""
    replaced = [period.claims[0]]
    while (ending := period.ended_by) and period.end <= moment:
        alongside = view.around(assertions.citing(view.tx, [ending.spans[-1].message_id]))
        heirs = [
            each
            for each in alongside
            if each.predicate == "decided" and each.start == period.end > period.start
        ]
        if not heirs:
            if asking.act == "reason" and not ending.reason:
                return None
            why = f": {ending.reason}" if ending.reason else ""
            return Finding(
                [f"That decision was withdrawn on {day_of(view, period.end)}{why}"], [ending], replaced
            )
        period = heirs[0]
        if asking.about_reversal:
            break
    if asking.act == "reason" and not period.reason:
        return None
    return Finding([_sentence(view, period, asking)], period.claims[:2], replaced)


def _sentence(view: GraphView, period: Period, asking: Asking) -> str:
    decided = f"{period.subject.name} decided on {day_of(view, period.start)}: {period.object.name}"
    return f"{decided}, because {period.reason}" if asking.act == "reason" else decided
