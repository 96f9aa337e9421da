"""Commands that steer the conversation itself."""

from dataclasses import field
from typing import Any

from assistant.commands.frozen import frozen


@frozen
class Ask:
    """Post nothing, and put a question. `state` is what the asker needs to make sense of the answer.

    Commands in `state["held"]` become the question's own, which a yes carries out.
    """

    text: str
    kind: str
    state: dict[str, Any] = field(default_factory=dict)


@frozen
class Confirm:
    """Yes: carry out the commands that the open question was holding."""


@frozen
class Cancel:
    """No, or never mind: drop the open question."""


@frozen
class Say:
    """Just reply: to a greeting, to thanks, to a request for help."""

    text: str


@frozen
class Decline:
    """Post nothing, and say why. With `puzzled`, the words were not followed, and a language model may try."""

    text: str
    puzzled: bool = True


@frozen
class Decide:
    """Approve or deny what an agent proposed. With no id, the one request that is waiting."""

    approve: bool
    request_id: str | None = None
    edit: str = ""  # The user's correction, or a whole new sentence.
    reason: str = ""  # Why not.
    place: int | None = None  # Instead of an id: 2 for "the second one" of those waiting, and -1 for the last.


@frozen
class ShowApprovals:
    """Read back what agents have proposed and are waiting on."""
