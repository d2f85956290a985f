"""Sleep on one message reads few of the older ones, and must reach all whose meaning it changes."""

from hypothesis import given, settings
from hypothesis import strategies as st

from reverie import Memory

RELATIONS = [
    ("Ines", "owns", "the kiln", False),
    ("Ines Marr", "owns", "the glaze shelf", False),
    ("Ines Vogel", "owns", "the till", False),  # she and Tomas write nothing, so only mentions name them
    ("Tomas", "owns", "the wheel", False),
    ("Tomas Berg", "owns", "the shop", False),
    ("Ines", "decided", "close the shop on Mondays", False),
    ("Ines", "decided", "close the studio on Fridays", False),
    ("Ines", "decided", "Mondays closed", True),
]


def facts_after(order):
    with Memory(":memory:") as memory:
        memory.remember("hello", author="Ines Marr", at="2026-01-01", embed=False)
        for day in order:
            subject, predicate, object_, ends = RELATIONS[day]
            memory.state(subject, predicate, object_, ends=ends, at=f"2026-02-{day + 1:02}")
        return [(f.subject, f.object, f.invalid_at and f.invalid_at.day) for f in memory.facts(history=True)]


def test_short_names_and_withdrawals_resolve_alike_in_any_order():
    @settings(max_examples=12)
    @given(st.permutations(range(len(RELATIONS))))
    def check(order):
        assert facts_after(order) == [
            ("Ines Marr", "the kiln", None),
            ("Ines Marr", "the glaze shelf", None),
            ("Ines Vogel", "the till", None),
            ("Tomas Berg", "the wheel", None),
            ("Tomas Berg", "the shop", None),
            ("Ines Marr", "close the shop on Mondays", 8),
            ("Ines Marr", "close the studio on Fridays", None),
        ]

    check()
