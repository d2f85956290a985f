"""The English words that dates are made of, and the numbers they stand for."""


def _numbered(entries: str, start: int) -> dict[str, int]:
    return {word: number for number, entry in enumerate(entries.split(), start) for word in entry.split("/")}


MONTHS = _numbered(
    """january/jan february/feb march/mar april/apr may june/jun july/jul august/aug september/sept/sep
    october/oct november/nov december/dec""",
    start=1,
)
WEEKDAYS = _numbered(
    """monday/mon tuesday/tues/tue wednesday/weds/wed thursday/thurs/thur/thu friday/fri saturday/sat
    sunday/sun""",
    start=0,
)
ORDINALS = _numbered(
    """first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth
    fifteenth sixteenth seventeenth eighteenth nineteenth twentieth twenty-first twenty-second twenty-third
    twenty-fourth twenty-fifth twenty-sixth twenty-seventh twenty-eighth twenty-ninth
    thirtieth thirty-first""",
    start=1,
)
COUNTS = _numbered(
    "one/a/an two/couple three/few four five six seven eight nine ten eleven twelve thirteen fourteen",
    start=1,
) | {"fifteen": 15, "eighteen": 18, "twenty": 20, "thirty": 30, "sixty": 60, "ninety": 90}

# The first months of the northern meteorological seasons.
SEASONS = {"spring": 3, "summer": 6, "autumn": 9, "fall": 9, "winter": 12}
UNITS = {unit: unit for unit in ("day", "week", "weekend", "fortnight", "month", "quarter", "year")} | {
    "wk": "week",
    "yr": "year",
}
UNIT_ENDS = {"eow": "week", "eom": "month", "eoq": "quarter", "eoy": "year"}
DAYS_AWAY = {"yesterday": -1, "yday": -1, "today": 0, "tonight": 0, "tonite": 0} | dict.fromkeys(
    ("tomorrow", "tomorow", "tommorow", "tommorrow", "tmrw", "tmr", "tmw", "2moro"), 1
)
TIMES_OF_DAY = ("morning", "afternoon", "evening", "night", "lunchtime")
HOURS = ("eod", "cob", "noon", "midday", "midnight")

# Also verbs, nouns or people's names, so they are dates only where the words around them say so.
AMBIGUOUS = frozenset(
    {"jan", "mar", "march", "april", "apr", "may", "jun", "june", "august", "sep", "oct", "dec"}
    | {"mon", "wed", "thu", "sat", "sun", "spring", "fall", "cob"}
)
