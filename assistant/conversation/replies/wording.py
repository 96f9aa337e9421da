"""Puts the ledger's figures into sentences short enough to be spoken."""

import calendar
from collections import defaultdict
from collections.abc import Iterable, Mapping
from datetime import date, timedelta

from dateutil.relativedelta import relativedelta

from assistant.commands.household import Repeat
from assistant.commands.money import FORGIVEN, LOAN, ME
from assistant.english.number_words import number_in_words, ordinal_in_words
from assistant.language.rules import you
from assistant.ledger.debts import Pair, direct_debts
from assistant.ledger.entries import EntryDraft
from assistant.ledger.payments import SET_OFF
from assistant.money import show
from assistant.text import listed, sentence

_MOST_SPOKEN = 8


def who(name: str) -> str:
    return you(name)


def whose(name: str) -> str:
    return "your" if name == ME else f"{name}'s"


def agreeing(name: str, for_you: str, for_others: str) -> str:
    return f"you {for_you}" if name == ME else f"{name} {for_others}"


def people(names: Iterable[str]) -> str:
    return listed(who(name) for name in sorted(names, key=lambda name: name != ME))


def amounts(by_currency: Mapping[str, int]) -> str:
    some = {currency: amount for currency, amount in by_currency.items() if amount} or by_currency
    return listed(show(amount, currency) for currency, amount in some.items())


def a_few(parts: list[str]) -> str:
    """A list that stops before the listener does."""
    extra = len(parts) - _MOST_SPOKEN
    shown = parts if extra <= 1 else [*parts[:_MOST_SPOKEN], f"{extra:,} more"]
    if len(shown) > 1 and any(", " in part for part in shown):
        return "; ".join(shown)
    return listed(shown)


def day_name(day: date, today: date) -> str:
    return f"{day:%B} {day.day}" + (f", {day.year}" if day.year != today.year else "")


def on_day(day: date, today: date) -> str:
    near = {0: "today,", 1: "yesterday,", -1: "tomorrow,"}.get((today - day).days)
    return f"{near or (f'on {day:%A},' if abs((today - day).days) < 14 else 'on')} {day_name(day, today)}"


def period(start: date | None, end: date | None, today: date) -> str:
    if not start:
        return f"up to {day_name(end, today)}" if end else ""
    if start == end:
        return on_day(start, today)
    end = end or today
    if (
        (start.month, start.day) == (1, 1)
        and end in (start.replace(month=12, day=31), today)
        and end.year == start.year
    ):
        return f"in {start.year}"
    if start.day == 1 and min(start + relativedelta(day=31), today) <= end < start + relativedelta(months=1):
        return f"in {start:%B}" + (f" {start.year}" if start.year != today.year else "")
    if end >= today > start - timedelta(days=1):
        return f"since {day_name(start, today)}"
    return f"from {day_name(start, today)} to {day_name(end, today)}"


