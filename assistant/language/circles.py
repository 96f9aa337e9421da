"""Who is in a circle on a day, and the labels, rules and bills that follow from that."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from decimal import Decimal

from assistant.commands.context import Context, KnownGroup, KnownPerson, KnownRule, Label, Membership
from assistant.commands.household import HOME, Move, Repeat
from assistant.commands.membership import Members, Undecided, after_move, days_present, parts_among, present
from assistant.commands.money import ME, Days, Expense, Share
from assistant.commands.rules import Follows, Rule, SplitLike
from assistant.english.categories import category_of
from assistant.errors import BadInput
from assistant.language.home import is_home_cost, likely_household
from assistant.language.rules import describe
from assistant.language.who import distinct, known_names, label_key, labels_for
from assistant.text import fold, sentence


def members_of(circle: str, context: Context) -> Members:
    """With the speaker, and by today's names. Empty if there is no such group or label."""
    if group := next((each for each in context.groups if fold(each.name) == fold(circle)), None):
        return group.members
    if not (label := next(iter(labels_for(circle, context.labels)), None)):
        return ()
    names = known_names(replace(context, labels=()))
    return tuple(
        replace(each, person=_usual(each.person, names), succeeds=each.succeeds and _usual(each.succeeds, names))
        for each in label.members or map(Membership, (ME, *label.people))
    )


def is_home(circle: str) -> bool:
    return label_key(circle).split()[-1:] == [label_key(HOME)]


def as_of(context: Context, first: date, last: date | None = None) -> Context:
    """With the labels and rules as they are on a day, or for everyone who was there on any day up to `last`."""
    days = Days(first, last or first)
    rules = tuple(_rule_on(known, days, context) for known in context.rules)
    context = replace(context, labels=tuple(_label_on(label, days) for label in context.labels), rules=rules)
    if days.first == days.last:
        return context
    groups = [replace(g, members=tuple(map(Membership, present(g.members, first, last)))) for g in context.groups]
    return _with_groups(context, groups)


def after(move: Move, context: Context) -> Context:
    """As it will be once a move has been told. One that will be refused changes nothing."""
    before = members_of(move.circle, context) or tuple(map(Membership, likely_household(context, move.leaving)))
    try:
        members = after_move(before, move, context.today)
    except BadInput:
        return context
    if any(group.name == move.circle for group in context.groups):
        groups = [replace(g, members=members) if g.name == move.circle else g for g in context.groups]
        return as_of(_with_groups(context, groups), context.today)
    old = next(iter(labels_for(move.circle, context.labels)), Label("", move.circle, ()))
    labels = (*(label for label in context.labels if label != old), replace(old, members=members))
    people = (*context.people, *(KnownPerson(name) for name in move.joining if fold(name) not in known_names(context)))
    return as_of(replace(context, labels=labels, people=people), context.today)


def followed(shares: Sequence[Share], follows: Follows | None, days: Days, context: Context) -> tuple[Share, ...]:
    """Raises Undecided where uneven parts would have to change."""
    if not follows:
        return tuple(shares)
    members, names = members_of(follows.circle, context), known_names(replace(context, labels=()))
    usual = [replace(share, person=_usual(share.person, names)) for share in shares]
    # A label that now stands for quite other people is no longer the circle that was meant.
    others = {share.person for share in usual} - {ME}
    if not members or (others and others.isdisjoint(each.person for each in members)):
        return tuple(shares)
    return parts_among(usual, members, days, whole=follows.whole)


def those_there(shares: Sequence[Share], follows: Follows | None, days: Days, context: Context) -> tuple[str, ...]:
    """Whom a split would be for, whatever their parts."""
    try:
        return tuple(s.person for s in followed([Share(s.person) for s in shares], follows, days, context))
    except Undecided:
        return (ME,)


def following(expense: Expense, day: date, context: Context, circle: str | None = None) -> Follows | None:
    """What a split that starts on a day goes by: a circle that it names, else its group, else the home for its costs.

    One that names somebody who has already left means just those whom it names.
    """
    named = circle or circle_behind(expense, context)
    circle = named or expense.group or (HOME if is_home_cost(expense.category) else "")
    members, names = members_of(circle, context) if circle else (), known_names(replace(context, labels=()))
    sharers = {_usual(share.person, names) for share in expense.shares}
    people = sharers | {_usual(payer.person, names) for payer in expense.payers}
    theirs = {each.person for each in members if each.person in people}
    if len(sharers) < 2 or not theirs - {ME} or not theirs <= set(present(members, day, date.max)):
        return None
    arrivals = (each.joined for each in members if each.person in theirs - set(present(members, day)))
    return Follows(circle, sharers == set(present(members, max([day, *filter(None, arrivals)]))))


