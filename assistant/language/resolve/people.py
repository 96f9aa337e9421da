"""Whom a slot stands for: a name, a pronoun, a label such as "the roommates", or "we"."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import Literal

from assistant.commands.context import Context
from assistant.commands.frame import PEOPLE, Frame, Role, Slot
from assistant.commands.household import HOME, NamePeople
from assistant.commands.money import ME
from assistant.commands.reports import ShowBalance
from assistant.english.categories import key_words
from assistant.english.lexicon import is_noun, is_ordinary, wordlist
from assistant.english.numbers import figures_in
from assistant.language.home import residents
from assistant.language.resolve.scope import Doubt, Scope
from assistant.language.who import (
    dependants,
    distinct,
    group_named,
    in_the_books,
    is_outsider,
    is_plural_label,
    known_names,
    label_key,
    labels_for,
)
from assistant.text import fold, listed

_ENDING = re.compile(r"['’`](?:s|m|re|ve|ll|d)?$", re.IGNORECASE)
_LIST = re.compile(r"\s*(?:,|/|&|\+|\band\b)\s*")


@dataclass(frozen=True)
class Who:
    """`names` is empty for "we", whose meaning depends on the rest of the frame, and for people not identified."""

    slot: Slot
    kind: Literal["me", "we", "named", "pronoun", "label", "unknown"]
    names: tuple[str, ...] = ()
    label: str = ""  # "Roommates", "sister".
    fact_id: str | None = None
    group: str | None = None
    count: int | None = None  # "The three of us".
    outsider: bool = False  # Dad, the kids, the dog.
    candidates: tuple[str, ...] = ()

    @property
    def is_everyone(self) -> bool:
        return self.kind == "we" and _has(self.slot.text, "everyone")


def people_in(frame: Frame, scope: Scope, *roles: Role, day: date | None = None) -> list[Who]:
    people = [who(slot, frame, scope, day) for slot in frame.all(*roles)]
    # In "my friend Minh", the name says who the friend is.
    named = {other.slot.start for other in people if other.kind == "named"}
    return [each for each in people if each.kind != "unknown" or each.slot.start + len(each.slot.text) + 1 not in named]


def names_in(frame: Frame, scope: Scope, *roles: Role) -> tuple[str, ...]:
    return names_of(people_in(frame, scope, *roles))


def others_in(frame: Frame, scope: Scope, *roles: Role) -> tuple[str, ...]:
    return tuple(name for name in names_in(frame, scope, *roles) if name != ME)


def names_of(people: Iterable[Who]) -> tuple[str, ...]:
    """Asks about anybody who has not been identified."""
    people = list(people)
    if unknown := next((each for each in people if each.kind == "unknown"), None):
        raise who_is(unknown)
    return distinct(name for each in people for name in each.names)


def who_is(person: Who) -> Doubt:
    said = _ENDING.sub("", person.slot.text)
    choice = f": {listed(person.candidates, 'or')}" if 1 < len(person.candidates) < 5 else ""
    key = f"who:{person.label}"
    return Doubt(f"Who do you mean by “{said}”{choice}?", key, wants=person.slot.role, instead_of=person.slot)


def who(slot: Slot, frame: Frame, scope: Scope, day: date | None = None) -> Who:
    owns = slot.link and slot.text.islower() and frame.after(slot).startswith((" was", " is"))
    said = replace(slot, text=_without_bare_s(slot.text)) if owns else slot
    if slot.text == "a" or (slot.text == "ma" and is_noun(next(iter(frame.after(slot).split()), "").strip(",."))):
        said = replace(slot, text="me")  # "A paid it on ma card."
    if quantifier := re.search(r"\b(?:each|every) $", frame.before(slot)):
        said = replace(said, text=quantifier[0] + said.text) if is_word_for_people(slot.text) else said
    found = replace(_as_said(said, scope.context, day or scope.context.today), slot=slot)
    if found.kind == "pronoun":
        found = _antecedent(found, frame, scope)
    return _as_dependant(found, scope.context)


def is_a_subject(person: Who, context: Context) -> bool:
    """Gas "for the carpool" is not shared with it, if a rule is about the carpool."""
    if person.kind not in ("unknown", "named") or any(fold(name) in known_names(context) for name in person.names):
        return False
    words = key_words(person.slot.text)
    return not person.outsider and any(words and words <= key_words(known.rule.subject) for known in context.rules)


def owns_the_thing(slot: Slot, frame: Frame) -> bool:
    """The Jo of "Jo's taxi"."""
    thing = frame.text("thing")
    return bool(thing and re.search(r"['’]s$", slot.text)) and frame.after(slot).strip().startswith(thing)


def is_spelled_out(text: str) -> bool:
    return bool(re.fullmatch(r"[^\W\d](?:[ -][^\W\d]){2,}", text))


def name_as_said(text: str) -> str:
    if is_spelled_out(text):
        return re.sub("[ -]", "", text).title()
    name = _ENDING.sub("", text.strip()).lstrip("@").replace(". ", " ")
    return name.title() if name.islower() or (name.isupper() and len(name) > 3) else name


def introductions(frame: Frame, scope: Scope) -> list[NamePeople]:
    """What "my brother Tom" tells in passing."""
    told = []
    for slot in frame.all(*PEOPLE):
        label = next(iter(re.findall(r"\bmy ([\w-]+),? $", frame.before(slot).lower())), "")
        lasting = label in wordlist("relations", "names") | wordlist("outsiders", "names")
        if lasting and label not in wordlist("passing", "names") and not labels_for(label, scope.context.labels):
            person = who(slot, frame, scope)
            told += [NamePeople(label, person.names)] if person.kind == "named" else []
    return told


def label_as_said(text: str) -> str:
    words = _ENDING.sub("", text).split()
    while len(words) > 1 and (words[0].lower() in wordlist("determiners", "people") or words[0].lower() == "new"):
        words.pop(0)
    return " ".join(word.lower() if is_word_for_people(word.lower()) else word for word in words)


def mentioned(words: str, context: Context) -> tuple[str, ...]:
    """The known people whom some words name."""
    known = known_names(context)
    found = (known.get(word) or known.get(word.removesuffix("s")) for word in re.findall(r"\w+", fold(words)))
    return distinct(name for name in found if name and name != ME)


def _as_said(slot: Slot, context: Context, day: date) -> Who:
    text, known = fold(_ENDING.sub("", slot.text)).lstrip("@"), known_names(context)
    words = re.findall(r"\w+", text) or [""]
    if text in known:
        return Who(slot, "me" if known[text] == ME else "named", (known[text],))
    if (
        all(word in wordlist("me", "people") or word in ("just", "own", "only", "the") for word in words)
        and text != "ma"
    ):
        return Who(slot, "me", (ME,))
    if words[-1] in wordlist("one_other", "people"):
        return Who(slot, "pronoun", count=1)
    if _has(text, "several_others") and (words[0] != "their" or len(words) == 1):
        return Who(slot, "pronoun")
    if text and (found := _by_label(slot, fold(label_as_said(slot.text)), context, day)):
        return found
    if len(parts := [part for part in _LIST.split(slot.text) if part]) > 1:
        each = [_as_said(replace(slot, text=part), context, day) for part in parts]
        if all(one.names for one in each):
            return Who(slot, "named", names_of(each))
    counted = len(words) == 2 and words[0] in ("the", "di", "de") and figures_in(words[1])
    of_a_label = len(words) > 1 and (words[0] == "our" or (words[0] == "both" and is_word_for_people(words[-1])))
    if counted or (_has(text, "we") and not of_a_label):
        count = next((int(value) for value in figures_in(text)), 2 if "both" in words else None)
        return Who(slot, "we", count=None if "other" in words else count)  # "The other two of us" are not all.
    return _stranger(slot, words, known)


def _by_label(slot: Slot, label: str, context: Context, day: date) -> Who | None:
    label, each_of = re.subn(r"^(?:each|every|every(?:one|body) (?:in|on|from) (?:the|my|our)) ", "", label)
    if group := group_named(label, context.groups):
        return Who(slot, "label", distinct((ME, *group.members_on(day))), label, group=group.name)
    partners = (each for each in context.labels if label_key(each.label) in wordlist("partners", "people"))
    as_partner = list(partners) if label.split()[-1] in wordlist("partners", "people") else []
    if labels := labels_for(label, context.labels) or as_partner:
        people = distinct(name for each in labels for name in each.people)
        if len(people) > 1 and label in wordlist("relations", "names") and not each_of:
            return Who(slot, "unknown", candidates=people)
        circle = len(people) > 1 or label.split()[-1] in wordlist("circles", "names")
        whole = circle and not (is_plural_label(label) or is_outsider(label))  # "The band" has the speaker in it.
        if not people and any(each.members for each in labels):
            return Who(slot, "unknown")  # They have all left.
        return Who(slot, "label", (ME, *people) if whole else people, label, labels[0].fact_id)
    if label in wordlist("homes", "names") and (home := residents(context)):
        return Who(slot, "label", home, HOME, labels_for(HOME, context.labels)[0].fact_id)
    if context.current_group and label in (*wordlist("collectives", "names"), "trip"):
        return Who(slot, "we")
    return None


def _stranger(slot: Slot, words: Sequence[str], known: dict[str, str]) -> Who:
    label, last = fold(label_as_said(slot.text)), words[-1]
    if label in wordlist("called_so", "names"):
        name = known.get(label_key(label)) or known.get(label) or label.title()
        return Who(slot, "named", (name,), label, outsider=True)
    nobody = wordlist("homes", "names") | wordlist("nobody", "people") | wordlist("traders", "names") - {"guy"}
    described = len(words) > 1 and (words[0] in wordlist("determiners", "people") or "s" in words)
    titled = len(words) > 1 and (described or words[0] in wordlist("titles", "names")) and "s" not in words
    if found := known.get(last if titled else "") or known.get(" ".join(words).removesuffix("s")):
        return Who(slot, "named", (found,))
    if described or not any(map(str.isalpha, last)) or is_word_for_people(last) or last in nobody:
        return Who(slot, "unknown", label="" if "s" in words else label, outsider=bool(last) and is_outsider(last))
    name = name_as_said(slot.text)
    given = wordlist("given", "names")
    owner_s = last not in given and last.removesuffix("s") in given and slot.text.isalpha() and slot.text.islower()
    return Who(slot, "named", (name[:-1] if owner_s else name,))


def _antecedent(pronoun: Who, frame: Frame, scope: Scope) -> Who:
    """Somebody named in the same turn, else the one person whom the last turns were about."""
    context, slot = scope.context, pronoun.slot

    def named(slots: Iterable[Slot]) -> list[str]:
        people = (_as_said(each, context, context.today) for each in slots)
        return [name for name in distinct(n for each in people for n in each.names) if name != ME]

    beside = named(frame.all(slot.role)) if slot.role != "sharer" or not slot.link else []
    if frame.act in ("payment", "settle", "loan", "forgive"):
        beside = named(frame.all("payer", "owes"))  # Nobody pays themselves.
    elif slot.link:
        beside += named(each for each in frame.all("sharer") if each.link not in (0, slot.link))  # They have a part.
    beside += named(frame.all("without")) if slot.role != "without" and not slot.link else []
    in_turn = [each for other in scope.frames or (frame,) for each in other.all(*PEOPLE)]
    searches = (
        named(frame.linked(slot, *PEOPLE)),
        [name for name in named(frame.all(*PEOPLE)) if name not in beside],
        [name for name in distinct((*named(in_turn), *mentioned(scope.words, context))) if name not in beside],
        [name for name in _people_lately(context) if name not in beside],
        [person.name for person in context.people if person.name not in beside][: 2 * (pronoun.count or 0)],
    )
    found = tuple(next(filter(None, searches), ()))
    if frame.act in ("payment", "settle") and slot.role == "payer" and pronoun.count:
        found = tuple(name for name in found if any(debt.debtor == name for debt in context.debts)) or found
    if len(found) == 1 or (found and not pronoun.count):
        return replace(pronoun, names=found, count=None)
    return Who(slot, "unknown", candidates=found)


def _people_lately(context: Context) -> tuple[str, ...]:
    for index, turn in enumerate(context.turns[:3]):
        # A bare "yes" is about whoever the words that it answered were about.
        asked = [earlier.words for earlier in context.turns[index + 1 : index + 2] if earlier.status == "asked"]
        entries = [entry for entry in context.entries if entry.id in turn.entry_ids]
        posted = distinct(name for entry in entries for name in (*entry.paid, *entry.shares) if name != ME)
        balances = (command for command in turn.commands if isinstance(command, ShowBalance))
        posted = posted or distinct(each.person for each in balances if each.person and each.person != ME)
        if people := mentioned(turn.words, context) or mentioned(" ".join(asked), context) or posted:
            return people
    return ()


def _as_dependant(person: Who, context: Context) -> Who:
    """A child or a pet stays outside the ledger under their own name too, until they have shared a bill."""
    called_so = any(fold(name) in wordlist("called_so", "names") for name in person.names)
    if not person.names or not (person.outsider or called_so or set(person.names) <= dependants(context)):
        return person
    cared_for = {fold(known.rule.subject) for known in context.rules}
    sharing = any(in_the_books(name, context) and fold(name) not in cared_for for name in person.names)
    return replace(person, outsider=not sharing)


def _without_bare_s(text: str) -> str:
    """Speech and hasty typing lose the apostrophe of "Ozzie's"."""
    bare_s = re.search(r"\w{3}[^s'’]s$", text) and not is_ordinary(text) and text not in wordlist("given", "names")
    return f"{text[:-1]}'s" if bare_s else text


def _has(text: str, kind: str) -> bool:
    return not wordlist(kind, "people").isdisjoint(re.findall(r"\w+", fold(text)))


def is_word_for_people(word: str) -> bool:
    return any(word in wordlist(kind, "names") for kind in ("relations", "circles", "outsiders"))
