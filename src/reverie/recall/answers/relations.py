"""Answers questions about holders, deadlines, blockers, dependencies and status from the graph."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from reverie import moments
from reverie.assertions import FINISHED
from reverie.graph.periods import Period
from reverie.graph.view import GraphView
from reverie.moments import UNDATED
from reverie.recall.questions.asking import Asking, Tense
from reverie.records import Citation
from reverie.store.assertions import Claim, Side

# For each act: the predicates that answer it, and the side on which the thing asked about stands.
SIDES = {
    "holder": {"owns": "object", "assigned_to": "subject"},
    "work": {"owns": "subject", "assigned_to": "object"},
    "owned": {"owns": "subject", "assigned_to": "object"},
    "start": {"owns": "object", "assigned_to": "subject"},
    "unblocked": {"blocks": "object"},
    "deadline": {"due": "subject"},
    "blocker": {"blocks": "object"},
    "blocked": {"blocks": "subject"},
    "needs": {"depends_on": "subject"},
    "users": {"depends_on": "object"},
    "finished": {FINISHED: "subject"},
}
OF_A_PERSON = ("work", "owned")
_CONVERSE = {"blocker": "blocked", "blocked": "blocker"}
WORDING = {
    "owns": ("{subject} owns {object}", "{subject} owned {object}", "{subject} will own {object}"),
    "assigned_to": tuple(f"{{subject}} {verb} assigned to {{object}}" for verb in ("is", "was", "will be")),
    "due": tuple(f"{{subject}} {verb} due {{object}}" for verb in ("is", "was", "will be")),
    "blocks": tuple(f"{{object}} {verb} blocked by {{subject}}" for verb in ("is", "was", "will be")),
    "depends_on": tuple(
        f"{{subject}} {verb} on {{object}}" for verb in ("depends", "depended", "will depend")
    ),
}
_VERBS = {"member_of": "is a member of", "part_of": "is part of", "related": "is related to"}
_NONE_NOW = {
    "holder": "Nobody has {name} now, since {day}",
    "work": "{name} has nothing open, since {day}",
    "blocker": "Nothing blocks {name} now: it was unblocked on {day}",
    "blocked": "{name} blocks nothing now, since {day}",
}
_SHARE_OF_WINDOW = 0.2  # who held a thing for a day of March was not its owner "in March"


class Finding(NamedTuple):
    """`proof` supports the sentences. `replaced` is what they have superseded."""

    sentences: list[str]
    proof: list[Claim]
    replaced: list[Claim]
    also_quoted: tuple[Citation, ...] = ()


@dataclass
class Relations:
    view: GraphView
    asking: Asking
    present: int

    def answer(self, entities: Collection[str]) -> Finding | None:
        if not self.asking.via:
            return self._answer(self.asking.act, entities)
        via = self.asking.via
        # "The task that X holds up" presumes one, whichever way it was read.
        if not self._periods(via, entities):
            via = _CONVERSE.get(via, via)
        may_be_over = via not in ("needs", "users") or self.asking.tense is Tense.PAST
        links = self._chosen(self._periods(via, entities), fall_back=may_be_over)
        answers = [
            (found, link)
            for link in links
            if (found := self._answer(self.asking.act, [far_side(link, via).key]))
        ]
        if not answers:
            return None
        return Finding(
            [sentence for found, _ in answers for sentence in found.sentences]
            + [self._sentence(link, dated=False) for _, link in answers],
            [claim for found, link in answers for claim in (*found.proof[:2], link.claims[0])],
            [],
        )

    def _answer(self, act: str, entities: Collection[str]) -> Finding | None:
        if act == "status":
            return self._status(entities)
        periods = self._periods(act, entities) if _sides(act) else []
        if act == "finished":
            return self._done(periods[-1:])
        if act == "unblocked":
            return self._unblocked(periods) if all(period.end <= self.present for period in periods) else None
        ended = [period for period in periods if period.end <= self.present]
        is_done = act in ("holder", "start", "deadline") and any(
            _was_finished(period) for period in ended[-1:]
        )
        if chosen := self._chosen(periods, fall_back=is_done or self.asking.tense is Tense.PAST):
            replaced = [period.claims[0] for period in reversed(ended) if period not in chosen]
            if act in OF_A_PERSON:
                chosen.sort(key=lambda period: (period.predicate == "owns") != (act == "owned"))
            is_current = all(period.holds_at(self.present) for period in chosen)
            return Finding(
                [self._sentence(period) for period in chosen],
                _proof(chosen),
                replaced[:2] if is_current and act in ("holder", "deadline") else [],
            )
        if ended and act in _NONE_NOW and self.asking.tense is Tense.PRESENT and not self.asking.window:
            last = max(ended, key=lambda period: period.end)
            name = getattr(last, SIDES[act][last.predicate]).name
            sentence = _NONE_NOW[act].format(name=name, day=self._day(last.end))
            return Finding([sentence], [last.ended_by] if last.ended_by else [], [last.claims[0]])
        return None

    def _status(self, entities: Collection[str]) -> Finding | None:
        moment = self.asking.window[1] if self.asking.window else self.present

        about = self.view.about(entities)

        def holding(act: str) -> list[Period]:
            return [period for period in answering(act, entities, about) if period.holds_at(moment)]

        if done := holding("finished"):
            return self._done(done)
        standing = [*holding("blocker"), *holding("holder"), *holding("deadline")]
        standing = [period for period in standing if period.predicate != "owns"]
        sentences = [self._sentence(period, dated=period.predicate == "blocks") for period in standing]
        lifted = [period for period in answering("blocker", entities, about) if period.end <= moment]
        if not holding("blocker") and (freed := self._unblocked(lifted)):
            return Finding([*freed.sentences, *sentences], [*freed.proof, *_proof(standing)], freed.replaced)
        if standing and not holding("blocker"):
            sentences.insert(0, f"{standing[0].subject.name} is in progress")
        return Finding(sentences, _proof(standing), []) if standing else None

    def _done(self, done: list[Period]) -> Finding | None:
        sentences = [f"{period.subject.name} is done, since {self._day(period.start)}" for period in done]
        return Finding(sentences, _proof(done), []) if done else None

    def _unblocked(self, lifted: list[Period]) -> Finding | None:
        last = max(lifted, key=lambda period: period.end, default=None)
        if not (last and last.ended_by):
            return None
        sentence = f"{last.object.name} is no longer blocked: it was unblocked on {self._day(last.end)}"
        return Finding([sentence], [last.ended_by], [last.claims[0]])

    def _periods(self, act: str, entities: Collection[str]) -> list[Period]:
        return answering(act, entities, self.view.about(entities))

    def _chosen(self, periods: list[Period], *, fall_back: bool) -> list[Period]:
        """The periods that the question's date or tense picks out."""
        if window := self.asking.window:
            first, last = window[0], min(window[1], max(window[0], self.present))
            enough = (last - first) * _SHARE_OF_WINDOW * (self.asking.act not in OF_A_PERSON)
            touching = [period for period in periods if period.start <= last and period.end > first]
            return [p for p in touching if min(p.end, last) - max(p.start, first) >= enough] or touching
        if self.asking.tense in (Tense.FIRST, Tense.EVER):
            return periods[:1] if self.asking.tense is Tense.FIRST else periods
        if self.asking.tense is Tense.FUTURE:
            return [p for p in periods if p.start > self.present or (p.predicate == "due" and not p.ended_by)]
        ended = sorted(
            (period for period in periods if period.end <= self.present), key=lambda period: period.end
        )
        if self.asking.tense is Tense.FORMER:
            return ended[-1:]
        current = [period for period in periods if period.holds_at(self.present)]
        if current or not fall_back:
            return current
        if self.asking.act in OF_A_PERSON:
            return ended[::-1]
        return [period for period in ended if period.predicate == "blocks"] or ended[-1:]

    def _sentence(self, period: Period, *, dated: bool = True) -> str:
        is_over, is_ahead = period.end <= self.present, period.start > self.present
        wording = (WORDING.get(period.predicate) or _plain_wording(period.predicate))[is_over + 2 * is_ahead]
        sentence = wording.format(subject=period.subject.name, object=period.object.name)
        if not dated or period.predicate == "due" or period.start == -UNDATED:
            return sentence + (
                ", and is done" if is_over and period.predicate == "due" and _was_finished(period) else ""
            )
        if is_over:
            return f"{sentence} from {self._day(period.start)} to {self._day(period.end)}"
        return f"{sentence}{' from' if is_ahead else ', since'} {self._day(period.start)}"

    def _day(self, moment: int) -> str:
        return day_of(self.view, moment)


