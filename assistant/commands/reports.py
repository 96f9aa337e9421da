"""Commands that ask about the ledger, and post nothing."""

from datetime import date
from typing import Literal

from assistant.commands.currencies import Exchange
from assistant.commands.frozen import frozen
from assistant.commands.money import ME, Expense
from assistant.commands.reminders import Unit

Pick = Literal["latest", "earliest", "largest", "smallest", "all"]


@frozen
class Search:
    """Which entries are meant. Given both a subject and a category, an entry may match either."""

    subject: str = ""
    category: str | None = None
    start: date | None = None
    end: date | None = None  # Inclusive.
    person: str | None = None  # Only entries that this person is part of.
    group: str | None = None
    currency: str | None = None
    apart_from: tuple[str, ...] = ()  # Subjects and groups to leave out.
    merchant: str = ""  # Only entries at this shop.


@frozen
class ShowBalance:
    """What `person` owes and is owed: by `other` alone if given, else by everyone, largest first."""

    person: str = ME
    other: str | None = None
    into: Exchange | None = None


@frozen
class ShowPlan:
    """Who pays whom, in the fewest transfers, for everyone to be square."""

    group: str | None = None
    into: Exchange | None = None


@frozen
class ShowStatement:
    """The entries behind what stands between two people."""

    person: str
    other: str = ME


@frozen
class Explain:
    """Say how these people's shares of an entry were worked out, or with none named, everyone's."""

    entry_id: str
    people: tuple[str, ...] = ()


@frozen
class ShowUnpaid:
    """Who has not yet paid their share of the latest such bill, or with no subject, of the recurring bills."""

    search: Search = Search()


@frozen
class ShowSpending:
    """A person's share of the matching bills, with what they paid out. With `person` None, the bills' total."""

    search: Search = Search()
    person: str | None = ME
    by: Literal["category", "person", "month", "group"] | None = None
    into: Exchange | None = None


@frozen
class ShowEntries:
    """Read back matching entries, with amount, date, payer and shares."""

    search: Search = Search()
    pick: Pick = "latest"
    kind: Literal["expense", "payment", "refund"] | None = None
    count: int | None = None  # With "all", only so many of the latest.
    payer: str | None = None


@frozen
class ShowSummary:
    """Sum up a month or a trip: the total, the speaker's share, and what it went on."""

    search: Search = Search()
    into: Exchange | None = None


@frozen
class Compare:
    """Set a person's share of spending in each search side by side. With `person` None, the totals."""

    searches: tuple[Search, ...]
    person: str | None = ME
    into: Exchange | None = None


@frozen
class ShowAverage:
    """A person's share of the matching bills for each `unit` of time, or with none, for each bill."""

    search: Search = Search()
    person: str | None = ME
    unit: Unit | None = None
    into: Exchange | None = None


@frozen
class ShowTurn:
    """Whose turn it is to pay, among these people or else those who share such bills."""

    search: Search = Search()
    people: tuple[str, ...] = ()


@frozen
class WhatIf:
    """Work out the shares of a bill without recording it."""

    expense: Expense


@frozen
class ShowList:
    """List what Quipu keeps of one kind."""

    of: Literal["people", "groups", "bills", "insights"]


@frozen
class Export:
    """Write matching entries as CSV to the configured S3 bucket, or to a file in Quipu's folder."""

    search: Search = Search()
    to: Literal["s3", "file"] = "s3"


@frozen
class WriteUp:
    """Write what is owed as a message or a page, for some people, a group, or with neither everyone."""

    people: tuple[str, ...] = ()
    group: str | None = None
    to: Literal["text", "file", "s3"] = "text"
