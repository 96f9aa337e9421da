"""New terms for a recurring bill: its price, its payer and its parts."""

import re
from dataclasses import replace
from datetime import date, timedelta
from decimal import Decimal

from assistant.commands.bills import ChangeBill
from assistant.commands.context import Context
from assistant.commands.frame import Frame, Role
from assistant.commands.household import Repeat
from assistant.commands.membership import Undecided
from assistant.commands.money import ME, Days, Expense, Share
from assistant.commands.rules import Follows
from assistant.english.dates import Period
from assistant.english.lexicon import wordlist
from assistant.language.circles import as_of, terms_on, those_there
from assistant.language.resolve.amending import amended
from assistant.language.resolve.amounts import amount_of, currency_in, figure_of, percent_of
from assistant.language.resolve.due import bill_on
from assistant.language.resolve.expenses import expense_of, payers_in
from assistant.language.resolve.parts import divide, is_uneven
from assistant.language.resolve.people import names_of
from assistant.language.resolve.scope import Doubt, Refusal, Scope
from assistant.language.resolve.sharers import Split
from assistant.language.who import distinct
from assistant.money import DECIMALS, show_decimal
from assistant.text import fold

OF_PARTS: tuple[Role, ...] = ("sharer", "owes", "without", "part", "ratio", "ways", "solo")
_IN_ALL = re.compile(r"\b(?:total|altogether|spread|(?:in|over|into) (?:\S+ ){1,3}(?:install?ments|payments))", re.I)


def new_terms(bill: Repeat, frame: Frame, scope: Scope, start: date | None) -> ChangeBill:
    """Only what differs from the bill as it would be on the first day that the change touches."""
    day = max(start or bill.first_due, bill.first_due)
    scope = replace(scope, context=as_of(scope.context, day))
    old, frame = as_it_would_be(bill, day, scope.context), frame.without("date", "old")
    amount, currency, payers = _price(old, frame, scope), currency_in(frame, scope), payers_in(frame, scope)
    new, shares = replace(old, amount=amount or old.amount, payers=payers or old.payers), tuple[Share, ...]()
    if frame.first("every") and frame.first("amount") and frame.first(*OF_PARTS):
        shares = expense_of(frame, scope, on=day).shares  # The whole bill was said again.
    elif frame.first(*OF_PARTS):
        shares = _parts(new, frame, scope)
    if shares and all(share.exact is not None for share in shares) and not amount:
        amount = _sum_of_the_parts(shares, old, scope)
    if amount and old.amount and currency in (None, old.currency) and not frame.first("every"):
        _check_the_price(amount, old, scope)
    return ChangeBill(
        bill.expense.description,
        start,
        amount=amount,
        currency=currency if currency != old.currency else None,
        payers=payers if payers != old.payers else (),
        shares=shares,
    )


def back_to_usual(bill: Repeat, change: ChangeBill, period: Period | None, context: Context) -> ChangeBill:
    """What ends a change that is only for a period, or with none, for the bill's next date."""
    day = (period.end if period else bill.first_due) + timedelta(days=1)
    usual = as_it_would_be(bill, day, context)
    return ChangeBill(
        change.subject,
        day,
        amount=change.amount and usual.amount and usual.amount * usual.count,
        currency=change.currency and usual.currency,
        payers=change.payers and usual.payers,
        shares=change.shares and usual.shares,
    )


def an_instalment(expense: Expense, payments: int | None, frame: Frame, scope: Scope) -> Expense:
    """ "600, paid in three instalments" is 200 each time."""
    price = frame.first("amount")
    if not (payments and price and expense.amount and _IN_ALL.search(frame.words)):
        return expense
    if frame.before(price).endswith("of ") or re.match(r" (?:each|a|per|every)\b", frame.after(price)):
        return expense
    currency = expense.currency or scope.context.currency
    each = round(expense.amount / payments, DECIMALS[currency])
    if each * payments != expense.amount or any(part.exact for part in expense.shares):
        raise Refusal(f"That does not make {payments} equal payments. Tell me again, with the amount of each.")
    return replace(expense, amount=each)


