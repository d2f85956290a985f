"""Loads the local models on a thread, for a short process that will soon need them.

Loading is mostly native code, so it runs beside the imports and queries that come before the first use.
"""

from contextlib import suppress
from threading import Thread

from reverie.models.local_encoder import LocalEncoder, is_on_disk
from reverie.models.tagger import Tagger
from reverie.settings import Settings


def preload(*, tagger: bool = False) -> None:
    """The encoder that the environment chooses, and if asked the tagger. It never downloads."""
    Thread(target=_load, args=[Settings(), tagger]).start()


def _load(settings: Settings, tagger: bool) -> None:
    with suppress(Exception):  # the first use tries again, and reports it
        if tagger:
            Tagger.load()
        if not settings.embedding_base_url and is_on_disk(settings.embedding_model):
            LocalEncoder.load(settings.embedding_model)
