"""Makes fresh variants of the examples for each epoch: other names, other surroundings, careless typing."""

import random
import re
import string
import tomllib
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from corpus import Line, text_of
from markup import Piece

_MORE_NAMES = Path(__file__).with_name("names.toml")
_KEY = re.compile(r"[A-Z]{2,}-\d+|#\d+")
_NOUN = re.compile(rf"(?:[Tt]he|[Oo]ur) [\w-]+(?: [\w-]+){{0,2}}|\w+(?:[-_]\w+)+|{_KEY.pattern}")
_BARE_NOUN = re.compile(r"[\w-]+(?: [\w-]+){0,2}")
_VERB_PHRASE = re.compile(r"(\w+) (?:the|a|an|our|my|it|up|out) ")
_NAME = re.compile(r"@?[A-Z][a-zà-ž]+(?: [A-Z][a-zà-ž]+)?")
_THINGS = frozenset({"asset", "task", "by", "on", "what"})
_PHRASES = frozenset({"date", "why", "aka"})
_STATED = frozenset({"hold", "drop", "due", "done", "block", "unblock", "need", "unneed", "decide", "undo"})

_SHORTHAND = {
    "you": "u",
    "your": "ur",
    "you're": "ur",
    "please": "pls",
    "because": "bc",
    "with": "w/",
    "without": "w/o",
    "through": "thru",
    "tomorrow": "tmrw",
    "until": "til",
    "thanks": "thx",
    "and": "&",
}
_OPENERS = (  # noqa: SIM905  # as lists, these three would fill 85 lines
    "fyi |btw |ok |ok so |so |also |and |oh and |heads up, |heads up: |update: |quick one: |reminder: |psa: |"
    "hey all, |morning! |right, |well, |yeah so |um, |good news, |bad news: |just so you know, |"
    "for the notes: |before i forget, |@here |Hi team,\n|- |• |1. |sorry, |actually |ugh, |one more thing: |"
    "to be clear, |as discussed, |from today's meeting: |in other news |correction: |nope, |confirmed: |"
    "Note: "
).split("|")
_CLOSERS = (  # noqa: SIM905
    " btw| fyi| :tada:| :)| lol| :pray:|, thanks|, sorry| tho| :sweat_smile:|!!| 🎉| 🙏|, cheers| cc @Sam|"
    ", shout if that's a problem|, details in the doc| https://example.org/x|, more soon|, as agreed| - ta|"
    " rn| atm| ty| pls| sry| afaik| iirc| ok| mate| folks| haha| obviously| then| by the way| again"
).split("|")
# Each turns a statement into something that asserts nothing.
_DOUBTS = (  # noqa: SIM905
    "what if {}?|if {}, we'll need a new plan|if {} then fine|imagine if {}|is it true that {}?|I doubt {}|"
    "I don't think {}|suppose {}. what then?|no idea whether {}|I wish {}|can anyone confirm {}?|"
    "it's not true that {}|who told you {}?|let me know when {}|once {} we can talk|unless {}, leave it|"
    "I dreamt that {}|not sure if {}|hypothetically, say {}|wait, {}?|so {}?|{}, or did I make that up?|"
    "rumour has it {}|maybe {}, who knows|I never said {}|hopefully {}|don't assume {}|do we know if {}|"
    "I wonder if {}|it would be nice if {}|let's pretend {}|nobody said {}|ping me as soon as {}|"
    'e.g. {}|for example, "{}"|sample sentence: {}|true or false: {}|in the story, {}|someone claimed {}|'
    "the outdated wiki says {}|a customer seems to think {}|people keep assuming {}|in this exercise {}"
).split("|")


