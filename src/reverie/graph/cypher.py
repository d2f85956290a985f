"""Which Cypher may be run on the graph."""

import re

from reverie.errors import InputError

_LONGEST_QUERY = 10_000
_OPENING = re.compile(r"\s*(?:MATCH|OPTIONAL|RETURN|UNWIND|WITH)\b", re.IGNORECASE)
# Strings are searched too, so that nothing rests on parsing a query as the server does.
_FORBIDDEN = re.compile(
    r"""(?<![a-z_])(?:ALTER|CALL|CREATE|DELETE|DETACH|DROP|FOREACH|INSERT|LOAD|MERGE|REMOVE|SET|SHOW|TERMINATE|USE)
        (?![a-z_])
        | [\\`;] | // | /\* | \b0x | [^\s -~]  # whatever could disguise a word
        | \.\s*\w+\s*\(                        # a plug-in's function""",
    re.IGNORECASE | re.VERBOSE | re.ASCII,
)


def require_read_only(query: str) -> None:
    """Refuses whatever writes, leaves the group's database, or runs code that is not Cypher."""
    if len(query) > _LONGEST_QUERY or not _OPENING.match(query):
        raise InputError(
            f"The query is not one that reads: start with MATCH, in at most {_LONGEST_QUERY:,} characters."
        )
    if found := _FORBIDDEN.search(query):
        raise InputError(f"A query may not hold {found[0]!r}: only read, and pass text as parameters.")
