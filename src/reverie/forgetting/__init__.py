"""Removes messages, or words of one, for good, with all that came of them."""

from reverie.forgetting.erasing import erase_messages, withdraw_private_names
from reverie.forgetting.redacting import redact
from reverie.forgetting.requests import carry_out, forget, forget_group
from reverie.forgetting.scrubbing import scrub
from reverie.forgetting.target import Target

__all__ = [
    "Target",
    "carry_out",
    "erase_messages",
    "forget",
    "forget_group",
    "redact",
    "scrub",
    "withdraw_private_names",
]
