"""Whether a new statement repeats, replaces or adds to the facts known, and what its pronoun stands for."""

import json
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from operator import eq

from assistant.commands.money import ME
from assistant.english.numbers import figures_in
from assistant.ledger.people import Roster
from assistant.memory.facts.asides import parted
from assistant.memory.facts.retelling import to_me, with_digits
from assistant.memory.facts.statements import (
    Statement,
    are_two_people,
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
from assistant.memory.facts.terms import keywords, meanings, mentions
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
_IDLE = frozenset({"is", "are", "am", "'s", "'m", "'re", "the", "a", "an", "that", "still"})
# With its signs, as in "-18", "O+" and "€20". A hyphen within a word, and punctuation, only part words.
_SIGNED_WORD = re.compile(r"(?:(?<=\w)'|(?<![\w-])-)?[^\s,.;:?'\"‘“”()/…–—-]+(?:-(?![\w-]))?")


@dataclass(frozen=True)
class Relations:
    repeats: Memory | None = None
    replaces: tuple[Memory, ...] = ()
    follows: Memory | None = None  # The fact that explains its "she" or "it".
    about: str = ""  # What that stands for.


def relations(
    change: Change, statement: Statement, recent: Sequence[Memory] = (), *, judged: bool = True, live: bool = False
) -> Relations:
    """`recent` are the facts just spoken of, newest first. It is `live` if the user is saying it now."""
    close = [each for each in matches(change, statement.text, "semantic") if _may_change(each.memory, statement)]
    pronoun = pronoun_in(statement.text)
    leans = bool(pronoun) or statement.is_fragment
    recent = [each for each in recent if each.kind == "semantic" and each.topic != "habit"]
    same = [each.memory for each in close if eq(*_wordings(statement.text, each.memory.words))]
    for old in same:
        if not leans or old in recent or (statement.person and old.about == statement.person):
            # Merged into the old one, it would still look older than the change that it takes back.
            again = live and not leans and _may_have_changed(old, close)
            return Relations(replaces=(old,)) if again else Relations(repeats=old)
    rivals = _rivals(close, recent if leans or statement.changed or statement.mistaken else ())
    guess = _unjudged(statement, recent)
    if not judged or not rivals:
        return guess
    download = any(each.cosine >= _CLOSE_RIVAL for each in close) or statement.is_fragment
    verdict = change.verdicts.on("", [*as_read(change, rivals), _for_judge(statement)], download=download)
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
    about = (earlier.about or subject_of(earlier.text)) if replaced else _meant_by(pronoun, earlier)
    if set(keywords(about)) <= set(keywords(statement.text)):
        return Relations(replaces=replaced)
    return Relations(replaces=replaced, follows=earlier, about=about)


def _may_have_changed(old: Memory, close: Sequence[Match]) -> bool:
    """It is the user's own, and stands beside later news of a change to the same thing."""
    later = [each.memory for each in close if each.cosine >= _CLOSE_RIVAL and each.memory.seq > old.seq]
    news = [Statement(each.words, "") for each in later if _subject(each) == _subject(old)]
    own = old.topic == "fact" and old.source == USER and not old.shared
    return own and any(each.changed or each.mistaken for each in news)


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
        old: replaces + repeats * _differs_slightly(statement.text, old.words)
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


def _for_judge(statement: Statement) -> str:
    """Without its "no", "no, Tuesday" would not be known for a correction."""
    return parted(statement.text)[1] if statement.is_fragment else without_asides(statement.text)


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
    about = _meant_by(pronoun_in(statement.text), recent[0])
    if statement.is_fragment or (is_personal(pronoun_in(statement.text)) and person_in(f"{about} is")):
        return Relations(follows=recent[0], about=about)
    return Relations()


def _meant_by(pronoun: str, earlier: Memory) -> str:
    named = named_in(earlier.words) if is_personal(pronoun) else ""
    if are_two_people(pronoun, pronoun_in(earlier.words)):  # "Her teacher is Mr Bell. He lives in Hove."
        return named
    return earlier.about or named or referent_in(earlier.text)


def _wordings(new: str, old: str) -> tuple[list[str], list[str]]:
    """Currency signs count only if both have one: "20" does not contradict "$20", as "€20" does."""
    unsigned = ["".join(each for each in text if unicodedata.category(each) != "Sc") for text in (new, old)]
    ours, theirs = unsigned if unsigned[0] == new or unsigned[1] == old else (new, old)
    return _wording(ours), _wording(theirs)


def _wording(text: str) -> list[str]:
    """All in which two tellings of one thing must agree."""
    words = _SIGNED_WORD.findall(with_digits(without_asides(text)).replace("’", "'"))
    kept, secret = [], "~code" in meanings(text)
    for at, word in enumerate(words):
        if secret and re.search(r"\d", word) and re.search(r"[^\W\d]", word):  # All of "Otter99!" may count.
            kept.append(word)
        elif fold(word) not in _IDLE or (at and _is_a_value(word, words[at - 1], last=at == len(words) - 1)):
            kept.append(fold(word).strip("!"))
    return list(filter(None, kept))


def _is_a_value(word: str, before: str, *, last: bool) -> bool:
    """As the "A" of "gate A" and the "am" of "7 am" are, though they look idle."""
    return last or (word == "A" and not before.isupper()) or (word.lower() == "am" and before.isdigit())


def _adds_nothing(new: str, old: str) -> bool:
    """A repeat is kept only as a source of the old fact, so it must bring no word that could not be found there."""
    ours, theirs = _wordings(new, old)
    extra = [word for word in ours if word not in theirs]
    figures = figures_in(new)
    same_figures = not figures or not figures.isdisjoint(figures_in(old))
    spelled = [word for word in extra if word.isalpha() and (figures_in(word) or word in ("hundred", "thousand"))]
    names, before = (list(dict.fromkeys(map(fold, names_in(text)))) for text in (new, old))
    same_roles = [name for name in names if name in before] == [name for name in before if name in names]
    return same_figures and same_roles and all(word in spelled or word in listed("grammar") for word in extra)


def _differs_slightly(new: str, old: str) -> bool:
    """Only in its last word, or in signs and capitals."""
    ours, theirs = _wordings(new, old)
    bare = [re.findall(r"\w+", fold(" ".join(words))) for words in (ours, theirs)]
    return ours[:-1] in (theirs[:-1], theirs) or bare[0] == bare[1]
