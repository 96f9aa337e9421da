"""Recurring bills: setting them up, changing, pausing and stopping them."""

from collections.abc import Callable
from dataclasses import replace
from datetime import date, timedelta
from itertools import dropwhile, islice, takewhile
from typing import TypeVar

from assistant.commands.bills import ChangeBill, PauseBill, ResumeBill
from assistant.commands.context import CHOICE, Context, OpenQuestion
from assistant.commands.household import KeptBill, Repeat, RestoreBills, StopRepeating
from assistant.commands.money import Days, Expense, Undo
from assistant.conversation.episodes import remember_entries
from assistant.conversation.handlers.aftermath import settled, up_to_date
from assistant.conversation.handlers.due import catch_up
from assistant.conversation.handlers.money import undo_entry
from assistant.conversation.outcome import Outcome, Turn, asked
from assistant.conversation.replies.bills import bill_in_words, dates, when_due
from assistant.conversation.replies.wording import day_name
from assistant.errors import BadInput, NotFound
from assistant.language.circles import following, terms_on
from assistant.language.resolve.due import bills_named
from assistant.language.resolve.terms import for_those_there
from assistant.ledger.bills import DoesNotAddUp, work_out
from assistant.ledger.corrections import undo_reversals
from assistant.ledger.people import Roster
from assistant.ledger.recurring import NEVER, RecurringBill, posted_by, recurring_bills, restore, revise, schedule, stop
from assistant.limits import check_words
from assistant.money import currency_code
from assistant.text import listed, sentence, stems

AboutABill = TypeVar("AboutABill", ChangeBill, PauseBill, ResumeBill, StopRepeating)
_DAY = timedelta(days=1)


def start_repeating(command: Repeat, turn: Turn) -> Outcome:
    turn = up_to_date(turn)
    change, context = turn.change, turn.context
    # Fixed now, so that a later change of home currency does not change the bill.
    expense = replace(command.expense, currency=command.expense.currency or context.currency, day=None)
    check_words(expense.description, expense.category)
    work_out(expense, context.currency)
    _meet(expense, turn)
    repeat = replace(
        command, expense=expense, follows=command.follows or following(expense, command.first_due, context)
    )
    namesakes = (
        bill for bill in recurring_bills(change) if stems(bill.name) == stems(expense.description or bill.name)
    )
    older = [bill for bill in namesakes if (bill.repeat.until or NEVER) >= command.first_due]
    said = bill_in_words(schedule(change, repeat, replacing=older), context)
    due = catch_up(turn, however_late=command.first_due < change.today)
    replaced = older and len(turn.commands) < 2  # Beside a move, that goes without saying.
    reply = " ".join(filter(None, [said, "That replaces the earlier one." if replaced else "", due.reply]))
    return replace(due, reply=reply, used=expense.shaped_by)


def change_bill(command: ChangeBill, turn: Turn) -> Outcome:
    if command.amount is None and not (command.currency or command.payers or command.shares):
        raise BadInput("Nothing changed. Give a new price, payer or parts.")
    return _for_the_bill(command, turn, _changed)


def pause_bill(command: PauseBill, turn: Turn) -> Outcome:
    return _for_the_bill(command, turn, _paused)


def resume_bill(command: ResumeBill, turn: Turn) -> Outcome:
    return _for_the_bill(command, turn, _resumed)


def stop_repeating(command: StopRepeating, turn: Turn) -> Outcome:
    return _for_the_bill(command, turn, _stopped)


def restore_bills(command: RestoreBills, turn: Turn) -> Outcome:
    change, ids = turn.change, {kept.id for kept in command.bills}
    others = [stems(bill.name) for bill in recurring_bills(change) if bill.id not in ids]
    bills = [restore(change, kept) for kept in command.bills]
    if twice := next((bill for bill in bills if stems(bill.name) in others), None):
        raise BadInput(f"There is a new recurring bill for {twice.name}, so I left the old one stopped.")
    back = undo_reversals(change, command.reversal_ids).posted
    remember_entries(change, back)
    said = ["Restored.", *(bill_in_words(bill, turn.context) for bill in bills)]
    if days := sorted({entry.day for entry in back if entry.kind == "expense"}):
        said.append(f"I put back what I had posted for {dates(days, change.today)}.")
    return settled(Outcome(" ".join(said), entries=back), command, turn, NEVER)


def _for_the_bill(
    command: AboutABill, turn: Turn, act: Callable[[AboutABill, list[RecurringBill], Turn], Outcome]
) -> Outcome:
    """Two bills have one name where the second takes over from the first, on another schedule."""
    bills = recurring_bills(turn.change)
    repeats = bills_named(command.subject, [bill.repeat for bill in bills], getattr(command, "category", None))
    meant = [bill for bill in bills if bill.repeat in repeats]
    if isinstance(command, ResumeBill):
        meant = [bill for bill in meant if any(each.last >= turn.change.today for each in bill.repeat.breaks)] or meant
    if not meant:
        raise NotFound(f"I have no recurring bill{f' for {command.subject}' if command.subject else ''}.")
    if len(names := list(dict.fromkeys(bill.name for bill in meant))) > 1:
        choices = tuple(replace(command, subject=name) for name in names)
        return asked(
            OpenQuestion(f"Which one: {listed(names, 'or')}?", CHOICE, turn.words, choices, {"options": names})
        )
    return act(command, meant, turn)


