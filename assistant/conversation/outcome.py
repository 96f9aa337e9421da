"""What a command's handler is given, and what it gives back."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

from assistant.commands import Command
from assistant.commands.context import Context, OpenQuestion
from assistant.ledger.entries import Entry
from assistant.memory.records import Recalled
from assistant.store.change import Change

Status = Literal["done", "asked", "declined"]


@dataclass(frozen=True)
class Turn:
    change: Change
    words: str  # After a "yes", the words that led to the question.
    channel: str
    context: Context
    recalled: tuple[Recalled, ...] = ()
    confirmed: bool = False  # The user has said yes to these very commands.
    commands: tuple[Command, ...] = ()  # All that the turn does, for a handler that can answer for several at once.
    caught_up: "Outcome | None" = None  # Bills that were posted before the words were understood.


@dataclass(frozen=True)
class Outcome:
    """Unless its status is "done", everything that the turn's commands wrote is rolled back."""

    reply: str
    status: Status = "done"
    entries: list[Entry] = field(default_factory=list)
    question: OpenQuestion | None = None  # With "done", an offer that the user may ignore.
    used: tuple[str, ...] = ()  # Ids of the memories that it wrote, or that the reply rests on.
    unrecorded: bool = False  # The words name something erased, so the turn is kept without them or its reply.
    after_commit: Callable[[], str] | None = None  # Slow or remote work. What it returns takes the place of `reply`.
    footnote: str = ""  # Ends the turn's reply, once however many of its commands have the same.
    attachment: Callable[[], str] | None = None  # Text to copy, which is not spoken or kept. Called last of all.
    kept_as: tuple[tuple[Command, Command], ...] = ()  # A command, and the fuller form in which the turn stores it.


Dispatch = Callable[[Command, Turn], Outcome]  # For a handler that carries out other commands.


def declined(reply: str) -> Outcome:
    return Outcome(reply, "declined")


def asked(question: OpenQuestion) -> Outcome:
    return Outcome(question.text, "asked", question=question)
