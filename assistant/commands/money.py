"""Commands that move money. They hold what was said; the ledger does the sums."""

from datetime import date
from decimal import Decimal
from fractions import Fraction

from assistant.commands.frozen import frozen

ME = "me"
LOAN = "loan"  # The category of money lent, which is a debt but not spending.
CONVERSION = "conversion"  # The category of the two payments that move a debt to another currency.
FORGIVEN = "forgiven"  # In the description of a payment that lets a debt go.


@frozen
class Paid:
    """Who paid. Payers without an amount cover what is left, equally."""

    person: str
    amount: Decimal | None = None


@frozen
class Share:
    """One person's part of a bill: an exact amount, a percentage, or else a weight in what is left."""

    person: str
    exact: Decimal | None = None
    percent: Fraction | None = None
    weight: Decimal = Decimal(1)


@frozen
class Item:
    """Part of a bill that only these people share, equally. It comes off before the shares apply."""

    amount: Decimal
    people: tuple[str, ...]
    description: str = ""


@frozen
class Extra:
    """Tax, tip or a fee on top of the price, or a discount if negative, shared in proportion."""

    label: str
    amount: Decimal | None = None
    percent: Decimal | None = None


@frozen
class Rate:
    """Book the entry in another currency, at `rate` units of it for one unit of the currency paid."""

    currency: str
    rate: Fraction


@frozen
class Days:
    """Both ends included."""

    first: date
    last: date


@frozen
class Expense:
    """Record a bill, or a loan. Its price is `amount` times `count`, or else the sum of its parts."""

    description: str = ""
    amount: Decimal | None = None
    count: Decimal = Decimal(1)
    currency: str | None = None
    day: date | None = None
    payers: tuple[Paid, ...] = ()
    shares: tuple[Share, ...] = ()
    items: tuple[Item, ...] = ()
    extras: tuple[Extra, ...] = ()
    rate: Rate | None = None
    category: str | None = None
    group: str | None = None
    shaped_by: tuple[str, ...] = ()  # Ids of the rules and facts that filled in what the words left out.
    guests: tuple[str, ...] = ()  # Sharers whose part the other sharers divide equally.
    note: str = ""
    covers: Days | None = None  # The days that the bill is for, if it is split by the days that each was there.
    merchant: str = ""  # The shop, if the description is not that. Only searches go by it.


@frozen
class Payment:
    """Record money handed over. With no amount, it is `portion` of what the sender owes the receiver."""

    sender: str
    receiver: str
    amount: Decimal | None = None
    portion: Fraction = Fraction(1)
    currency: str | None = None
    day: date | None = None
    description: str = ""
    forgiven: bool = False  # The receiver lets the debt go, and no money moves.
    rate: Rate | None = None
    group: str | None = None
    shaped_by: tuple[str, ...] = ()
    also_for: tuple[str, ...] = ()  # Others whose debts it settles too, as in "for both of them".
    note: str = ""


@frozen
class SettleUp:
    """Record a payment of exactly what stands between two people, whichever way it runs."""

    person: str
    other: str = ME
    currency: str | None = None
    day: date | None = None


@frozen
class Refund:
    """Record money back on an expense, shared as it was. With no amount, it is `portion` of what is left of it."""

    entry_id: str
    amount: Decimal | None = None
    portion: Fraction = Fraction(1)
    currency: str | None = None
    day: date | None = None


@frozen
class Undo:
    """Reverse an entry. With no id, take back the last thing that the speaker recorded or corrected."""

    entry_id: str | None = None


@frozen
class Edit:
    """Reverse an entry and post its corrected form."""

    entry_id: str
    replacement: Expense | Payment | Refund
