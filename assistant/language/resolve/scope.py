"""What the resolver works with, and its two ways of stopping: a question and a refusal."""

from collections.abc import Mapping, Sequence
from dataclasses import field

from assistant.commands import Command
from assistant.commands.context import Context
from assistant.commands.dialogue import Ask
from assistant.commands.frame import Frame, Role, Slot
from assistant.commands.frozen import frozen
from assistant.commands.questions import Option, Question, Request

Commands = tuple[Command, ...]
YES, NO = "yes", "no"


class Doubt(Exception):
    """Raised by whichever step cannot go on. Once it is answered, the request is resolved again from the start."""

    def __init__(
        self,
        text: str,
        key: str,
        *,
        options: Sequence[Option] = (),
        yes_no: bool = False,
        wants: Role | None = None,
        suggested: Sequence[Slot] = (),
        instead_of: Slot | None = None,
    ) -> None:
        super().__init__(text)
        self.text, self.key, self.options, self.yes_no = text, key, tuple(options), yes_no
        self.wants, self.suggested, self.instead_of = wants, tuple(suggested), instead_of

    def ask(self, request: Request, place: int = 0) -> Ask:
        question = Question(
            request,
            self.key,
            place=place,
            options=self.options,
            yes_no=self.yes_no,
            wants=self.wants,
            suggested=self.suggested,
            instead_of=self.instead_of,
        )
        return asking(self.text, question)


class Refusal(Exception):
    """The words were understood and cannot be carried out. Its message says why."""


def asking(text: str, question: Question) -> Ask:
    return Ask(text, question.key.partition(":")[0], {"question": question})


def missing(role: Role, text: str, instead_of: Slot | None = None) -> Doubt:
    return Doubt(text, role, wants=role, instead_of=instead_of)


@frozen
class Scope:
    context: Context
    words: str = ""  # The whole turn.
    frames: tuple[Frame, ...] = ()
    decided: Mapping[str, str] = field(default_factory=dict)

    def choose(self, key: str, text: str, options: Sequence[Option], *, yes_no: bool = False) -> str:
        """The value of the option that the user picked, after asking if they have not."""
        if key not in self.decided:
            raise Doubt(text, key, options=options, yes_no=yes_no)
        return self.decided[key]

    def agrees(self, key: str, text: str, *, yes: str = "", no: str = "", learned: Commands = ()) -> bool:
        """`yes` and `no` are other words that give each answer."""
        return self.choose(key, text, [Option(yes, YES, learned), Option(no, NO)], yes_no=True) == YES

    def confirm(self, key: str, text: str) -> None:
        """Go on only after a yes."""
        self.choose(key, text, [Option("")], yes_no=True)
