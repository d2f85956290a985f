"""Text from callers, made fit to store."""


def storable(text: str) -> str:
    """Databases and tokenizers refuse NUL and half of a surrogate pair."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").replace("\0", "")