def day_of(view: GraphView, moment: int) -> str:
    return (
        "an unknown date"
        if abs(moment) == UNDATED
        else moments.to_day(moment, view.tx.group.zone).isoformat()
    )


def act_on(predicate: str, side: str) -> str:
    """The act that asks for any one predicate, of the entity on that side of it."""
    return f"{predicate} {side}"


def _sides(act: str) -> dict[str, str]:
    predicate, _, side = act.rpartition(" ")
    return {predicate: side} if predicate else SIDES.get(act, {})


def _plain_wording(predicate: str) -> tuple[str, ...]:
    """A predicate's name has no tenses."""
    said = f"{{subject}} {_VERBS.get(predicate, predicate.replace('_', ' '))} {{object}}"
    return said, f"“{said}” held", f"“{said}” will hold"


def answering(act: str, entities: Collection[str], periods: list[Period]) -> list[Period]:
    sides = _sides(act)
    return [
        period
        for period in periods
        if period.predicate in sides and getattr(period, sides[period.predicate]).key in entities
    ]


def far_side(period: Period, act: str) -> Side:
    return period.object if SIDES[act][period.predicate] == "subject" else period.subject


def _was_finished(period: Period) -> bool:
    return bool(period.ended_by and period.ended_by.predicate == FINISHED)


def _proof(periods: Iterable[Period]) -> list[Claim]:
    """What opened each period, then what last repeated it."""
    listed = list(periods)
    return [period.claims[0] for period in listed] + [
        period.claims[-1] for period in listed if period.claims[1:]
    ]
