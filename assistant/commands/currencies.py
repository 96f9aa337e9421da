"""Commands that take money from one currency to another."""

from datetime import date
from fractions import Fraction
from typing import Self

from assistant.commands.frozen import frozen


@frozen
class Quote:
    """One unit of `currency` is `rate` units of `into`."""

    currency: str
    into: str
    rate: Fraction
    published: date | None = None  # The day of a reference rate. One that the user gave has none.

    def inverse(self) -> Self:
        return type(self)(self.into, self.currency, 1 / self.rate, self.published)


@frozen
class Exchange:
    """The currency to put figures in. Without a quote, a trip's own rate holds, and else the reference rate."""

    currency: str
    quotes: tuple[Quote, ...] = ()


@frozen
class Convert:
    """Turn the open debts in `currency` (or in every other) into debts in another: a trip's, or everyone's."""

    into: Exchange
    currency: str | None = None
    group: str | None = None
    people: tuple[str, ...] = ()  # Only one person's debts, or only what stands between two.
    day: date | None = None  # Whose reference rate to offer. The entries are dated today.


@frozen
class KeepRate:
    """Keep a rate for a trip, to show and convert its figures at. It posts nothing."""

    group: str
    quote: Quote
