"""Questions about the ledger."""

from collections import Counter
from dataclasses import replace
from datetime import date

from assistant.commands.currencies import Exchange
from assistant.commands.money import LOAN, ME
from assistant.commands.reports import Search, ShowBalance, ShowEntries, ShowPlan, ShowSpending, WhatIf
from assistant.conversation.outcome import Outcome, Turn, declined
from assistant.conversation.replies.balances import between, overall, transfer_in_words, why_the_plan_differs
from assistant.conversation.replies.rates import at_rates, rates_in_words
from assistant.conversation.replies.wording import (
    a_few,
    amounts,
    in_detail,
    owing,
    people,
    period,
    summary,
    who,
    whose,
)
from assistant.english.categories import category_named, category_of, costs_in_common
from assistant.ledger.bills import work_out
from assistant.ledger.couples import partners
from assistant.ledger.debts import direct_debts
from assistant.ledger.entries import Entry, Order, any_entry, count_entries, select_entries, total_of
from assistant.ledger.people import Roster
from assistant.ledger.rates import Rates
from assistant.ledger.reports import Spent, open_debts, plans, spending, totals, valued
from assistant.ledger.searching import called, conditions, involving
from assistant.ledger.settling import EXACT_UP_TO
from assistant.ledger.splits import rounded
from assistant.money import show
from assistant.store.change import View
from assistant.text import counted, listed, sentence

_MOST_LINES, _MOST_ASKED_FOR = 8, 25


def show_balance(command: ShowBalance, turn: Turn) -> Outcome:
    view, rates = turn.change, rates_for(turn.change, command.into)
    if not command.other:
        return Outcome(overall(view, command.person, rates), footnote=rates_used(view, rates))
    roster = Roster(view)
    if strangers := [name for name in (command.person, command.other) if not roster.find(name)]:
        return Outcome(f"Nothing is owed: I have no entries with {listed(strangers, 'or')}.")
    pair = [roster.usual_name(name) for name in (command.person, command.other)]
    said = [between(view, *pair, rates=rates)]
    for one, other in (pair, pair[::-1]):
        for partner in partners(one, turn.context.couples):
            if partner != other and any({d.debtor, d.creditor} == {partner, other} for d in turn.context.debts):
                said += [
                    sentence(f"{people([one, partner])} settle as one"),
                    between(view, partner, other, rates=rates),
                ]
    return Outcome(" ".join(said), footnote=rates_used(view, rates))


def show_plan(command: ShowPlan, view: View) -> Outcome:
    rates = rates_for(view, command.into, command.group)
    by_currency, owed = plans(view, command.group, rates), open_debts(view, command.group)
    said = [sentence(transfer_in_words(each, code)) for code, plan in by_currency.items() for each in plan.transfers]
    said = [
        *(said or ["Everyone is square."]),
        why_the_plan_differs(view, by_currency, rates.debts(owed) if rates else owed),
    ]
    if not all(plan.fewest for plan in by_currency.values()):
        said.append(f"With more than {EXACT_UP_TO} people, this is a good plan but may not be the fewest transfers.")
    return Outcome(" ".join(filter(None, said)), footnote=rates_used(view, rates))


def show_spending(command: ShowSpending, turn: Turn) -> Outcome:
    view, person = turn.change, None if command.by == "person" else command.person
    search = narrowest(view, command.search)
    scope, rates = scope_of(search, view.today), rates_for(view, command.into, search.group)
    rows = spending(view, search, person, command.by)
    if not rows and " and " in search.subject:
        things = [replace(search, subject=each, category=category_of(each)) for each in search.subject.split(" and ")]
        return Outcome(" ".join(show_spending(replace(command, search=each), turn).reply for each in things))
    left_out = _left_out(view, search, person)
    if not rows:
        theirs = f" for {who(person)}" if person not in (None, ME) else ""
        return Outcome(sentence(f"I have no spending recorded{theirs}{scope}"), footnote=left_out)
    as_spent = totals(rows)
    shares, paid = (Counter({rates.into: rates.total(sums)}) for sums in as_spent) if rates else as_spent
    if person is None:
        said = f"spending{scope} comes to {amounts(shares)} in all"
    elif shares == paid:
        said = f"{who(person)} spent {amounts(shares)}{scope}"
    else:
        said = (
            f"{whose(person)} share of spending{scope} is {amounts(shares)}, and {who(person)} paid out {amounts(paid)}"
        )
    rows = sorted(valued(rows, rates), key=lambda row: row.key if rates and command.by == "month" else "")
    parts = [_spent_on(row, command) for row in rows if command.by and (row.share_minor or row.paid_minor)]
    in_common = search.subject and search.category and costs_in_common(search.category)[0]
    notes = [left_out, "That includes any vet or pet costs that name no animal." if in_common else ""]
    notes += [_not_found(view, command.search, search), "" if rates else _together(command, turn)]
    if rates and rates.used:
        notes.insert(0, f"That is {amounts(as_spent[0])}, at {rates_in_words(rates.used.values(), view.today)}.")
    reply = sentence(said) + (f" {sentence(a_few(parts))}" if parts else "")
    return Outcome(reply, footnote=" ".join(filter(None, notes)))


