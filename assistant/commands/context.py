"""What is known when words are read: plain data, gathered from the database beforehand."""

from collections.abc import Mapping
from dataclasses import field
from datetime import date, datetime
from decimal import Decimal
from typing import TYPE_CHECKING, Any

from assistant.commands.frozen import frozen
from assistant.commands.household import Repeat
from assistant.commands.money import Expense, Payment, Refund
from assistant.commands.rules import Rule

if TYPE_CHECKING:
    from assistant.commands import Command


@frozen
class Hearing:
    """A recogniser's doubts about words that were spoken."""

    unsure_words: frozenset[str] = frozenset()  # In lower case.
    alternatives: tuple[str, ...] = ()  # Whole transcripts that it found nearly as likely.
    disputed_words: frozenset[str] = frozenset()  # As `unsure_words`. Quipu's own recognisers leave it empty.


@frozen
class KnownPerson:
    name: str
    nicknames: tuple[str, ...] = ()


@frozen
class Membership:
    person: str
    joined: date | None = None
    left: date | None = None  # The first day on which they are no longer a member.
    succeeds: str | None = None  # Whose part they took over.


@frozen
class Label:
    """A fact that lets a word stand for people. `people` leaves out the speaker."""

    fact_id: str
    label: str
    people: tuple[str, ...]
    members: tuple[Membership, ...] = ()  # With the speaker, and only once somebody has come or gone.


@frozen
class KnownGroup:
    name: str
    members: tuple[Membership, ...] = ()
    currency: str | None = None
    closed: bool = False

    def members_on(self, day: date) -> tuple[str, ...]:
        present = (m.person for m in self.members if (m.joined or date.min) <= day < (m.left or date.max))
        return tuple(dict.fromkeys(present))


@frozen
class KnownRule:
    id: str
    rule: Rule
    taught: Rule | None = None  # As it was taught, where `rule` has followed people's moves.
    undecided: bool = False  # Moves have left its parts open, and `rule` only says who is there.


@frozen
class PastEntry:
    """An entry that still stands. `command` would post it again, with its date and currency filled in."""

    id: str
    kind: str
    day: date
    description: str
    category: str | None
    currency: str
    amount: Decimal
    paid: Mapping[str, Decimal]
    shares: Mapping[str, Decimal]
    command: Expense | Payment | Refund


@frozen
class PastTurn:
    words: str
    reply: str
    status: str
    at: datetime
    commands: tuple["Command", ...] = ()
    entry_ids: tuple[str, ...] = ()


@frozen
class Debt:
    debtor: str
    creditor: str
    currency: str
    amount: Decimal


@frozen
class OpenQuestion:
    """The kinds that the conversation asks are below; any other is the resolver's own, with its `state`."""

    text: str
    kind: str
    words: str = ""  # What the user said that led to it.
    commands: tuple["Command", ...] = ()  # What it is holding back.
    state: dict[str, Any] = field(default_factory=dict)


CONFIRM = "confirm"  # Yes or no to `commands`: a threshold, a repeated entry.
OFFER = "offer"  # Yes or no to `commands` that Quipu suggested in passing.
PARTS = "parts"  # The figures in `commands` do not add up.
RATE = "rate"  # `commands` need a rate between `state["currency"]` and `state["into"]`. A yes takes the one offered.
NEW_PARTS = "new_parts"  # Of the bill or rule `state["subject"]`, from `state["day"]`. A yes is to `commands`.
SPELLING = "spelling"  # The resolver's, about a new name that was not clearly heard.
CHOICE = "choice"  # One of `state["options"]`, a label each, picks the command at the same place in `commands`.


@frozen
class Context:
    today: date
    now: datetime | None = None  # When the words were said, in the user's time zone.
    currency: str = "USD"
    locale: str = "en_US"
    own_names: tuple[str, ...] = ()  # What others call the speaker.
    people: tuple[KnownPerson, ...] = ()  # Not the speaker.
    labels: tuple[Label, ...] = ()
    groups: tuple[KnownGroup, ...] = ()
    current_group: KnownGroup | None = None
    rules: tuple[KnownRule, ...] = ()  # Oldest first.
    entries: tuple[PastEntry, ...] = ()  # The latest, and older ones that the words recall. Newest first.
    debts: tuple[Debt, ...] = ()
    turns: tuple[PastTurn, ...] = ()  # On this channel. Newest first.
    facts: tuple[str, ...] = ()  # The text of the facts that the words recall.
    question: OpenQuestion | None = None
    approvals_waiting: int = 0
    hearing: Hearing | None = None  # None for typed words.
    bills: tuple[Repeat, ...] = ()  # The recurring ones, each from the day on which it is next due.
    couples: tuple[tuple[str, ...], ...] = ()  # People who settle as one.
    spelled_by_ear: tuple[str, ...] = ()  # People whose names the user has said, and never typed.
    day_just_said: date | None = None  # Of the latest entry or move earlier in this turn.
