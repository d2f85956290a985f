"""Keys for what has no id of its own, or one that must not be stored."""

from hashlib import blake2b


def key_of(*parts: object) -> str:
    return blake2b("\0".join(map(str, parts)).encode(errors="replace"), digest_size=8).hexdigest()
