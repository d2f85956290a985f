"""Every error Reverie raises on purpose. Each message is one sentence: what, why, and the remedy."""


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


class ServiceError(ReverieError):
    """A service that messages are read from cannot be reached, or gave an unusable reply."""


class ModelError(ReverieError):
    """A model cannot be loaded, cannot be reached, or gave an unusable reply."""
