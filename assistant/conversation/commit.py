"""The second half of a turn: its commands, all or none, and the record of the turn, in one transaction."""

import logging
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from assistant.commands import Command
from assistant.commands.bills import PostBills
from assistant.commands.context import CONFIRM, PARTS, OpenQuestion
from assistant.commands.currencies import Convert
from assistant.commands.dialogue import Confirm, Decide, Decline
from assistant.commands.household import RestoreBills
from assistant.commands.memory import Remember
from assistant.commands.money import Edit, Expense, Payment, Undo
from assistant.conversation.context import gather
from assistant.conversation.dispatch import carry_out
from assistant.conversation.episodes import expected_episodes
from assistant.conversation.guards import doubts
from assistant.conversation.handlers.aftermath import NEW_TERMS
from assistant.conversation.handlers.budgets import warnings
from assistant.conversation.handlers.currencies import ask_for_rate
from assistant.conversation.handlers.due import catch_up, is_about_a_bill_due
from assistant.conversation.handlers.reminders import say_what_is_due
from assistant.conversation.idempotency import check_key, first_result, keep_key
from assistant.conversation.outcome import Outcome, Turn, asked, declined
from assistant.conversation.prepare import understood
from assistant.conversation.replies.wording import read_back
from assistant.conversation.results import Prepared, TurnResult, timed
from assistant.conversation.spellings import note_spellings
from assistant.errors import BadInput, NotFound, QuipuError
from assistant.ledger.bills import DoesNotAddUp
from assistant.ledger.debts import balances
from assistant.ledger.entries import Entry, entry_by_id
from assistant.ledger.rates import NoRate
from assistant.memory.recall import recalled_by_id
from assistant.memory.records import Recalled
from assistant.memory.upkeep import after_turn
from assistant.memory.working import StoredTurn, record_turn, revise_reply
from assistant.store.change import Change
from assistant.store.session import Session

Reword = Callable[[Outcome], str]
_log = logging.getLogger(__name__)


class _HeldBack(Exception):
    def __init__(self, outcome: Outcome) -> None:
        self.outcome = outcome


def commit(session: Session, prepared: Prepared, *, key: str | None = None, reword: Reword | None = None) -> TurnResult:
    """Carry out the commands and record the turn. `reword` may choose another reply."""
    check_key(key)
    timings = dict(prepared.timings_ms)
    with timed(timings, "commit"):
        _embed_ahead(session, prepared)
        work = partial(_take_once, prepared=prepared, key=key, reword=reword)
        result, outcome = session.change_as(prepared.speaker, work, vectors=prepared.vectors, at=prepared.at)
    if outcome and outcome.after_commit:
        result = _finish(session, result, outcome.after_commit, prepared.speaker.name)
    if outcome and outcome.attachment and result.status == "done":
        result = replace(result, attachment=outcome.attachment())
    ms = {stage: round(spent, 1) for stage, spent in timings.items()}
    _log.info("turn", extra={"turn_id": result.id, "status": result.status, "channel": prepared.channel, "ms": ms})
    return replace(result, timings_ms={"total": sum(timings.values()), **timings})


def rehearse(session: Session, prepared: Prepared) -> Outcome:
    """What `commit` would do. All that the commands write is rolled back."""
    work = partial(_try_out, prepared=prepared)
    return session.change_as(prepared.speaker, work, vectors=prepared.vectors, at=prepared.at)


def _embed_ahead(session: Session, prepared: Prepared) -> None:
    """A transaction that needs a vector it lacks is run again, so those of ordinary entries are made first."""
    question = prepared.context.question
    agreed = question.commands if question and Confirm() in prepared.commands else ()
    if told := [each for each in (*prepared.commands, *agreed) if isinstance(each, Expense | Payment)]:
        look = partial(expected_episodes, commands=told)
        prepared.vectors.prepare(session.read(look, user=prepared.speaker.name, at=prepared.at))


def _take_once(
    change: Change, *, prepared: Prepared, key: str | None, reword: Reword | None
) -> tuple[TurnResult, Outcome | None]:
    if key and (first := first_result(change, key)):
        return first, None
    turn, commands = _brought_up_to_date(change, prepared)
    result, outcome = take_turn(turn, commands, reword)
    if key:
        keep_key(change, key, result.status)
    return result, outcome


