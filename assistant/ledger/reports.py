"""Figures about the past: spending, a group's balances, and the plan."""

from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from itertools import permutations
from typing import Literal

from assistant.commands.money import LOAN, ME
from assistant.commands.reports import Search
from assistant.ledger.couples import Wallet, partners, pooled, wallets
from assistant.ledger.debts import Balances, Owed, balances, debts, nets_of
from assistant.ledger.entries import NOT_REVERSED, EntryDraft, walk_entries
from assistant.ledger.groups import find_group, group_id, group_names
from assistant.ledger.people import Roster
from assistant.ledger.rates import Rates
from assistant.ledger.searching import conditions
from assistant.ledger.settling import Plan, plan
from assistant.store.change import View
from assistant.store.database import placeholders
from assistant.text import fold

Grouping = Literal["category", "person", "month", "group"]

_KEYS = {
    None: "''",
    "category": "e.category",
    "person": "p.person_id",
    "month": "SUBSTR(CAST(e.day AS TEXT), 1, 7)",
    "group": "e.group_id",
}


@dataclass(frozen=True)
class Spent:
    """In minor units, after refunds. `key` is the category, person, month or group, and empty for none."""

    key: str
    currency: str
    share_minor: int
    paid_minor: int


def spending(view: View, search: Search, person: str | None = ME, by: Grouping | None = None) -> list[Spent]:
    """One person's part of the matching bills, or with None everyone's. Largest first, but months in order."""
    roster = Roster(view)
    where, values = conditions(view, search)
    if person:
        ids = roster.all_ids(person)
        where, values = f"{where} AND p.person_id IN ({placeholders(ids)})", [*values, *ids]
    words = (
        "JOIN entry_words w ON w.owner = e.owner AND w.entry_id = e.id"
        if search.subject or search.merchant or search.apart_from
        else ""
    )
    rows = view.tx.rows(
        f"""SELECT {_KEYS[by]}, e.currency, p.side, SUM(p.amount_minor) FROM entries e {words}
            JOIN postings p ON p.owner = e.owner AND p.entry_id = e.id
            WHERE e.owner IN (?, ?) AND e.kind <> 'payment' AND COALESCE(e.category, '') <> ? AND {where}
            GROUP BY 1, 2, 3""",
        *view.speaker.owners,
        LOAN,
        *values,
    )
    groups = group_names(view) if by == "group" else {}
    sums: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for key, currency, side, amount in rows:
        sums[roster.name_of(key) if by == "person" else groups.get(key, key or ""), currency][side] += amount
    spent = [Spent(key, currency, -sides["share"], sides["paid"]) for (key, currency), sides in sums.items()]
    home = view.settings.currency
    return sorted(spent, key=lambda s: (s.currency != home, s.currency, 0 if by == "month" else -s.share_minor, s.key))


def valued(rows: list[Spent], rates: Rates | None) -> list[Spent]:
    """With `rates`, one row for each key, in their currency."""
    if not rates:
        return rows
    shares, paid = Counter[str](), Counter[str]()
    for row in rows:
        shares[row.key] += rates.value(row.share_minor, row.currency)
        paid[row.key] += rates.value(row.paid_minor, row.currency)
    return [Spent(key, rates.into, share, paid[key]) for key, share in shares.most_common()]


def totals(rows: list[Spent]) -> tuple[Counter[str], Counter[str]]:
    """The shares, and what was paid out, by currency."""
    shares, paid = Counter[str](), Counter[str]()
    for row in rows:
        shares[row.currency] += row.share_minor
        paid[row.currency] += row.paid_minor
    return shares, paid


def group_balances(view: View, group: str) -> Balances:
    """Net positions from this group's own entries, less what its people have since settled outside it."""
    roster, key = Roster(view), group_id(view, group)
    nets: dict[str, Counter[str]] = defaultdict(Counter)
    for currency, person_id, amount in view.tx.rows(
        """SELECT e.currency, p.person_id, SUM(p.amount_minor) FROM entries e
           JOIN postings p ON p.owner = e.owner AND p.entry_id = e.id
           WHERE e.owner = ? AND e.group_id = ? GROUP BY 1, 2""",
        view.speaker.ledger,
        key,
    ):
        nets[currency][roster.name_of(person_id)] += amount
    still_owes = Counter[tuple[str, str]]()
    for debt in debts(view, roster):
        still_owes[debt.currency, debt.debtor] += debt.amount_minor
    started = view.tx.value("SELECT MIN(seq) FROM entries WHERE owner = ? AND group_id = ?", view.speaker.ledger, key)
    outside = f"e.seq > ? AND e.kind = 'payment' AND e.group_id IS NULL AND {NOT_REVERSED}"
    for payment in walk_entries(view, outside, [started]) if started else ():
        # Such a payment may have been for anything. It settles only what the debtor no longer owes to anyone.
        net = nets[payment.currency]
        for debtor, creditor in permutations(payment.people, 2):
            settled = max(0, min(-net[debtor] - still_owes[payment.currency, debtor], net[creditor]))
            net[debtor] += settled
            net[creditor] -= settled
    return {
        code: {name: n for name, n in sorted(net.items()) if n}
        for code, net in sorted(nets.items())
        if any(net.values())
    }


def belongs_to_group(view: View, payment: EntryDraft) -> bool:
    """Not if it pays debts from outside its group as well, which would leave the group looking overpaid."""
    if not payment.group or not find_group(view, payment.group):
        return False
    theirs = (debt for debt in debts(view) if debt.debtor in payment.paid and debt.creditor in payment.shares)
    in_all = sum(debt.amount_minor for debt in theirs if debt.currency == payment.currency)
    nets = group_balances(view, payment.group).get(payment.currency, {})
    return min(payment.amount_minor, in_all) <= max(0, -sum(nets.get(name, 0) for name in payment.paid))


def open_debts(view: View, group: str | None = None) -> list[Owed]:
    """Everyone's, or a group's. Where a group's cannot be told from others, they are the transfers that settle it."""
    owed = debts(view)
    if not group:
        return owed
    overall, found = balances(view), []
    for currency, nets in group_balances(view, group).items():
        if nets == overall.get(currency):
            found += [debt for debt in owed if debt.currency == currency]
        else:
            found += [Owed(currency, t.sender, t.receiver, t.amount_minor, view.today) for t in plan(nets).transfers]
    return found


def net_positions(view: View, group: str | None = None, rates: Rates | None = None) -> Balances:
    """With `rates`, as they would be once every debt was converted."""
    if rates:
        return nets_of(rates.debts(open_debts(view, group)))
    return group_balances(view, group) if group else balances(view)


def plans(view: View, group: str | None = None, rates: Rates | None = None) -> dict[str, Plan]:
    """By currency. People go in order of their real names, so every member of a household sees the same plan."""
    roster = Roster(view)
    couples = wallets(view, roster)
    return {
        currency: _plan({name: nets[name] for name in sorted(nets, key=lambda n: fold(roster.public_name(n)))}, couples)
        for currency, nets in net_positions(view, group, rates).items()
    }


def _plan(nets: dict[str, int], couples: tuple[Wallet, ...]) -> Plan:
    def along_with(person: str) -> Wallet:
        return tuple(name for name in partners(person, couples) if name in nets)

    made = plan(pooled(nets, couples))
    transfers = [
        replace(t, with_sender=along_with(t.sender), with_receiver=along_with(t.receiver)) for t in made.transfers
    ]
    return replace(made, transfers=transfers)
