"""Commands about people, groups and bills that come round again."""

from datetime import date
from typing import Literal

from assistant.commands.bills import ChangeBill
from assistant.commands.frozen import frozen
from assistant.commands.money import Days, Expense
from assistant.commands.rules import Follows

HOME = "roommates"
Unit = Literal["day", "week", "month", "year"]


@frozen
class NamePeople:
    """Say who a label stands for: "roommates" are Sam and Priya; "sister" is Lena. It is kept as a fact."""

    label: str
    people: tuple[str, ...]
    change: Literal["set", "add", "remove"] = "set"


@frozen
class AddPerson:
    """Make a name known, so that it is no longer taken for a similar one."""

    person: str


@frozen
class Nickname:
    """Give a person another name, or remember a spelling that turned out to mean them."""

    person: str
    nickname: str


@frozen
class Rename:
    """Change a person's name."""

    person: str
    name: str


@frozen
class Merge:
    """Two names were one person all along."""

    person: str
    into: str


@frozen
class SetGroup:
    """Start or change a group or trip. The speaker is a member of any that they start."""

    name: str
    joining: tuple[str, ...] = ()
    leaving: tuple[str, ...] = ()
    day: date | None = None
    currency: str | None = None
    switch: bool = False  # Make it the current group, which "we" then means.


@frozen
class LeaveGroup:
    """Stop using a group (the current one, if unnamed), and with `close`, end it."""

    name: str | None = None
    close: bool = False


@frozen
class Move:
    """People move in or out, or join or leave a group, on a day past or future. It belongs to those arriving."""

    joining: tuple[str, ...] = ()
    leaving: tuple[str, ...] = ()
    day: date | None = None
    circle: str = HOME  # A label or a group's name.
    takes_over: bool = False  # Each who joins takes the part of the leaver at the same place.


@frozen
class CancelMove:
    """Take back the latest arrival or departure of each of these people."""

    people: tuple[str, ...]
    circle: str = HOME


@frozen
class Repeat:
    """Post a bill on each due date, from `first_due` on."""

    expense: Expense
    first_due: date
    unit: Unit = "month"
    every: int = 1
    day_of_month: int | None = None  # 31 means each month's last day. The default is that of `first_due`.
    until: date | None = None
    payments: int | None = None  # How many in all. A skipped date is not one of them.
    weekdays: tuple[int, ...] = ()  # For a daily bill: only on these, from 0 for Monday.
    days_of_month: tuple[int, ...] = ()  # For a daily bill: only on these.
    breaks: tuple[Days, ...] = ()  # Due dates in these are skipped. A pause with no end lasts to `date.max`.
    changes: tuple[ChangeBill, ...] = ()  # In the order told.
    follows: Follows | None = None


@frozen
class KeptBill:
    """A recurring bill as it stood."""

    id: str
    repeat: Repeat
    times_due: int


@frozen
class RestoreBills:
    """Put back recurring bills that were stopped, and the entries that were removed with them."""

    bills: tuple[KeptBill, ...]
    reversal_ids: tuple[str, ...] = ()


@frozen
class StopRepeating:
    """Stop a recurring bill, now or after a day."""

    subject: str = ""
    category: str | None = None
    after: date | None = None
    inverse: RestoreBills | None = None  # Filled in once it is done, since a stopped bill is kept nowhere else.
