"""A second reading of the talk about one thing, made when it is asked about.

Sleep must find a sentence's subject as well as its act, and misses some of each. Here the subject is given,
so plain patterns are enough. What they find is folded with the stored claims for one answer, and never kept.
"""

from collections.abc import Collection, Iterable, Iterator
from datetime import date

from reverie import moments
from reverie.assertions import FINISHED, Span
from reverie.graph.linking import named_exactly
from reverie.graph.names import Family, is_party, read_name
from reverie.graph.periods import Period
from reverie.graph.view import GraphView
from reverie.language.dates import find_dates
from reverie.language.passages import sentences
from reverie.language.patterns import Pattern
from reverie.language.terms import terms, words
from reverie.recall.answers import phrasings
from reverie.recall.questions.cues import DENIAL, UNSETTLED
from reverie.recall.remarks import SUBJECT, Remark, remarks_on, telling_words
from reverie.store import assertions
from reverie.store.assertions import Claim, Side
from reverie.store.transaction import Transaction

_REREAD = 0  # the id of every such claim
_MOST_ENTITIES = 3


def is_reread(claim: Claim) -> bool:
    return claim.id == _REREAD


class Rereading(GraphView):
    def __init__(self, tx: Transaction, said_by: int) -> None:
        super().__init__(tx, said_by)
        self._supposed: dict[str, str] = {}
        self._found: dict[str, list[Claim]] = {}

    def suppose(self, name: str) -> str:
        """A key for something that the graph does not know of."""
        key = read_name(name, Family.THING).key
        self._supposed[key] = name
        return key

    def about(self, entities: Collection[str]) -> list[Period]:
        things = [key for key in entities if Family.of_key(key) is Family.THING]
        for key in things if len(things) <= _MOST_ENTITIES else ():
            if key not in self._found:
                self._found[key] = self._reread(key)
        return super().about(entities)

    def _fold(self, claims: Iterable[Claim]) -> list[Period]:
        return super()._fold([*claims, *(claim for found in self._found.values() for claim in found)])

    def _reread(self, key: str) -> list[Claim]:
        stored = assertions.about(self.tx, [key])
        sides = (
            side for claim in stored for side in (claim.subject, claim.object) if side and side.key == key
        )
        if not (thing := next(sides, None) or (key in self._supposed and Side(key, self._supposed[key]))):
            return []
        remarks = remarks_on(self.tx, [thing.name], self._said_by)
        # What sleep has read of it stands, and so does a person's rejection of that.
        read = [span for claim in stored for span in claim.spans]
        unread = [remark for remark in remarks if not any(_overlap(remark.span, span) for span in read)]
        others = assertions.citing(self.tx, {remark.said.id for remark in unread})
        reader = _Reader(self.tx, thing, stored, others)
        return [claim for remark in unread for claim in reader.claims(remark)]


def _overlap(one: Span, other: Span) -> bool:
    return one.message_id == other.message_id and one.start < other.end and other.start < one.end


def _shares_words(text: str, sides: list[Side]) -> bool:
    return any(not telling_words(side.name).isdisjoint(terms(text)) for side in sides)


def _awaited_in(remark: Remark) -> str | None:
    if not (found := phrasings.HELD_UP.search(remark.text)) or DENIAL.search(remark.text[: found.start()]):
        return None
    is_ours = phrasings.WHO_WAITS.search(remark.text, 0, found.start()) or SUBJECT in found[0]
    is_about_it = remark.is_in_its_thread or SUBJECT in remark.text[: found.start("by")]
    return found["by"].strip() if is_ours and is_about_it and telling_words(found["by"]) else None


