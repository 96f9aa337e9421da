"""A reading put whole, so that one word can accept it."""

from collections.abc import Sequence
from decimal import Decimal

from assistant.commands import Command
from assistant.commands.bills import ChangeBill, PauseBill, PayShare, ResumeBill
from assistant.commands.context import Context
from assistant.commands.couples import Couple, Uncouple
from assistant.commands.currencies import Convert
from assistant.commands.household import Move, NamePeople, Repeat, RestoreBills, StopRepeating
from assistant.commands.memory import Forget
from assistant.commands.money import LOAN, Edit, Expense, Payment, Refund, SettleUp, Share, Undo
from assistant.commands.reminders import Budget, Dismiss, DropBudget, Remind
from assistant.commands.rules import ForgetRules, TeachRule
from assistant.language.circles import is_home
from assistant.language.resolve.referents import label_of
from assistant.language.rules import describe, describe_shares, you
from assistant.money import show_decimal
from assistant.text import counted, listed, sentence


def offer(commands: Sequence[Command], words: str, context: Context) -> str:
    """ "Taxi, $30.00, paid by Sam, split with you?"."""
    clauses = list(filter(None, (_clause(command, context) for command in commands)))
    return sentence(f"{'; and '.join(clauses) or f'did I hear that right: “{words}”'}?")


def _clause(command: Command, context: Context) -> str:
    match command:
        case Expense():
            return _expense(command, context)
        case Payment():
            return _payment(command, context)
        case SettleUp(person, other):
            return f"{listed(map(you, (other, person)))} have settled up"
        case Refund():
            back = _money(command.amount, command.currency or _currency(command.entry_id, context), context)
            back = back or ("everything" if command.portion == 1 else f"{float(command.portion):.0%}")
            return f"{back} back on {_entry(command.entry_id, context)}"
        case Undo(entry_id):
            return f"delete {_entry(entry_id, context)}" if entry_id else "undo the last change"
        case Edit(entry_id, replacement):
            return f"change {_entry(entry_id, context)} to: {_clause(replacement, context)}"
        case TeachRule(rule):
            return f"from now on, {describe(rule, context.currency)}"
        case ForgetRules(ids):
            return f"forget {counted(len(ids), 'rule')}"
        case Repeat(expense, first_due):
            return f"a recurring bill from {first_due:%B} {first_due.day}: {_expense(expense, context)}"
        case Move(joining, leaving, day, circle):
            verbs = ("moving in", "moving out") if is_home(circle) else (f"joining {circle}", f"leaving {circle}")
            sides = (
                f"{listed(map(you, side))} {verb}" for side, verb in zip((joining, leaving), verbs, strict=True) if side
            )
            return listed(sides) + (f" on {day:%B} {day.day}" if day else "")
        case ChangeBill(subject, day, amount, currency, payers, shares):
            paid = f"paid by {listed(you(payer.person) for payer in payers)}" if payers else ""
            split = f"split {describe_shares(shares, currency or context.currency)}" if shares else ""
            terms = ", ".join(filter(None, (_money(amount, currency, context), paid, split)))
            return f"{subject} from {f'{day:%B} {day.day}' if day else 'now on'}: {terms}"
        case PauseBill(subject, _, end, times):
            return f"{'skip' if end or times else 'pause'} {subject or 'that bill'}"
        case ResumeBill(subject):
            return f"post {subject or 'that bill'} again"
        case PayShare(sender, subject, start=month):
            bill = f"{subject} for {month:%B}" if month else subject
            return f"{you(sender)} paid {'your' if you(sender) == 'you' else 'their'} part of {bill}"
        case StopRepeating(subject):
            return f"stop posting {subject or 'that bill'}"
        case RestoreBills(bills):
            return f"post {bills[0].repeat.expense.description or 'that bill'} again"
        case NamePeople(label, people, "set"):
            return f"your {label}: {listed(people)}"
        case Convert(into, currency):
            rates = (f" at {float(max(quote.rate, 1 / quote.rate)):,.6g}" for quote in into.quotes)
            return f"convert what is owed{f' in {currency}' if currency else ''} to {into.currency}{''.join(rates)}"
        case Couple(people):
            return f"{listed(map(you, people))} settle as one"
        case Uncouple(people):
            return f"{listed(map(you, people))} settle separately"
        case Remind(text, day):
            return f"a reminder on {day:%B} {day.day}: {text}"
        case Dismiss(about, until=day) if day:
            return f"put off the reminder{f' about {about}' if about else ''} until {day:%B} {day.day}"
        case Dismiss(about):
            return f"dismiss the reminder{f' about {about}' if about else ''}"
        case Budget(amount, currency, unit, subject):
            span = " in total" if unit == "total" else f" a {unit}" if unit else ""
            return f"a budget of {_money(amount, currency, context)}{span} on {subject or 'everything'}"
        case DropBudget(subject):
            return f"drop the budget{f' on {subject}' if subject else ''}"
        case Forget(about):
            return f"forget {about or 'that'} for good"
    return ""


