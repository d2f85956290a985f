"""Keys for what has no id of its own, or one that must not be stored."""

from hashlib import blake2b

from reverie.incoming import Person


def person_called(name: str) -> Person:
    """Where a name is all that tells people apart, the kind of space in it must not."""
    plain = " ".join(name.split())
    return Person(plain, plain)


def key_of(*parts: object) -> str:
    return blake2b("\0".join(map(str, parts)).encode(errors="replace"), digest_size=8).hexdigest()
