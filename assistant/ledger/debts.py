"""What stands between each pair of people, kept up as entries are posted. Balances are its sums."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Mapping
from datetime import date
from itertools import pairwise

from assistant.commands.frozen import frozen
from assistant.commands.money import ME
from assistant.errors import BadInput
from assistant.ledger.people import Roster
from assistant.ledger.splits import divide
from assistant.money import plain
from assistant.store.change import View
from assistant.text import fold

Pair = tuple[str, str]  # Debtor, creditor.
Balances = dict[str, dict[str, int]]  # Currency, then person, to minor units. Positive is owed money.

_MAX_DEBT_MINOR = 2**62


@frozen
class Owed:
    currency: str
    debtor: str
    creditor: str
    amount_minor: int
    changed_on: date


def stored_debts(view: View) -> list[Owed]:
    """By person id."""
    rows = view.tx.rows(
        "SELECT currency, debtor, creditor, amount_minor, changed_on FROM debts WHERE owner = ?", view.speaker.ledger
    )
    return [
        Owed(currency, debtor, creditor, amount, date.fromisoformat(day))
        for currency, debtor, creditor, amount, day in rows
    ]


def debts(view: View, roster: Roster | None = None) -> list[Owed]:
    """By name: the home currency first, and within a currency the largest first."""
    name = (roster or Roster(view)).name_of
    named = [
        Owed(d.currency, name(d.debtor), name(d.creditor), d.amount_minor, d.changed_on) for d in stored_debts(view)
    ]
    home = view.settings.currency
    return sorted(named, key=lambda d: (d.currency != home, d.currency, -d.amount_minor, d.debtor, d.creditor))


def balances(view: View) -> Balances:
    """Everyone's net position, without zeros: the speaker first, then by name."""
    return nets_of(debts(view))


def nets_of(owed: Iterable[Owed]) -> Balances:
    nets: dict[str, Counter[str]] = defaultdict(Counter)
    for debt in owed:
        nets[debt.currency][debt.creditor] += debt.amount_minor
        nets[debt.currency][debt.debtor] -= debt.amount_minor
    return {
        currency: {name: net[name] for name in sorted(net, key=lambda name: (name != ME, fold(name))) if net[name]}
        for currency, net in nets.items()
    }


def balances_json(nets: Balances) -> dict[str, dict[str, str]]:
    return {currency: {name: plain(net, currency) for name, net in people.items()} for currency, people in nets.items()}


def direct_debts(paid: Mapping[str, int], shares: Mapping[str, int], sign: int) -> dict[Pair, int]:
    """Who owes whom for one entry. A share is owed to the payers in proportion to what each is out of pocket."""
    nets = Counter(paid)
    nets.subtract(shares)
    out_of_pocket = {person: net for person, net in nets.items() if net > 0}
    owed = {}
    for debtor, net in nets.items():
        if net >= 0:
            continue
        parts = divide(-net, out_of_pocket) if len(out_of_pocket) > 1 else dict.fromkeys(out_of_pocket, -net)
        for creditor, amount in parts.items():
            out_of_pocket[creditor] -= amount
            if amount:
                owed[(debtor, creditor) if sign > 0 else (creditor, debtor)] = amount
    return owed


class Web:
    """One currency's debts, by person id, worked on in memory. Between entries it has no circles."""

    def __init__(self, view: View, currency: str) -> None:
        self._view, self._currency = view, currency
        self._owes: dict[str, dict[str, int]] = defaultdict(dict)
        self._changed: set[Pair] = set()
        self._changed_on: dict[frozenset[str], date] = {}
        # In order of name, so that circles of equal length close the same way on every engine.
        for debtor, creditor, amount, day in view.tx.rows(
            """SELECT d.debtor, d.creditor, d.amount_minor, d.changed_on FROM debts d
               JOIN people p ON p.owner = d.owner AND p.id = d.creditor
               WHERE d.owner = ? AND d.currency = ? ORDER BY p.name""",
            view.speaker.ledger,
            currency,
        ):
            self._owes[debtor][creditor] = amount
            self._changed_on[frozenset((debtor, creditor))] = date.fromisoformat(day)

    def add(self, moves: Iterable[tuple[Pair, int]], day: date) -> Counter[Pair]:
        """Add these debts, then cancel the circles that they close, shortest first. Returns what was cancelled."""
        fresh = [new for pair, amount in moves if (new := self._shift(pair, amount, day))]
        cancelled: Counter[Pair] = Counter()
        while circles := [circle for pair in fresh if (circle := self._circle_through(pair))]:
            circle = min(circles, key=len)
            amount = min(self._owes[debtor][creditor] for debtor, creditor in circle)
            for pair in circle:
                self._shift(pair, -amount, day)
                cancelled[pair] += amount
        return cancelled

    def merge(self, gone: str, kept: str, day: date) -> None:
        theirs = [((d, c), n) for d, owed in self._owes.items() for c, n in owed.items() if gone in (d, c)]
        for pair, amount in theirs:
            self._shift(pair, -amount, day)
        self.add([((kept if d == gone else d, kept if c == gone else c), n) for (d, c), n in theirs], day)

    def save(self) -> None:
        tx, key = self._view.tx, (self._view.speaker.ledger, self._currency)
        tx.many(
            "DELETE FROM debts WHERE owner = ? AND currency = ? AND debtor = ? AND creditor = ?",
            [(*key, *pair) for pair in self._changed],
        )
        tx.many(
            "INSERT INTO debts (owner, currency, debtor, creditor, amount_minor, changed_on) VALUES (?, ?, ?, ?, ?, ?)",
            [
                (*key, d, c, self._owes[d][c], self._changed_on[frozenset((d, c))])
                for d, c in self._changed
                if c in self._owes[d]
            ],
        )

    def _shift(self, pair: Pair, amount: int, day: date) -> Pair | None:
        """Returns the pair if it is a debt that was not there before: only such a one can close a circle."""
        debtor, creditor = pair
        if debtor == creditor:
            return None
        before = self._owes[debtor].pop(creditor, 0) - self._owes[creditor].pop(debtor, 0)
        after = before + amount
        if abs(after) > _MAX_DEBT_MINOR:
            raise BadInput("That would make a debt too large to store.")
        self._changed |= {pair, (creditor, debtor)}
        self._changed_on[frozenset(pair)] = max(day, self._changed_on.get(frozenset(pair), day))
        if after < 0:
            debtor, creditor = creditor, debtor
        if after:
            self._owes[debtor][creditor] = abs(after)
        return (debtor, creditor) if after and before * after <= 0 else None

    def _circle_through(self, pair: Pair) -> list[Pair] | None:
        debtor, creditor = pair
        if creditor not in self._owes[debtor]:
            return None
        paths, waiting = {creditor: [debtor, creditor]}, deque([creditor])
        while waiting:
            person = waiting.popleft()
            if debtor in self._owes[person]:
                return list(pairwise([*paths[person], debtor]))
            for onward in self._owes[person]:
                if onward not in paths:
                    paths[onward] = [*paths[person], onward]
                    waiting.append(onward)
        return None