class _Reader:
    """Takes the remarks on one thing in the order in which they were made."""

    def __init__(self, tx: Transaction, thing: Side, stored: list[Claim], others: list[Claim]) -> None:
        self._tx, self._thing, self._stored, self._others = tx, thing, stored, others
        self._has_deadline = any(claim.predicate == "due" for claim in stored)
        self._has_holder = any(claim.predicate in ("owns", "assigned_to") for claim in stored)
        self._awaited: list[Side] = []

    def claims(self, remark: Remark) -> Iterator[Claim]:
        if self._is_of_another(remark):
            return
        if phrasings.OFFERS.search(remark.text) and phrasings.TO_OTHERS.search(remark.said.text):
            yield from self._acceptance(remark)
        elif not (UNSETTLED.search(remark.text) or phrasings.RECOUNTS.search(remark.text)):
            yield from self._blocks(remark)
            if leaver := remark.is_named and self._who(phrasings.GIVES_UP, remark):
                yield self._claim(remark, "owns", leaver, self._thing)._replace(ends=True)
            elif not DENIAL.search(remark.text):
                yield from self._holder(remark)
                yield from self._deadline(remark)
                if remark.is_named and any(form.search(remark.text) for form in phrasings.DONE):
                    yield self._claim(remark, FINISHED, self._thing, None)

    def _is_of_another(self, remark: Remark) -> bool:
        """Whether sleep found that it is about a thing with a longer name, or one named nearer to "it"."""
        own, said = telling_words(self._thing.name), set(terms(remark.said.text))
        for claim in self._others:
            if claim.spans[-1].message_id == remark.said.id:
                for side in (claim.subject, claim.object):
                    if side and side.key.startswith(Family.THING) and side.key != self._thing.key:
                        name = telling_words(side.name)
                        if name and name <= said and (name > own or not remark.is_named):
                            return True
        return False

    def _holder(self, remark: Remark) -> Iterator[Claim]:
        holder = self._who(phrasings.GIVES + phrasings.HOLDS * remark.is_named, remark)
        # Working on a thing does not take it from whoever has it.
        doer = (
            None if holder or self._has_holder or not remark.is_named else self._who(phrasings.DOES, remark)
        )
        if holder:
            claim = self._claim(remark, "owns", holder, self._thing)
        elif doer:
            claim = self._claim(remark, "assigned_to", self._thing, doer)
        else:
            return
        self._has_holder = True
        is_handover = "will" in words(remark.text) or not phrasings.NAMES_DEADLINE.search(remark.text)
        starts = self._days_ahead(remark, ("after", "in")) if is_handover else []
        yield (
            claim._replace(at=moments.start_of(starts[0], self._tx.group.zone))
            if starts and holder
            else claim
        )

    def _who(self, forms: list[Pattern], remark: Remark) -> Side | None:
        named = (
            found.groupdict().get("who") or "me" for form in forms for found in form.finditer(remark.text)
        )
        return next(filter(None, (self._person(name, remark) for name in named)), None)

    def _acceptance(self, remark: Remark) -> Iterator[Claim]:
        for reply in remark.later:
            if reply.author and reply.author != remark.said.author and (places := sentences(reply.text)):
                opening = reply.text[slice(*places[0])].replace("’", "'")
                if phrasings.ACCEPTS.search(opening) and not (
                    DENIAL.search(opening) or phrasings.DECLINES.search(opening) or "?" in opening
                ):
                    claim = self._claim(
                        remark._replace(said=reply), "owns", self._side(reply.author), self._thing
                    )
                    yield claim._replace(spans=(remark.span, Span(reply.id, *places[0])))
                    return

    def _deadline(self, remark: Remark) -> Iterator[Claim]:
        is_about_it = SUBJECT in remark.text or phrasings.OF_THE_DATE.search(remark.text)
        is_amended = remark.is_named and remark.is_amended
        sets_it = is_about_it and (is_amended or phrasings.SETS_DATE.search(remark.text))
        if (
            (remark.is_named or self._has_deadline)
            and sets_it
            and (days := self._days_ahead(remark, ("in", "by", "before")))
        ):
            self._has_deadline = True
            yield self._claim(remark, "due", self._thing, Side(f"={days[-1]}", str(days[-1])))

    def _blocks(self, remark: Remark) -> Iterator[Claim]:
        has_come = phrasings.CAME.search(remark.text) and _shares_words(remark.text, self._awaited)
        if has_come or phrasings.FREED.search(remark.text):
            if remark.is_named or self._awaited:
                self._awaited = []
                yield self._claim(remark, "blocks", None, self._thing)._replace(ends=True)
        elif blocker := _awaited_in(remark):
            known = [claim.subject for claim in self._stored if claim.predicate == "blocks" and claim.subject]
            if not _shares_words(blocker, known):
                self._awaited.append(Side(read_name(blocker, Family.THING).key, blocker))
                yield self._claim(remark, "blocks", self._awaited[-1], self._thing)

    def _days_ahead(self, remark: Remark, relations: Collection[str]) -> list[date]:
        if remark.said.at == moments.UNDATED:
            return []
        today = moments.to_day(remark.said.at, self._tx.group.zone)
        phrases = find_dates(remark.text, today, "future")
        return [
            phrase.deadline for phrase in phrases if phrase.relation in relations and phrase.first > today
        ]

    def _person(self, name: str, remark: Remark) -> Side | None:
        called = words(name)
        if not called:
            return None
        if called[0] in ("i", "im", "ill", "me", "mine"):
            return self._side(remark.said.author) if remark.said.author else None
        meant = [each for each in remark.speakers if set(called) <= set(words(each))]
        if len(meant) == 1:
            return self._side(meant[0])
        keys = named_exactly(self._tx, name, [Family.PARTY])
        known = (side for claim in assertions.about(self._tx, keys) for side in (claim.subject, claim.object))
        return next((side for side in known if side and side.key in keys), None) if len(keys) == 1 else None

    def _side(self, person: str) -> Side:
        known = (side for claim in self._stored for side in (claim.subject, claim.object))
        same = (side for side in known if side and is_party(side.key) and side.name == person)
        return next(same, Side(read_name(person, Family.PARTY).key, person))

    def _claim(self, remark: Remark, predicate: str, subject: Side | None, object_: Side | None) -> Claim:
        at = remark.said.at
        return Claim(_REREAD, predicate, subject, object_, False, at, at, at, None, (remark.span,), "", False)
