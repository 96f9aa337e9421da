"""A typed question: what is being resolved, what it lacks, and the options. An answer fills the gap."""

from dataclasses import field, replace
from typing import Any, Self

from assistant.commands.frame import Frame, Role, Slot
from assistant.commands.frozen import frozen


@frozen
class Request:
    """What the resolver works on: the frames of a turn, or the commands of a model, a form or a statement's row."""

    words: str
    frames: tuple[Frame, ...] = ()
    given: tuple[Any, ...] = ()  # Commands.
    decided: dict[str, str] = field(default_factory=dict)  # What earlier answers have settled, by key.
    learned: tuple[Any, ...] = ()  # Commands that keep those answers, so that nothing is asked twice.
    amount_doubted: bool = False  # By the recogniser.

    def with_decision(self, key: str, value: str, *learned: object) -> Self:
        return replace(self, decided={**self.decided, key: value}, learned=(*self.learned, *learned))


@frozen
class Option:
    label: str  # An answer picks it by these words.
    value: str = "yes"
    learned: tuple[Any, ...] = ()
    frames: tuple[Frame, ...] = ()  # Another reading, which takes the place of the request's.


@frozen
class Question:
    """A closed question has `options`, and settles `key`. An open one `wants` a slot."""

    request: Request
    key: str
    place: int = 0  # Of the frame or command that it is about.
    options: tuple[Option, ...] = ()
    yes_no: bool = False  # Yes picks the first option. No picks the second, or drops the request.
    wants: Role | None = None
    suggested: tuple[Slot, ...] = ()  # What a yes fills it with.
    instead_of: Slot | None = None  # The doubted slot, which the answer replaces.
