"""The speakers in the tests of extraction, and short forms of the facts that come of their talk."""

ADA, BEN, CY = "Ada Moreno", "Ben Achterberg", "Cy Watanabe"


def triples(facts):
    return {(fact.subject, fact.predicate, fact.object) for fact in facts}


def day(moment):
    return moment and moment.date().isoformat()


def deadlines(facts):
    return [(fact.subject, fact.object, day(fact.invalid_at)) for fact in facts if fact.predicate == "due"]
