"""Which recurring bill some words mean, and what it comes to on a day."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date

from assistant.commands.context import Context
from assistant.commands.household import Repeat
from assistant.commands.money import ME, Days, Expense, Share
from assistant.commands.rules import Follows, SplitLike
from assistant.english.categories import category_named, category_of, key_words
from assistant.language.circles import among_those_there, as_of, followed, terms_on
from assistant.language.resolve.expenses import completed
from assistant.language.resolve.scope import Doubt, Scope
from assistant.language.rules import applies, strongest
from assistant.text import stems

_ANY_BILL = "bill payment recurring monthly subscription charge fee direct debit renewal schedule money"


def bills_named(subject: str, bills: Sequence[Repeat], category: str | None = None) -> list[Repeat]:
    """By the same words, else by some of them, else by kind: the wifi is the internet, but Hulu is not Netflix."""
    any_bill = key_words(_ANY_BILL)  # Not on import, since it loads the dictionary.
    words, kind = key_words(subject) - any_bill, category or category_of(subject)
    names = [(bill, bill.expense.description, key_words(bill.expense.description) - any_bill) for bill in bills]
    for found in (
        [bill for bill, name, own in names if stems(name) == stems(subject) or (words and own == words)],
        [bill for bill, _, own in names if (words or not category) and words <= own],
        [bill for bill, _, own in names if own and own <= words and kind in (None, bill.expense.category)],
    ):
        if found:
            return found
    generic = category or category_named(subject)
    return [
        bill for bill, name, _ in names if kind and kind == bill.expense.category and (generic or category_named(name))
    ]


def bill_on(repeat: Repeat, day: date, context: Context) -> Expense:
    """With the price, the rule and the people of that day. Raises Undecided if moves have left its parts open."""
    context = as_of(replace(context, current_group=None, question=None), day)
    expense, follows = terms_on(repeat, day)
    group = next((group for group in context.groups if group.name == expense.group and not group.closed), None)
    if not group:
        expense = replace(expense, group=None)
    elif not follows and expense.shares == repeat.expense.shares:
        # Version 0.1.0 kept no `follows`: a bill that a whole group shared equally went by its members.
        changes = {date.min, *(when for member in group.members for when in (member.joined, member.left) if when)}
        if any(set(expense.shares) == set(map(Share, group.members_on(when))) for when in changes):
            follows = Follows(group.name)
    if expense.shares == repeat.expense.shares and (ruled := _by_the_rules(expense, context)):
        expense, follows = ruled, follows and replace(follows, whole=False)
    return among_those_there(expense, follows, context)


def _by_the_rules(expense: Expense, context: Context) -> Expense | None:
    """A bill whose sharers came from a rule, or that named none, follows the rule that holds when it is due."""
    day, named_nobody = expense.day or context.today, all(share.person == ME for share in expense.shares)
    rules = [k for k in context.rules if isinstance(k.rule.action, SplitLike) and applies(k.rule, expense, day)]
    if not (expense.shaped_by or named_nobody) or all(known.id in expense.shaped_by for known in rules):
        return None
    for known in strongest(rules, expense, day):
        if known.undecided and isinstance(split := (known.taught or known.rule).action, SplitLike):
            followed(split.shares, split.follows, Days(day, day), context)
    try:
        return completed(replace(expense, shares=(), shaped_by=()), Scope(context, expense.description))
    except Doubt:
        return None
