"""Secrets that are recognised by what they are called: `password=...`, "the token is ...", `Bearer ...`."""

import re

from reverie.language.patterns import Pattern
from reverie.language.redaction.placeholders import PLACEHOLDER, Hide

_CUE = re.compile("pass|pw|secret|token|key|bearer|basic|curl|contraseña|senha|비밀번호|密码|パスワード")
_NAMED = Pattern(
    r"""(?: (?P<password> pass(?:word|wd|wort|phrase|code) | (?<![a-z])(?:pwd|pw) | _pass
                        | mot\ de\ passe | contraseña | senha | 비밀번호 | 密码 | パスワード )
          | (?<!\[)secret | token
          | (?:api|app|access|account|secret|private|license|signing|encryption|master)[ _-]?key )
    (?: ["'*`]{0,2}+\]? (?: (?P<tight>=) | \ {0,8}+(?:=>|:=|[:=：])\*{0,2}\ {0,8}+ )
      | (?P<prose> (?:\ (?:for|to|of|on)(?:\ [\w.@'-]{1,40}+){1,4}?)? \ (?:is|was)(?:\ now|\ still)?:?[ ]
                | [는은][ ] )
      | (?P<loose> \ (?:to\ )? ) )
    (?: (?P<quote>["'`“‘]) (?P<quoted>[^\n"'`”’]{1,256}+) ["'`”’]
      | ["'`]? (?P<bare> (?: (?![&;,]\w{1,40}+[=:]) [^\s"'`\u3000-\ud7a3\uff00-\uffef] )++ ) )""",
    re.IGNORECASE | re.VERBOSE,
)
_AUTHORIZATION = Pattern(
    r"""(?P<lead> \b(?:[Bb]earer|BEARER)\ (?=[\w.~+/-]{0,64}?(?:\d|[a-z][A-Z].{16}))
                | (?i:authorization)["']?[:=]\ ?["']?(?i:basic|token)\ )
        (?P<value>[\w.~+/-]{7,}[\w+/]=*)
      | (?P<command>\bcurl\ [^\n]{0,200}?(?:-u|--user)\ ["']?[^\s:]{1,64}+:)
        (?P<password>[^\s"'$<\[][^\s"']*+)""",
    re.ASCII | re.VERBOSE,
)
_CLOSING_PUNCTUATION = ".,;:?)}…"
_REFERENCE = Pattern(
    r"""[$%]\(?[A-Z_]+\b.* | \$[a-z_]+ | \$\{.*                                # a variable
      | [<{\[(/~=].* | \W+ | x+ | \w+://.*                                     # a blank, a path, a link
      | [A-Za-z_$][\w$]*(?:(?:\.|->|::)[A-Za-z_$]+\d?)+                        # request.body.password
      | @?[A-Za-z_$][A-Za-z_$.>-]{2,}+(?:[(\[](?![^\])]*[!@\#%^]).*|<\w+>.*)   # read_password(path)
      | (?i:[a-z_ -]*(?:password|passwd|pwd|secret|token|key)(?:[_ -]?here)?)  # YOUR_API_KEY
      | (?i:none|null|nil|true|false|undefined|string|str|text|yes|no)""",
    re.VERBOSE,
)
_WORDS = Pattern(r"[^\W\d]+(?:[/'’.,-]+[^\W\d]+)*!*")
_CLAUSE_END = Pattern(r"[.,;!]?[ \t]*+(?:[\r\n]|\Z)|[.,;] ")
_DESCRIPTION = Pattern(
    r"""\w+(?:ed|ing|ly|[ai]ble|ive|less|ful|ous|ent|ant|tion) | \w{1,4} | .*[/'’-].*
      | (?:in|un)?(?:correct|valid|secure|safe|known|set) | wrong | right | blank | empty | short | strong
      | stale | reset | setup | broken | hidden | shown | given | taken | random | simple | plain | clear
      | public | private | optional | mandatory | necessary | default | ready | enough | better
      | there | below | above | again | still | already | though | first | about | where | which | what\w*
      | sorry | thanks | please | error | number""",
    re.IGNORECASE | re.VERBOSE,
)
_SHORTEST_PASSWORD = 4
_SHORTEST_KEY = 8
_REREAD = 64  # of a harmless value, since it may name the real one; all of it would take quadratic time


def hide_passwords(text: str, hide: Hide) -> str:
    if not _CUE.search(text.lower()):
        return text

    def replace_credential(match: re.Match[str]) -> str:
        return (match["lead"] or match["command"]) + hide("secret", match["value"] or match["password"])

    return _hide_named(_AUTHORIZATION.sub(replace_credential, text), hide)


def _hide_named(text: str, hide: Hide) -> str:
    pieces: list[str] = []
    copied = position = 0
    while match := _NAMED.search(text, position):
        value = match["quoted"] or match["bare"].rstrip(_CLOSING_PUNCTUATION)
        start = match.start("quoted" if match["quote"] else "bare")
        if _is_secret(value, match):
            pieces += [text[copied:start], hide("secret", value)]
            copied = position = start + len(value)
        else:
            position = max(start, match.end() - _REREAD)
    return "".join([*pieces, text[copied:]])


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
