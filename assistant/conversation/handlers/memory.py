"""Remembering, answering, forgetting and explaining."""

import re
from collections.abc import Sequence
from dataclasses import replace

from assistant.commands.context import CHOICE, CONFIRM, OpenQuestion
from assistant.commands.household import NamePeople
from assistant.commands.memory import Forget, Recall, Remember, Why
from assistant.commands.money import ME
from assistant.conversation.outcome import Outcome, Turn, asked, carry_out, declined
from assistant.conversation.wording import day_name, summary
from assistant.language.facts.claims import read_claim
from assistant.language.facts.clauses import Clause, clauses_of, person_in
from assistant.language.facts.questions import read_question
from assistant.language.facts.relating import is_bare
from assistant.language.facts.retelling import to_you, with_capitals
from assistant.language.facts.words import content, words_of
from assistant.language.facts.worth import is_chatter, is_fact
from assistant.ledger.entries import entry_by_id
from assistant.memory import rows
from assistant.memory.answers import answer
from assistant.memory.conflicts import open_conflicts, resolve
from assistant.memory.episodes import record_episode
from assistant.memory.explaining import Reason, reason_for, reasons_for_entry, used_by_turn
from assistant.memory.facts import STATED, Written, keep, relations
from assistant.memory.forgetting import erase, erase_everything, memories_about
from assistant.memory.history import latest
from assistant.memory.naming import name_people
from assistant.memory.records import CONSOLIDATION, USER, Conflict, Memory, Source
from assistant.memory.upkeep import restore
from assistant.memory.working import latest_turns
from assistant.text import counted, one_line, sentence

_MOST_SPOKEN = 8
_ERASED_UNASKED = 3
_EVERYTHING = re.compile(
    r"(everything|all|it all|all of it|all (my )?memories)( (you know|i('ve| have)? told you))?( about me)?",
    re.IGNORECASE,
)


@carry_out.register
def _remember(command: Remember, turn: Turn) -> Outcome:
    change, recent = turn.change, _just_spoken_of(turn)
    text = with_capitals(one_line(command.text), [person.name for person in turn.context.people])
    clauses = clauses_of(text, _person_in_mind(turn, recent))
    recent_ids = [memory.id for memory in recent]
    written: list[Written] = []
    mentioned: list[Clause] = []
    for clause in clauses:
        corrects = (
            (is_bare(clause) or clause.changed)
            and not is_fact(clause.claim)
            and bool(relations(change, clause, recent_ids))
        )
        if corrects or is_fact(clause.claim) or (command.explicit and len(clauses) == 1):
            telling = rows.Telling(quote=clause.quote, confidence=1.0 if command.explicit else STATED)
            written.append(
                keep(change, clause, telling, shared=command.shared, pinned=command.explicit, recent=recent_ids)
            )
        elif is_bare(clause) and not written and (clause.mistaken or clause.changed) and clause.claim.gives:
            return declined("I'm not sure what that corrects. Say it in full, such as: the door code is 9082 now.")
        elif not is_chatter(clause.claim):
            mentioned.append(clause)
    if not written and not mentioned:
        return declined("I didn't hear anything to record in that.")
    used = [each.memory.id for each in written]
    if mentioned:
        used.append(record_episode(change, text, topic="mention", shared=command.shared))
    return replace(_read_back(written, turn, command), used=tuple(used))


@carry_out.register
def _name_people(command: NamePeople, turn: Turn) -> Outcome:
    written = name_people(turn.change, command, turn.words)
    return Outcome(f"Got it: {to_you(written.memory.text)}.", used=(written.memory.id,))