def _try_out(change: Change, *, prepared: Prepared) -> Outcome:
    try:
        with change.savepoint():
            turn, commands = _brought_up_to_date(change, prepared)
            raise _HeldBack(_all_or_none(turn, list(_steps(turn, commands))))
    except _HeldBack as held:
        return held.outcome


def _brought_up_to_date(change: Change, prepared: Prepared) -> tuple[Turn, tuple[Command, ...]]:
    """If anything was committed since the words were understood, they are understood again, under the lock."""
    context, commands = prepared.context, prepared.commands
    if change.version() != prepared.version:
        context = gather(change, prepared.channel, prepared.recalled, context.hearing)
        if commands and commands == prepared.parsed:
            context, commands = understood(change, prepared.words, context)
        elif (context.rules, context.question) != (
            prepared.context.rules,
            prepared.context.question,
        ) and prepared.parsed:
            commands = (Decline("Something changed while I was working on that. Please say it again."),)
    turn = Turn(change, prepared.words, prepared.channel, context, prepared.recalled)
    if prepared.commands != prepared.parsed or not is_about_a_bill_due(commands, turn):
        return turn, commands
    # Or a correction of "the rent" would go to last month's.
    posted = catch_up(turn)
    context, commands = understood(change, turn.words, gather(change, turn.channel, turn.recalled, context.hearing))
    return replace(turn, context=context, caught_up=posted), commands


def _finish(session: Session, result: TurnResult, after_commit: Callable[[], str], user: str) -> TurnResult:
    try:
        reply, status = after_commit(), result.status
    except QuipuError as error:
        reply, status = (f"{result.reply} {error}", "done") if result.entries else (str(error), "declined")
    session.change(lambda change: revise_reply(change, str(result.id), reply, status), user=user)
    return replace(result, reply=reply, status=status)


def take_turn(turn: Turn, commands: tuple[Command, ...], reword: Reword | None = None) -> tuple[TurnResult, Outcome]:
    change, steps = turn.change, list(_steps(turn, commands))
    outcome = _all_or_none(turn, steps)
    note_spellings(change, turn.words, turn.context)
    recalled = _injected(turn, outcome)
    result = TurnResult(
        id=change.turn_id,
        heard=turn.words,
        reply=reword(outcome) if reword else outcome.reply,
        status=outcome.status,
        entries=outcome.entries,
        recalled=recalled,
        balances=balances(change),
        expects_answer=outcome.question is not None,
        used=outcome.used,
        at=change.at,
    )
    stored = StoredTurn(
        id=change.turn_id,
        channel=turn.channel,
        words=turn.words,
        reply=result.reply,
        status=result.status,
        at=change.at,
        commands=tuple(_as_kept(command, outcome) for command, _ in steps),
        question=outcome.question,
        entry_ids=tuple(entry.id for entry in result.entries),
        balances=result.balances,
    )
    if outcome.unrecorded:
        stored = replace(stored, words="", reply="", commands=())
    record_turn(change, stored, {memory.id: memory.score for memory in recalled}, outcome.used)
    after_turn(change, [memory.id for memory in recalled])
    return result, outcome


def _as_kept(command: Command, outcome: Outcome) -> Command:
    return next((kept for told, kept in outcome.kept_as if told == command), command)


def _all_or_none(turn: Turn, steps: list[tuple[Command, Turn]]) -> Outcome:
    try:
        with turn.change.savepoint():
            return _together(_carry_out_all(turn, steps))
    except _HeldBack as held:
        if not (posted := turn.caught_up) or not posted.entries:
            return held.outcome
        return _together([Outcome(posted.reply, entries=posted.entries), held.outcome])  # A question may be about them.


def _together(outcomes: list[Outcome]) -> Outcome:
    outcomes = [*outcomes, *map(Outcome, dict.fromkeys(each.footnote for each in outcomes))]

    def finished() -> str:
        return " ".join(filter(None, (each.after_commit() if each.after_commit else each.reply for each in outcomes)))

    attached = [each.attachment for each in outcomes if each.attachment]
    return Outcome(
        reply=" ".join(each.reply for each in outcomes if each.reply),
        entries=[entry for each in outcomes for entry in each.entries],
        question=next((each.question for each in outcomes if each.question), None),
        used=tuple(memory_id for each in outcomes for memory_id in each.used),
        unrecorded=any(each.unrecorded for each in outcomes),
        after_commit=finished if any(each.after_commit for each in outcomes) else None,
        attachment=(lambda: "\n\n".join(text() for text in attached)) if attached else None,
        kept_as=tuple(pair for each in outcomes for pair in each.kept_as),
    )


