"""What "forget…" erases, and when it asks first."""

import re
from collections.abc import Sequence
from dataclasses import replace

from assistant.commands.context import CONFIRM, OpenQuestion
from assistant.commands.memory import Forget
from assistant.conversation.outcome import Outcome, Turn, asked, declined
from assistant.conversation.replies.memories import clause
from assistant.english import lexicon
from assistant.memory import forgetting, rows, sweep
from assistant.memory.records import Memory
from assistant.memory.working import latest_turns
from assistant.store.free_text import TURNS
from assistant.text import counted, listed, sentence

_ERASED_UNASKED = 3


def forget_everything(command: Forget, turn: Turn) -> Outcome:
    if not turn.confirmed:
        return _ask_first(forgetting.EVERYTHING, command, turn)
    forgetting.erase_everything(turn.change)
    return forgotten(
        "everything that was yours alone, apart from entries and bills", forgetting.what_remains(turn.change)
    )


def forget_subject(command: Forget, about: str, found: Sequence[Memory], turn: Turn) -> Outcome:
    """`found` has the memories that `about` means. With no `about`, they are those just spoken of."""
    change, agreed = turn.change, turn.confirmed or command.everywhere
    # Words that name a fact mean the fact, and not the rules or entries that happen to share them.
    told = [memory for memory in found if memory.topic not in ("entry", "habit", "insight")]
    if told and not command.everywhere:
        facts = [each for each in told if each.kind != "procedural"] or told
        return _forget_told(command, about, _with_the_name(about, facts) or facts, turn)
    mentions = forgetting.mentions_of(change, about)
    kept = [each for each in mentions if each.place is not TURNS]
    if kept:
        found = told  # An entry's episode also holds names and dates, which are no reason to erase its description.
    if not agreed and (kept or any(memory.topic == "entry" for memory in found) or len(found) > _ERASED_UNASKED):
        return _ask_first(sweep.tally(kept) or counted(len(found), "memory", "memories"), command, turn)
    if not (found or mentions):
        return Outcome("I have no memory of that. To take back an entry, say undo.", "declined", unrecorded=True)
    forgetting.erase_mentions(change, about, [memory.id for memory in found])
    return forgotten("that", forgetting.what_remains(change, about))


def undo_telling(spoken_of: Sequence[Memory], turn: Turn) -> Outcome:
    """What was known before the last turn is not lost with it."""
    change, last = turn.change, [each.id for each in latest_turns(turn.change, turn.channel, 1)]
    new = [each for each in spoken_of if [source.origin_id for source in rows.sources_of(change, each)] == last]
    if not new:
        return declined("I knew that already, so it stands. To erase it, tell me to forget it.")
    if restored := [earlier for each in new for earlier in forgetting.retract(change, each)]:
        return Outcome(
            sentence(f"Undone. As before, {listed(map(clause, restored))}"), used=tuple(m.id for m in restored)
        )
    return forgotten("that", forgetting.what_remains(change))


def forgotten(what: str, remains: str) -> Outcome:
    return Outcome(f"I've forgotten {what}" + (f". {remains}" if remains else ", for good."), unrecorded=True)


def _with_the_name(about: str, found: Sequence[Memory]) -> list[Memory]:
    """For a name that is also a word: to forget Mark is not to forget the mark on the wall."""
    both = about.isalpha() and about.istitle() and lexicon.is_ordinary(about.lower())
    return [each for each in found if both and re.search(rf"\b{about}\b", each.text)]


def _forget_told(command: Forget, about: str, doomed: Sequence[Memory], turn: Turn) -> Outcome:
    if not turn.confirmed and len(doomed) > _ERASED_UNASKED:
        # This turn names them, so it has to go when they do.
        question = _ask_first(counted(len(doomed), "memory", "memories"), command, turn)
        return replace(question, used=tuple(memory.id for memory in doomed))
    forgetting.erase(turn.change, [memory.id for memory in doomed])
    what = "that" if len(doomed) == 1 else f"{len(doomed):,} things about that"
    return forgotten(what, forgetting.what_remains(turn.change, about))


def _ask_first(what: str, command: Forget, turn: Turn) -> Outcome:
    text = f"That would erase {what} for good. The money stays. Shall I?"
    return asked(OpenQuestion(text, CONFIRM, turn.words, (command,)))