def for_those_there(
    shares: tuple[Share, ...], follows: Follows | None, day: date, context: Context
) -> tuple[Share, ...]:
    """For those who are there on a day, each with the part that they had, if any."""
    parts = {share.person: share for share in shares}
    return tuple(parts.get(name, Share(name)) for name in those_there(shares, follows, Days(day, day), context))


def as_it_would_be(bill: Repeat, day: date, context: Context) -> Expense:
    """With its price, and among those who are there even if their parts are undecided."""
    try:
        expense = bill_on(bill, day, context)
    except Undecided:
        expense, follows = terms_on(bill, day)
        expense = replace(expense, shares=for_those_there(expense.shares, follows, day, context))
        total = sum(share.exact or 0 for share in terms_on(bill, day)[0].shares)
        return replace(expense, amount=expense.amount or Decimal(total))
    return replace(expense, amount=expense.amount or Decimal(sum(share.exact or 0 for share in expense.shares)) or None)


def _price(old: Expense, frame: Frame, scope: Scope) -> Decimal | None:
    """ "Goes up to 1900", "up by 50", "5% less"."""
    if not (slot := frame.first("amount", "extra", "less")):
        return None
    was, percent = (old.amount or Decimal(0)) * old.count, percent_of(slot)
    if slot.role == "amount" and percent is None and fold(frame.before(slot)).split()[-1:] not in (["by"], ["up"]):
        return amount_of(slot, frame, scope, old.description, [was])
    step = was * percent.numerator / percent.denominator / 100 if percent else figure_of(slot, frame).value
    lower = frame.says(*wordlist("lower", "moves")) or (
        slot.role == "less" and not frame.says(*wordlist("higher", "moves"))
    )
    return round(was - step if lower else was + step, DECIMALS[old.currency or scope.context.currency])


def _check_the_price(amount: Decimal, old: Expense, scope: Scope) -> None:
    """A figure far below the price is more often a rise or a cut than the new price."""
    was, currency = (old.amount or Decimal(0)) * old.count, old.currency or scope.context.currency
    if 3 * amount < was:
        prices = f"from {show_decimal(was, currency)} to {show_decimal(amount, currency)}"
        scope.confirm("new_price", f"Does {old.description or 'the bill'} go {prices}? If not, give the new price.")


def _parts(expense: Expense, frame: Frame, scope: Scope) -> tuple[Share, ...]:
    """Parts that make up the whole bill name everyone. Otherwise those not spoken of keep theirs."""
    if not is_uneven(frame):
        changed = amended(expense, frame.without("payer", "amount", "extra", "less", "name"), scope)
        return changed.shares if isinstance(changed, Expense) else ()
    split, payers = Split.of(frame, expense, scope), [payer.person for payer in expense.payers]
    named = distinct((*names_of(split.company), *split.with_parts))
    kept = tuple(share for share in expense.shares if share.person not in split.absent)
    everyone = distinct((*(share.person for share in kept), *named))
    if frame.first("part") and len(split.with_parts) > 1:
        said, _ = divide(frame, scope, named, payers=(), total=None)
        if {share.person for share in said} == set(named) and _is_whole(said, expense.amount):
            return said
    base = kept if len(everyone) > 2 else ()  # What one of two does not pay, the other does.
    shares, _ = divide(frame, scope, everyone, payers=payers, total=None, base=base)
    if not all(share.exact is not None for share in shares) or _is_whole(shares, expense.amount):
        return shares
    if len(split.with_parts) < 2:
        raise Doubt("That changes the other parts too. What does everyone pay?", "part", wants="part")
    return tuple(share for share in shares if share.person in named or ME not in named)


def _is_whole(shares: tuple[Share, ...], amount: Decimal | None) -> bool:
    if all(share.percent is not None for share in shares):
        return sum(share.percent or 0 for share in shares) == 100
    return all(share.exact is not None for share in shares) and sum(share.exact or 0 for share in shares) == amount


def _sum_of_the_parts(shares: tuple[Share, ...], old: Expense, scope: Scope) -> Decimal | None:
    total, currency = Decimal(sum(share.exact or 0 for share in shares)), old.currency or scope.context.currency
    if old.amount and total != old.amount:
        sums = f"Those parts come to {show_decimal(total, currency)}, not {show_decimal(old.amount, currency)}."
        scope.confirm("new_total", f"{sums} Is that the new price of {old.description or 'the bill'}?")
        return total
    return None
