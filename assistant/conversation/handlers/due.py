"""What the passing of time brings, before any turn: bills that have fallen due, and moves whose day has come."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from itertools import groupby

from assistant.commands import Command
from assistant.commands.bills import PostBills
from assistant.commands.context import OFFER, Label, OpenQuestion
from assistant.commands.dialogue import Ask, Decline
from assistant.commands.household import NamePeople
from assistant.commands.membership import Undecided, present
from assistant.commands.money import ME, Edit, Refund, Undo
from assistant.conversation.episodes import remember_entries
from assistant.conversation.guards import paid_by_hand
from assistant.conversation.handlers.statements import final_statement
from assistant.conversation.outcome import Outcome, Turn
from assistant.conversation.replies.bills import dates
from assistant.conversation.replies.moves import moves_in_words, parts_question
from assistant.conversation.replies.wording import day_name, read_back
from assistant.errors import BadInput
from assistant.language.resolve.due import bill_on, bills_named
from assistant.ledger.bills import DoesNotAddUp
from assistant.ledger.entries import Entry
from assistant.ledger.posting import post
from assistant.ledger.recording import draft_expense
from assistant.ledger.recurring import RecurringBill, dates_come, hold, move_past, posted_by, recurring_bills
from assistant.memory.labels import outdated_labels
from assistant.memory.naming import name_people
from assistant.text import counted

# A clock that is a year out looks like this. Months away do not, and nor does a yearly or a quarterly bill.
_TOO_LATE, _TOO_MANY = timedelta(days=300), 6


@dataclass
class _Run:
    """What became of one bill's dates."""

    posted: list[Entry] = field(default_factory=list)
    by_hand: list[date] = field(default_factory=list)
    stuck: tuple[date, BadInput] | None = None


def catch_up(turn: Turn, *, however_late: bool = False) -> Outcome:
    """Post every due date that has come, and say so. A bill that cannot be posted waits, and is raised once a day."""
    change, today = turn.change, turn.change.today
    bills = recurring_bills(change, due_by=today)
    if not however_late and any(_is_implausible(bill, today) for bill in bills):
        return _ask_about_the_date(turn, bills)
    entries, said, questions = list[Entry](), list[str](), list[OpenQuestion]()
    for bill in bills:
        run = _post_due(turn, bill)
        entries += run.posted
        said += _announced(today, bill, run)
        if run.stuck and (bill.asked_on, bill.next_due) != (today, run.stuck[0]):
            day, trouble = run.stuck
            said.append(f"I could not post {bill.name} for {day_name(day, today)}, so it is waiting.")
            if isinstance(trouble, Undecided | DoesNotAddUp):
                questions.append(parts_question(bill.name, day, trouble, turn.context))
            else:
                said.append(str(trouble))
    if entries:
        remember_entries(change, entries)
    if any(label.members for label in turn.context.labels):
        said += [part for label in outdated_labels(change) for part in _moves_come(turn, label)]
    return with_question(Outcome(" ".join(said), entries=entries), next(iter(questions), None))


def is_about_a_bill_due(commands: Sequence[Command], turn: Turn) -> bool:
    """Whether the words look for an earlier entry, and may mean a recurring bill that has yet to be posted."""
    due = [bill for bill in turn.context.bills if bill.first_due <= turn.change.today]
    return bool(due and any(map(_looks_back, commands)) and bills_named(turn.words, due))


def _looks_back(command: Command) -> bool:
    match command:
        case Edit() | Refund() | Undo(entry_id=str()) | Decline() | Ask(kind="entry" | "meant" | "refund_of"):
            return True
    return False


def post_bills(command: PostBills, turn: Turn) -> Outcome:
    due = catch_up(turn, however_late=True)
    return replace(due, reply=due.reply or "No bill can be posted.")


def with_question(outcome: Outcome, question: OpenQuestion | None) -> Outcome:
    """The turn is done all the same, and ends on the question."""
    return replace(outcome, question=question, footnote=question.text) if question else outcome


def _is_implausible(bill: RecurringBill, today: date) -> bool:
    return today - bill.next_due >= _TOO_LATE and len(dates_come(bill, today)) > _TOO_MANY


def _ask_about_the_date(turn: Turn, bills: list[RecurringBill]) -> Outcome:
    today = turn.change.today
    if all(bill.asked_on == today for bill in bills):
        return Outcome("")
    for bill in bills:
        hold(turn.change, bill)
    waiting = counted(sum(len(dates_come(bill, today)) for bill in bills), "recurring bill")
    text = (
        f"If today is really {today:%B} {today.day}, {today.year}, then {waiting} have fallen due since "
        f"{day_name(bills[0].next_due, today)}. Shall I post them?"
    )
    return with_question(Outcome(""), OpenQuestion(text, OFFER, "Post the recurring bills", (PostBills(),)))


def _post_due(turn: Turn, bill: RecurringBill) -> _Run:
    change, run, done = turn.change, _Run(), None
    for day in dates_come(bill, change.today):
        try:
            with change.savepoint():
                _post_one(turn, bill, day, run)
        except BadInput as error:
            run.stuck = (day, error)
            break
        done = day
    moved = move_past(change, bill, done) if done else bill
    if run.stuck and moved.asked_on != change.today:
        hold(change, moved)
    return run


def _post_one(turn: Turn, bill: RecurringBill, day: date, run: _Run) -> None:
    change, expense = turn.change, bill_on(bill.repeat, day, turn.context)
    earlier = posted_by(change, bill, day, day, in_force=False)  # Only after a wrong clock.
    if earlier and posted_by(change, bill, day, day):
        return
    if bill.repeat.unit in ("month", "year") and paid_by_hand(change, expense, day):
        run.by_hand.append(day)
    else:
        run.posted += post(change, [replace(draft_expense(change, expense), origin=bill.origin(day, len(earlier)))])


def _announced(today: date, bill: RecurringBill, run: _Run) -> Iterator[str]:
    for alike in _stretches(run.posted):
        if len(alike) == 1:
            yield f"Recurring bill posted: {read_back(alike[0], today)}"
        else:
            days, last = dates([entry.day for entry in alike], today), alike[-1]
            yield f"Recurring bill posted {len(alike)} times, for {days}. Each time: {read_back(last, last.day)}"
    if run.by_hand:
        yield f"You had already recorded {bill.name} for {dates(run.by_hand, today)}, so I did not post it again."


def _stretches(entries: list[Entry]) -> Iterator[list[Entry]]:
    """Those in a row with the same price and people."""
    return (list(alike) for _, alike in groupby(entries, lambda each: (each.paid, [*each.shares])))


def _moves_come(turn: Turn, label: Label) -> Iterator[str]:
    today = turn.change.today
    now = tuple(name for name in present(label.members, today) if name != ME)
    name_people(turn.change, NamePeople(label.label, now), "", label.members)
    gone = [stay.person for stay in label.members if stay.person in label.people and stay.left and stay.left <= today]
    gone = [name for name in dict.fromkeys(gone) if name not in now]
    yield moves_in_words(
        [*gone, *(name for name in now if name not in label.people)], label.members, label.label, today
    )
    yield from (final_statement(name, turn) for name in gone)
