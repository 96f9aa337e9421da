"""Slow and obvious answers to check the ledger's against."""


def fewest_transfers(balances):
    """By trying every way for the first person to clear their balance with one other."""
    first, *rest = [net for net in balances if net] or [0]
    ways = ([*rest[:n], net + first, *rest[n + 1 :]] for n, net in enumerate(rest) if net * first < 0)
    return min((1 + fewest_transfers(way) for way in ways), default=0)


def paid_off(balances, transfers):
    after = dict(balances)
    for transfer in transfers:
        assert transfer.amount_minor > 0
        after[transfer.sender] += transfer.amount_minor
        after[transfer.receiver] -= transfer.amount_minor
    return after
