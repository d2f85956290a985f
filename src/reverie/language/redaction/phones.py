"""Phone numbers. A number is known by its national digits, so that every spelling gets one placeholder."""

import re

from reverie.language.patterns import Pattern
from reverie.language.redaction.placeholders import Hide

_SPACE = r"[ \u00a0\u202f]"
_DASH = r"[\u2010-\u2013-]"
_GAP = rf"(?:{_SPACE}|{_DASH}|\.)"
_NEXT_DIGIT = rf"(?:\)?(?:{_SPACE}{_DASH}{_SPACE}|{_GAP})?\(?\d)"
_CUE = re.compile(r"[0-9](?:[ \u00a0\u202f\u2010-\u2013().-]{0,3}+[0-9]){6}")
_NUMBER = Pattern(
    rf"""(?=[\d(+]) (?<![A-Za-z0-9\#$€£@+]) (?<![A-Za-z]/) (?<!\w[._-]) (?<!\d[,:])
    (?: (?P<international> \(?\+[1-9]{_NEXT_DIGIT}{{6,15}} )
      | (?P<national>
            (?:1{_GAP}?)? \([2-9]\d\d\){_GAP}?\d{{3}}{_GAP}?\d{{4}}           # (415) 555-0132
          | (?:1{_GAP})? [2-9]\d\d(?:{_DASH}|\.)\d{{3}}(?:{_DASH}|\.)\d{{4}}  # 415-555-0132
          | (?<!\d\ ) (?: \(?0[1-9]\d{{0,2}}\)?{_GAP}\d{{3,4}}{_GAP}\d{{4}}   # 020 7946 0958
                        | 0[1-9]\d{{3}}{_SPACE}\d{{3}}{_SPACE}?\d{{3}}        # 07700 900123
                        | 0[1-9](?:{_GAP}\d\d){{4}} ) (?!\ \d\d\b) )          # 06 39 98 12 34
      | (?P<bare> \(?\d{_NEXT_DIGIT}{{6,14}} )
    ) (?![A-WYZa-wyz0-9@%]|[.,:_-]\d|[_-][A-Za-z])""",
    re.VERBOSE,
)
_TRUNK_PREFIX = Pattern(r"^(?:0|1(?=\d{10}$))")
_GROUP_END = Pattern(r"\d(?!\d)")
_OTHER_FIGURE = Pattern(
    r"""\+?\d+\.\d+                      # a decimal
      | \+?\d{1,3}(?:\D\d{3})*\D000      # a round amount
      | \d{1,3}(?:\.\d{1,3}){3}          # an IP address
      # a date, perhaps after a vote
      | (?:\+1\ )?(?:(?:19|20)\d\d[.-]\d\d?[.-]\d\d?|\d\d?[.-]\d\d?[.-](?:19|20)\d\d)(?:\D.*)?""",
    re.VERBOSE,
)
_LABEL_REACH = 40
_PHONE_LABEL = Pattern(
    r"""(?: \b(?:(?:tele|cell)?phone|tel|mobile|cell|whatsapp|fax|hotline|(?:my|his|her|their)\ number
               |call|dial|(?:call|text|ring|reach)\ (?:me|us|him|her|them))
          | 전화|연락처|電話|电话|手机 )
    (?:[\W_]|number|num|no|is|at|on|번호|番号|号码|[는은は是])*\Z""",
    re.IGNORECASE | re.VERBOSE,
)
_OTHER_LABEL = Pattern(
    r"\b(?:ticket|order|invoice|case|issue|ref|id|sku|part|serial|version|build|isbn)(?:\W|number|no|is)*\Z",
    re.IGNORECASE,
)
_FULL_LENGTH = 11  # with its country code; a shorter number must be in a range that is in use


def hide_phones(text: str, hide: Hide) -> str:
    if not _CUE.search(text):
        return text

    def replace(match: re.Match[str]) -> str:
        written = match[0]
        if match["international"]:
            length, digits = _read_international(written)
        else:
            length, digits = len(written), _read_national(match)
        if not digits:
            return written
        opening = "(" if written.startswith("(") and ")" not in written[:length] else ""
        return opening + hide("phone", digits) + written[length:]

    return _NUMBER.sub(replace, text)


def _read_national(match: re.Match[str]) -> str:
    """The digits of a number without a country code; empty unless its shape or its label says "phone"."""
    before = match.string[max(0, match.start() - _LABEL_REACH) : match.start()]
    is_phone = not _OTHER_LABEL.search(before) if match["national"] else _PHONE_LABEL.search(before)
    if not is_phone or _OTHER_FIGURE.fullmatch(match[0].lstrip("(")):
        return ""
    digits = re.sub(r"\D", "", match[0])
    if digits.startswith("00"):
        return _read_international(f"+{digits[2:]}")[1]
    return _TRUNK_PREFIX.sub("", digits)


def _read_international(written: str) -> tuple[int, str]:
    """How much of the text is a number, since other figures may follow it, and its national digits."""
    if _OTHER_FIGURE.fullmatch(written.lstrip("(")):
        return 0, ""
    import phonenumbers

    unassigned = 0, ""
    for end in reversed([group.end() for group in _GROUP_END.finditer(written)]):
        digits = re.sub(r"\D", "", written[:end])
        try:
            number = phonenumbers.parse(f"+{digits}")
        except phonenumbers.NumberParseException:
            break
        if phonenumbers.is_possible_number_with_reason(number) != phonenumbers.ValidationResult.IS_POSSIBLE:
            continue
        if phonenumbers.is_valid_number(number):
            return end, str(number.national_number)
        if len(digits) >= _FULL_LENGTH:
            unassigned = end, str(number.national_number)
    return unassigned