def rule_following(rule: Rule, day: date, context: Context, circle: str | None = None) -> Rule:
    """A split rule, with what it goes by if it does not say."""
    if not isinstance(rule.action, SplitLike) or rule.action.follows:
        return rule
    example = Expense(shares=rule.action.shares, category=rule.category or category_of(rule.subject), group=rule.group)
    if not (circle or rule.group or rule.subject or rule.category):
        circle = HOME  # "Split everything".
    return replace(rule, action=replace(rule.action, follows=following(example, day, context, circle)))


def what_it_does(known: KnownRule, home_currency: str) -> str:
    """A rule as it stands today, in a sentence."""
    action, said = known.rule.action, describe(known.rule, home_currency)
    if known.undecided:
        taught = describe(known.taught or known.rule, home_currency)
        return f"{sentence(taught)} People have moved since, so I'll ask for the parts."
    if isinstance(action, SplitLike) and action.follows and action.follows.whole:
        circle = "the household" if is_home(action.follows.circle) else action.follows.circle
        return f"{sentence(said)} It follows {circle}."
    return sentence(said)


def terms_on(repeat: Repeat, day: date) -> tuple[Expense, Follows | None]:
    """A recurring bill's expense after the changes up to a day, before anybody's moves."""
    expense, follows = replace(repeat.expense, day=day), repeat.follows
    for change in sorted(repeat.changes, key=lambda each: each.day or date.min):
        if (change.day or date.min) > day:
            break
        if change.amount is not None:
            payers = tuple(replace(p, amount=None) for p in expense.payers) if len(expense.payers) == 1 else None
            expense = replace(expense, amount=change.amount, count=Decimal(1), payers=payers or expense.payers)
        if change.shares:
            expense, follows = replace(expense, shares=change.shares, items=(), shaped_by=()), change.follows
        expense = replace(expense, currency=change.currency or expense.currency, payers=change.payers or expense.payers)
    return expense, follows


def among_those_there(expense: Expense, follows: Follows | None, context: Context) -> Expense:
    """A bill on its day. Raises Undecided if its parts are open, or its payer has left."""
    day = expense.day or context.today
    shares = followed(expense.shares, follows, Days(day, day), context)
    members, names = members_of(follows.circle, context) if follows else (), known_names(replace(context, labels=()))
    left = {each.person for each in members if each.left and each.left <= day} - set(present(members, day))
    if gone := left.intersection(_usual(payer.person, names) for payer in expense.payers):
        raise Undecided(sorted(gone), paying=True)
    if gone := left.intersection(_usual(name, names) for item in expense.items for name in item.people):
        raise Undecided(sorted(gone))
    return replace(expense, shares=shares)


def by_days(expense: Expense, context: Context) -> Expense:
    """With each sharer's weight multiplied by the days that they were there."""
    if not (days := expense.covers):
        return expense
    members = members_of(circle_behind(expense, context) or expense.group or HOME, context)
    weighed = (replace(s, weight=s.weight * days_present(members, s.person, days)) for s in expense.shares)
    return replace(expense, shares=tuple(share for share in weighed if share.weight))


def circle_behind(expense: Expense, context: Context) -> str | None:
    """That of the label or the rule that gave its sharers."""
    labels = (label.label for label in context.labels if label.fact_id and label.fact_id in expense.shaped_by)
    actions = (known.rule.action for known in context.rules if known.id in expense.shaped_by)
    rules = (action.follows.circle for action in actions if isinstance(action, SplitLike) and action.follows)
    return next(iter((*labels, *rules)), None)


def _with_groups(context: Context, groups: Sequence[KnownGroup]) -> Context:
    name = context.current_group and context.current_group.name
    return replace(context, groups=tuple(groups), current_group=next((g for g in groups if g.name == name), None))


def _label_on(label: Label, days: Days) -> Label:
    people = present(label.members, days.first, days.last) if label.members else label.people
    return replace(label, people=distinct(name for name in people if name != ME))


def _rule_on(known: KnownRule, days: Days, context: Context) -> KnownRule:
    taught = known.taught or known.rule
    if not isinstance(taught.action, SplitLike) or not taught.action.follows:
        return known
    split, undecided = taught.action, False
    try:
        shares = followed(split.shares, split.follows, days, context)
    except Undecided:
        shares, undecided = tuple(map(Share, those_there(split.shares, split.follows, days, context))), True
    return KnownRule(known.id, replace(taught, action=replace(split, shares=shares)), taught, undecided)


def _usual(name: str, names: dict[str, str]) -> str:
    return names.get(fold(name), name)
