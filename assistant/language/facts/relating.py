"""Decides what a new clause does to an older fact. Similarity cannot: "is" and "is not" are all but identical."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from assistant.language.facts.claims import Claim, read_claim
from assistant.language.facts.clauses import Clause
from assistant.language.facts.words import Word, content, has, has_all, speaks_to, words_of

_ONE_OF = ("~diet", "~colour")  # Kinds of which something is only one: vegan or vegetarian, red or blue.


@dataclass(frozen=True)
class Relation:
    does: Literal["repeats", "replaces"]
    text: str = ""  # The fact as it now stands, where the clause gives only the part that changed.
    loose: bool = False  # It was matched on part of the topic, so it may only replace one fact.


def relate(clause: Clause, old: Claim, *, just_mentioned: bool = False) -> Relation | None:
    new = clause.claim
    if is_bare(clause):
        fits = just_mentioned or (clause.denied and has_all(old.words, content(words_of(clause.denied))))
        return Relation("replaces", text, loose=True) if fits and (text := _amended(clause, old, bare=True)) else None
    if _someone_else(new, old):
        return None
    told, had = content(new.words), content(old.words)
    same_topic = has_all(old.topic, new.topic) and has_all(new.topic, old.topic)
    if _says_the_same(told, had) or (same_topic and content(new.value) and _within(content(new.value), old)):
        if new.negated == old.negated and new.past == old.past and new.ends == old.ends:
            return Relation("repeats")
        return Relation("replaces")
    if (
        clause.denied
        and any(has(old.words, word) for word in new.topic)
        and _within(content(words_of(clause.denied)), old)
    ):
        return Relation("replaces", _amended(clause, old))
    if new.past or any(word.among("adding") for word in new.words):
        return None
    if _is_ended(new, old):
        return Relation("replaces", loose=True)
    if new.negated or (old.negated and not old.ends):
        return None
    corrects = clause.changed or clause.mistaken
    insists = (clause.mistaken and just_mentioned) or any(word.low == "instead" for word in new.words)
    if same_topic and (old.ends or _one_displaces(new, old, corrects) or (insists and _alike_values(new, old))):
        return Relation("replaces", _amended(clause, old))
    if corrects and _overlaps(new, old) and _alike_values(new, old) and (old.single or new.single):
        return Relation("replaces", _amended(clause, old), loose=True)
    return None


def is_bare(clause: Clause) -> bool:
    """A correction that leaves out its subject: "actually it's 9082", "make that Friday"."""
    claim = clause.claim
    if (claim.words and claim.words[0].low == "make") or (clause.denied and not claim.topic):
        return True
    if claim.verb:
        return bool(claim.subject) and all(
            w.low in ("it", "its", "that", "they") or w.among("changing") for w in claim.subject
        )
    return not content(claim.subject) or ((clause.mistaken or bool(clause.denied)) and not claim.value)


def _someone_else(new: Claim, old: Claim) -> bool:
    """ "My birthday" is not "Sam's birthday", though all its words are in it."""
    for one, other in ((new, old), (old, new)):
        owners = [word for word in other.people if word is not content(other.subject)[-1] or content(other.verb)]
        if one.mine and not other.mine and not has_all(one.words, owners):
            return True
    return bool(new.people and old.people) and not (has_all(old.words, new.people) and has_all(new.words, old.people))


def _says_the_same(told: Sequence[Word], had: Sequence[Word]) -> bool:
    """The same words, with the names in the same order: "Sam drives Priya" is not "Priya drives Sam"."""
    names = [[word.low for word in words if word.shape == "name"] for words in (told, had)]
    swapped = sorted(names[0]) == sorted(names[1]) and names[0] != names[1]
    return bool(told) and has_all(had, told) and has_all(told, had) and not swapped and _same_values(told, had)


def _same_values(told: Sequence[Word], had: Sequence[Word]) -> bool:
    return all(any(word.low == other.low for other in had) for word in told if word.shape == "name")


def _within(words: Sequence[Word], claim: Claim) -> bool:
    return bool(words) and has_all(claim.value, words)


def _is_ended(new: Claim, old: Claim) -> bool:
    """ "We sold the car"; or "Sam eats meat again", of a vegetarian."""
    told = [word for word in content(new.words) if not word.among("ending") and word.low != "longer"]
    things = [word for word in told if word not in new.people]
    if not things or not all(speaks_to(old.words, word) for word in told):
        return False
    if new.ends:
        return any(has(old.topic, word) for word in told) and not old.ends and not old.negated
    return new.changed and not has_all(old.words, things) and not new.negated and not content(old.verb)


def _one_displaces(new: Claim, old: Claim, corrects: bool) -> bool:
    kinds = [{kind for word in claim.value for kind in word.kinds if kind in _ONE_OF} for claim in (new, old)]
    if kinds[0] & kinds[1] and not content(new.verb) and not any("-" in w.low for w in (*new.value, *old.value)):
        return True
    if not _alike_values(new, old) and not (
        corrects and {new.gives, old.gives} <= {"name", "how", "number", "where"} and old.single
    ):
        return False
    if new.gives in ("when", "number") and not corrects:
        # "Sam plays tennis on Tuesdays" and "Sam plays chess on Fridays" are both true.
        rest = [[word for word in content(claim.value) if not word.shape] for claim in (new, old)]
        return new.single and (has_all(rest[0], rest[1]) or has_all(rest[1], rest[0]))
    return (
        new.single
        or old.single
        or (corrects and any(w.shape != "name" for w in content(new.subject)) and not content(new.verb))
    )


def _alike_values(new: Claim, old: Claim) -> bool:
    held = {new.gives, old.gives} == {"where", "name"} and any("~key" in word.senses for word in new.topic)
    if new.gives == "when":
        return any(word.shape in ("day", "clock") for word in old.words) or old.gives == "when"
    return bool(new.gives) and (new.gives == old.gives or held)


def _overlaps(new: Claim, old: Claim) -> bool:
    """One topic is part of the other: "the door code" and "the building door code"."""
    if not new.topic or not old.topic:
        return False
    return all(speaks_to(old.words, word) for word in new.topic) or (
        has_all(new.topic, old.topic) and _is_rewording(new, old)
    )


def _is_rewording(new: Claim, old: Claim) -> bool:
    """ "The guest wifi password" is another thing than "the wifi password"; "the dentist appointment" is not."""
    extra = [word for word in content(new.subject) if not has(old.topic, word)]
    return all(word.start > content(new.subject)[0].start or speaks_to(old.words, word) for word in extra)


def _amended(clause: Clause, old: Claim, *, bare: bool = False) -> str:
    """The old wording with the new value put in, so that nothing else in it is lost. Empty if that is unsafe."""
    new = clause.claim
    novel = [
        word for word in content(new.words if bare else new.value) if not has(old.words, word) or word.shape == "day"
    ]
    if not novel:
        return ""
    denied = [word for word in old.words if has(content(words_of(clause.denied)), word)]
    if denied and (bare or len(novel) <= len(denied) + 1):
        return _spliced(old, denied, new.said(novel))
    shapes = {word.shape for word in novel}
    if shapes <= {"day", "clock", "number"}:
        text = old.text
        for shape in sorted(shapes):
            text = text and _with_shape(read_claim(text), new, [word for word in novel if word.shape == shape])
        if text or not bare:
            return text
    told = content(old.value)
    if not bare or not told or not (clause.mistaken or clause.changed):
        return ""
    lead = [word for word in new.words if word.among("placing") and word.start < novel[0].start]
    placed = [word for word in old.value if word.among("placing") and word.start < told[0].start]
    return _spliced(old, [*placed[:1], *told] if lead else told, new.said([*lead[:1], *novel]))


def _with_shape(old: Claim, new: Claim, novel: list[Word]) -> str:
    shape = novel[0].shape
    spans = [word for word in old.value if word.shape == shape] or [
        w for w in old.value if w.shape in ("number", "clock") and shape != "day"
    ]
    if shape == "day" and not any(word.among("months", "weekdays") for word in novel):
        spans = [word for word in spans if not word.among("months")]  # "May 15" becomes "May 16th".
    between = [word for word in content(old.value) if spans and spans[0].start <= word.start <= spans[-1].start]
    if not spans or between != spans or (shape != "day" and len(spans) != len(novel)):
        return ""
    return _spliced(old, spans, new.said(novel))


def _spliced(old: Claim, span: Sequence[Word], words: str) -> str:
    return old.text[: span[0].start] + words + old.text[span[-1].end :]
