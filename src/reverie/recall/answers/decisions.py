"""Answers what was decided, why and by whom. A decision has no name, so it is found by its talk."""

import operator
import re
from collections import defaultdict
from collections.abc import Collection
from itertools import takewhile

from reverie.graph.linking import sharing_words
from reverie.graph.names import Family, is_identifier, read_name
from reverie.graph.periods import Period
from reverie.graph.view import GraphView
from reverie.language.likeness import likeness
from reverie.language.passages import sentences
from reverie.language.terms import terms
from reverie.recall.answers.relations import Finding, day_of
from reverie.recall.answers.sequels import sequel
from reverie.recall.questions.asking import Asked, Asking, Tense
from reverie.recall.questions.cues import DENIAL, UNSETTLED, Course, courses_in
from reverie.recall.search.searcher import Found
from reverie.records import Citation
from reverie.store import assertions, messages
from reverie.store.assertions import Claim

ACTS = ("decision", "reason", "decider")

_NEARBY = 3  # messages before a decision that say what it is about
_WORTH_OF_NEARBY = 0.7
_ENOUGH = 0.5
_MARGIN = 0.15
_SEARCH_AGREES = 0.1
_ALIKE = 0.4
_SHORT_MESSAGE = 240
_FEW_WORDS = 3
_DECIDING_WORDS = frozenset(
    terms(
        "decide choose chose pick use make keep give go switch move stop drop start offer adopt "
        "rule current vendor provider supplier option"
    )
)
_WORTH_OF_VERB = 0.3
_EXCLUDES = re.compile(r"(?i)\b(?:only|out|instead)\b")
_OUR_VERB = re.compile(r"(?i)\bwe(?: not| still| ever)? (\w+)")


def topic_of(subject: str, found: Found) -> dict[str, float]:
    """The terms that say what was decided, with their rarity."""
    named = set(read_name(subject, Family.DECISION).words)
    rarity = {term.text: term.weight for term in found.query.terms if term.text in named}
    # The asker's verb is seldom the decider's: "why aren't we expanding to Peru?", "we stay at home".
    for verb in rarity.keys() & terms(" ".join(_OUR_VERB.findall(found.query.text))):
        rarity[verb] *= _WORTH_OF_VERB
    telling = {term: weight for term, weight in rarity.items() if term not in _DECIDING_WORDS}
    return {term: weight for term, weight in telling.items() if not courses_in(term)} or rarity


def coverage(topic: dict[str, float], said: set[str]) -> float:
    """The share of a topic that is said; a near synonym counts for part. Another number is another topic."""
    if not (topic and said) or any(is_identifier(term) and term not in said for term in topic):
        return 0
    nearest = likeness(topic, said).max(axis=1).tolist()
    worth = [
        1 if term in said else alike * (alike >= _ALIKE) for term, alike in zip(topic, nearest, strict=True)
    ]
    return sum(map(operator.mul, topic.values(), worth)) / sum(topic.values())


def decision_meant(view: GraphView, question: Asked, found: Found, present: int) -> str | None:
    """The entity of the decision whose words, or the talk leading to it, best cover the subject."""
    asking, asked = question.asking, topic_of(question.subject, found)
    near_hits = assertions.in_episodes(view.tx, {hit.episode_id for hit in found.hits[:5]})
    entities = sharing_words(view.tx, asked, Family.DECISION)
    entities.update(claim.object.key for claim in near_hits if claim.predicate == "decided" and claim.object)
    periods = [period for period in view.about(entities) if period.predicate == "decided"]
    if not (periods and asked):
        return None
    is_against = bool(
        asking.course is Course.ENDS or DENIAL.search(found.query.text) or asking.act != "reason"
    )
    fits = _fits(view, periods, asked, {hit.episode_id for hit in found.hits[:1]}, with_rivals=is_against)
    least = max(_ENOUGH, max(fits.values()) - _MARGIN - 2 * _SEARCH_AGREES * bool(asking.course))
    close = [period for period in periods if fits[period] >= least]
    moment = asking.window[1] if asking.window else present

    def suits(period: Period) -> tuple[bool, float, int]:
        if asking.course:
            takes_it = _takes(view, period, asking.course)
            return takes_it or period.ended_by is not None, fits[period] + takes_it, period.start
        wants_standing = bool(asking.window) or asking.tense is Tense.PRESENT or asking.act == "decision"
        return (
            (period.holds_at(moment), period.start, 0)
            if wants_standing
            else (True, fits[period], -period.start)
        )

    return max(close, key=suits).object.key if close else None


