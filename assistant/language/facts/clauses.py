"""Cuts a telling into clauses that each stand alone: no lead-ins, and people named rather than "she"."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from assistant.language.facts.claims import Claim, read_claim
from assistant.language.facts.words import Word, content, phrases, words_of
from assistant.text import one_line

_SENTENCE_END = re.compile(
    r"(?<!\b[Mm]r)(?<!\b[Mm]s)(?<!\b[Mm]rs)(?<!\b[Dd]r)(?<!\b[Ss]t)(?<!\b[Nn]o)(?<!\b\w)(?<=\S)[.;] +|(?<=[!?]) +|(?<=\b\d)\. +"
)
_JOINT = re.compile(r",? (?:and also|oh and|and|but|plus|also) |, so |, | [-–—] ")
_FILLER = re.compile(r"(?:,? ?\b(?:u+[mh]+|erm?)\b,?|, (?:like|you know),)(?= |$)", re.IGNORECASE)
_DENIAL = re.compile(
    r",? (?:and |but )?(?:instead of|rather than) (?P<a>[^,]+)|(?:,| and| but) not (?P<b>[^,]+)"
    r"| from (?P<c>[^,]+?)(?= to )|,? \(?(?:it )?(?:used to be|(?<=[,(] )was) (?P<d>[^,)]+)\)?$",
    re.IGNORECASE,
)
_NOT_THIS_BUT = re.compile(
    r"(?P<head>.*?(?:\bis|\bare|['’]s|\bits))(?: not|n['’]?t) (?P<old>[^,]+?)(?: any ?more)?(?:,? (?:it['’]?s|it is|but|they['’]re)) (?P<new>.+)",
    re.IGNORECASE,
)
_IT_IS = re.compile(r"(?:now )?(?:it['’]?s|it is|they['’]re|they are|the new one(?:['’]s| is)) ", re.IGNORECASE)
_PERSON = re.compile(r"\b(?:(she|he)(['’]?s\b)?|(his|her)(?= \w))(?![\w'’])", re.IGNORECASE)

_DIGITS = {
    "oh": "0",
    "zero": "0",
    "one": "1",
    "two": "2",
    "three": "3",
    "four": "4",
    "five": "5",
    "six": "6",
    "seven": "7",
    "eight": "8",
    "nine": "9",
}


@dataclass(frozen=True)
class Clause:
    text: str
    quote: str  # The span of the telling that it came from.
    denied: str = ""  # What it says is not so: "peanuts" in "sesame, not peanuts".
    changed: bool = False  # It speaks of a change.
    mistaken: bool = False  # It puts right something that was never true.

    @property
    def claim(self) -> Claim:
        return read_claim(self.text)


def clauses_of(telling: str, person: str = "") -> list[Clause]:
    """`person` is who was last spoken of, for a "she" that the telling itself does not explain."""
    clauses: list[Clause] = []
    changed = mistaken = False
    announced = ""
    for quote in _pieces(one_line(telling)):
        text, regrets = without_lead_in(quote)
        mistaken |= regrets
        if not content(words_of(text)):
            continue
        if announced and (joined := _following_on(announced, text)):
            text = joined
            clauses.pop()
        text, denied = _without_denial(_named(text, person))
        claim = read_claim(text)
        changed |= claim.changed
        clauses.append(Clause(text, quote, denied, changed, mistaken))
        person, announced = person_in(text) or person, text if _only_announces(claim) else ""
        changed = bool(announced)
    return clauses


def without_lead_in(text: str) -> tuple[str, bool]:
    """And whether the lead-in owned up to a mistake."""
    text, mistaken = one_line(_FILLER.sub("", text)), False
    while found := re.match(rf"(?:(?P<sorry>{phrases('mistaken')})|{phrases('lead_in')})[ ,:.!–—-]*", text, re.I):
        text, mistaken = text[found.end() :], mistaken or bool(found["sorry"])
    while found := re.search(rf"(?:,| )+(?:(?P<sorry>{phrases('mistaken')})|{phrases('tail')})[.!]*$", text, re.I):
        text, mistaken = text[: found.start()], mistaken or bool(found["sorry"])
    return _spoken_digits(text.strip(" ,.:")), mistaken or bool(re.search(r"\bactually\b", text))


def person_in(text: str) -> str:
    """Whom a later "he" or "she" would mean."""
    claim = read_claim(text)
    names = [word for word in claim.subject if word.shape == "name"]
    roles = [word for word in claim.subject if word.means("roles")]
    if roles and not (names and names[0].start > roles[0].start):
        return text[claim.subject[0].start : roles[-1].end]
    return text[names[0].start : names[0].end] if names else ""


def _pieces(telling: str) -> Iterator[str]:
    for sentence in _SENTENCE_END.split(telling):
        start = 0
        joints = list(_JOINT.finditer(sentence))
        for joint, following in zip(joints, [*joints[1:], None], strict=False):
            left, right = sentence[start : joint.start()], sentence[joint.end() : following and following.start()]
            if _parts_here(without_lead_in(left)[0], right):
                yield left
                start = joint.end()
        yield sentence[start:]


def _parts_here(left: str, right: str) -> bool:
    """Only between two whole clauses, so "Sam and Priya" and "tea, coffee and cake" stay together."""
    before, after = read_claim(left), read_claim(without_lead_in(right)[0])
    if not (before.verb or before.value) or not after.verb or not after.subject:
        return False
    if after.subject[0].low in ("it", "its", "that", "they", "which", "this", "there"):
        return _only_announces(before) and not _NOT_THIS_BUT.match(f"{left}, {right}")
    return bool(before.verb) or not after.subject[0].among("pronouns")


def _only_announces(claim: Claim) -> bool:
    """ "They changed the door code" says that there is news, and leaves the news to the next clause."""
    words = claim.words
    news = any(word.among("changing") and word.low not in ("now", "again", "anymore") for word in words)
    return news and not any(
        word.shape or word.among("placing", "negations") or word.low == "to" for word in _after_subject(claim)
    )


def _after_subject(claim: Claim) -> Sequence[Word]:
    return [word for word in claim.words if word not in claim.subject]


def _following_on(announcement: str, text: str) -> str:
    """The clause that gives the news, made to stand without the one that announced it. Empty if it is unrelated."""
    claim = read_claim(announcement)
    things = [word for word in content(claim.words) if word.shape != "name" or word in claim.subject]
    if not things:
        return ""
    if claim.subject and claim.subject[0].shape == "name" and not any(word.low == "'s" for word in claim.subject):
        name = announcement[claim.subject[0].start : claim.subject[0].end]
        if it_is := _IT_IS.match(text):
            return (
                f"{name}'s {' '.join(word.low for word in things[1:])} is {text[it_is.end() :]}" if things[1:] else ""
            )
        if things[1:] and (there := re.match(r"s?he(?:['’]?s| is) (?=(?:at|with|in) )", text, re.IGNORECASE)):
            return f"{name}'s {things[-1].low} is {text[there.end() :]}"
        return _named(text, name) if _PERSON.match(text) else ""
    thing = " ".join(announcement[word.start : word.end] + "'s" * _owns(claim, word) for word in things)
    thing = thing if things[0].shape == "name" else f"{'my' if claim.mine else 'the'} {thing}"
    if it_is := _IT_IS.match(text):
        return f"{thing} {'are' if it_is[0].lower().startswith('they') else 'is'} {text[it_is.end() :]}"
    return _named(text, thing) if _PERSON.match(text) else ""


def _owns(claim: Claim, word: Word) -> bool:
    return any(other.low == "'s" and other.start == word.end for other in claim.words)


def _named(text: str, person: str) -> str:
    """Only the first pronoun, and only if nobody is named before it."""
    found = _PERSON.search(text)
    if not found or not person or person_in(text[: found.start()] + " is"):
        return text
    rest = text[found.end() :]
    if found[2]:
        return f"{text[: found.start()]}{person} {'has' if re.match(' (been|got|had) ', rest) else 'is'}{rest}"
    return text[: found.start()] + person + ("'s" if found[3] else "") + rest


def _without_denial(text: str) -> tuple[str, str]:
    if swap := _NOT_THIS_BUT.fullmatch(text):
        return f"{swap['head']} {swap['new']}", swap["old"]
    found = _DENIAL.search(text) or re.search(r" not (?P<e>(?:the )?\S*\d\S*)$", text)
    if not found or (found.lastgroup == "c" and not read_claim(text).changed):
        return text, ""
    rest = text[: found.start()] + text[found.end() :]
    stands = found.lastgroup != "e" or not words_of(rest)[-1].small
    return (rest, found[found.lastgroup or 0]) if stands else (text, "")


def _spoken_digits(text: str) -> str:
    """A recogniser writes a code as "four four seven one"."""
    one = "|".join(_DIGITS)
    return re.sub(
        rf"\b(?!oh\b)(?:{one})(?:[ -](?:{one})){{2,}}\b",
        lambda found: "".join(_DIGITS[name] for name in re.split("[ -]", found[0].lower())),
        text,
        flags=re.IGNORECASE,
    )