def rhythm(repeat: Repeat) -> str:
    if repeat.weekdays:
        names = (calendar.day_name[day] for day in sorted(repeat.weekdays))
        places = dict.fromkeys(ordinal_in_words((day + 6) // 7) for day in repeat.days_of_month)
        if places:
            return f"on the {listed(places)} {listed(names)} of every month"
        return "every weekday" if set(repeat.weekdays) == set(range(5)) else f"every {listed(names)}"
    if repeat.days_of_month:
        return f"on days {listed(map(str, sorted(repeat.days_of_month)))} of every month"
    return f"every {repeat.unit}" if repeat.every == 1 else f"every {repeat.every} {repeat.unit}s"


def owing(debts: Mapping[Pair, int], currency: str, verbs: tuple[str, str] = ("owe", "owes")) -> str:
    """Those with the same debt to the same person are named together: "Sam and Priya each owe you $20.00"."""
    together: dict[tuple[str, int], list[str]] = defaultdict(list)
    for (debtor, creditor), amount in sorted(debts.items(), key=lambda debt: ME not in debt[0]):
        together[creditor, amount].append(debtor)
    parts = [
        f"{agreeing(names[0], *verbs) if len(names) == 1 else f'{people(names)} each {verbs[0]}'} "
        f"{who(creditor)} {show(amount, currency)}"
        for (creditor, amount), names in together.items()
    ]
    return ", and ".join(parts) if len(parts) == 2 else a_few(parts)


def title(entry: EntryDraft) -> str:
    return entry.description or entry.category or ("expense" if entry.kind == "expense" else entry.kind)


def price(entry: EntryDraft) -> str:
    converted = f" (from {show(entry.original[1], entry.original[0])})" if entry.original else ""
    return show(entry.amount_minor, entry.currency) + converted


def summary(entry: EntryDraft, today: date, *, in_full: bool = False) -> str:
    """The entry as one clause. Unless `in_full`, it leaves out today's date, and a payer whom the debts will name."""
    when = on_day(entry.day, today) if in_full or entry.day != today else ""
    payers, sharers = people(entry.paid), people(entry.shares)
    if entry.converts:
        debtor, creditor = entry.people[:: -1 if entry.original else 1]
        debt = f"{whose(debtor)} {show(entry.amount_minor, entry.currency)} debt to {who(creditor)}"
        parts = [debt, entry.description or "converted", when]
    elif entry.description == SET_OFF:
        parts = [f"{price(entry)} that {payers} owed was set off against what was owed to {sharers}", when]
    elif entry.kind == "payment" and FORGIVEN in entry.description:
        parts = [f"{sharers} forgave {payers} {price(entry)}", when]
    elif entry.kind == "payment":
        parts = [f"{payers} paid {sharers} {price(entry)}", when]
    elif entry.kind == "refund":
        parts = [f"refund on {title(entry)}", price(entry), f"back to {payers}", when]
    elif entry.category == LOAN and not entry.paid.keys() & entry.shares.keys():
        parts = [f"{payers} lent {sharers} {price(entry)}", when]
    else:
        implied = not in_full and list(entry.paid) == [ME] and list(entry.shares) != [ME]
        parts = [title(entry), price(entry), when, "" if implied else f"paid by {_payers(entry)}", _split(entry)]
    return ", ".join(part for part in parts if part)


def read_back(entry: EntryDraft, today: date) -> str:
    """The amount, the payer, and who owes what for it."""
    said = sentence(summary(entry, today)) + _note(entry)
    if entry.kind == "refund" and len(entry.people) > 1:
        return f"{said} {sentence('it takes ' + a_few(_parts(entry, 'off {} share')))}"
    debts = direct_debts(entry.paid, entry.shares, entry.sign) if entry.kind == "expense" else {}
    return f"{said} {sentence(owing(debts, entry.currency))}" if debts else said


def in_detail(entry: EntryDraft, today: date) -> str:
    """Everything that someone might be asking about an entry."""
    said = sentence(summary(entry, today, in_full=True)) + _note(entry)
    if entry.kind != "expense" or len(entry.shares) == 1:
        return said
    if len(set(entry.shares.values())) == 1:
        return (
            f"{said} That is {show(next(iter(entry.shares.values())), entry.currency)} each for {people(entry.shares)}."
        )
    parts = [f"{show(part, entry.currency)} for {who(name)}" for name, part in entry.shares.items()]
    return f"{said} That is {a_few(parts)}."


def _note(entry: EntryDraft) -> str:
    return f" {sentence(f'Note: {entry.note}')}" if entry.note else ""


def _parts(entry: EntryDraft, pattern: str) -> list[str]:
    return [
        f"{show(part, entry.currency)} {pattern.format(whose(name))}" for name, part in entry.shares.items() if part
    ]


def _payers(entry: EntryDraft) -> str:
    if len(entry.paid) == 1:
        return people(entry.paid)
    return listed(f"{who(name)} ({show(part, entry.currency)})" for name, part in entry.paid.items())


def _split(entry: EntryDraft) -> str:
    ways = len(entry.shares)
    if ways == 1:
        return "not shared" if entry.shares.keys() == entry.paid.keys() else f"for {people(entry.shares)}"
    uneven = " unevenly" if max(entry.shares.values()) - min(entry.shares.values()) > 1 else ""
    return f"split{uneven} {number_in_words(ways) if ways <= 10 else ways} ways"
