"""Every error Reverie raises on purpose. Each message is one sentence: what, why, and the remedy."""

import logging


class ReverieError(Exception):
    """Base of all of Reverie's errors."""


class InputError(ReverieError):
    """A file, argument or setting cannot be used as given."""


class LimitError(InputError):
    """Input is past one of the documented limits."""


class NotFoundError(InputError):
    """The message, episode or other item that was named does not exist for this reader."""


class StoreError(ReverieError):
    """The database cannot be opened, read or written."""

    for_strangers = "The store cannot be used at the moment: try again, or see the server's log."


class ServiceError(ReverieError):
    """A service, such as Slack or a scale-out engine, cannot be reached, or gave an unusable reply."""


class ModelError(ReverieError):
    """A model cannot be loaded, cannot be reached, or gave an unusable reply."""


def keywords_only(error: ReverieError) -> str:
    """The notice for vectors that cannot be made, which fails no write and no search."""
    return f"Keyword search only. {error}"


def told_remotely(error: ReverieError) -> str:
    """What a caller over the network is told. Where the store is, and who opens it, is for the log alone."""
    if not isinstance(error, StoreError):
        return str(error)
    logging.getLogger("reverie").warning("%s", error)
    return error.for_strangers