@carry_out.register
def _recall(command: Recall, turn: Turn) -> Outcome:
    recent = _just_spoken_of(turn)
    thing = next((claim.said(claim.subject) for memory in recent if (claim := read_claim(memory.text)).subject), "")
    text = with_capitals(command.question, [person.name for person in turn.context.people])
    found = answer(turn.change, read_question(text, _person_in_mind(turn, recent), thing))
    if not found.memories:
        return declined("I don't know. Tell me, and I'll remember it.")
    for memory in found.memories:
        if memory.archived:
            restore(turn.change, memory.id)
    if found.conflict:
        return _which_is_right(found.conflict, turn)
    spoken = found.memories[:_MOST_SPOKEN]
    said = [_as_it_was(memory, turn) if memory.state != "current" else _as_it_is(memory, turn) for memory in spoken]
    if more := len(found.memories) - len(spoken):
        said.append(f"I know {counted(more, 'more thing')} about that.")
    return Outcome(" ".join(said), used=tuple(memory.id for memory in spoken))


@carry_out.register
def _forget(command: Forget, turn: Turn) -> Outcome:
    change, about = turn.change, one_line(command.about).strip(".!")
    if _EVERYTHING.fullmatch(about):
        if not turn.confirmed:
            return _confirm_first(
                "Erase all your private memories and conversations for good? The money stays.", command, turn
            )
        erase_everything(change)
        return Outcome("I've forgotten everything that was yours alone.", unrecorded=True)
    doomed = (
        memories_about(change, about)
        if words_of(about) and about.lower() not in ("that", "it", "this")
        else _just_spoken_of(turn)
    )
    told = [memory for memory in doomed if memory.topic != "entry"]
    doomed = [memory for memory in told if memory.kind != "procedural"] or told or doomed
    if not doomed:
        return replace(
            declined("I have no memory of that to forget. To take back an entry, say undo."), unrecorded=True
        )
    if not turn.confirmed and about and (not told or len(doomed) > _ERASED_UNASKED):
        what = (
            counted(len(doomed), "memory", "memories")
            if told
            else f"the description of {counted(len(doomed), 'entry', 'entries')}"
        )
        return _confirm_first(
            f"That would erase {what} for good{'' if told else ', and leave the money'}. Shall I?", command, turn
        )
    erase(change, [memory.id for memory in doomed])
    return Outcome(
        "I've forgotten that, for good."
        if len(doomed) == 1
        else f"I've forgotten {len(doomed):,} things about that, for good.",
        unrecorded=True,
    )


@carry_out.register
def _why(command: Why, turn: Turn) -> Outcome:
    change = turn.change
    last = next(
        (
            each
            for each in latest_turns(change, turn.channel, 5)
            if each.status == "done" and not any(isinstance(c, Why) for c in each.commands)
        ),
        None,
    )
    if entry_id := command.entry_id or (last and last.entry_ids and last.entry_ids[-1]):
        entry = entry_by_id(change, entry_id)
        reasons = reasons_for_entry(change, entry)
        opening = sentence(summary(entry, change.today))
        if not reasons:
            return Outcome(f"{opening} That is as it was told to me: no rule or fact that I still have shaped it.")
    else:
        opening, reasons = (
            "",
            [reason_for(change, memory) for memory in (used_by_turn(change, last.id) if last else ())],
        )
        if not reasons:
            return declined("My last reply rested on no rule or fact.")
    said = [_because(reason, turn) for reason in reasons[:_MOST_SPOKEN]]
    used = [each.id for reason in reasons for each in (reason.memory, *reason.earlier[-1:])]
    return Outcome(" ".join([opening, *said]).strip(), used=tuple(used))


def _just_spoken_of(turn: Turn) -> list[Memory]:
    """What the last turn on this channel told or answered. A word of thanks in between does not count."""
    for past in latest_turns(turn.change, turn.channel, 3):
        if past.entry_ids or not past.words:
            break
        if used := used_by_turn(turn.change, past.id):
            return list({head.id: head for head in (latest(turn.change, memory) for memory in used)}.values())
        if any(isinstance(command, Recall | Remember) for command in past.commands):
            break
    return []


def _person_in_mind(turn: Turn, recent: Sequence[Memory]) -> str:
    said = [memory.text for memory in recent] + [past.words for past in turn.context.turns[:1]]
    return next(filter(None, map(person_in, said)), "")


