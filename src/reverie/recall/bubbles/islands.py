"""Unites the seeds whose neighbourhoods meet, without letting hubs fuse them all."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from itertools import combinations

Links = Mapping[Hashable, set[Hashable]]

_SMALL_ISLAND = 10


def linked(pairs: Iterable[tuple[Hashable, Hashable]]) -> Links:
    links = defaultdict(set)
    for one, other in pairs:
        links[one].add(other)
        links[other].add(one)
    return links


def islands(seeds: Sequence[int], links: Links, hops: int) -> list[list[int]]:
    """In the order of their first seeds. The closest pairs unite first, while an island has room."""
    largest = max(_SMALL_ISLAND, len(seeds) // 5)
    reached_by = defaultdict(list)
    for place, seed in enumerate(seeds):
        for node, distance in _neighbourhood(seed, links, hops, largest).items():
            reached_by[node].append((place, distance))
    closeness: defaultdict[tuple[int, int], float] = defaultdict(float)
    for reaching in reached_by.values():
        for (one, near), (other, far) in combinations(reaching, 2):
            closeness[one, other] += 1 / (len(reaching) * 4 ** (near + far))
    sets = _DisjointSets(len(seeds))
    for one, other in sorted(closeness, key=lambda pair: (-round(closeness[pair], 9), pair)):
        sets.unite(one, other, largest)
    found = defaultdict(list)
    for place, seed in enumerate(seeds):
        found[sets.root(place)].append(seed)
    return list(found.values())


def _neighbourhood(seed: Hashable, links: Links, hops: int, hub: int) -> dict[Hashable, int]:
    """Nodes by their distance. One with more than `hub` links says nothing of a topic, and is passed over."""
    distances, frontier = {seed: 0}, {seed}
    for distance in range(1, hops + 1):
        nearby = {node for each in frontier for node in links.get(each, ())}
        frontier = {node for node in nearby - distances.keys() if len(links[node]) <= hub}
        distances |= dict.fromkeys(frontier, distance)
    return distances


class _DisjointSets:
    def __init__(self, count: int) -> None:
        self._parent = list(range(count))
        self._size = [1] * count

    def root(self, item: int) -> int:
        while self._parent[item] != item:
            item = self._parent[item]
        return item

    def unite(self, one: int, other: int, largest: int) -> None:
        small, large = sorted((self.root(one), self.root(other)), key=self._size.__getitem__)
        if small != large and self._size[small] + self._size[large] <= largest:
            self._parent[small] = large
            self._size[large] += self._size[small]
