"""When one name is a shorter way to say another."""

from typing import NamedTuple

from reverie.graph.abbreviations import stands_for
from reverie.graph.names import KINDS_OF_ASSET, KINDS_OF_WORK, Family, Name, is_identifier
from reverie.language.likeness import is_english
from reverie.language.terms import stem
from reverie.language.typos import stems_one_slip_from
from reverie.moments import DAY

_WORK_TYPES = frozenset({"task", "blocker"})
_WORK_STAYS_IN_MIND = 75 * DAY
# To write the handbook is the handbook, whereas to migrate billing is not billing.
_MAKING = frozenset(map(stem, ("write", "draft", "prepare", "produce", "compile", "finish")))


class Use(NamedTuple):
    """One use of a name."""

    name: Name
    type: str
    at: int


def may_shorten(family: Family, short: tuple[str, ...], long: tuple[str, ...]) -> bool:
    """Whatever `shortens` or `recalls` accepts passes this first, so it bounds what a new name can affect."""
    return overlap(short, long) >= (0.5 if family is Family.DECISION else 1) or respells(family, short, long)


def respells(family: Family, odd: tuple[str, ...], plain: tuple[str, ...]) -> bool:
    """The same words but for one, which is mistyped ("the shop sytem") or abbreviated ("the db upgrade")."""
    if family is not Family.THING or not 1 < len(odd) <= len(plain):
        return False
    place = next((place for place, word in enumerate(odd) if word != plain[place]), len(odd) - 1)
    end = place + 1 + len(plain) - len(odd)
    if odd[place + 1 :] != plain[end:]:
        return False
    typed, meant = odd[place], plain[place:end]
    return stands_for(typed, meant) or (
        not meant[1:]
        and is_english(meant[0])
        and not is_english(typed)
        and meant[0] in stems_one_slip_from(typed)
    )


def overlap(short: tuple[str, ...], long: tuple[str, ...]) -> float:
    return len(set(short) & set(long)) / len(set(short))


def shortens(family: Family, short: Use, long: Use) -> bool:
    """Given that the long name has all the words of the short one."""
    few, many = short.name.words, long.name.words
    extra = set(many) - set(few)
    if family is Family.PARTY:
        return (few == many[:1] and long.type == "person") or extra == {"team"}
    is_work = short.type in _WORK_TYPES and long.type in _WORK_TYPES
    numbers = [word for word in few if is_identifier(word)]
    if [word for word in many if is_identifier(word)] != numbers:
        # Once "the Q3 stock count" is known, "the stock count" can mean it.
        is_run = any(few == many[start : start + len(few)] for start in range(len(many)))
        is_recalled = is_run and 0 <= short.at - long.at <= _WORK_STAYS_IN_MIND
        return is_work and is_recalled and not numbers and len(set(few) - KINDS_OF_WORK) > 1
    if len(few) == 1 and is_identifier(few[0]):
        return few[0] == many[-1] and long.at <= short.at  # "530" for FRT-530, "v2" for the API's v2
    if is_work:
        return _shortens_work(short, long, extra)
    if not extra:
        return few == many
    if long.type in _WORK_TYPES and many[0] in _MAKING and many[1:] == few:
        return abs(short.at - long.at) <= _WORK_STAYS_IN_MIND
    if extra <= KINDS_OF_ASSET:
        return True
    if long.at > short.at or long.type in _WORK_TYPES or few[-1] != many[-1]:
        return False
    return few[0] == many[0] if few[1:] else short.name.definite


def _shortens_work(short: Use, long: Use, extra: set[str]) -> bool:
    few, many = short.name.words, long.name.words
    if extra and extra <= KINDS_OF_WORK:
        return True
    if abs(short.at - long.at) > _WORK_STAYS_IN_MIND or set(few) <= KINDS_OF_WORK:
        return False
    if not extra:
        return few == many or few == (*many[1:], many[0]) or many == (*few[1:], few[0])  # "renew the lease"
    return few[-1] == many[-1] or bool(few[1:])


def clips(short: Use, long: Use) -> bool:
    """Whether the name is the first word of a two-word task. That alone does not make them one."""
    few, many = short.name.words, long.name.words
    is_recent = abs(short.at - long.at) <= _WORK_STAYS_IN_MIND
    return {short.type, long.type} == {"task"} and is_recent and few == many[:-1] and not few[1:]
