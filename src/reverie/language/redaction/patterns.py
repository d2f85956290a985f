"""Patterns that compile on first use: most text has no cue, and compiling them all slows every start."""

import re
from typing import cast


class _Deferred:
    def __init__(self, source: str, flags: int) -> None:
        self._recipe = source, flags

    def __getattr__(self, name: str) -> object:
        found = getattr(re.compile(*self._recipe), name)
        setattr(self, name, found)
        return found


def deferred(source: str, flags: int = 0) -> re.Pattern[str]:
    return cast("re.Pattern[str]", _Deferred(source, flags))
