"""When a rule applies, which of several wins, and how one is read back."""

from collections.abc import Iterable, Sequence
from datetime import date
from decimal import Decimal
from fractions import Fraction

from dateutil.relativedelta import relativedelta

from assistant.commands.context import KnownRule
from assistant.commands.money import LOAN, ME, Expense, Share
from assistant.commands.rules import (
    AskAbove,
    CountsAs,
    InCurrency,
    Instruction,
    LeaveOut,
    PaidBy,
    Rule,
    SplitLike,
    Weigh,
)
from assistant.english.categories import (
    belongs,
    categories_of,
    category_of,
    colours_of,
    key_words,
    lineage,
    mentions,
    qualified_category,
)
from assistant.language.who import is_outsider
from assistant.money import show_decimal
from assistant.text import listed

_BY_NAME = 10  # A rule about one thing outranks a rule about any category, however deep in the tree.


def you(person: str) -> str:
    return "you" if person == ME else person


def whom(dependant: str) -> str:
    """ "Mom", but "the kids"."""
    return dependant if dependant[0].isupper() else f"the {dependant}"


def in_force(rule: Rule, group: str | None, day: date) -> bool:
    in_group = rule.group is None or rule.group.casefold() == (group or "").casefold()
    return in_group and (rule.until is None or day <= rule.until)


def rule_day(expense: Expense, today: date) -> date:
    """The day whose rules count. April's rent goes by April's, though it is paid in March."""
    day = expense.day or today
    next_month = min(day, today) + relativedelta(months=1, day=1)
    return max(day, next_month) if f"{next_month:%B}".lower() in key_words(expense.description) else day


def applies(rule: Rule, expense: Expense, day: date) -> bool:
    """Whether a rule covers an expense: by its category or by name, never by mere likeness."""
    return in_force(rule, expense.group, day) and _closeness(rule, expense) is not None


def _closeness(rule: Rule, expense: Expense) -> int | None:
    if not rule.subject and not rule.category:
        return 0
    if expense.category == LOAN:
        return None
    if rule.category is None or isinstance(rule.action, CountsAs):
        category, narrowing = qualified_category(rule.subject) or ("", frozenset())
        narrowed = narrowing and all(mentions(expense.description, word) for word in narrowing)
        fits = narrowed and belongs(expense.category, category)
        return _BY_NAME if fits or mentions(expense.description, rule.subject) else None
    depth = len(lineage(rule.category))
    if any(belongs(colour, rule.category) for colour in colours_of(expense.description)):
        return depth + 3
    own = expense.category or category_of(expense.description)
    if own == "dining" and expense.description.casefold().endswith(f" for {rule.subject}".casefold()):
        return depth  # "Burritos for lunch."
    if own == rule.category or any(belongs(each, rule.category) for each in (own, *categories_of(expense.description))):
        return depth
    return None


def strongest(rules: Iterable[KnownRule], expense: Expense, day: date) -> list[KnownRule]:
    """The most specific of the rules that apply. More than one is a tie."""
    ranks = {
        known: (_closeness(known.rule, expense), known.rule.group is not None, known.rule.until is not None)
        for known in rules
        if applies(known.rule, expense, day)
    }
    best = max(ranks.values(), default=None)
    return list({known.rule.action: known for known, rank in ranks.items() if rank == best}.values())


def describe(rule: Rule, home_currency: str) -> str:
    """A rule as a clause to read back, with no capital or full stop: "split rent equally between you and Sam"."""
    subject = rule.subject or rule.category or "everything"
    if is_outsider(subject) and " " not in subject and isinstance(rule.action, SplitLike):
        subject = f"anything for {whom(subject)}"
    match rule.action:
        case SplitLike(shares) if len(shares) == 1:
            text = f"put {subject} down to {you(shares[0].person)} alone"
        case SplitLike(shares):
            text = f"split {subject} {describe_shares(shares, home_currency)}"
        case PaidBy(person):
            text = f"take it that {you(person)} paid for {subject}, unless you say otherwise"
        case InCurrency(currency):
            text = f"record {subject} in {currency}, unless you name another currency"
        case CountsAs(category):
            text = f"count {subject} as {category}"
        case AskAbove(amount, currency):
            limit = show_decimal(amount, currency or home_currency)
            text = f"ask before recording {rule.subject or rule.category or 'anything'} over {limit}"
        case LeaveOut(person):
            text = f"leave {you(person)} out of {subject}"
        case Weigh(person, weight):
            text = f"count {you(person)} as {describe_weight(weight)} for {subject}"
        case Instruction():
            text = f"“{rule.words}”"
    until = f", until {rule.until:%B} {rule.until.day}, {rule.until.year}" if rule.until else ""
    return f"{text}{f' in {rule.group}' if rule.group else ''}{until}"


def describe_weight(weight: Decimal) -> str:
    return {Decimal("0.5"): "half a share", Decimal(1): "one share"}.get(weight, f"{float(weight):.3g} shares")


def describe_shares(shares: Sequence[Share], currency: str) -> str:
    if all(share == Share(share.person) for share in shares):
        people = sorted((share.person for share in shares), key=lambda person: person != ME)
        return f"equally between {listed(map(you, people))}"
    weighted = any(share.weight != 1 for share in shares)
    rest = 100 - sum((share.percent or 0 for share in shares), Fraction(0))
    open_shares = sum(share.exact is None and share.percent is None for share in shares)

    def part(share: Share) -> str:
        if share.exact is not None:
            return show_decimal(share.exact, currency)
        if share.percent is not None:
            return f"{float(share.percent):.4g}%"
        if weighted:
            return f"{share.weight.normalize():f} share{'s' * (share.weight != 1)}"
        if any(other.exact is not None for other in shares):
            return "the rest" if open_shares == 1 else "an equal part of the rest"
        return f"{float(rest / open_shares):.4g}%"

    return "with " + listed(f"{part(share)} for {you(share.person)}" for share in shares)
