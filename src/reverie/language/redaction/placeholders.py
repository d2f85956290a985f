"""What stands in for a private value."""

import re
from collections.abc import Callable
from typing import Literal, get_args

Kind = Literal["email", "phone", "secret"]
Hide = Callable[[Kind, str], str]
"""Gives the placeholder for a value."""

DIGEST_LENGTH = 6
PLACEHOLDER = re.compile(rf"\[(?:{'|'.join(get_args(Kind))}):[0-9a-f]{{{DIGEST_LENGTH}}}\]")
