"""Deciding what waits in the inbox, from the command line or the app."""

from collections import Counter
from collections.abc import Callable, Sequence

from assistant.commands.context import Context
from assistant.commands.money import ME, Expense, Share
from assistant.commands.rules import Rule, SplitLike
from assistant.conversation.episodes import remember_entries
from assistant.conversation.household import household_context
from assistant.conversation.suggestions import review
from assistant.english.categories import category_named
from assistant.errors import BadInput, NotFound
from assistant.exchange.bulk import in_bulk
from assistant.inbox.deciding import Decided, decide
from assistant.inbox.rows import Decision, InboxRow
from assistant.inbox.suggesting import Suggestion, as_expense, expense_for, payment_for
from assistant.inbox.undoing import undo_batch
from assistant.inbox.vocabulary import speaks_of
from assistant.language.home import residents
from assistant.ledger.people import Roster
from assistant.memory.rules import teach_rule
from assistant.store.change import Change, View
from assistant.store.session import Session
from assistant.text import counted, listed

_MOST_REMEMBERED = 200  # Past this a batch is like an import, whose entries are not each embedded.
_DONE: dict[Decision, str] = {
    "shared": "shared",
    "mine": "yours alone",
    "payment": "",
    "refund": "",
    "recorded": "already recorded",
    "skip": "skipped",
}


def usual_sharers(view: View) -> tuple[str, ...]:
    """The user's roommates, or the only other person. Empty if that leaves a choice."""
    context = household_context(view)
    everyone = tuple(person.name for person in context.people)
    return residents(context)[1:] or (everyone if len(everyone) == 1 else ())


def likely_sharers(view: View) -> list[tuple[str, ...]]:
    """The roommates, each open group, and each person alone."""
    context = household_context(view)
    groups = [group.members_on(context.today) for group in context.groups if not group.closed]
    companies = [residents(context), *groups, *((person.name,) for person in context.people)]
    return list(dict.fromkeys(others for each in companies if (others := tuple(name for name in each if name != ME))))


def named(suggestions: Sequence[Suggestion], starts: Sequence[str]) -> list[Suggestion]:
    """Those whose ids begin like these, since listings show only the first characters."""
    chosen = {}
    for start in starts:
        found = [each for each in suggestions if start and each.row.id.startswith(start.lower())]
        if len(found) != 1:
            raise NotFound(f"{'Several waiting rows have' if found else 'No waiting row has'} the id {start[:40]!r}.")
        chosen[found[0].row.id] = found[0]
    return list(chosen.values())


@in_bulk()
def accept_sure(session: Session, *, user: str | None = None) -> Decided:
    return _change(session, lambda change: decide(change, [each for each in review(change) if each.sure]), user)


def accept(session: Session, batch: Sequence[Suggestion], *, user: str | None = None) -> Decided:
    """As suggested, or by the best guess for one that is unsure."""
    for each in batch:
        if not each.decision:
            raise BadInput(f"There is no suggestion for {each.row.description}. Say if it is shared, yours or skipped.")
    return _change(session, lambda change: decide(change, batch), user)


def split(
    session: Session, batch: Sequence[Suggestion], people: Sequence[str], *, once: bool = False, user: str | None = None
) -> Decided:
    """Equally with `people`, or with none as the user's own. A single row teaches a rule for its merchant."""

    def work(change: Change) -> Decided:
        context, roster = household_context(change), Roster(change)
        shares = tuple(map(Share, dict.fromkeys([ME, *map(roster.usual_name, people)])))
        chosen = [_split(each.row, context, shares) for each in batch]
        exception = once or any(each.by_rule for each in batch)
        rule = None if exception or len(batch) > 1 else _rule_for(chosen[0])
        taught = rule and teach_rule(change, rule)
        return decide(change, chosen, once=exception, rule_id=taught.id if taught and not taught.repeated else None)

    return _change(session, work, user)


def pay(session: Session, batch: Sequence[Suggestion], person: str, *, user: str | None = None) -> Decided:
    def work(change: Change) -> Decided:
        name = Roster(change).usual_name(person)
        return decide(change, [Suggestion(e.row, "payment", name, command=payment_for(e.row, name)) for e in batch])

    return _change(session, work, user)


def skip(session: Session, batch: Sequence[Suggestion], *, once: bool = False, user: str | None = None) -> Decided:
    """Unless it is only this once, the merchant's later rows are suggested for skipping."""
    exception = once or any(each.by_rule or each.decision == "recorded" for each in batch)
    skipped = [Suggestion(each.row, "skip", "") for each in batch]
    return _change(session, lambda change: decide(change, skipped, once=exception), user)


def undo(session: Session, *, user: str | None = None) -> str:
    def work(change: Change) -> str:
        if not (undone := undo_batch(change)):
            return "Nothing has been decided in the inbox."
        remember_entries(change, undone.correction.posted)
        return undone.summary

    return session.change(work, user=user, source="import")


def summary(decided: Decided) -> str:
    counts = Counter(each.decision for each in decided.batch)
    parts = [
        f"{counts[decision]:,} {said}" if said else counted(counts[decision], decision)
        for decision, said in _DONE.items()
        if decision in counts
    ]
    return f"Cleared {counted(len(decided.batch), 'row')}: {listed(parts)}." if parts else "No row was cleared."


def _change(session: Session, work: Callable[[Change], Decided], user: str | None) -> Decided:
    def remembering(change: Change) -> Decided:
        decided = work(change)
        if len(decided.entries) <= _MOST_REMEMBERED:
            remember_entries(change, decided.entries)
        return decided

    return session.change(remembering, user=user, source="import")


def _split(row: InboxRow, context: Context, shares: tuple[Share, ...]) -> Suggestion:
    if row.amount_minor < 0:
        raise BadInput(f"{row.description} is money in. It can be a payment or a refund, or be skipped.")
    expense = expense_for(row, context, shares)
    if isinstance(expense, str):
        raise BadInput(f"{expense} Give the name as Quipu knows it, or add the person first.")
    return as_expense(row, expense, "")


def _rule_for(chosen: Suggestion) -> Rule | None:
    """None where the row names no shop, since the next cheque or transfer will be for something else."""
    row, expense = chosen.row, chosen.command
    assert isinstance(expense, Expense)
    if row.between_people or speaks_of(row.merchant.name, "unnamed") or not any(map(str.isalpha, row.merchant.name)):
        return None
    name, others = row.merchant.name, [share.person for share in expense.shares if share.person != ME]
    words = f"Split {name} with {listed(others)}" if others else f"{name} is mine alone"
    return Rule(words, SplitLike(expense.shares), name, category=category_named(name), is_shop=True)
