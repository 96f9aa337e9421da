"""Answers a question from what Quipu was told: search proposes, the judge chooses, and the words stay as they were."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date

from assistant.english.dates import period_in
from assistant.memory.conflicts import open_conflicts, was_ruled_out
from assistant.memory.facts.questions import Question
from assistant.memory.facts.statements import has_phrase, subject_of
from assistant.memory.facts.terms import keywords, may_name_a_time, meanings, mentions
from assistant.memory.facts.whom import names_any, people_in
from assistant.memory.finding import Match, told_together
from assistant.memory.history import history, latest, replaced_by
from assistant.memory.profiles import briefing, profile
from assistant.memory.reconciling import SURE_LINK, in_order_told
from assistant.memory.records import Conflict, Memory
from assistant.memory.shortlist import closest, shortlist
from assistant.memory.weighing import MAY_LINK, Weighed, leads_on, weigh
from assistant.store.change import Change, View

SURE = 0.78  # Of an answer, with its other versions. `python -m tests.training.judge` shows the trade.
_POSSIBLE = 0.1  # From here a second statement is given too.
_MAY_BE_ASKED, _PROBABLY_UNTOLD = 0.2, 0.3
_WORTH_QUOTING = _ADDED = 0.03
# Likeness by search: worth the judge's time, worth quoting when there is no judge, and even against its verdict.
_RELATED, _NEAR, _CLOSE = 0.08, 0.3, 0.55
_LOCKS = frozenset({"~lock", "~lockbox", "~alarm", "~door", "~gate"})  # With a number, these give a code away.


@dataclass(frozen=True)
class Answer:
    memories: tuple[Memory, ...] = ()  # None means "I don't know".
    sure: bool = True  # If not, they are only the closest that Quipu has.
    untold: bool = False  # The judge thinks that the answer was never given.
    changed: bool = False  # They are versions of one thing, oldest first, and either may hold.
    conflict: Conflict | None = None


def answer(change: Change, question: Question) -> Answer:
    """It takes a change, though it writes nothing, because it needs words embedded and judged."""
    if question.subject is not None and (known := profile(change, question.subject)):
        return Answer(tuple(known), conflict=_conflict_over(change, known))
    if question.briefing and (brief := briefing(change, question)):
        return Answer(tuple(brief), conflict=_conflict_over(change, brief))
    found = closest(change, question)
    if not found or max(each.likeness for each in found) < _RELATED or question.subject == "":
        return Answer()
    shown = in_order_told(shortlist(change, question, found))
    if not (weighed := weigh(change, question, shown, found)):
        return _unjudged(change, question, found, shown)
    sure = _sure_answer(change, question, weighed)
    fewer = [] if sure else weighed.contenders(question, found)
    bare = replace(question, text=question.asking)
    # What search made of the chatter says nothing about the question without it.
    if fewer and (again := weigh(change, bare, fewer, found if bare == question else ())):
        sure = _sure_answer(change, question, again)
    return sure or _only_close(change, question, weighed, found)


def _sure_answer(view: View, question: Question, weighed: Weighed) -> Answer | None:
    best = weighed.best
    versions = weighed.versions_of(best)
    besides = [each for each in weighed.memories if each not in versions and _answers_too(weighed, each, best)]
    conflict = _conflict_over(view, [best])
    rivals = [each for each in weighed.memories if conflict and each.id in (conflict.older.id, conflict.newer.id)]
    if sum(map(weighed.chance, {*versions, *besides, *rivals})) < SURE:
        return None
    if not any(question.has_room_in(each.words) for each in (*versions, *besides)):
        return None
    if then := _in_the_past(view, question, best, versions):
        return then
    if conflict := conflict or _conflict_over(view, [latest(view, best)]):
        return Answer((conflict.older, conflict.newer), conflict=conflict)
    today = _as_of_today(view, weighed, best, versions)
    return replace(today, memories=tuple(in_order_told([*today.memories, *besides]))) if not today.changed else today


def _answers_too(weighed: Weighed, other: Memory, best: Memory) -> bool:
    """Allergies and tastes hold many values, among which the judge divides its belief."""
    mine, theirs = (keywords(each.about or subject_of(each.text)) for each in (other, best))
    said = [set(keywords(each.words)).difference(mine) for each in (other, best)]
    # "I met Ana at chess" and "I know Ben from work" share only their "I". The judge is torn, and one is wrong.
    alike = bool(said[0] & said[1]) or (bool(mine) and other.about == best.about)
    plausible = weighed.chance(other) >= max(_POSSIBLE, weighed.chance(best) / 8)
    # "She's also got a gecko" goes on from what was told just before.
    added = other.place - best.place in (-1, 1) and has_phrase(in_order_told([other, best])[-1].words, "adding")
    added = added and told_together(other, best) and weighed.chance(other) >= _ADDED
    goes_with = leads_on(best, other) or (alike and mine == theirs)
    return other.state == best.state == "current" and (added or (plausible and goes_with))


def _as_of_today(view: View, weighed: Weighed, best: Memory, versions: Sequence[Memory]) -> Answer:
    if was_ruled_out(view, best):
        return Answer((latest(view, best),))
    later = [each for each in versions[versions.index(best) + 1 :] if latest(view, each).id != best.id]
    newer = [each for each in later if weighed.repeats(each, best) < MAY_LINK]
    head = latest(view, best) if best.replaced_by else newer[-1] if newer else best
    if head.id != best.id:
        # The judge has read both. If it prefers the older, that may hold a part which the newer did not change.
        settled = best.replaced_by and weighed.chance(head) >= weighed.chance(best) / 6
        return Answer((head,)) if settled else Answer((best, head), changed=True)
    for old in reversed(versions[: versions.index(best)]):
        unsure = weighed.replaces(best, old) < SURE_LINK and weighed.repeats(best, old) < MAY_LINK
        if old.state == "current" and unsure and weighed.chance(old) >= _POSSIBLE:
            return Answer((old, best), changed=True)
    return Answer((best,))


def _in_the_past(view: View, question: Question, best: Memory, versions: Sequence[Memory]) -> Answer | None:
    """For a question about what was true before, or at some time that it names."""
    if best.kind != "semantic":
        return None
    head = latest(view, best)
    if question.earlier and not has_phrase(best.text, "bygone"):
        # "Originally" and "before" may reach further back than "the old one" does.
        chain = replaced_by(view, head) if has_phrase(question.timed, "bygone") else history(view, head.id)[-2::-1]
        before = chain or [each for each in versions[:-1] if each.state == "current"][-1:]
        if before:
            return Answer(tuple(before))
        if head.state == "current" and has_phrase(question.timed, "bygone") and not Question(head.text).past:
            return Answer((head,), sure=False, untold=True)
    period = period_in(question.timed, view.today, view.settings.locale) if question.past else None
    if not period:
        return None
    if then := _true_in(view, head, *period):
        return Answer(tuple(then))
    return None if may_name_a_time(head.text) else Answer((head,), sure=False, untold=True)


def _true_in(view: View, head: Memory, start: date, end: date) -> list[Memory]:
    return [
        version
        for version in reversed(history(view, head.id))
        if version.valid_from.date() <= end
        and (not version.valid_to or (version.valid_to.date() >= start and version.valid_to > version.valid_from))
    ]


def _conflict_over(view: View, memories: Sequence[Memory]) -> Conflict | None:
    ids = {each.id for each in memories}
    for conflict in open_conflicts(view):
        sides = conflict.older, conflict.newer
        if any(side.id in ids for side in sides) and all(s.confidence >= view.settings.min_confidence for s in sides):
            return conflict
    return None


def _only_close(view: View, question: Question, weighed: Weighed, found: Sequence[Match]) -> Answer:
    """The likeliest, with what may have changed it, or else with the next likeliest."""
    likely = sorted(weighed.memories, key=weighed.chance, reverse=True)
    likely = [each for each in likely if weighed.chance(each) >= _WORTH_QUOTING]
    close = [each.memory for each in found[:1] if each.likeness >= _CLOSE or likely]
    quotable = [each for each in dict.fromkeys([*likely[:1], *close, *likely[1:]]) if weighed.is_of(each, question)]
    if not quotable or _gives_away(weighed, question, best := quotable[0]):
        return Answer()
    versions = weighed.versions_of(best) if best in weighed.memories else []
    later = [each for each in versions if weighed.replaces(each, best) >= 0.5][-1:]
    # Between things told together, which are as a rule counterparts, the judge's choice is worth more.
    others = [
        each
        for each in quotable[1:]
        if (not told_together(each, best) or _answers_too(weighed, each, best))
        and (weighed.chance(best) < 0.5 or weighed.chance(each) >= _POSSIBLE)
        and not _is_secret(each)
    ]
    untold = float(weighed.verdict.answers.sum()) < _PROBABLY_UNTOLD
    return _quoting(view, [best, *(later or others[:1])], untold=untold, changed=bool(later))


def _gives_away(weighed: Weighed, question: Question, memory: Memory) -> bool:
    """A code is quoted only if it is probably the one asked for, or may be and opens what the question names."""
    if mentions(memory.text, question.text):
        return False
    opens = set(keywords(" ".join(word for word in memory.text.split() if "~code" not in meanings(word))))
    least = 0.5 if opens.isdisjoint(keywords(question.text)) else _MAY_BE_ASKED
    return _is_secret(memory) and weighed.chance(memory) < least


def _unjudged(view: View, question: Question, found: Sequence[Match], shown: Sequence[Memory]) -> Answer:
    """The closest, with the newest that may have changed it. The door's code is not read out for the alarm's."""
    best = found[0].memory
    if (people := people_in(question.asking)) and not names_any(best.text, people):
        return Answer()
    if found[0].likeness < _NEAR or (_is_secret(best) and not mentions(best.text, question.text)):
        return Answer()
    subject = keywords(subject_of(best.text))
    alike = [each for each in shown if subject and keywords(each.about or subject_of(each.text)) == subject]
    return _quoting(view, [best, *alike[-1:]], untold=False, changed=True)


def _quoting(view: View, memories: Sequence[Memory], *, untold: bool, changed: bool) -> Answer:
    """One side of a dispute is never quoted, nor a version that has been replaced."""
    heads = list({head.id: head for head in (latest(view, each) for each in memories)}.values())
    heads = in_order_told(heads) if changed else heads
    return Answer() if _conflict_over(view, heads) else Answer(tuple(heads), sure=False, untold=untold, changed=changed)


def _is_secret(memory: Memory) -> bool:
    headings = meanings(memory.text)
    return "~code" in headings or (not _LOCKS.isdisjoint(headings) and bool(re.search(r"\d{3}", memory.text)))
