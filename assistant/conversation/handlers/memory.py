"""Remembering, answering, forgetting and explaining."""

import re
from collections.abc import Sequence
from dataclasses import replace

from assistant.commands.context import CHOICE, OpenQuestion
from assistant.commands.household import NamePeople
from assistant.commands.memory import Forget, Recall, Remember, Why
from assistant.conversation.handlers.forgetting import forget_everything, forget_subject, undo_telling
from assistant.conversation.outcome import Outcome, Turn, declined
from assistant.conversation.replies.memories import (
    as_answer,
    as_closest,
    as_versions,
    because,
    clause,
    two_versions,
    what_was_kept,
)
from assistant.conversation.replies.wording import summary
from assistant.ledger.entries import entry_by_id
from assistant.memory import rows
from assistant.memory.conflicts import open_conflicts, resolve
from assistant.memory.distilling import distil_latest_turns
from assistant.memory.explaining import reason_for, reasons_for_entry, used_by_turn
from assistant.memory.facts.asides import asks_to_keep
from assistant.memory.facts.questions import Question, read_question
from assistant.memory.facts.retelling import with_capitals
from assistant.memory.facts.statements import is_personal, person_in, pronoun_in, referent_in, statements_of, value_of
from assistant.memory.facts.words import phrases
from assistant.memory.facts.worth import is_chatter, only_names_a_thing
from assistant.memory.finding import memories_about
from assistant.memory.history import latest
from assistant.memory.naming import name_people
from assistant.memory.overhearing import answer_with_overheard
from assistant.memory.records import Conflict, Memory
from assistant.memory.semantic import MOST_STATEMENTS, STATED, Written, keep, put_right
from assistant.memory.upkeep import restore
from assistant.memory.working import latest_turns
from assistant.text import counted, one_line, sentence

_MOST_SPOKEN, _MOST_OF_A_SUBJECT = 8, 25
_TURNS_BACK = 3  # How far an "it" may reach.


def remember(command: Remember, turn: Turn) -> Outcome:
    command = replace(command, explicit=command.explicit or asks_to_keep(command.text))
    statements = statements_of(_with_names(command.text, turn))
    if len(statements) > MOST_STATEMENTS:
        return declined(f"That is over {MOST_STATEMENTS} things at once. Put them in a file for `quipu memory import`.")
    if not statements or (not command.explicit and all(is_chatter(each.text) for each in statements)):
        return declined("I didn't hear anything to record in that.")
    recent = _just_spoken_of(turn, _TURNS_BACK)
    if statements[0].is_fragment:
        if not recent and statements[0].mistaken:
            return declined("I'm not sure what that corrects. Say it in full, such as: the door code is 9082 now.")
    elif only_names_a_thing(command.text) and not command.explicit:
        return answer_question(Recall(command.text), turn)
    if not recent and is_personal(pronoun_in(statements[0].text)):
        statements[0] = replace(statements[0], person=_person_in_mind(turn))
    written: list[Written] = []
    for each in statements:
        telling = rows.Telling(quote=each.quote, confidence=1.0 if command.explicit else STATED)
        if command.corrects and (misheard := _just_spoken_of(turn)):
            written.append(put_right(turn.change, each, telling, misheard))
            continue
        written.append(
            keep(
                turn.change, each, telling, shared=command.shared, pinned=command.explicit, recent=recent[:_TURNS_BACK]
            )
        )
    outcome = _after_keeping(written, turn)
    shared = " Everyone in the household can ask me." if command.shared and not outcome.question else ""
    return replace(outcome, reply=outcome.reply + shared, used=(*(each.memory.id for each in written), *outcome.used))


def label_people(command: NamePeople, turn: Turn) -> Outcome:
    written = name_people(turn.change, command, turn.words)
    return Outcome(what_was_kept([written]), used=(written.memory.id,))


def answer_question(command: Recall, turn: Turn) -> Outcome:
    change, recent = turn.change, _just_spoken_of(turn)
    thing = next((each.about or referent_in(each.text) for each in recent), "")
    question = read_question(_with_names(command.question, turn), "" if thing else _person_in_mind(turn), thing)
    distil_latest_turns(change)
    found = answer_with_overheard(change, question, turn.channel)
    ids = tuple(memory.id for memory in found.memories)
    if found.memories and not found.sure:
        quoted = as_closest(found.memories, change.today, untold=found.untold, changed=found.changed)
        return Outcome(quoted, "declined", used=ids)
    if not found.memories:
        return declined("I don't know. Tell me, and I'll remember it.")
    disputed = (found.conflict.older.id, found.conflict.newer.id) if found.conflict else ()
    agreed = [memory for memory in found.memories if memory.id not in disputed]
    spoken = _as_many_as_fit(agreed, question)
    for memory in spoken:
        if memory.archived:
            restore(change, memory.id)
    if found.changed:
        return Outcome(as_versions(spoken, change.today), used=ids)
    said = [as_answer(memory, change.today) for memory in spoken]
    if more := len(agreed) - len(spoken):
        said.append(f"I know {counted(more, 'more thing')} about that: see `quipu memory search`.")
    asking = _which_is_right(found.conflict, turn) if found.conflict else Outcome("")
    reply = " ".join(dict.fromkeys([*said, asking.reply])).strip()
    return replace(asking, reply=reply, used=(*(memory.id for memory in spoken), *asking.used))


