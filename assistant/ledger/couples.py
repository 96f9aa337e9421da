"""People who keep their own shares and settle as one wallet."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from assistant.commands.frozen import frozen
from assistant.commands.money import ME
from assistant.errors import BadInput, NotFound
from assistant.ledger.debts import Owed, nets_of
from assistant.ledger.people import Roster
from assistant.ledger.splits import divide
from assistant.store.change import Change, View
from assistant.store.database import new_id, placeholders
from assistant.text import fold

Wallet = tuple[str, ...]


def wallets(view: View, roster: Roster) -> tuple[Wallet, ...]:
    """Those of two people or more, by name."""
    rows = view.tx.rows("SELECT person_id, wallet FROM wallets WHERE owner = ?", view.speaker.ledger)
    # After a merge, the wallet of the person who was kept comes last, and so holds.
    rows.sort(key=lambda row: roster.current_id(row[0]) == row[0])
    found: dict[str, list[str]] = {}
    for name, wallet in {roster.name_of(person_id): wallet for person_id, wallet in rows}.items():
        found.setdefault(wallet, []).append(name)
    in_order = (sorted(names, key=lambda name: (name != ME, fold(name))) for names in found.values())
    return tuple(sorted(tuple(names) for names in in_order if len(names) > 1))


def partners(person: str, known: Sequence[Wallet]) -> Wallet:
    return tuple(name for wallet in known if person in wallet for name in wallet if name != person)


def couple(change: Change, people: Sequence[str]) -> Wallet:
    """They leave any wallet that they were in."""
    roster, wallet = Roster(change), new_id()
    ids = list(dict.fromkeys(roster.ensure(change, name) for name in people))
    if len(ids) < 2:
        raise BadInput("It takes two different people to settle as one.")
    _leave(change, roster, people)
    rows = [(change.speaker.ledger, person_id, wallet) for person_id in ids]
    change.tx.many("INSERT INTO wallets (owner, person_id, wallet) VALUES (?, ?, ?)", rows)
    change.log(change.speaker.ledger, "wallet.joined", wallet)
    return next(each for each in wallets(change, roster) if roster.name_of(ids[0]) in each)


def uncouple(change: Change, people: Sequence[str]) -> Wallet:
    """Returns those who now settle alone."""
    roster = Roster(change)
    before = wallets(change, roster)
    _leave(change, roster, people)
    together = {name for wallet in wallets(change, roster) for name in wallet}
    if not (alone := tuple(name for wallet in before for name in wallet if name not in together)):
        raise NotFound("They already settle for themselves, so nothing changed.")
    change.log(change.speaker.ledger, "wallet.left")
    return alone


def _leave(change: Change, roster: Roster, people: Sequence[str]) -> None:
    if ids := [each for name in people for each in roster.all_ids(name)]:
        gone = f"DELETE FROM wallets WHERE owner = ? AND person_id IN ({placeholders(ids)})"
        change.tx.run(gone, change.speaker.ledger, *ids)


def pooled(nets: Mapping[str, int], known: Sequence[Wallet]) -> dict[str, int]:
    """Each wallet's balance, under the name of whichever partner has most of it."""
    found = dict(nets)
    for wallet in known:
        total = sum(nets.get(name, 0) for name in wallet)
        if present := [name for name in nets if name in wallet]:
            front = (max if total > 0 else min)(present, key=nets.__getitem__)
            found |= dict.fromkeys(present, 0) | {front: total}
    return found


@frozen
class Sides:
    """The two ends of a payment. Whoever handed the money over, or took it, is first at each."""

    senders: Wallet
    receivers: Wallet

    def owed(self, debts: Sequence[Owed], currency: str) -> int:
        """What the senders owe the receivers, less what runs the other way."""
        nets = self._across(debts, currency)
        return -sum(nets[name] for name in self.senders)

    def parts(self, amount: int, debts: Sequence[Owed], currency: str) -> tuple[dict[str, int], dict[str, int]]:
        """How much of a payment is paid for each sender, and to each receiver.

        It clears what stands between the two ends, then what each owes or is owed at large, as when a plan is followed.
        """
        between, at_large = self._across(debts, currency), _nets(debts, currency)
        return _spread(amount, self.senders, -1, between, at_large), _spread(
            amount, self.receivers, 1, between, at_large
        )

    def set_off(
        self, paid: dict[str, int], shares: dict[str, int], debts: Sequence[Owed], currency: str
    ) -> Counter[str]:
        """Once the ends are square with each other, what each person would still be owed across them."""
        left = self._across(debts, currency)
        left.update(paid)
        left.subtract(shares)
        return Counter() if sum(left[name] for name in self.senders) else left

    def _across(self, debts: Sequence[Owed], currency: str) -> Counter[str]:
        across = (
            d for d in debts if {d.debtor, d.creditor} & {*self.senders} and {d.debtor, d.creditor} & {*self.receivers}
        )
        return _nets(across, currency)


def _nets(debts: Iterable[Owed], currency: str) -> Counter[str]:
    return Counter(nets_of(debts).get(currency, {}))


def _spread(amount: int, people: Wallet, sign: int, *claims: Counter[str]) -> dict[str, int]:
    parts = Counter(dict.fromkeys(people, 0))
    for nets in claims:
        unmet = +Counter({name: sign * nets[name] - parts[name] for name in people})
        if taken := min(amount - parts.total(), unmet.total()):
            parts.update(divide(taken, unmet))
    parts[people[0]] += amount - parts.total()
    return dict(+parts)
