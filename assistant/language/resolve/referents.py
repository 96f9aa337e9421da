"""Find the entry that words such as "the taxi" or "that one" point to."""

from collections.abc import Sequence

from assistant.commands import Command
from assistant.commands.context import Context, PastEntry
from assistant.commands.frame import Frame
from assistant.commands.money import ME, Expense
from assistant.commands.questions import Option
from assistant.commands.reports import ShowEntries
from assistant.commands.rules import Rule, TeachRule
from assistant.english.categories import belongs, category_named, category_of, key_words, lineage
from assistant.english.lexicon import picked_by, wordlist
from assistant.english.numbers import figures_in
from assistant.language.resolve.days import read_period
from assistant.language.resolve.merchants import merchant_in
from assistant.language.resolve.people import others_in
from assistant.language.resolve.scope import Doubt, Scope
from assistant.language.rules import you
from assistant.language.who import dependants
from assistant.money import show_decimal
from assistant.text import fold, listed, name_term

_MOST_OFFERED = 4


def entries_about(description: str, context: Context) -> list[PastEntry]:
    """The entries that fit a description best: by their words, or failing that by their kind. Newest first."""
    words, own = key_words(description), category_of(description, context.rules)
    words = words - {*wordlist("outsiders", "names"), *map(fold, dependants(context))} or words
    fits = {entry.id: len(words & key_words(entry.description)) for entry in context.entries}
    best = max(fits.values(), default=0)
    found = [entry for entry in context.entries if best and fits[entry.id] == best]
    found = [entry for entry in found if (entry.kind == "refund") == ("refund" in words)] or found
    # "Train tickets" are not the concert tickets, though they share a word.
    if found := [
        entry for entry in found if best == len(words) or None in (own, entry.category) or own == entry.category
    ]:
        return found
    for kind in ("payment", "refund"):
        if words & wordlist(f"words_for_a_{kind}"):
            return [entry for entry in context.entries if entry.kind == kind]
    whole, bills = category_named(description), [entry for entry in context.entries if entry.kind == "expense"]
    if found := [entry for entry in bills if whole and belongs(entry.category, whole)]:
        return found
    if found := [entry for entry in bills if entry.category and entry.category in lineage(whole)]:
        return found  # The groceries were recorded as food.
    # "The Uber" is the taxi, but "the sushi" is not the pizza.
    alike = (entry for entry in bills if own and entry.category == own and category_named(entry.description))
    said_of = {i for turn in context.turns if words and words <= key_words(turn.words) for i in turn.entry_ids}
    return [entry for entry in bills if entry.id in said_of] or list(alike)


def entries_meant(frame: Frame, context: Context) -> list[PastEntry]:
    """The entries that a frame's things name, or failing that, any whose whole description is among its words."""
    said, shop = key_words(frame.words), merchant_in(frame, context)
    for slot in frame.all("thing"):
        if found := entries_about(slot.text, context):
            # The words around a thing tell one of its kind from another: "the dinner at Luigi's".
            fits = [(len(said & key_words(entry.description)), _is_at(entry, shop)) for entry in found]
            return [entry for entry, fit in zip(found, fits, strict=True) if fit == max(fits)]
    return [entry for entry in context.entries if (own := key_words(entry.description)) and own <= said]


def entries_at(shop: str, context: Context) -> list[PastEntry]:
    return [entry for entry in context.entries if _is_at(entry, shop)]


def named_thing(frame: Frame) -> str:
    """What a frame calls an entry, unless that is only "the expense" or "that one"."""
    thing = frame.text("thing")
    return thing if key_words(thing) - wordlist("about_entries") - wordlist("grammar") or _is_a_kind(thing) else ""


def narrowed(entries: Sequence[PastEntry], frame: Frame, scope: Scope) -> list[PastEntry]:
    """Those that have the people, days and figures by which a frame points to an entry."""
    people = others_in(frame, scope, "person")
    entries = [entry for entry in entries if all(name in entry.paid or name in entry.shares for name in people)]
    for slot in frame.all("old"):
        figures = figures_in(slot.text)
        entries = [entry for entry in entries if not figures or figures & _figures_of(entry)]
    for slot in frame.all("which"):
        if not _place(slot.text) and (period := read_period(slot.text, scope.context)):
            entries = [entry for entry in entries if period.start <= entry.day <= period.end]
    return list(entries)


def the_one(entries: Sequence[PastEntry], frame: Frame, scope: Scope) -> PastEntry:
    if chosen := next((entry for entry in scope.context.entries if entry.id == scope.decided.get("entry")), None):
        return chosen
    place = _place(frame.text("which"))
    if len(entries) == 1 or place == "latest":
        return entries[0]
    if place == "earliest":
        return entries[-1]
    if place:
        return (max if place == "largest" else min)(entries, key=lambda entry: entry.amount)
    offered = list(reversed(entries[:_MOST_OFFERED]))
    labels = [label_of(entry) for entry in offered]
    options = [Option(label, entry.id) for label, entry in zip(labels, offered, strict=True)]
    raise Doubt(f"Which one: {'; or '.join(labels)}?", "entry", options=options)


def label_of(entry: PastEntry) -> str:
    others = listed(you(name) for name in dict.fromkeys((*entry.paid, *entry.shares)) if name != ME)
    price = show_decimal(entry.amount, entry.currency)
    company = f" with {others}" if others else ""
    return f"{entry.description or entry.kind}, {price}{company} on {entry.day:%B} {entry.day.day}"


def just_posted(context: Context, turns_back: int = 1) -> list[PastEntry]:
    """What the latest turns posted, if it still stands."""
    ids = next((turn.entry_ids for turn in context.turns[:turns_back] if turn.entry_ids), ())
    return [entry for entry in context.entries if entry.id in ids]


def just_read_out(context: Context) -> list[PastEntry]:
    """The one entry that the last turn was asked about and read back, which is then what "it" may mean."""
    if not isinstance(last_command(context), ShowEntries):
        return []
    reply = fold(context.turns[0].reply)
    found = [e for e in context.entries if fold(f"{e.description}, {show_decimal(e.amount, e.currency)}") in reply]
    return found if len(found) == 1 else []


def last_command(context: Context) -> Command | None:
    return next((command for turn in context.turns[:1] for command in turn.commands), None)


def just_taught(context: Context, turns_back: int = 1) -> list[Rule]:
    commands = (command for turn in context.turns[:turns_back] for command in turn.commands)
    return [command.rule for command in commands if isinstance(command, TeachRule)]


def _is_at(entry: PastEntry, shop: str) -> bool:
    return bool(shop) and isinstance(entry.command, Expense) and name_term(entry.command.merchant) == name_term(shop)


def _place(text: str) -> str:
    """The "last" of "last Friday" is a date."""
    return picked_by(text) if len(fold(text).removeprefix("the ").removesuffix(" one").split()) == 1 else ""


def _is_a_kind(thing: str) -> bool:
    return bool(key_words(thing) & {"loan", *wordlist("words_for_a_payment"), *wordlist("words_for_a_refund")})


def _figures_of(entry: PastEntry) -> set[object]:
    said = (
        getattr(entry.command, "amount", None),
        *(e.amount or e.percent for e in getattr(entry.command, "extras", ())),
    )
    return {entry.amount, *entry.shares.values(), *entry.paid.values(), *said}