def _expense(expense: Expense, context: Context) -> str:
    payers, sharers = ([part.person for part in parts] for parts in (expense.payers, expense.shares))
    price = _money(expense.amount, expense.currency, context)
    if expense.category == LOAN and len(sharers) == 1 and not expense.day:
        return f"{listed(map(you, payers))} lent {you(sharers[0])} {price}"
    if expense.count != 1:
        price = f"{expense.count.normalize():f} at {price}"
    extras = (
        f"{'less' if (extra.amount or extra.percent or 0) < 0 else 'plus'} "
        + (_money(abs(extra.amount), expense.currency, context) if extra.amount else f"{abs(extra.percent or 0):.4g}%")
        for extra in expense.extras
    )
    paying = (
        you(payer.person) + (f" ({_money(payer.amount, expense.currency, context)})" if payer.amount else "")
        for payer in expense.payers
    )
    items = (
        f"{_money(item.amount, expense.currency, context)} of it for {listed(map(you, item.people))}"
        for item in expense.items
    )
    parts = (
        expense.description or "an expense",
        " ".join((price, *extras)).strip(),
        f"on {expense.day:%B} {expense.day.day}" if expense.day and expense.day != context.today else "",
        f"paid by {listed(paying)}",
        _sharing(expense, payers, sharers, context),
        *items,
    )
    return ", ".join(filter(None, parts))


def _sharing(expense: Expense, payers: Sequence[str], sharers: Sequence[str], context: Context) -> str:
    if any(share != Share(share.person) for share in expense.shares):
        return f"split {describe_shares(expense.shares, expense.currency or context.currency)}"
    if sharers == payers and len(payers) == 1:
        return "not shared"
    if len(payers) == 1 and payers[0] in sharers:
        return f"split with {listed(you(name) for name in sharers if name not in payers)}"
    return f"for {listed(map(you, sharers))}" if sharers else ""


def _payment(payment: Payment, context: Context) -> str:
    owed = "all that was owed" if payment.portion == 1 else f"{float(payment.portion):.0%} of what was owed"
    amount = _money(payment.amount, payment.currency, context) or owed
    if payment.forgiven:
        return f"{you(payment.receiver)} forgave {you(payment.sender)} {amount}"
    day = f" on {payment.day:%B} {payment.day.day}" if payment.day and payment.day != context.today else ""
    too = f", also for {listed(map(you, payment.also_for))}" if payment.also_for else ""
    return f"{you(payment.sender)} paid {you(payment.receiver)} {amount}{day}{too}"


def _money(amount: Decimal | None, currency: str | None, context: Context) -> str:
    return "" if amount is None else show_decimal(amount, currency or context.currency)


def _entry(entry_id: str, context: Context) -> str:
    return next((label_of(entry) for entry in context.entries if entry.id == entry_id), "that entry")


def _currency(entry_id: str, context: Context) -> str | None:
    return next((entry.currency for entry in context.entries if entry.id == entry_id), None)
