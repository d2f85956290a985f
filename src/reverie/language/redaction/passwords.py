"""Secrets that are recognised by what they are called: `password=...`, "the token is ...", `Bearer ...`."""

import re

from reverie.language.redaction.placeholders import PLACEHOLDER, Hide

_CUE = re.compile("pass|pw|secret|token|key|bearer|basic|curl|contraseña|senha|비밀번호|密码|パスワード")
_NAMED = re.compile(
    r"""(?: (?P<password> pass(?:word|wd|wort|phrase|code) | (?<![a-z])(?:pwd|pw) | _pass
                        | mot\ de\ passe | contraseña | senha | 비밀번호 | 密码 | パスワード )
          | (?<!\[)secret | token
          | (?:api|app|access|account|secret|private|license|signing|encryption|master)[ _-]?key )
    (?: ["'*`]{0,2}+\]? (?: (?P<tight>=) | \ {0,8}+(?:=>|:=|[:=：])\*{0,2}\ {0,8}+ )
      | (?P<prose> (?:\ (?:for|to|of|on)(?:\ [\w.@'-]{1,40}+){1,4}?)? \ (?:is|was)(?:\ now|\ still)?:?\ | [는은]\ )
      | (?P<loose> \ (?:to\ )? ) )
    (?= (?P<quote>["'`“‘]) (?P<quoted>[^\n"'`”’]{1,256}+) ["'`”’]
      | ["'`]? (?P<bare>[^\s"'`\u3000-\ud7a3\uff00-\uffef]{1,2048}+) )""",
    re.IGNORECASE | re.VERBOSE,
)
_AUTHORIZATION = re.compile(
    r"""(?P<lead> \b(?:[Bb]earer|BEARER)\ (?=[\w.~+/-]{0,64}?(?:\d|[a-z][A-Z].{16}))
                | (?i:authorization)["']?[:=]\ ?["']?(?i:basic|token)\ )
        (?P<value>[\w.~+/-]{7,}[\w+/]=*)
      | (?P<command>\bcurl\ [^\n]{0,200}?(?:-u|--user)\ ["']?[^\s:]{1,64}+:) (?P<password>[^\s"'$<\[][^\s"']*+)""",
    re.ASCII | re.VERBOSE,
)
_NEXT_PARAMETER = re.compile(r"[&;,][\w ]{1,40}[=:]")
_CLOSING_PUNCTUATION = ".,;:?)}…"
_REFERENCE = re.compile(
    r"""[$%]\(?[A-Z_]+\b.* | \$[a-z_]+ | \$\{.* | [<{\[(/~=].* | \W+ | x+ | \w+://.*  # a variable, a blank, a path
      | [A-Za-z_$][\w$]*(?:(?:\.|->|::)[A-Za-z_$][A-Za-z_$]*\d?)+                   # request.body.password
      | [A-Za-z_$][\w$.]*[(\[<](?:[\w$.]*[)\]>].*|[a-z_.]*)                         # read_password(
      | (?i:[a-z_ -]*(?:password|passwd|pwd|secret|token|key)(?:[_ -]?here)?)       # YOUR_API_KEY
      | (?i:none|null|nil|true|false|undefined|string|str|text|yes|no)""",
    re.VERBOSE,
)
_WORDS = re.compile(r"[^\W\d]+(?:[/'’.,-]+[^\W\d]+)*!*")
_CLAUSE_END = re.compile(r"[.,;!]?[ \t]*(?:[\r\n]|\Z)|[.,;] ")
_DESCRIPTION = re.compile(
    r"""\w+(?:ed|ing|ly|[ai]ble|ive|less|ful|ous|ent|ant|tion) | \w{1,4} | .*[/'’-].*
      | (?:in|un)?(?:correct|valid|secure|safe|known|set) | wrong | right | blank | empty | short | strong | there
      | stale | reset | broken | hidden | shown | given | taken | random | simple | plain | clear | public | private
      | optional | mandatory | necessary | default | below | above | again | still | already | though | first | ready
      | sorry | thanks | please | about | where | which | what\w* | enough | better | other | error | number""",
    re.IGNORECASE | re.VERBOSE,
)
_SHORTEST_PASSWORD = 4
_SHORTEST_KEY = 8


def hide_passwords(text: str, hide: Hide) -> str:
    if not _CUE.search(text.lower()):
        return text
    pieces, position = [], 0
    for match in _NAMED.finditer(text):
        start = match.start("quoted" if match["quote"] else "bare")
        if start >= position and _is_secret(value := _value(match), match):
            pieces += [text[position:start], hide("secret", value)]
            position = start + len(value)
    return _AUTHORIZATION.sub(
        lambda match: (match["lead"] or match["command"]) + hide("secret", match["value"] or match["password"]),
        "".join([*pieces, text[position:]]),
    )


def _value(match: re.Match[str]) -> str:
    if match["quote"]:
        return match["quoted"]
    return _NEXT_PARAMETER.split(match["bare"], maxsplit=1)[0].rstrip(_CLOSING_PUNCTUATION)


def _is_secret(value: str, match: re.Match[str]) -> bool:
    """Whether what follows a secret's name is its value, rather than code or more of the sentence."""
    shortest = _SHORTEST_PASSWORD if match["password"] else _SHORTEST_KEY
    if len(value) < shortest or PLACEHOLDER.search(value) or _REFERENCE.fullmatch(value):
        return False
    if match["loose"]:
        return _mixes_letters_and_digits(value) and len(value) >= 2 * shortest - 1 and " " not in value
    if match["quote"]:
        return value == value.strip() and value[0] not in ",;:)+"  # else the quote closes an earlier string
    if not _WORDS.fullmatch(value):
        return bool(match["password"]) or _mixes_letters_and_digits(value)
    if match["tight"]:
        return bool(match["password"]) or len(value) >= 2 * shortest
    # A plain word is a password only when it ends the clause and does not describe one.
    ends_clause = _CLAUSE_END.match(match.string, match.start("bare") + len(value))
    return bool(match["password"] and ends_clause and not _DESCRIPTION.fullmatch(value.rstrip("!")))


def _mixes_letters_and_digits(value: str) -> bool:
    return any(map(str.isdigit, value)) and any(map(str.isalpha, value))
