"""New names that may be mistyped or misheard."""

import re
from collections.abc import Iterator, Sequence

from assistant.commands import Command
from assistant.commands.bills import ChangeBill, PayShare
from assistant.commands.context import SPELLING, Context
from assistant.commands.couples import Couple
from assistant.commands.frame import Frame
from assistant.commands.household import AddPerson, Move, NamePeople, Nickname, Rename, Repeat, SetGroup
from assistant.commands.money import ME, Edit, Expense, Payment, SettleUp
from assistant.commands.questions import Option
from assistant.commands.reports import ShowBalance
from assistant.commands.rules import LeaveOut, PaidBy, SplitLike, TeachRule, Weigh
from assistant.english.lexicon import is_ordinary, table, wordlist
from assistant.language.resolve.people import people_in
from assistant.language.resolve.scope import Doubt, Scope
from assistant.language.who import distinct, known_names
from assistant.text import fold, listed


def check_names(commands: Sequence[Command], scope: Scope) -> None:
    """A new name that is one letter or sound from a known one is asked about, as is one that was not clearly heard."""
    known, people, hearing = known_names(scope.context), people_of(commands), scope.context.hearing
    for name in (name for name in people if name != ME and fold(name) not in known):
        near = {person for word, person in known.items() if person not in (ME, *people) and is_near(fold(name), word)}
        if not hearing and (guessed := _spelled_by_ear(name, people, near, scope.context)):
            raise _respelling(name, guessed)
        if meant := sorted(near):
            options = [Option(person, person, (Nickname(person, name),)) for person in meant]
            options[0] = Option(f"{meant[0]} same", meant[0], options[0].learned)
            options.insert(1, _someone_new(name))
            question = f"Is {name} the same person as {listed(meant, 'or')}, or someone new?"
            raise Doubt(question, f"name:{name}", options=options, yes_no=True)
        if hearing and {*fold(name).split(), *name.lower().split()} & (hearing.unsure_words | hearing.disputed_words):
            letters = "-".join(name.upper().replace(" ", ""))
            question = f"I heard a new name, {name}: {letters}. Is that right? If not, spell it for me."
            raise Doubt(question, f"{SPELLING}:{name}", options=[Option(name, name, (AddPerson(name),))], yes_no=True)


def _spelled_by_ear(name: str, beside: Sequence[str], near: set[str], context: Context) -> str | None:
    """The one person whom a typed name may be the true spelling of. An ear strays further than a thumb."""
    guessed = [person for person in context.spelled_by_ear if person not in beside]
    further = {person for person in guessed if len(name) > 4 and is_near(fold(name), fold(person), letters=2)}
    meant = near | further
    return next((person for person in guessed if meant == {person}), None)


def _respelling(name: str, guessed: str) -> Doubt:
    options = [
        Option(f"{name} same spelled rename", guessed, (Rename(guessed, name),)),
        _someone_new(name),
        Option(f"{guessed} typo keep", guessed, (Nickname(guessed, name),)),
    ]
    question = f"I have only heard the name {guessed}. Is it spelled {name}, or is {name} someone new?"
    return Doubt(question, f"name:{name}", options=options, yes_no=True)


def _someone_new(name: str) -> Option:
    return Option(f"{name} someone somebody new different another else separate", name, (AddPerson(name),))


def check_strangers(frame: Frame, scope: Scope) -> None:
    """A new name that is also an ordinary word, or that is all the money was for, may be no person."""
    for each in people_in(frame, scope, "payer", "sharer", "owes"):
        word = fold(each.names[0]) if each.kind == "named" and not each.outsider else ""
        as_a_name = each.slot.text.istitle() and word in wordlist("also_words", "names")
        if not word or word in known_names(scope.context) or word in wordlist("given", "names") or as_a_name:
            continue
        ordinary = each.slot.text.islower() and (
            not word[0].isalpha() or is_ordinary(word) or word in wordlist("dialect")
        )
        ordinary = ordinary and word not in wordlist("also_words", "names")
        if ordinary or (each.slot.role == "owes" and not frame.first("thing") and frame.act == "expense"):
            scope.confirm(f"person:{word}", f"Is “{each.names[0]}” a person?")


def people_of(commands: Sequence[Command]) -> tuple[str, ...]:
    """Everyone whom some commands name."""
    return distinct(name for command in commands for name in _people(command))


def _people(command: Command) -> Iterator[str]:
    match command:
        case Expense():
            yield from (part.person for parts in (command.payers, command.shares) for part in parts)
            yield from (name for item in command.items for name in item.people)
        case Payment(sender=one, receiver=other) | SettleUp(person=one, other=other) | ShowBalance(one, other):
            yield from filter(None, (one, other, *getattr(command, "also_for", ())))
        case Edit(replacement=entry) | Repeat(expense=entry):
            yield from _people(entry)
        case TeachRule(rule) if isinstance(rule.action, SplitLike):
            yield from (share.person for share in rule.action.shares)
        case TeachRule(rule) if isinstance(rule.action, PaidBy | LeaveOut | Weigh):
            yield rule.action.person
        case Move(joining, leaving):
            yield from (*joining, *leaving)
        case ChangeBill():
            yield from (part.person for parts in (command.payers, command.shares) for part in parts)
        case PayShare(sender):
            yield sender
        case NamePeople(people=people) | Couple(people=people) | SetGroup(joining=people):
            yield from people


def is_near(one: str, other: str, letters: int = 1) -> bool:
    from rapidfuzz.distance import OSA  # Slow to load, and seldom needed.

    if one.split()[:-1] and one.split()[:-1] == other.split()[:-1]:
        return len(one.split()[-1]) > 1 and is_near(one.split()[-1], other.split()[-1])  # Chris P is not Chris T.
    return OSA.distance(one, other, score_cutoff=letters) <= letters or _sound(one) == _sound(other)


def _sound(name: str) -> str:
    """A rough spelling by ear. Metaphone drops the vowels, and so takes Lena for Leon."""
    for spelling, sound in table("names")["sounds"]:
        name = re.sub(spelling, sound, name)
    return name