class Augmenter:
    def __init__(self, messages: list[Line], questions: list[Line], rng: random.Random) -> None:
        self._rng = rng
        self._short = [line for line in messages if len(text_of(line)) < 70]
        self._asides = [line for line in self._short if not any(piece.act for piece in line)]
        tasks = (piece.text.lower() for line in messages for piece in line if piece.role == "task")
        self._verbs = {phrase[1] for task in tasks if (phrase := _VERB_PHRASE.match(task))}
        self._fillers: dict[tuple[str, ...], list[str]] = defaultdict(list)
        for line in messages + questions:
            for index, piece in enumerate(line):
                if piece.role:
                    self._fillers[self._slot(line, index)].append(piece.text)
        for role, listing in tomllib.loads(_MORE_NAMES.read_text("utf-8")).items():
            self._fillers[role, "noun"] += [f"the {name.strip()}" for name in listing.split(",")] * 2
        names = self._fillers["who", "name"]
        self._names = sorted({part for name in names for part in name.lstrip("@").split()})
        nouns = (noun for slot, texts in self._fillers.items() if slot[1:] == ("noun",) for noun in texts)
        self._words = sorted({word for noun in nouns for word in noun.split()[1:] if word.isalpha()})

    def message(self, line: Line) -> Line:
        line = self._refill(line)
        if self._chance(0.1) and _is_plain_statement(line):
            statement = text_of(line).rstrip(".!")
            line = [Piece(self._rng.choice(_DOUBTS).format(statement[0].lower() + statement[1:]))]
        while self._chance(0.2) and len(text_of(line)) < 160:
            other = self._refill(self._rng.choice(self._short))
            line = self._join(*self._rng.sample([line, other], 2))
        # An act that names nothing must not borrow a name from the words around it.
        aside = 0.2 if any(piece.role in _THINGS for piece in line) else 0.4
        if self._chance(aside) and any(piece.act for piece in line) and len(text_of(line)) < 100:
            line = self._join(*self._rng.sample([line, self._rng.choice(self._asides)], 2))
        if self._chance(0.15):
            line = [Piece(self._rng.choice(_OPENERS)), *line]
        if self._chance(0.1):
            line = [*_without_stop(line), Piece(self._rng.choice(_CLOSERS))]
        return self.retype(line)

    def fragment(self) -> Line:
        """A word or two that say nothing."""
        return self.retype([Piece(" ".join(self._rng.sample(self._words, self._rng.choice([1, 1, 2]))))])

    def question(self, line: Line) -> Line:
        line = self._refill(line)
        return self.retype(_without_stop(line, "?") if self._chance(0.25) else line)

    def retype(self, line: Line) -> Line:
        if self._chance(0.3):
            line = [replace(piece, text=piece.text.lower()) for piece in line]
        elif self._chance(0.3):
            line = [replace(line[0], text=line[0].text[:1].upper() + line[0].text[1:]), *line[1:]]
        if self._chance(0.1):
            line = [replace(piece, text=_abbreviated(piece.text)) for piece in line]
        if self._chance(0.2):
            line = [replace(piece, text=piece.text.replace("'", "")) for piece in line]
        if self._chance(0.3):
            line = _without_stop(line)
        return [self._mistype(piece) if self._chance(0.015) else piece for piece in line]

    def _refill(self, line: Line) -> Line:
        return [
            self._filler(piece, self._slot(line, index)) if piece.role and self._chance(0.55) else piece
            for index, piece in enumerate(line)
        ]

    def _filler(self, piece: Piece, slot: tuple[str, ...]) -> Piece:
        text = self._rng.choice(self._fillers.get(slot) or [piece.text])
        if slot == ("who", "name"):
            text = "@" * piece.text.startswith("@") + " ".join(
                self._rng.sample(self._names, self._rng.choice([1, 1, 2]))
            )
            text = text[: self._rng.randint(3, 5)].strip().lower() if self._chance(0.1) else text
        elif _KEY.fullmatch(text) and self._chance(0.15):
            text = str(self._rng.randint(10, 999))
        elif _KEY.fullmatch(text):
            letters = self._rng.choices(string.ascii_uppercase, k=self._rng.randint(2, 4))
            text = f"{''.join(letters)}-{self._rng.randint(1, 2000)}"
        elif slot[1:] == ("noun",):
            if slot[0] in ("asset", "task") and self._chance(0.04):
                return Piece(self._rng.choice(["it", "this", "that", "that one"]))
            text = self._restyle(text, is_lasting=slot[0] in ("asset", "on"))
        return replace(piece, text=text)

    def _restyle(self, name: str, *, is_lasting: bool) -> str:
        bare = re.sub("(?i)^(?:the|our|an?|my|their) ", "", name)
        if self._chance(0.3):  # a name that nobody has seen is known only by its place in the sentence
            bare = " ".join(
                [self._rng.choice(self._words), *bare.split()[-1:]][: self._rng.choice([1, 2, 2])]
            )
        elif self._chance(0.08) and " " in bare:
            bare = f"{self._rng.choice(self._words)} {bare}"
        if self._chance(0.45):
            return f"the {bare}"
        styles = [bare, bare, bare, bare.title(), bare.split()[-1]]
        if is_lasting:
            styles += [bare.replace(" ", "-"), bare.title().replace(" ", ""), f"{bare} v2"]
        return self._rng.choice(styles)

    def _join(self, first: Line, second: Line) -> Line:
        ended = text_of(first)[-1] in ".!?"
        gap = self._rng.choice(
            [" ", " ", " ", "\n"] if ended else [". ", ". ", ". ", "\n", ", ", "; ", "\n- ", " and "]
        )
        used = max((int(frame) for piece in first for frame in piece.frames), default=0)
        if used > 5:
            return first
        moved = [
            replace(piece, frames="".join(str(int(frame) + used) for frame in piece.frames))
            for piece in second
        ]
        return (
            [*first, Piece(gap), *moved]
            if all(len(piece.frames) < 2 for piece in moved if piece.act)
            else first
        )

    def _mistype(self, piece: Piece) -> Piece:
        if not (spots := [match.start() for match in re.finditer(r"(?<=\w\w)\w(?=\w)", piece.text)]):
            return piece
        text, spot = piece.text, self._rng.choice(spots)
        slip = self._rng.choice(
            [text[spot + 1], text[spot + 1] + text[spot], text[spot] + text[spot : spot + 2]]
        )
        return replace(piece, text=text[:spot] + slip + text[spot + 2 :])

    def _chance(self, probability: float) -> bool:
        return self._rng.random() < probability

    def _slot(self, line: Line, index: int) -> tuple[str, ...]:
        """Arguments with the same slot can take each other's place and leave a grammatical line."""
        piece = line[index]
        if piece.role == "who" and _NAME.fullmatch(piece.text):
            return ("who", "name")
        is_bare_noun = _BARE_NOUN.fullmatch(piece.text) and piece.text.lower().split()[0] not in self._verbs
        if piece.role in _THINGS and (is_bare_noun or _NOUN.fullmatch(piece.text)):
            return (piece.role, "noun")
        before = text_of(line[:index]).lower().split()[-1:]
        if piece.role in _PHRASES:
            return (piece.role, *before)
        acts = [other.act for other in line if other.act and other.frames in piece.frames]
        return (piece.role, *acts, *before, *text_of(line[index + 1 :]).lower().split()[:1])


def _abbreviated(text: str) -> str:
    return re.sub(r"[\w']+", lambda word: _SHORTHAND.get(word[0], word[0]), text)


def _is_plain_statement(line: Line) -> bool:
    acts = [piece.act for piece in line if piece.act]
    is_one_clause = not re.search(r"[.,:;!?\n].", text_of(line))
    return len(acts) == 1 and acts[0] in _STATED and bool(line[0].role) and is_one_clause


def _without_stop(line: Line, stops: str = ".") -> Line:
    return [*line[:-1], replace(line[-1], text=line[-1].text.rstrip(stops))]
