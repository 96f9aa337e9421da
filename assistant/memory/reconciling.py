"""Whether a new statement repeats, replaces or adds to the facts known, and what its pronoun stands for."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass

from assistant.commands.money import ME
from assistant.english.numbers import figures_in
from assistant.ledger.people import Roster
from assistant.memory.facts.retelling import to_me, with_digits
from assistant.memory.facts.statements import (
    Statement,
    has_phrase,
    is_personal,
    named_in,
    names_in,
    person_in,
    pronoun_in,
    referent_in,
    subject_of,
    without_asides,
)
from assistant.memory.facts.terms import keywords, mentions
from assistant.memory.facts.words import listed
from assistant.memory.finding import Match, matches
from assistant.memory.records import USER, Memory
from assistant.store.change import Change, View
from assistant.store.verdicts import Verdict
from assistant.text import fold

SURE_LINK = 0.75  # Below this, both statements stand.
_LIKELY_LINK = 0.5
_MAY_REPEAT = 0.3  # Little is needed, since a repeat must also bring no new word.
_ANY_REFERENT = 0.1
_MOST_RIVALS = 4
_RIVAL = 0.5  # The score below which a fact is not worth the judge's time.
_CLOSE_RIVAL = 0.75  # The cosine from which it is worth downloading the judge for.
_IDLE = frozenset({"is", "are", "am", "s", "m", "re", "the", "a", "an", "that", "still"})


@dataclass(frozen=True)
class Relations:
    repeats: Memory | None = None
    replaces: tuple[Memory, ...] = ()
    follows: Memory | None = None  # The fact that explains its "she" or "it".
    about: str = ""  # What that stands for.


def relations(change: Change, statement: Statement, recent: Sequence[Memory] = (), *, judged: bool = True) -> Relations:
    """`recent` are the facts just spoken of, newest first."""
    close = [each for each in matches(change, statement.text, "semantic") if _may_change(each.memory, statement)]
    pronoun = pronoun_in(statement.text)
    leans = bool(pronoun) or statement.is_fragment
    recent = [each for each in recent if each.kind == "semantic" and each.topic != "habit"]
    same = [each.memory for each in close if _wording(each.memory.words) == _wording(statement.text)]
    for old in same:
        if not leans or old in recent or (statement.person and old.about == statement.person):
            return Relations(repeats=old)
    rivals = _rivals(close, recent if leans or statement.changed or statement.mistaken else ())
    guess = _unjudged(statement, recent)
    if not judged or not rivals:
        return guess
    download = any(each.cosine >= _CLOSE_RIVAL for each in close) or statement.is_fragment
    verdict = change.verdicts.on("", [*as_read(change, rivals), without_asides(statement.text)], download=download)
    if not verdict:
        return guess
    # A "she" means somebody just spoken of, however well an old fact would fit.
    repeats, refers = verdict.repeats[-1, :-1], verdict.refers[-1, :-1] * [each in recent for each in rivals]
    said_again = repeats.max() >= max(_MAY_REPEAT, verdict.replaces[-1, repeats.argmax()])
    if said_again and _adds_nothing(statement.text, (old := rivals[repeats.argmax()]).text):
        return Relations(repeats=old)
    replaced = _replaced(statement, rivals, verdict)
    earlier = replaced[0] if replaced else rivals[refers.argmax()] if refers.max() >= _LIKELY_LINK else None
    if not leans or not earlier or statement.person:
        return Relations(replaces=replaced, follows=guess.follows, about=guess.about)
    # All that "I use a Pixel" has to point at is the value that has just been replaced.
    about = earlier.about or (subject_of(earlier.text) if replaced else _meant_by(pronoun, earlier))
    if set(keywords(about)) <= set(keywords(statement.text)):
        return Relations(replaces=replaced)
    return Relations(replaces=replaced, follows=earlier, about=about)


def _replaced(statement: Statement, rivals: Sequence[Memory], verdict: Verdict) -> tuple[Memory, ...]:
    """Newest first. There are several where sources already disagree, and the judge divides its belief among them."""
    if has_phrase(statement.text, "adding") and not (statement.changed or statement.mistaken):
        return ()
    replacing = verdict.replaces[-1]
    if pronoun_in(statement.text):  # It changes what its "it" stands for, so the two beliefs must agree.
        agreed = replacing * (verdict.refers[-1] + _ANY_REFERENT)
        replacing = agreed * replacing.sum() / (agreed.sum() or 1)
    chances = {
        # The judge takes "otters" for "otter" said again. In a password it is not.
        old: replaces + repeats * _differs_in_last_word(statement.text, old.words)
        for old, replaces, repeats in zip(rivals, replacing, verdict.repeats[-1], strict=False)
    }
    target = max(chances, key=lambda old: chances[old])
    alike = [old for old in reversed(rivals) if old is target or _subject(old) == _subject(target) != ""]
    versions = [old for old in alike if chances[old] >= chances[target] / 2]
    sure = sum(chances[old] for old in versions) >= SURE_LINK
    return tuple(old for old in versions if sure and _may_change(old, statement) and not _is_anothers(statement, old))


def _is_anothers(statement: Statement, old: Memory) -> bool:
    """ "His brother drives a Kia" leans on "Hal drives a Volvo", and changes nothing in it."""
    owned = re.match(r"(?:his|her|their) (\w+)", without_asides(statement.text), re.IGNORECASE)
    return owned is not None and not (statement.changed or statement.mistaken or mentions(old.text, owned[1]))


def as_read(view: View, memories: Sequence[Memory]) -> list[str]:
    """As the judge is shown them. A pronoun's link is spelled out only if what it follows is not among them."""
    ids, own_names = {each.id for each in memories}, Roster(view).names_of(ME)
    said = []
    for each in memories:
        text = json.loads(each.detail or "{}")["claim"] if each.topic == "habit" else without_asides(each.words)
        text = f"{each.about}: {text}" if each.about and each.follows not in ids else text
        said.append(to_me(text, own_names) if each.told_by != ME or each.source != USER else text)
    return said


