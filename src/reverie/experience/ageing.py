"""Levels, vitality and dormancy, from use and elapsed time: how often this runs changes nothing."""

from collections import Counter
from typing import Any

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


def age(scope: ExperienceScope, now: When | None, *, purge_dormant: bool) -> Ageing:
    with scope.reading() as tx:
        present = cleaning.moment(tx, now)
        if not tx.group.passage_count:
            return Ageing()
    with scope.writing() as tx:
        changed: dict[int, dict[str, Any]] = {}
        tally = Counter[str]()
        for cohort in nodes.cohorts(tx, present):
            aged = _aged(cohort)
            if any(getattr(cohort, name) != value for name, value in aged.items()):
                changed |= dict.fromkeys(ids := cohort.ids, aged)
                tally.update(
                    promoted=len(ids) * (aged["level"] > cohort.level),
                    demoted=len(ids) * (aged["level"] < cohort.level),
                    dormant=len(ids) * (aged["dormant"] and not cohort.dormant),
                )
        nodes.amend(tx, changed)
        pruned = edges.prune(tx, _WEAK_EDGE, present - _LIFETIMES[0])
        purged = nodes.ids_where(tx, "dormant", [True]) if purge_dormant else []
        erasure.erase(tx, purged)
    return Ageing(**tally, pruned_edges=pruned, purged=len(purged))


def _aged(node: Cohort) -> dict[str, Any]:
    level, idle = _level(node), max(node.idle, 0)
    return {
        "level": level,
        "dormant": not node.imported and level < _PERMANENT and idle > _LIFETIMES[level],
        "vitality": round(_DAILY_DECAY ** (idle // DAY), 3),
    }


def _level(node: Cohort) -> int:
    rate = node.successes / max(node.successes + node.failures, 1)
    if node.level == _PERMANENT:
        return _PERMANENT if rate >= _RATE_TO_STAY else _PERMANENT - 1
    if node.successes >= _SUCCESSES_TO_LAST and rate >= _RATE_TO_LAST:
        return _PERMANENT
    return sum(node.accesses >= needed for needed in _ACCESSES_TO_RISE)
