"""Text from callers, made fit to store."""


def storable(text: str) -> str:
    """Databases and tokenizers refuse NUL and half of a surrogate pair."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").replace("\0", "")


def shortened(text: str, most: int) -> str:
    """On one line of at most that many characters, cut between words where there are any."""
    line = " ".join(text.split())
    return line if len(line) <= most else f"{line[:most].rpartition(' ')[0] or line[: most - 1]}…"
