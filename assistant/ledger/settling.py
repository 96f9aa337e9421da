"""Who pays whom, in the fewest transfers.

People whose balances sum to zero can settle among themselves in one transfer fewer than they number. So the fewest
transfers come from cutting everyone into as many such sets as possible, which takes a search over all subsets.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

EXACT_UP_TO = 16

_Move = tuple[int, int, int]  # The places of the sender and the receiver, and the amount.


@dataclass(frozen=True)
class Transfer:
    sender: str
    receiver: str
    amount_minor: int
    with_sender: tuple[str, ...] = ()  # Partners whose balances it settles too.
    with_receiver: tuple[str, ...] = ()

    @property
    def senders(self) -> tuple[str, ...]:
        return (self.sender, *self.with_sender)

    @property
    def receivers(self) -> tuple[str, ...]:
        return (self.receiver, *self.with_receiver)


@dataclass(frozen=True)
class Plan:
    transfers: list[Transfer]
    fewest: bool  # Proven so. For more than EXACT_UP_TO people it is merely good.


def plan(balances: Mapping[str, int]) -> Plan:
    """Ties go by the order of `balances`, in such a way that making one transfer leaves the others as they were."""
    names = [name for name, net in balances.items() if net]
    nets = [balances[name] for name in names]
    fewest = len(names) <= EXACT_UP_TO
    moves = _fewest(nets) if fewest else _good(nets)
    return Plan([Transfer(names[a], names[b], amount) for a, b, amount in sorted(moves)], fewest)


def _in_order(nets: list[int], places: list[int]) -> list[_Move]:
    """The first debtor pays the first creditor, until one of them is square, and so on."""
    left = {place: abs(nets[place]) for place in places}
    creditors = [place for place in reversed(places) if nets[place] > 0]
    moves = []
    for debtor in (place for place in places if nets[place] < 0):
        while left[debtor]:
            creditor = creditors[-1]
            amount = min(left[debtor], left[creditor])
            moves.append((debtor, creditor, amount))
            left[debtor] -= amount
            left[creditor] -= amount
            if not left[creditor]:
                creditors.pop()
    return moves


def _good(nets: list[int]) -> list[_Move]:
    """Equal and opposite balances settle in pairs, and the rest in order."""
    waiting: dict[int, list[int]] = {}
    moves = []
    for place, net in enumerate(nets):
        if waiting.get(-net):
            moves += _in_order(nets, [waiting[-net].pop(0), place])
        else:
            waiting.setdefault(net, []).append(place)
    return moves + _in_order(nets, sorted(place for places in waiting.values() for place in places))


def _fewest(nets: list[int]) -> list[_Move]:
    size, most = len(nets), _zero_sets(nets)
    smallest = [subset for subset, parts in most.items() if parts == 1]

    @cache
    def settle(subset: int) -> tuple[int, list[_Move]]:
        moves = _in_order(nets, [place for place in range(size) if subset >> place & 1])
        # A score that adds up over transfers, and prefers large ones between early people, has one best plan.
        # What is left of that plan after a payment is the best for the balances that are left.
        return sum(amount << 64 * (size * (size - a) - b) for a, b, amount in moves), moves

    @cache
    def best(people: int) -> tuple[int, list[_Move]]:
        if not people:
            return 0, []
        first = next(place for place in range(size) if people >> place & 1 and nets[place] < 0)
        fitting = (subset for subset in smallest if subset >> first & 1 and not subset & ~people)
        choices = [subset for subset in fitting if most[people ^ subset] == most[people] - 1]
        # The first debtor's transfers outweigh all later ones, so only the sets that tie on those need a search.
        theirs = {subset: settle(subset)[0] >> 64 * (size * (size - first - 1) + 1) for subset in choices}
        top = max(theirs.values())
        choices = [subset for subset in choices if theirs[subset] == top]
        score, chosen = max((settle(subset)[0] + best(people ^ subset)[0], subset) for subset in choices)
        return score, settle(chosen)[1] + best(people ^ chosen)[1]

    return best((1 << size) - 1)[1]


def _zero_sets(nets: list[int]) -> dict[int, int]:
    """For each subset that sums to zero, as a bit mask: the most such sets that it can be cut into."""
    sums = [0]
    for net in nets:
        sums += [total + net for total in sums]
    most: dict[int, int] = {}
    parts, found = 0, [subset for subset, total in enumerate(sums) if not total]
    while found:
        most |= dict.fromkeys(found, parts)
        # What is left of a zero-sum set without a smaller one sums to zero too, and so is one part more.
        parts, found = parts + 1, _holding_another(found, len(nets))
    return most


def _holding_another(subsets: list[int], size: int) -> list[int]:
    """Those that have another of them inside. A family of subsets is one integer, with a bit for each."""
    family, larger = sum(1 << subset for subset in subsets), 0
    for place in range(size):
        step = 1 << place
        without_them = int(("0" * step + "1" * step) * (1 << size - place - 1), 2)
        larger |= ((family | larger) & without_them) << step
    is_larger = f"{larger:0{1 << size}b}"[::-1]
    return [subset for subset in subsets if is_larger[subset] == "1"]
