"""When a word in a name is short for one or several in another. All words here are stems."""

from reverie.language.likeness import is_english
from reverie.language.terms import stem

_SHORTEST = 3  # letters; with fewer, too many words begin alike

# Customary short forms. Most are no beginning of their word, or are words themselves.
_LISTING = """db=database pg=postgres postgresql=postgres k8s=kubernetes js=javascript ts=typescript py=python
    svc=service mgmt=management mgr=manager acct=account pkg=package msg=message pw=password stg=staging
    dept=department mtg=meeting rpt=report txn=transaction pmt=payment mktg=marketing qtr=quarter yr=year
    doc=documentation app=application dev=development spec=specification sec=security lib=library
    repo=repository prod=production env=environment auth=authentication infra=infrastructure ops=operations
    config=configuration cert=certificate stats=statistics comms=communications"""
IN_FULL = {stem(short): stem(full) for short, full in (pair.split("=") for pair in _LISTING.split())}


def stands_for(word: str, full: tuple[str, ...]) -> bool:
    """By custom ("db"), as a beginning ("recon") or as initials ("crm")."""
    if word in IN_FULL:
        return full == (IN_FULL[word],)
    if len(word) < _SHORTEST or not word.isalpha() or is_english(word):
        return False
    if full[1:]:
        return word == "".join(each[0] for each in full)
    return full[0].startswith(word) and len(full[0]) > len(word) + 1 and is_english(full[0])
