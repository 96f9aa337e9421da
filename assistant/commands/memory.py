"""Commands that tell memory something, or ask it."""

from assistant.commands.frozen import frozen


@frozen
class Remember:
    """Keep a statement that is neither an entry nor a rule, or a correction of an earlier one."""

    text: str
    explicit: bool = False  # The user asked for it to be remembered.
    shared: bool = False  # With the household.
    corrects: bool = False  # It is the telling just before, with a misheard word put right.


@frozen
class Recall:
    """Answer a question from what Quipu was told, or admit that it does not know."""

    question: str


@frozen
class Forget:
    """Erase a memory for good. With no subject, the one just told or recalled."""

    about: str = ""
    everywhere: bool = False  # The user has chosen to erase the words from entries, bills and all else too.
    undo: bool = False  # Only the last turn's telling goes, and what it replaced stands again.


@frozen
class Why:
    """Name the rules and facts behind an entry, or behind the last answer, and the words that taught them."""

    entry_id: str | None = None