def _fits(
    view: GraphView, periods: list[Period], asked: dict[str, float], top: set[int], *, with_rivals: bool
) -> dict[Period, float]:
    """A rival is what someone else only suggested: the decision says why not, but never why."""
    cited = view.load_messages(claim for period in periods for claim in period.claims)
    said = defaultdict(list)
    episode_ids = {cited[period.claims[0].spans[-1].message_id].episode_id for period in periods}
    for message in messages.in_episodes(view.tx, episode_ids):
        said[message.episode_id].append(message)
    # A meeting moves on: what settled a deadline or an owner was not leading up to the next decision.
    others = (claim for claim in assertions.in_episodes(view.tx, episode_ids) if claim.predicate != "decided")
    elsewhere = {claim.spans[-1].message_id for claim in others}
    fits = {}
    for period in periods:
        deciding = cited[period.claims[0].spans[-1].message_id]
        episode = said[deciding.episode_id]
        place = episode.index(deciding)
        before = reversed(episode[max(0, place - _NEARBY) : place])
        talk = [episode[0], *takewhile(lambda each: each.id not in elsewhere, before), deciding]
        if not with_rivals:
            taken_up = {span.message_id for span in period.claims[0].spans}
            talk = [
                each
                for each in talk
                if each.id in taken_up or not UNSETTLED.search(each.text.replace("?", ""))
            ]
        own = set(read_name(period.object.name, Family.DECISION).words)
        nearby = {term for message in talk for term in terms(message.text)}
        covered = (1 - _WORTH_OF_NEARBY) * coverage(asked, own) + _WORTH_OF_NEARBY * coverage(
            asked, own | nearby
        )
        fits[period] = covered and covered + (
            _SEARCH_AGREES if deciding.episode_id in top else -_SEARCH_AGREES
        )
    return fits


def answer_about(view: GraphView, asking: Asking, entities: Collection[str], present: int) -> Finding | None:
    moment = asking.window[1] if asking.window else present
    begun = [
        period for period in view.about(entities) if period.predicate == "decided" and period.start <= moment
    ]
    if not begun:
        return None
    period = begun[-1]
    is_elsewhere = asking.course is not None and not _takes(view, period, asking.course)
    wants_latest = is_elsewhere or (
        asking.act == "decision" and asking.tense not in (Tense.FORMER, Tense.FIRST)
    )
    if period.ended_by and period.end <= moment and wants_latest:
        return _what_came_of(view, asking, period, moment)
    said = view.load_messages(period.claims)[period.claims[0].spans[-1].message_id].text
    if is_elsewhere and asking.course not in courses_in(said):
        return None  # why it was chosen is not why it was dropped
    reversal = [f"This was reversed on {day_of(view, period.end)}"] if period.end <= present else []
    told = _told(view, period, asking, present)
    return told and told._replace(sentences=[*told.sentences, *reversal])


def _takes(view: GraphView, period: Period, course: Course) -> bool:
    """Whether this very decision ends something, or brings it back."""
    choice, span = period.object.name, period.claims[0].spans[-1]
    if course is Course.RESUMES:
        return course in courses_in(
            view.load_messages(period.claims)[span.message_id].text[span.start : span.end]
        )
    return bool(course in courses_in(choice) or DENIAL.search(choice) or _EXCLUDES.search(choice))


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
            span = ending.spans[-1]
            text = view.load_messages([ending])[span.message_id].text
            words = text if len(text) <= _SHORT_MESSAGE else text[span.start :]
            sentence = f"That decision was withdrawn on {day_of(view, period.end)}: “{words}”"
            return Finding([sentence], [ending], replaced)
        period = heirs[0]
        if asking.course:
            break
    told = _told(view, period, asking, moment)
    return told and told._replace(replaced=replaced)


def _told(view: GraphView, period: Period, asking: Asking, until: int) -> Finding | None:
    decided = f"{period.subject.name} decided on {day_of(view, period.start)}: {period.object.name}"
    proof = period.claims[:2]
    if asking.act != "reason":
        return Finding([decided], proof, [])
    claim = next((claim for claim in period.claims if claim.reason), period.claims[0])
    if explanation := _explanation(view, claim):
        return Finding([f"{decided}. “{explanation}”"], proof, [])
    if period.reason:
        return Finding([f"{decided}, because {period.reason}"], proof, [])
    beside = _lead_in(view, claim) or sequel(view.tx, claim.spans[-1].message_id, until)
    return Finding([f"{decided}. “{beside.quote}”"], proof, [], (beside,)) if beside else None


def _lead_in(view: GraphView, claim: Claim) -> Citation | None:
    """The sentence before a decision, in the same message."""
    span = claim.spans[-1]
    message = view.load_messages([claim])[span.message_id]
    before = [message.text[start:end] for start, end in sentences(message.text) if end <= span.start]
    return Citation.of(message, before[-1]) if before and len(before[-1].split()) > _FEW_WORDS else None


def _explanation(view: GraphView, claim: Claim) -> str | None:
    """What the decider went on to say, where the reason is a sentence of its own or none was recognised."""
    choice = claim.object.name if claim.object else ""
    cited = view.load_messages([claim])
    for span in claim.spans if claim.reason else claim.spans[-1:]:
        text = cited[span.message_id].text
        for start, end in sentences(text):
            is_reason = claim.reason in text[start:end] if claim.reason else start >= span.end
            if is_reason and choice not in text[start:end] and len(text[start:].split()) > _FEW_WORDS:
                return text[start:]
    return None
