"""Puts memories, and where they came from, into sentences."""

import re
from collections.abc import Sequence
from datetime import date

from assistant.commands.money import ME
from assistant.conversation.replies.wording import day_name
from assistant.memory.explaining import Reason
from assistant.memory.facts.asides import gives_an_order, interrupted
from assistant.memory.facts.retelling import to_you, with_digits
from assistant.memory.facts.statements import has_phrase, is_name, without_asides
from assistant.memory.facts.words import GRAMMAR, listed
from assistant.memory.records import CONSOLIDATION, USER, Conflict, Memory, Source
from assistant.memory.semantic import Written
from assistant.text import counted, sentence

_TITLES = {"mr", "mrs", "ms", "miss", "prof", "quipu"}


def clause(memory: Memory) -> str:
    """As part of a sentence that is said to the user. In a note or a transcript, "I" may be anybody."""
    before, _, after = interrupted(without_asides(memory.words))
    said = _in_a_sentence(with_digits(before + after), own=memory.topic not in ("note", "transcript"))
    return f"{said} (about {_in_a_sentence(memory.about, own=True)})" if memory.about else said


def _in_a_sentence(text: str, *, own: bool) -> str:
    if own and to_you(text) != text and (re.search(r"\byour?\b", text, re.IGNORECASE) or gives_an_order(text)):
        return f"“{text}”"  # Retold, "I'm telling you" would be "you're telling you".
    text = to_you(text) if own else text
    first = re.split(r"\W", text)[0]
    return (
        text[:1].lower() + text[1:]
        if first.lower() in listed(*GRAMMAR) - _TITLES and first != "I" and not is_name(first)
        else text
    )


def what_was_kept(written: Sequence[Written]) -> str:
    outcomes = {each.outcome for each in written}
    opening = "Updated" if "replaced" in outcomes else "Yes, I have that" if outcomes == {"confirmed"} else "Got it"
    ended = {old.id for each in written if each.outcome == "replaced" for old in each.others}
    in_force = dict.fromkeys(clause(each.memory) for each in written if each.memory.id not in ended)
    said = sentence(f"{opening}: {'; '.join(in_force)}")
    if any(old.shared and not each.memory.shared for each in written for old in each.others):
        return f"{said} The household still has the old version: start with “tell everyone” to change theirs."
    return said


def as_answer(memory: Memory, today: date) -> str:
    said = clause(memory)
    if memory.valid_to and not has_phrase(memory.text, "bygone"):
        if memory.valid_to == memory.valid_from:
            return sentence(f"Earlier I had: {said}")
        if memory.valid_to > memory.learned_at:
            return sentence(f"Until {day_name(memory.valid_to.date(), today)}, I had: {said}")
    if memory.learned_at.date() != today and has_phrase(said, "relative"):
        return sentence(f"On {day_name(memory.learned_at.date(), today)} {who_said(memory)}: {said}")
    heard = memory.topic in ("fact", "note", "transcript") and memory.source != USER
    if not heard and memory.topic != "mention":
        return sentence(said)
    told = f"{who_said(memory)}: {said}"
    # A file keeps its own spelling: "notes.md", not "Notes.md".
    return told[0] + sentence(told)[1:] if memory.source.startswith("import:") else sentence(told)


def as_closest(memories: Sequence[Memory], today: date, *, untold: bool, changed: bool) -> str:
    quoted = (" Later: " if changed else " Or: ").join(_quoted(as_answer(memory, today)) for memory in memories)
    opening = "I wasn't told that" if untold else "I'm not sure"
    return f"{opening}. The closest I have is: {quoted}"


def _quoted(said: str) -> str:
    return said if said.startswith("“") else f"“{said}”"


def as_versions(memories: Sequence[Memory], today: date) -> str:
    told = (f"On {day_name(each.learned_at.date(), today)} {who_said(each)}: {clause(each)}" for each in memories)
    return " ".join(["That may have changed.", *map(sentence, told)])


def two_versions(conflict: Conflict) -> str:
    older, newer = (f"{who_said(side)} that {clause(side)}" for side in (conflict.older, conflict.newer))
    return f"I have two versions: {older}, but {newer}. Which is right?"


def who_said(told: Memory | Source) -> str:
    if told.source == CONSOLIDATION:
        return "I gathered"
    if told.source == USER:
        return f"{'you' if told.told_by == ME else told.told_by} told me"
    return f"{told.source.partition(':')[2] or told.source} says"


def because(reason: Reason, today: date) -> str:
    memory, sources = reason.memory, reason.sources
    if memory.topic == "habit":
        return f"I worked that out from {counted(len(sources), 'entry', 'entries')}, such as {sources[-1].quote}."
    when, quote = (sources[0].said_at, sources[0].quote) if sources else (memory.learned_at, memory.text)
    said = f"On {day_name(when.date(), today)} {who_said(sources[0] if sources else memory)}: “{quote}”."
    if len(sources) > 1:
        said += f" I have heard it {counted(len(sources), 'time')}."
    for earlier in reason.earlier[-1:]:
        said += f" That replaced “{earlier.text}”, from {day_name(earlier.learned_at.date(), today)}."
    return said
