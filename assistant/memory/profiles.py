"""Gathers what is known of somebody: all of it, or what matters for an occasion."""

import re

from assistant.memory import rows
from assistant.memory.conflicts import overruled
from assistant.memory.facts.questions import Question
from assistant.memory.facts.statements import names_in
from assistant.memory.facts.terms import keywords, meanings, mentions
from assistant.memory.finding import matches, memories_about
from assistant.memory.labels import labels
from assistant.memory.reconciling import as_read, in_order_told
from assistant.memory.records import Memory
from assistant.memory.shortlist import MOST_SHOWN
from assistant.store.change import Change, View

_MOST_GATHERED, _MOST_PEOPLE = 200, 6
_MATTERS = 0.08  # The judge divides its belief among all that do.


def profile(view: View, subject: str) -> list[Memory]:
    """In the order told. With no subject, the newest of everything."""
    if not subject:
        newest = rows.select(view, "kind = 'semantic' AND state = 'current'", order="seq DESC", limit=_MOST_GATHERED)
        return _in_force(view, newest)
    parts = re.split(r",? and |, ", subject)
    found = [each for part in parts[:_MOST_PEOPLE] for each in _facts_about(view, part)]
    return list(dict.fromkeys(found)) or _in_force(view, memories_about(view, subject, ["episodic"]))


def briefing(change: Change, question: Question) -> list[Memory]:
    """For each person named, what the judge thinks bears on it. If it is about food, no allergy is left out."""
    people = _people_in(change, question.text)
    nearness = {each.memory.id: each.score for each in matches(change, question.text, "semantic")} if people else {}
    about_food = not {"~eat", "~dinner", "~restaurant"}.isdisjoint(meanings(question.text))
    found: list[Memory] = []
    for person in people:
        known = _facts_about(change, person)
        shown = in_order_told(sorted(known, key=lambda each: -nearness.get(each.id, 0))[:MOST_SHOWN])
        if shown and (verdict := change.verdicts.on(question.text, as_read(change, shown))):
            found += [each for each, chance in zip(shown, verdict.answers, strict=True) if chance >= _MATTERS]
        elif shown:
            found += shown
        found += [each for each in known if about_food and not {"~allergy", "~diet"}.isdisjoint(meanings(each.text))]
    return list(dict.fromkeys(found))


def _people_in(view: View, text: str) -> list[str]:
    labelled = [name for each in labels(view) if mentions(text, each.label) for name in each.people]
    return list(dict.fromkeys([*names_in(text), *labelled]))[:_MOST_PEOPLE]


def _facts_about(view: View, subject: str) -> list[Memory]:
    """What was said of "my sister" is about Lena too, and the other way round."""
    names = [subject]
    for each in labels(view):
        if keywords(each.label) == keywords(subject):
            names += each.people
        elif [keywords(name) for name in each.people] == [keywords(subject)]:
            names.append(f"my {each.label}")
    return in_order_told(_in_force(view, [each for name in names for each in memories_about(view, name, ["semantic"])]))


def _in_force(view: View, memories: list[Memory]) -> list[Memory]:
    hidden, least = overruled(view), view.settings.min_confidence
    return [each for each in memories if each.state == "current" and each.id not in hidden and each.confidence >= least]