def _as_many_as_fit(memories: Sequence[Memory], question: Question) -> Sequence[Memory]:
    """Of a subject, the latest. A briefing is never cut, since what fell off the end might be an allergy."""
    if question.subject:
        return memories[-_MOST_OF_A_SUBJECT:]
    return memories if question.briefing and question.subject is None else memories[:_MOST_SPOKEN]


def forget_memory(command: Forget, turn: Turn) -> Outcome:
    if command.undo and (told := _just_spoken_of(turn)):
        return undo_telling(told, turn)
    about = one_line(command.about).strip(".!")
    if re.fullmatch(phrases("all_of_it"), about, re.IGNORECASE):
        return forget_everything(command, turn)
    if about.lower() in ("", "that", "it", "this"):
        return forget_subject(command, "", _just_spoken_of(turn), turn)
    return forget_subject(command, about, memories_about(turn.change, about), turn)


def say_why(command: Why, turn: Turn) -> Outcome:
    change = turn.change
    done = [each for each in latest_turns(change, turn.channel, 5) if each.status == "done"]
    last = next((each for each in done if not any(isinstance(told, Why) for told in each.commands)), None)
    said = []
    if entry_id := command.entry_id or (last and last.entry_ids and last.entry_ids[-1]):
        entry = entry_by_id(change, entry_id)
        reasons = reasons_for_entry(change, entry)
        said.append(sentence(summary(entry, change.today)))
        said += [] if reasons else ["That is as I was told it: no rule or fact that I still have shaped it."]
    else:
        reasons = [reason_for(change, memory) for memory in (used_by_turn(change, last.id) if last else ())]
    said += [because(reason, change.today) for reason in reasons[:_MOST_SPOKEN]]
    if not said:
        return declined("My last reply rested on no rule or fact.")
    return Outcome(" ".join(said), used=tuple(reason.memory.id for reason in reasons))


def _with_names(text: str, turn: Turn) -> str:
    return with_capitals(one_line(text), [person.name for person in turn.context.people])


def _just_spoken_of(turn: Turn, turns_back: int = 1) -> list[Memory]:
    """What the last turns on this channel told or answered, newest first. A word of thanks does not count."""
    found: list[list[Memory]] = []
    for past in latest_turns(turn.change, turn.channel, turns_back + 2):
        if past.entry_ids or not past.words or len(found) == turns_back:
            break
        # What a declined turn quoted was not its answer, so "it's 9082" or "forget that" is not about that.
        if past.status != "declined" and (used := used_by_turn(turn.change, past.id)):
            found.append([latest(turn.change, memory) for memory in reversed(used)])
        elif any(isinstance(command, Recall | Remember) for command in past.commands):
            break
    return list({head.id: head for heads in found for head in heads}.values())


def _person_in_mind(turn: Turn) -> str:
    said = [turn.words, *(past.words for past in turn.context.turns[:1])]
    return next(filter(None, map(person_in, said)), "")


def _after_keeping(written: Sequence[Written], turn: Turn) -> Outcome:
    for conflict in open_conflicts(turn.change):
        for each in written:
            if each.memory.id in (conflict.older.id, conflict.newer.id):
                if each.outcome != "confirmed":
                    return _which_is_right(conflict, turn)
                resolve(turn.change, each.memory.id)  # Saying it again settles it.
                return Outcome(sentence(f"Settled: {clause(each.memory)}"))
    return Outcome(what_was_kept(written))


def _which_is_right(conflict: Conflict, turn: Turn) -> Outcome:
    sides, text = (conflict.older, conflict.newer), two_versions(conflict)
    values = [value_of(side.words) for side in sides]
    options = values if all(values) and values[0] != values[1] else ["first", "second"]
    choices = tuple(Remember(side.words, explicit=True) for side in sides)
    question = OpenQuestion(text, CHOICE, turn.words, choices, {"options": options})
    return Outcome(text, question=question, used=tuple(side.id for side in sides))