def in_order_told(memories: Sequence[Memory]) -> list[Memory]:
    return sorted({each.id: each for each in memories}.values(), key=lambda each: (each.learned_at, each.seq))


def _rivals(close: Sequence[Match], recent: Sequence[Memory]) -> list[Memory]:
    return in_order_told([*recent, *[each.memory for each in close if each.score >= _RIVAL][:_MOST_RIVALS]])


def _may_change(old: Memory, statement: Statement) -> bool:
    """A label decides who shares a bill, so only a statement about that very label may end it."""
    named = old.topic == "label" and _subject(old) == " ".join(keywords(subject_of(statement.text)))
    return old.state == "current" and (old.topic == "fact" or named)


def _subject(memory: Memory) -> str:
    return " ".join(keywords(memory.about or subject_of(memory.text)))


def _unjudged(statement: Statement, recent: Sequence[Memory]) -> Relations:
    """All that can be told without the judge: who "she" is, and what a bare "no, 4417" is about."""
    if statement.person or not recent:
        return Relations(about=statement.person)
    about = recent[0].about or _meant_by(pronoun_in(statement.text), recent[0])
    if statement.is_fragment or (is_personal(pronoun_in(statement.text)) and person_in(f"{about} is")):
        return Relations(follows=recent[0], about=about)
    return Relations()


def _meant_by(pronoun: str, earlier: Memory) -> str:
    return (named_in(earlier.text) if is_personal(pronoun) else "") or referent_in(earlier.text)


def _wording(text: str) -> list[str]:
    return [word for word in re.findall(r"\w+", fold(with_digits(without_asides(text)))) if word not in _IDLE]


def _adds_nothing(new: str, old: str) -> bool:
    """A repeat is kept only as a source of the old fact, so it must bring no word that could not be found there."""
    extra = [word for word in _wording(new) if word not in _wording(old)]
    figures = figures_in(new)
    same_figures = not figures or not figures.isdisjoint(figures_in(old))
    spelled = [word for word in extra if word.isalpha() and (figures_in(word) or word in ("hundred", "thousand"))]
    names, before = (list(dict.fromkeys(map(fold, names_in(text)))) for text in (new, old))
    same_roles = [name for name in names if name in before] == [name for name in before if name in names]
    return same_figures and same_roles and all(word in spelled or word in listed("grammar") for word in extra)


def _differs_in_last_word(new: str, old: str) -> bool:
    return _wording(new)[:-1] == _wording(old)[:-1]
