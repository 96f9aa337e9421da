"""How long a silence ends a turn, by what was said and how it sounded."""

import re
from enum import Enum, auto

from assistant.commands.context import Hearing
from assistant.conversation.outcome import Outcome
from assistant.language.reader.model import read
from assistant.language.understanding import Read, unfinished


class Ending(Enum):
    CLEAR = auto()  # Whole, and carried out with no doubt.
    ORDINARY = auto()
    LACKING = auto()  # "I paid twenty", or a voice that has not come to rest.
    TRAILING = auto()  # "I paid twenty for…"


_EXTRA_SECONDS = {Ending.LACKING: 0.5, Ending.TRAILING: 1.6}
# A clear turn's reply begins this long before the turn ends. A third of it goes on the way through the devices.
EARLY_SECONDS = 0.35
# The voice is judged this long before the turn ends. Any sooner, it would slow recognition on two cores.
JUDGED_SECONDS = 0.2


def ending_of(words: str, hearing: Hearing, outcome: Outcome | None, read: Read = read) -> Ending:
    """`outcome` is what committing the words would do, if that is known."""
    if unfinished(words):
        return Ending.TRAILING
    last = read(words).frames[-1:]
    lacks = any(
        frame.act == "expense" and not (frame.first("thing") and frame.first("amount", "each")) for frame in last
    )
    if lacks or re.search(r"(?:,|\.\.|…|-)$", words):  # So Whisper writes a voice that breaks off.
        return Ending.LACKING
    return Ending.CLEAR if outcome and outcome.status == "done" and not hearing.alternatives else Ending.ORDINARY


def seconds_to_end(ending: Ending, silence_ms: int) -> float:
    return silence_ms / 1000 + _EXTRA_SECONDS.get(ending, 0)
