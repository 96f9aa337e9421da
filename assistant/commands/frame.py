"""What words say, before anything is known about the household: acts, and slots that are spans of the words."""

import re
from collections.abc import Callable
from dataclasses import field, replace
from typing import Literal, Self, get_args

from assistant.commands.frozen import frozen

# tests/training/NOTATION.md says what each means. The reader's heads are in this order.
Act = Literal[
    "expense", "loan", "payment", "settle", "forgive", "refund", "again", "edit", "delete", "restore", "whatif",
    "rule", "limit", "alias", "instruct", "rules", "unrule",
    "who", "move", "nickname", "rename", "merge", "couple", "uncouple", "trip", "untrip", "close",
    "bill", "skip", "pause", "resume", "stop", "convert",
    "remind", "reminders", "dismiss", "budget", "budgets", "unbudget",
    "balance", "plan", "statement", "unpaid", "spending", "entries", "compare", "average", "summary", "turn",
    "explain", "people", "groups", "bills", "insights", "export", "share", "approvals", "approve", "deny",
    "fact", "recall", "forget", "why", "yes", "no", "answer", "hello", "thanks", "help", "request", "none",
]  # fmt: skip
Role = Literal[
    "payer", "sharer", "owes", "without", "person", "joins", "leaves",
    "amount", "each", "count", "part", "item", "paid", "extra", "less", "ratio", "ways",
    "currency", "into", "rate", "worth", "old",
    "thing", "date", "period", "every", "until", "solo", "same", "hedge", "which", "group", "label", "name",
    "note", "by",
]  # fmt: skip
ACTS: tuple[Act, ...] = get_args(Act)
ROLES: tuple[Role, ...] = get_args(Role)
UNMARKED: tuple[Act, ...] = (
    "fact",
    "recall",
    "why",
    "yes",
    "no",
    "hello",
    "thanks",
    "help",
    "request",
    "none",
    "instruct",
)
PEOPLE: tuple[Role, ...] = ("payer", "sharer", "owes", "without", "person", "joins", "leaves")


@frozen
class Slot:
    role: Role
    text: str
    start: int = -1  # In the turn's words. An answer's slot has no place there.
    link: int = 0  # Slots with the same link go together: a figure and its people, a pronoun and its name.


@frozen
class Frame:
    """One thing said. A turn may hold several."""

    act: Act
    words: str
    slots: tuple[Slot, ...] = ()
    start: int = 0

    def all(self, *roles: Role) -> tuple[Slot, ...]:
        return tuple(slot for slot in self.slots if slot.role in roles)

    def first(self, *roles: Role) -> Slot | None:
        return next(iter(self.all(*roles)), None)

    def text(self, *roles: Role) -> str:
        return slot.text if (slot := self.first(*roles)) else ""

    def linked(self, slot: Slot, *roles: Role) -> tuple[Slot, ...]:
        return tuple(other for other in self.all(*roles) if slot.link and other.link == slot.link and other != slot)

    def before(self, slot: Slot) -> str:
        """The frame's words up to a slot."""
        return self.words[: max(slot.start - self.start, 0)]

    def after(self, slot: Slot) -> str:
        return self.words[slot.start - self.start + len(slot.text) :] if slot.start >= self.start else ""

    def says(self, *words: str) -> bool:
        """For the small words that no slot marks, such as "still" and "each"."""
        return not set(words).isdisjoint(re.findall(r"\w+", self.words.lower()))

    def without(self, *roles: Role) -> Self:
        return replace(self, slots=tuple(slot for slot in self.slots if slot.role not in roles))

    def filled(self, *slots: Slot) -> Self:
        return replace(self, slots=(*self.slots, *slots))

    def recast(self, old: Role, new: Role) -> Self:
        return replace(self, slots=tuple(replace(s, role=new) if s.role == old else s for s in self.slots))


@frozen
class Rival:
    """Another reading of the same words, which differs from the best in one decision."""

    frames: tuple[Frame, ...]
    probability: float
    rivals: Callable[[], tuple["Rival", ...]] = field(default=tuple, compare=False)  # Its own, made only if asked for.


@frozen
class Reading:
    frames: tuple[Frame, ...]
    rivals: tuple[Rival, ...] = ()  # The likeliest first.