def show_entries(command: ShowEntries, turn: Turn) -> Outcome:
    view, today = turn.change, turn.change.today
    search = narrowest(view, command.search)
    where, values = conditions(view, search)
    extreme = command.pick in ("largest", "smallest")
    if kind := command.kind or ("expense" if extreme else None):
        where, values = f"{where} AND e.kind = ?", [*values, kind]
    if command.payer:
        test, ids = involving(Roster(view).all_ids(command.payer), as_payer=True)
        where, values = f"{where} AND {test}", [*values, *ids]
    if command.pick in ("largest", "smallest"):
        found = _extremes(view, command.pick, f"{where} AND COALESCE(e.category, '') <> ?", [*values, LOAN])
    else:
        limit = min(command.count or _MOST_LINES, _MOST_ASKED_FOR) if command.pick == "all" else 1
        order: Order = "earliest day" if command.pick == "earliest" else "latest day"
        found = select_entries(view, where, values, order=order, limit=limit)
    scope = scope_of(search, today) + (f" paid by {who(command.payer)}" if command.payer else "")
    if command.kind == "payment" and command.payer and search.person:
        scope = f" from {who(command.payer)} to {who(search.person)}{scope_of(replace(search, person=None), today)}"
    if not found:
        return declined(sentence(f"I don't know of any {command.kind or 'entry'}{scope}"))
    if command.pick != "all" or len(found) == 1:
        return Outcome(" ".join(in_detail(entry, today) for entry in found))
    count = count_entries(view, where, values)
    scope += f", {amounts(total_of(view, where, values))} in all" if kind and not command.count else ""
    heading = f"{counted(count, 'entry', 'entries')}{scope}{f'. The latest {len(found)}' * (count > len(found))}:"
    return Outcome(" ".join([heading, *(sentence(summary(entry, today, in_full=True)) for entry in found)]))


def what_if(command: WhatIf, turn: Turn) -> Outcome:
    bill = work_out(command.expense, turn.context.currency)
    debts = direct_debts(rounded(bill.paid), rounded(bill.shares), 1)
    outcome = owing(debts, bill.currency, ("would owe", "would owe")) or "nobody would owe anything"
    return Outcome(f"On {show(bill.total_minor, bill.currency)}, {outcome}. I haven't recorded it.")


def rates_for(view: View, into: Exchange | None, group: str | None = None) -> Rates | None:
    return Rates(view, into, group) if into else None


def rates_used(view: View, rates: Rates | None) -> str:
    return at_rates(rates.used.values(), view.today) if rates else ""


def _not_found(view: View, asked: Search, searched: Search) -> str:
    """A figure that could not go by a shop's name says so."""
    if asked.subject and not searched.subject:
        return f"No entry is called {asked.subject}, so I counted all {searched.category}."
    if asked.merchant and not searched.merchant:
        return f"I have no entry at {asked.merchant}, so that is from anywhere."
    idle = [each for each in asked.apart_from if not any_entry(view, *called(view, each))]
    return f"No entry is called {listed(idle, 'or')}, so nothing was left out for that." if idle else ""


def _together(command: ShowSpending, turn: Turn) -> str:
    """After the last of several subjects. What belongs to two of them counts once."""
    asked = [each for each in turn.commands if isinstance(each, ShowSpending) and each.search.subject]
    if len(asked) < 2 or asked[-1] != command or len({(each.person, each.search.start) for each in asked}) > 1:
        return ""
    rows, counted_already = list[Spent](), command.search.apart_from
    for each in asked:
        search = narrowest(turn.change, each.search)
        rows += spending(turn.change, replace(search, apart_from=counted_already), command.person)
        counted_already += (search.subject or search.category or "",)
    return f"Together that is {amounts(totals(rows)[0])}."


def _left_out(view: View, search: Search, person: str | None) -> str:
    """A total in one currency names what was spent in the others."""
    everything = totals(spending(view, replace(search, currency=None), person))[0] if search.currency else {}
    others = {currency: amount for currency, amount in everything.items() if amount and currency != search.currency}
    return f"That is in {search.currency} alone, and leaves out {amounts(others)}." if others else ""


def narrowest(view: View, search: Search) -> Search:
    """ "Groceries" means the category, Costco runs included. "Costco" means Costco, if any entry says so."""
    if search.merchant and not any_entry(view, *conditions(view, Search(merchant=search.merchant), in_force=False)):
        search = replace(search, merchant="")
    if not (search.subject and search.category) or category_named(search.subject):
        return search
    by_words = replace(search, category=None)
    return by_words if select_entries(view, *conditions(view, by_words), limit=1) else replace(search, subject="")


def _extremes(view: View, order: Order, where: str, values: list[object]) -> list[Entry]:
    """One for each currency, since currencies cannot be compared."""
    found: list[Entry] = []
    while more := select_entries(view, where, values, order=order, limit=1):
        found += more
        where, values = f"{where} AND e.currency <> ?", [*values, more[0].currency]
    return found


def scope_of(search: Search, today: date) -> str:
    about = search.subject or search.category
    parts = [
        about and f"on {about}",
        search.merchant and f"at {search.merchant}",
        search.person and f"with {who(search.person)}",
        search.group and f"in {search.group}",
        listed(search.apart_from) and f"apart from {listed(search.apart_from)}",
    ]
    return "".join(f" {part}" for part in (*parts, period(search.start, search.end, today)) if part)


def _spent_on(row: Spent, command: ShowSpending) -> str:
    share = show(row.share_minor, row.currency)
    if command.by == "person":
        return f"{whose(row.key)} share is {share} (paid {show(row.paid_minor, row.currency)})"
    if command.by == "month":
        return f"{share} in {date.fromisoformat(f'{row.key}-01'):%B %Y}"
    return f"{share} on {row.key or 'other things'}"