def _read_back(written: Sequence[Written], turn: Turn, command: Remember) -> Outcome:
    if not written:
        return Outcome("Noted.")
    ids = {each.memory.id for each in written}
    conflict = next((each for each in open_conflicts(turn.change) if ids & {each.older.id, each.newer.id}), None)
    if conflict and written[0].outcome == "confirmed":  # Saying it again, knowing of the other, settles it.
        resolve(turn.change, next(iter(ids & {conflict.older.id, conflict.newer.id})))
        return Outcome(f"Settled: {_plain(written[0].memory)}.")
    if conflict:
        return _which_is_right(conflict, turn)
    outcomes = {each.outcome for each in written}
    opening = "Updated" if "replaced" in outcomes else "Yes, I have that" if outcomes == {"confirmed"} else "Got it"
    reply = sentence(f"{opening}: {'; '.join(_plain(each.memory) for each in written)}")
    if command.shared:
        reply += " Everyone in the household can ask me."
    elif any(old.shared for each in written for old in each.others):
        reply += " The household still has the old version: start with “tell everyone” to change theirs."
    return Outcome(reply)


def _which_is_right(conflict: Conflict, turn: Turn) -> Outcome:
    sides = conflict.older, conflict.newer
    told = [f"{_who_said(side, turn)} that {_plain(side)}" for side in sides]
    text = f"I have two versions: {told[0]}, but {told[1]}. Which is right?"
    values = [claim.said(content(claim.value)) for side in sides for claim in [read_claim(side.text)]]
    options = values if all(values) and values[0] != values[1] else ["first", "second"]
    choices = tuple(Remember(side.text, explicit=True) for side in sides)
    question = OpenQuestion(text, CHOICE, turn.words, choices, {"options": options})
    return Outcome(text, question=question, used=tuple(side.id for side in sides))


def _confirm_first(text: str, command: Forget, turn: Turn) -> Outcome:
    return asked(OpenQuestion(text, CONFIRM, turn.words, (command,)))


def _plain(memory: Memory) -> str:
    """As a clause inside a sentence, said to the user."""
    text = to_you(memory.text)
    first = words_of(text)[:1]
    return text[:1].lower() + text[1:] if first and first[0].small else text


def _as_it_is(memory: Memory, turn: Turn) -> str:
    if memory.topic == "habit" or (memory.source == USER and memory.topic != "mention"):
        return sentence(_plain(memory))
    return sentence(f"{_who_said(memory, turn)}: {_plain(memory)}")


def _as_it_was(memory: Memory, turn: Turn) -> str:
    if (
        read_claim(memory.text).past
        or not memory.valid_to
        or (memory.valid_to <= memory.learned_at and memory.valid_to > memory.valid_from)
    ):
        return sentence(_plain(memory))
    if memory.valid_to == memory.valid_from:
        return sentence(f"Before the correction, I had: {_plain(memory)}")
    return sentence(f"Until {day_name(memory.valid_to.date(), turn.change.today)}, I had: {_plain(memory)}")


def _who_said(told: Memory | Source, turn: Turn) -> str:
    if told.source == CONSOLIDATION:
        return "I gathered"
    if told.source == USER:
        return f"{'you' if told.told_by == ME else told.told_by} told me"
    return f"{told.source.partition(':')[2] or told.source} says"


def _because(reason: Reason, turn: Turn) -> str:
    memory, today = reason.memory, turn.change.today
    if memory.topic == "habit":
        return f"I worked that out from {counted(len(reason.sources), 'entry', 'entries')}, the latest being “{reason.sources[-1].quote}”"
    first = reason.sources[0] if reason.sources else None
    when, quote = (first.said_at, first.quote) if first else (memory.learned_at, memory.text)
    said = f"On {day_name(when.date(), today)} {_who_said(first or memory, turn)}: “{quote}”."
    if len(reason.sources) > 1:
        said += f" I have heard it {counted(len(reason.sources), 'time')}."
    if reason.earlier:
        said += (
            f" That replaced “{reason.earlier[-1].text}”, from {day_name(reason.earlier[-1].learned_at.date(), today)}."
        )
    return said
