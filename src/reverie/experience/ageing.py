"""Levels, vitality and dormancy, from use and elapsed time: how often this runs changes nothing."""

from reverie.experience import cleaning
from reverie.moments import DAY, When
from reverie.records import Ageing
from reverie.store.experience import edges, erasure, nodes
from reverie.store.experience.nodes import Cohort
from reverie.store.experience.partition import ExperienceScope

_LIFETIMES = (3 * DAY, 90 * DAY, 365 * DAY)  # without use, at L0 to L2
_ACCESSES_TO_RISE = (3, 10)  # from L0 and from L1
_PERMANENT = 3
_SUCCESSES_TO_LAST, _RATE_TO_LAST, _RATE_TO_STAY = 10, 0.8, 0.6
_DAILY_DECAY = 0.95
_WEAK_EDGE = 0.1
_AGEING = ("level", "dormant", "vitality")


def age(scope: ExperienceScope, now: When | None, *, purge_dormant: bool) -> Ageing:
    with scope.reading() as tx:
        present = cleaning.moment(tx, now)
        if not tx.group.passage_count:
            return Ageing()
    with scope.writing() as tx:
        aged = {cohort: new for cohort in nodes.cohorts(tx, present) if (new := _aged(cohort)) != cohort}
        changed = [(id_, old, aged[old]) for id_, old in nodes.members(tx, present, aged)]
        nodes.amend(tx, {id_: {name: getattr(new, name) for name in _AGEING} for id_, _, new in changed})
        pruned = edges.prune(tx, _WEAK_EDGE, present - _LIFETIMES[0])
        purged = nodes.ids_where(tx, "dormant", [True]) if purge_dormant else []
        erasure.erase(tx, purged)
    return Ageing(
        promoted=sum(new.level > old.level for _, old, new in changed),
        demoted=sum(new.level < old.level for _, old, new in changed),
        dormant=sum(new.dormant and not old.dormant for _, old, new in changed),
        pruned_edges=pruned,
        purged=len(purged),
    )


def _aged(node: Cohort) -> Cohort:
    level = _level(node)
    return node._replace(
        level=level,
        dormant=not node.imported and level < _PERMANENT and node.days_begun * DAY > _LIFETIMES[level],
        vitality=round(_DAILY_DECAY ** max(node.idle_days, 0), 3),
    )


def _level(node: Cohort) -> int:
    rate = node.successes / max(node.successes + node.failures, 1)
    if node.level == _PERMANENT:
        return _PERMANENT if rate >= _RATE_TO_STAY else _PERMANENT - 1
    if node.successes >= _SUCCESSES_TO_LAST and rate >= _RATE_TO_LAST:
        return _PERMANENT
    return sum(node.accesses >= needed for needed in _ACCESSES_TO_RISE)
