"""The names, labels and groups that Quipu already knows."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from assistant.commands.context import Context, Debt, KnownGroup, Label
from assistant.commands.money import ME
from assistant.english.lexicon import singular, table, wordlist
from assistant.text import fold

EPITHETS = ("big", "little")  # Big Al is Al for short.


def known_names(context: Context) -> dict[str, str]:
    """Every way of calling someone, folded, with their name. A first name will do if only one person has it."""
    everyone = [
        *(person.name for person in context.people),
        *(name for label in context.labels for name in label.people),
    ]
    firsts = Counter(_first_name(name) for name in set(everyone) if name.strip())
    names = {_first_name(name): name for name in everyone if " " in name and firsts[_first_name(name)] == 1}
    names |= {fold(name): ME for name in context.own_names}
    names |= {fold(nickname): person.name for person in context.people for nickname in person.nicknames}
    return names | {fold(name): name for name in everyone}


def _first_name(name: str) -> str:
    words = fold(name).split()
    return next((word for word in words if word not in EPITHETS), words[0])


def label_key(label: str) -> str:
    """The same for "roomies", "flatmate" and "the roommates", and for "ex-wife" and "ex wife"."""
    said = re.sub(r"(?<=\bex) | (?=in laws?\b)|(?<=\bin) (?=laws?\b)", "-", fold(label)).split()
    words = [singular(word).removesuffix("s") if word.endswith("s") else singular(word) for word in said]
    synonyms = table("names")["synonyms"]
    return " ".join(synonyms.get(word, word) for word in words if word not in ("the", "my", "our"))


def is_plural_label(label: str) -> bool:
    last = fold(label).split()[-1]
    return (last.endswith("s") and not last.endswith(("ss", "sis", "us"))) or last == "children"


def labels_for(words: str, labels: Sequence[Label]) -> list[Label]:
    """The labels that some words can mean: "my roommate" may be the "college roommate", if there is no other."""
    key = label_key(words)
    exact = [label for label in labels if label_key(label.label) == key]
    wider = [label for label in labels if key and label_key(label.label).endswith(f" {key}")]
    return exact or wider or [label for label in labels if key == "ex" and label_key(label.label).startswith("ex-")]


def group_named(words: str, groups: Iterable[KnownGroup]) -> KnownGroup | None:
    def key(name: str) -> list[str]:
        parts = label_key(name).split()
        return [part for part in parts if part not in (*wordlist("trips"), "group", "to", "in")] or parts

    return next((group for group in groups if key(group.name) == key(words)), None)


def is_outsider(label: str) -> bool:
    return fold(label).split()[-1] in wordlist("outsiders", "names")


def dependants(context: Context) -> set[str]:
    """The names of the children and the pets."""
    return {name for label in context.labels if is_outsider(label.label) for name in label.people}


def in_the_books(name: str, context: Context) -> bool:
    """Whether someone has shared a bill, or is meant to."""
    return (
        any(name in entry.paid or name in entry.shares for entry in context.entries)
        or any(name in (debt.debtor, debt.creditor) for debt in context.debts)
        or any(member.person == name for group in context.groups for member in group.members)
    )


def debts_between(one: str, other: str, context: Context) -> list[Debt]:
    return [debt for debt in context.debts if {debt.debtor, debt.creditor} == {one, other}]


def distinct(names: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(names))
