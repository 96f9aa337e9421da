"""Who has not paid their share of a bill."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from datetime import date

from assistant.commands.money import ME
from assistant.commands.reports import Search, ShowUnpaid
from assistant.conversation.outcome import Outcome
from assistant.conversation.replies.balances import overall
from assistant.conversation.replies.wording import agreeing, amounts, day_name, owing, people, title
from assistant.english.categories import category_named
from assistant.language.resolve.due import bills_named
from assistant.ledger.debts import Pair, direct_debts
from assistant.ledger.entries import Entry, EntryDraft, select_entries
from assistant.ledger.people import Roster
from assistant.ledger.recurring import NEVER, RecurringBill, recurring_bills
from assistant.ledger.searching import conditions
from assistant.ledger.unpaid import Unpaid, unpaid_shares
from assistant.store.change import View
from assistant.text import counted, listed, sentence

_MOST_BILLS, _MOST_SAID = 36, 3  # Of one kind: those looked through, and those read out.


def show_unpaid(command: ShowUnpaid, view: View) -> Outcome:
    search = command.search
    person = search.person and Roster(view).usual_name(search.person)
    if search.subject or search.category:
        return Outcome(_unpaid_in_words(view, search, person) or _nothing_yet(view, search))
    names = dict.fromkeys(bill.name for bill in recurring_bills(view))
    said = (_unpaid_in_words(view, replace(search, subject=name), person) for name in names)
    return Outcome(" ".join(filter(None, said)) or overall(view, person or ME))


def such_bills(view: View, search: Search) -> list[Entry]:
    """Shared expenses, the latest first: by a recurring bill's name, else by the words, else by kind."""
    search = replace(search, person=None)
    recurring = [bill.name for bill in recurring_named(view, search.subject)][:1]
    searches = [replace(search, subject=name, category=None) for name in (*recurring, search.subject) if name]
    if kind := search.category or category_named(search.subject):
        searches.append(replace(search, subject="", category=kind))
    for each in searches:
        where, values = conditions(view, each)
        found = select_entries(view, f"e.kind = 'expense' AND {where}", values, order="latest day", limit=_MOST_BILLS)
        found = [bill for bill in found if owed_on(bill)]
        # The rent is not the rent deposit.
        if found := [bill for bill in found if bill.description in recurring] or found:
            return found
    return []


def recurring_named(view: View, subject: str) -> list[RecurringBill]:
    bills = recurring_bills(view)
    named = bills_named(subject, [bill.repeat for bill in bills]) if subject else []
    return [bill for bill in bills if bill.repeat in named]


def owed_on(bill: EntryDraft) -> dict[Pair, int]:
    return direct_debts(bill.paid, bill.shares, bill.sign)


def unpaid_of(view: View, bills: list[Entry], debtor: str | None) -> list[Unpaid]:
    pairs = dict.fromkeys(pair for bill in bills for pair in owed_on(bill) if debtor in (None, pair[0]))
    ids = {bill.id for bill in bills}
    return [each for pair in pairs for each in unpaid_shares(view, *pair) if each.bill.id in ids]


def _unpaid_in_words(view: View, search: Search, person: str | None) -> str:
    if not (bills := such_bills(view, search)):
        return ""
    unpaid, latest = unpaid_of(view, bills, person), bills[0]
    behind = [bill for bill in bills if any(each.bill.id == bill.id for each in unpaid)]
    debtors = {debtor for debtor, _ in owed_on(latest) if person in (None, debtor)}
    paid = debtors - {each.debtor for each in unpaid if each.bill.id == latest.id}
    said = list(_owing_on(behind[:_MOST_SAID], unpaid, view.today))
    if len(behind) > _MOST_SAID:
        said.append(f"The same goes for {counted(len(behind) - _MOST_SAID, 'earlier one')}.")
    if len(unpaid) > 1:
        owed = Counter[str]()
        for each in unpaid:
            owed[each.bill.currency] += each.amount_minor
        said.append(f"That is {amounts(owed)} in all.")
    if paid:
        everyone = "everyone has" if len(paid) > 1 and paid == debtors else ""
        have = everyone or (f"{people(paid)} have" if len(paid) > 1 else agreeing(min(paid), "have", "has"))
        which = "" if latest in behind else f" for {dated_title(latest, view.today)}"
        said.insert(int(latest in behind), sentence(f"{have} paid{which}"))
    return " ".join(said) or sentence(
        f"{agreeing(person or ME, 'owe', 'owes')} nothing for {dated_title(latest, view.today)}"
    )


def _owing_on(bills: list[Entry], unpaid: list[Unpaid], today: date) -> Iterator[str]:
    for bill in bills:
        debts = {(each.debtor, each.creditor): each.amount_minor for each in unpaid if each.bill.id == bill.id}
        yield sentence(f"{dated_title(bill, today)} is unpaid: {owing(debts, bill.currency)}")


def _nothing_yet(view: View, search: Search) -> str:
    subject, then = search.subject or search.category, " then" if search.start else ""
    bills = recurring_named(view, search.subject)
    due = [day_name(bill.next_due, view.today) for bill in bills if bill.next_due != NEVER]
    return f"I have no shared bill for {subject}{then}." + (f" It is next due {listed(due[:1])}." if due else "")


def dated_title(bill: EntryDraft, today: date) -> str:
    return f"{title(bill)} for {day_name(bill.day, today)}"
