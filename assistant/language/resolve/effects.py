"""What commands would change, whatever they call it, so that two readings can be compared."""

from collections.abc import Sequence
from dataclasses import fields, is_dataclass, replace
from decimal import Decimal
from fractions import Fraction

from assistant.commands import Command, reports
from assistant.commands.bills import PayShare
from assistant.commands.context import Context
from assistant.commands.currencies import Convert
from assistant.commands.dialogue import Ask, Cancel, Decline, Say, ShowApprovals
from assistant.commands.memory import Recall, Remember, Why
from assistant.commands.money import ME, Edit, Expense, Payment, Refund, SettleUp, Share, Undo
from assistant.commands.reminders import ShowBudgets, ShowReminders
from assistant.commands.rules import ShowRules, SplitLike
from assistant.language.resolve.referents import just_posted
from assistant.language.who import debts_between

_MOVING = (Expense, Payment, PayShare, SettleUp, Refund, Undo, Edit, Convert)
_HARMLESS = (Ask, Cancel, Decline, Say, ShowApprovals, Remember, Recall, Why, ShowRules, ShowReminders, ShowBudgets)
_ONLY_WORDS = ("description", "category", "shaped_by", "words", "label", "subject", "note", "merchant")


def moves_money(commands: Sequence[Command]) -> bool:
    return any(isinstance(each, _MOVING) for each in commands)


def is_personal(commands: Sequence[Command]) -> bool:
    expenses = (each for each in commands if isinstance(each, Expense))
    return any({part.person for parts in (each.payers, each.shares) for part in parts} == {ME} for each in expenses)


def is_report(command: Command) -> bool:
    return type(command).__module__ == reports.__name__


def effect_of(commands: Sequence[Command], context: Context) -> list[object]:
    return [_bare(each, context) for each in commands if not (isinstance(each, _HARMLESS) or is_report(each))]


def _bare(value: object, context: Context) -> object:
    match value:
        case Expense() | Payment() | SettleUp() | Refund() if value.day == context.today:
            return _bare(replace(value, day=None), context)
        case Expense(payers=(payer,), items=(), guests=(), rate=None) if total := _total(value):
            parts, when = _parts(value.shares, total), (value.currency or context.currency, value.day)
            extras = frozenset((extra.amount, extra.percent) for extra in value.extras)
            return (payer.person, parts, extras, *when)
        case Expense(amount=None) if value.payers and all(payer.amount for payer in value.payers):
            return _bare(
                replace(value, amount=sum((payer.amount or Decimal(0) for payer in value.payers), Decimal(0))), context
            )
        case Payment(amount=Decimal() as amount, rate=None, also_for=()):
            parts = _parts([Share(value.receiver)], Fraction(amount))
            return (value.sender, parts, frozenset(), value.currency or context.currency, value.day)
        case SettleUp() | Payment(amount=None, portion=1, also_for=()) if payment := _of_the_debt(value, context):
            return _bare(payment, context)
        case Undo(entry_id=None) if len(posted := just_posted(context)) == 1 == len(context.turns[0].entry_ids):
            return _bare(Undo(posted[0].id), context)
        case SplitLike(shares) if all(share.exact is None for share in shares):
            return _parts(shares, Fraction(1))
    if is_dataclass(value):
        said = (getattr(value, field.name) for field in fields(value) if field.name not in _ONLY_WORDS)
        return (type(value).__name__, *(_bare(each, context) for each in said))
    return frozenset(_bare(each, context) for each in value) if isinstance(value, tuple) else value


def _total(expense: Expense) -> Fraction:
    if expense.amount is None:
        return sum((Fraction(share.exact or 0) for share in expense.shares), Fraction(0))
    return Fraction(expense.amount * expense.count)


def _parts(shares: Sequence[Share], total: Fraction) -> frozenset[tuple[str, Fraction]]:
    parts = {share.person: total * share.percent / 100 for share in shares if share.percent is not None}
    parts |= {share.person: Fraction(share.exact) for share in shares if share.exact is not None}
    weights = {share.person: Fraction(share.weight) for share in shares if share.person not in parts}
    rest = (total - sum(parts.values())) / (sum(weights.values()) or 1)
    return frozenset((parts | {name: rest * weight for name, weight in weights.items()}).items())


def _of_the_debt(command: SettleUp | Payment, context: Context) -> Payment | None:
    pair = (command.person, command.other) if isinstance(command, SettleUp) else (command.sender, command.receiver)
    debts = debts_between(*pair, context)
    if len(debts) != 1 or (isinstance(command, Payment) and debts[0].debtor != command.sender):
        return None
    return Payment(debts[0].debtor, debts[0].creditor, debts[0].amount, currency=debts[0].currency, day=command.day)