def _changed(command: ChangeBill, bills: list[RecurringBill], turn: Turn) -> Outcome:
    context = up_to_date(turn).context
    day = command.day or min([context.today, *(bill.next_due for bill in bills if bill.asked_on)])
    told = replace(command, subject="", day=day, currency=command.currency and currency_code(command.currency))
    for bill in bills:
        changes = (*bill.repeat.changes, _with_what_it_follows(told, bill, day, context))
        repeat = replace(bill.repeat, changes=changes)
        _meet(expense := terms_on(repeat, day)[0], turn)
        try:
            work_out(expense, context.currency)
        except DoesNotAddUp as error:
            if command.shares or len(command.payers) > 1:
                raise BadInput(f"{error} Nothing changed.") from None
        revise(turn.change, bill, repeat)
    outcome, ids = settled(Outcome(""), command, turn, day), {bill.id for bill in bills}
    changes_told = [each for each in turn.commands if isinstance(each, ChangeBill) and each.subject == command.subject]
    if command in changes_told and command != changes_told[-1]:
        return outcome  # The last one reads the bill back.
    said = (bill_in_words(bill, context) for bill in recurring_bills(turn.change) if bill.id in ids)
    return replace(outcome, reply=" ".join(filter(None, [outcome.reply, "Changed.", *said])))


def _with_what_it_follows(told: ChangeBill, bill: RecurringBill, day: date, context: Context) -> ChangeBill:
    """New parts go by the same circle as the old, unless they or the new payer name somebody who has left it."""
    first = next(dropwhile(day.__gt__, bill.dates()), day) if day >= context.today else day
    expense, follows = terms_on(bill.repeat, day)
    expense, circle = replace(expense, payers=told.payers, shaped_by=()), follows.circle if follows else None
    if told.shares:
        return replace(
            told, follows=told.follows or following(replace(expense, shares=told.shares), first, context, circle)
        )
    shares = for_those_there(expense.shares, follows, first, context)
    if told.payers and follows and not following(replace(expense, shares=shares), first, context, circle):
        return replace(told, shares=shares)
    return told


def _meet(expense: Expense, turn: Turn) -> None:
    roster = Roster(turn.change)
    for name in (part.person for parts in (expense.payers, expense.shares) for part in parts):
        roster.know(turn.change, name)


def _paused(command: PauseBill, bills: list[RecurringBill], turn: Turn) -> Outcome:
    today, name = turn.change.today, bills[0].name
    start = command.start or min([today, *(bill.next_due for bill in bills if bill.asked_on)])
    ahead = sorted(day for bill in bills for day in islice(dropwhile(start.__gt__, bill.dates()), 1_000))
    if command.times is not None and not 0 < command.times <= 1_000:
        raise BadInput("I can skip 1 to 1,000 payments.")
    skipped = ahead[: command.times] if command.times else list(takewhile((command.end or NEVER).__ge__, ahead))
    gap = Days(skipped[0], skipped[-1]) if command.times and skipped else Days(start, command.end or NEVER)
    removed = _take_back(turn, bills, gap) if command.start and not command.times else Outcome("")
    if gap.last < gap.first or not (skipped or removed.entries):
        raise BadInput(f"{sentence(f'{name} is not due then')} It is {when_due(bills[0], today)}.")
    after = [revise(turn.change, b, replace(b.repeat, breaks=(*b.repeat.breaks, gap))) for b in bills]
    if gap.last == NEVER:
        said = f"Paused. I won't post {name} from {day_name(ahead[0] if ahead else start, today)} until you resume it."
    else:
        skipping = f"Skipping {name} for {dates(skipped, today)}. " if skipped else ""
        soonest = min(after, key=lambda bill: bill.next_due)
        said = f"{skipping}It is {when_due(soonest, today)}." if soonest.next_due != NEVER else skipping.strip()
    return settled(replace(removed, reply=f"{removed.reply} {said}".strip()), command, turn, NEVER)


def _resumed(command: ResumeBill, bills: list[RecurringBill], turn: Turn) -> Outcome:
    day, said = command.day or turn.change.today, []
    for bill in bills:
        breaks = tuple(Days(each.first, min(each.last, day - _DAY)) for each in bill.repeat.breaks if each.first < day)
        opening = "Resumed." if breaks != bill.repeat.breaks else "It was not paused."
        resumed = revise(turn.change, bill, replace(bill.repeat, breaks=breaks))
        said.append(f"{opening} {bill_in_words(resumed, turn.context)}")
    return settled(Outcome(" ".join(said)), command, turn, NEVER)


def _stopped(command: StopRepeating, bills: list[RecurringBill], turn: Turn) -> Outcome:
    today, name, last = turn.change.today, bills[0].name, command.after
    removed = _take_back(turn, bills, Days(last + _DAY, NEVER)) if last else Outcome("")
    for bill in bills:
        if last and bill.next_due <= last:
            revise(turn.change, bill, replace(bill.repeat, until=min(last, bill.repeat.until or last)))
        else:
            stop(turn.change, bill)
    if last and bills[0].next_due <= last:
        said = f"I'll post {name} up to {day_name(last, today)}, and not after that."
    else:
        said = f"Stopped. I won't post {name} again."
    kept = tuple(KeptBill(bill.id, bill.repeat, bill.times_due) for bill in bills)
    done = replace(command, inverse=RestoreBills(kept, tuple(entry.id for entry in removed.entries)))
    return replace(removed, reply=f"{said} {removed.reply}".strip(), kept_as=((command, done),))


def _take_back(turn: Turn, bills: list[RecurringBill], days: Days) -> Outcome:
    """What was posted for days on which it turns out not to have been due."""
    posted = [entry for bill in bills for entry in posted_by(turn.change, bill, days.first, days.last)]
    removals = [undo_entry(Undo(entry.id), turn) for entry in posted]
    said = f"Removed what I had posted for {dates([entry.day for entry in posted], turn.change.today)}."
    return Outcome(said if posted else "", entries=[entry for each in removals for entry in each.entries])