def _injected(turn: Turn, outcome: Outcome) -> list[Recalled]:
    """What was recalled, less what the turn erased, and any rule or label that shaped it however it was worded."""
    scores = {memory.id: memory.score for memory in turn.recalled}
    in_force = [known.id for known in turn.context.rules] + [label.fact_id for label in turn.context.labels]
    shaping = dict.fromkeys((each for each in in_force if each in outcome.used and each not in scores), 1.0)
    kept = recalled_by_id(turn.change, scores) if outcome.unrecorded else turn.recalled
    recalled = [*kept, *(recalled_by_id(turn.change, shaping) if shaping else ())]
    return sorted(recalled, key=lambda memory: -memory.score)


def _steps(turn: Turn, commands: Sequence[Command]) -> Iterator[tuple[Command, Turn]]:
    """A yes stands for the commands that its question was holding, and for no others."""
    question = turn.context.question
    for command in commands:
        if isinstance(command, Confirm) and question and question.commands:
            agreed = replace(turn, words=question.words or turn.words, confirmed=True)
            yield from ((held, agreed) for held in question.commands)
        else:
            yield command, turn


def _carry_out_all(turn: Turn, steps: list[tuple[Command, Turn]]) -> list[Outcome]:
    commands = tuple(command for command, _ in steps)
    waits = any(isinstance(command, (*NEW_TERMS, PostBills)) for command in commands)
    outcomes, reasons = [turn.caught_up or (Outcome("") if waits else catch_up(turn))], list[str]()
    for command, its_turn in steps:
        outcome = _attempt(command, replace(its_turn, commands=commands))
        if outcome.status == "declined" and isinstance(command, Remember) and len(outcomes) > 1:
            continue  # The rest of the words held nothing worth keeping, which is no reason to drop what they did.
        if outcome.status != "done":
            raise _HeldBack(outcome)
        if not its_turn.confirmed:
            reasons += [reason for entry in _new_money(turn, command, outcome) for reason in doubts(turn, entry)]
        outcomes.append(outcome)
    if reasons:
        entries = [entry for outcome in outcomes[1:] for entry in outcome.entries if entry.kind != "reversal"]
        text = " ".join([*dict.fromkeys(reasons), *(read_back(entry, turn.change.today) for entry in entries)])
        question = f"{text} Shall I record {'it' if len(entries) == 1 else 'them'} anyway?"
        raise _HeldBack(asked(OpenQuestion(question, CONFIRM, turn.words, commands)))
    return _with_notices(turn, outcomes) if steps else outcomes


def _with_notices(turn: Turn, outcomes: list[Outcome]) -> list[Outcome]:
    """Budgets that the turn has passed, and reminders that are due. An offer stays the last thing said."""
    warned = Outcome(warnings(turn.change, [entry for outcome in outcomes for entry in outcome.entries]))
    if any(outcome.question for outcome in outcomes):
        return [warned, *outcomes]
    return [*outcomes, warned, Outcome("", footnote=say_what_is_due(turn.change))]


def _attempt(command: Command, turn: Turn) -> Outcome:
    try:
        return carry_out(command, turn)
    except DoesNotAddUp as error:
        return asked(OpenQuestion(f"{error} Which figure should change?", PARTS, turn.words, turn.commands))
    except NoRate as lack:
        return ask_for_rate(lack, turn)
    except (BadInput, NotFound) as error:
        return declined(str(error))


def _new_money(turn: Turn, command: Command, outcome: Outcome) -> list[Entry]:
    """Leaves out what the user has already agreed to: an undo, an approval, a bill's schedule, an unchanged amount."""
    if isinstance(command, Undo | RestoreBills | Decide | Convert):
        return []
    entries = [entry for entry in outcome.entries if entry.kind != "reversal" and not entry.origin]
    if isinstance(command, Edit):
        old = entry_by_id(turn.change, command.entry_id)
        return [new for new in entries[:1] if new.currency != old.currency or new.amount_minor > old.amount_minor]
    return entries
