"""The arithmetic of one bill: from what was said to exactly who paid and owes what. No database."""

from collections import defaultdict
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction

from assistant.commands.frozen import frozen
from assistant.commands.money import ME, Expense, Extra, Rate
from assistant.errors import BadInput
from assistant.ledger.splits import in_proportion
from assistant.limits import MAX_AMOUNT
from assistant.money import DECIMALS, currency_code, nearest, show, to_minor, too_large


class DoesNotAddUp(BadInput):
    """The parts of a bill disagree with its total."""


@frozen
class Bill:
    """In minor units. The parts are exact; posting rounds them."""

    currency: str
    total_minor: int
    paid: dict[str, Fraction]
    shares: dict[str, Fraction]
    original: tuple[str, int] | None = None  # The currency and total before conversion.


def work_out(expense: Expense, home_currency: str) -> Bill:
    currency = expense.currency or home_currency
    price = price_of(expense, currency)
    total = allowed(price + sum(extra_on(extra, price, currency) for extra in expense.extras), currency)
    shares = _covering(expense.guests, _shares(expense, price, total, currency))
    paid = _paid(expense, total, currency)
    booked_in, booked = convert(total, currency, expense.rate)
    original = (currency, total) if booked_in != currency else None
    return Bill(booked_in, booked, in_proportion(booked, paid), in_proportion(booked, shares), original)


def convert(amount_minor: int, currency: str, rate: Rate | None) -> tuple[str, int]:
    if rate is None or rate.currency == currency:
        return currency, allowed(amount_minor, currency)
    scale = Fraction(10) ** (DECIMALS[rate.currency] - DECIMALS[currency])
    return rate.currency, allowed(nearest(amount_minor * rate.rate * scale), rate.currency)


def checked_rate(rate: Rate | None) -> Rate | None:
    return rate and replace(rate, currency=currency_code(rate.currency))


def allowed(amount_minor: int, currency: str) -> int:
    if amount_minor <= 0:
        raise BadInput("An entry needs an amount above zero.")
    if amount_minor > MAX_AMOUNT * 10 ** DECIMALS[currency]:
        raise too_large()
    return amount_minor


def _part(amount: Decimal, currency: str) -> int:
    if amount.is_signed():
        raise BadInput("An amount cannot be negative. For money back, tell me it was a refund.")
    return to_minor(amount, currency)


def price_of(expense: Expense, currency: str) -> int:
    """Before tax, tip and discounts."""
    if expense.amount is not None and expense.count != 1:
        # A price each may be finer than the currency, as fuel's is.
        return allowed(nearest(Fraction(expense.amount) * Fraction(expense.count) * 10 ** DECIMALS[currency]), currency)
    parts = [item.amount for item in expense.items] + [share.exact for share in expense.shares]
    for amounts in ([expense.amount], parts, [payer.amount for payer in expense.payers], parts[: len(expense.items)]):
        if amounts and None not in amounts:
            return allowed(sum(_part(amount, currency) for amount in amounts if amount is not None), currency)
    raise BadInput("I need to know how much it was.")


def extra_on(extra: Extra, price: int, currency: str) -> int:
    if extra.percent is not None:
        return nearest(price * Fraction(extra.percent) / 100)
    return to_minor(extra.amount or Decimal(0), currency)


def _shares(expense: Expense, price: int, total: int, currency: str) -> dict[str, Fraction]:
    shares: dict[str, Fraction] = defaultdict(Fraction, {share.person: Fraction(0) for share in expense.shares})
    for item in expense.items:
        for person in item.people:
            shares[person] += Fraction(_part(item.amount, currency), len(item.people))
    common = price - sum(shares.values())
    weights: dict[str, Fraction] = defaultdict(Fraction)
    for share in expense.shares:
        if share.weight < 0 or (share.percent or 0) < 0:
            raise BadInput("A share cannot be negative.")
        if share.exact is not None:
            shares[share.person] += _part(share.exact, currency)
        elif share.percent is not None:
            shares[share.person] += max(common, 0) * share.percent / 100
        elif share.weight:
            weights[share.person] += Fraction(share.weight)
    if not shares:
        return {ME: Fraction(price)}
    given = sum(shares.values(), Fraction(0))
    if weights and given <= price:
        for person, weight in weights.items():
            shares[person] += (price - given) * weight / sum(weights.values())
    # Parts may be told with the tip already in them.
    elif given != price and (weights or given != total):
        raise _shares_mismatch(expense, nearest(given), price, currency)
    return {person: part for person, part in shares.items() if part}


def _covering(guests: tuple[str, ...], shares: dict[str, Fraction]) -> dict[str, Fraction]:
    hosts = {person: part for person, part in shares.items() if person not in guests}
    if not hosts:
        raise BadInput("Somebody has to cover a guest's share.")
    covered = sum(shares.values()) - sum(hosts.values())
    return {person: part + Fraction(covered) / len(hosts) for person, part in hosts.items()}


def _shares_mismatch(expense: Expense, given: int, price: int, currency: str) -> DoesNotAddUp:
    percents = [share.percent for share in expense.shares if share.percent is not None]
    if percents and not expense.items and all(share.exact is None for share in expense.shares):
        return DoesNotAddUp(f"Those shares come to {float(sum(percents)):g}%, not 100%.")
    return _mismatch("The shares come", given, price, currency)


def _mismatch(subject: str, given: int, total: int, currency: str) -> DoesNotAddUp:
    gap = f"{show(abs(given - total), currency)} {'over' if given > total else 'short of'}"
    return DoesNotAddUp(f"{subject} to {show(given, currency)}, which is {gap} the {show(total, currency)} total.")


def _paid(expense: Expense, total: int, currency: str) -> dict[str, Fraction]:
    if not expense.payers:
        return {ME: Fraction(total)}
    paid: dict[str, Fraction] = defaultdict(Fraction)
    for payer in expense.payers:
        paid[payer.person] += _part(payer.amount or Decimal(0), currency)
    given = int(sum(paid.values()))
    rest = [payer.person for payer in expense.payers if payer.amount is None]
    if given > total or (given < total and not rest):
        raise _mismatch("What was paid comes", given, total, currency)
    for person in rest:
        paid[person] += Fraction(total - given, len(rest))
    return {person: part for person, part in paid.items() if part}
