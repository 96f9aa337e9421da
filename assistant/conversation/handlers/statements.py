"""Why a debt is what it is, and why a share is."""

from datetime import date

from assistant.commands.money import FORGIVEN
from assistant.commands.reports import Explain, ShowStatement
from assistant.conversation.outcome import Outcome, Turn
from assistant.conversation.replies.balances import between
from assistant.conversation.replies.wording import agreeing, day_name, in_detail, owing, title, who
from assistant.conversation.replies.workings import explain_share
from assistant.ledger.debts import debts
from assistant.ledger.entries import Entry, entry_by_id
from assistant.ledger.payments import SET_OFF
from assistant.ledger.people import Roster
from assistant.ledger.statements import Statement, statements
from assistant.memory.rules import known_rules
from assistant.money import show
from assistant.store.change import View
from assistant.text import listed, sentence

_MOST_LINES, _MOST_SHARES = 8, 4


def show_statement(command: ShowStatement, turn: Turn) -> Outcome:
    found = statements(turn.change, command.person, command.other, latest=_MOST_LINES)
    return Outcome(
        " ".join(_itemised(each, turn.change.today) for each in found)
        or between(turn.change, command.person, command.other)
    )


def final_statement(person: str, turn: Turn) -> str:
    """What somebody who has left owes and is owed, with the entries behind it."""
    pairs = ((debt.debtor, debt.creditor) for debt in debts(turn.change))
    others = dict.fromkeys(name for pair in pairs if person in pair for name in pair if name != person)
    said = " ".join(show_statement(ShowStatement(person, other), turn).reply for other in others)
    square = f"{agreeing(person, 'are', 'is')} square with everyone."
    return f"Final statement for {who(person)}: {said or square}"


def explain(command: Explain, view: View) -> Outcome:
    entry, roster = entry_by_id(view, command.entry_id), Roster(view)
    names = [roster.usual_name(name) for name in command.people] or list(entry.shares)
    said = [explain_share(entry, name) for name in names[:_MOST_SHARES]] if entry.kind == "expense" else []
    if not said or len(names) > _MOST_SHARES:
        said = [in_detail(entry, view.today), *said[:1]]
    shaped_by = told.shaped_by if (told := entry.as_said) else ()
    rules = [known for known in known_rules(view) if known.id in shaped_by] if shaped_by else []
    said += [f"That follows your rule: “{known.rule.words}”." for known in rules]
    return Outcome(" ".join(said), used=tuple(known.id for known in rules))


def _itemised(statement: Statement, today: date) -> str:
    """What adds to the debt, and then what comes off it."""
    parts = [
        (statement.earlier_minor, "from earlier entries"),
        *((amount, f"{_reason(entry)} on {day_name(entry.day, today)}") for entry, amount in statement.lines),
        (-statement.cancelled_minor, "from debts that ran in a circle and cancelled"),
    ]
    adding, less = (
        listed(f"{show(sign * amount, statement.currency)} {reason}" for amount, reason in parts if sign * amount > 0)
        for sign in (1, -1)
    )
    debt = owing({(statement.debtor, statement.creditor): statement.amount_minor}, statement.currency)
    return sentence(f"{debt}: {adding}" + (f", less {less}" if less else ""))


def _reason(entry: Entry) -> str:
    if entry.converts or entry.description == SET_OFF:
        return entry.description or "converted"
    if entry.kind == "payment":
        return FORGIVEN if FORGIVEN in entry.description else "paid"
    return f"{'for' if entry.kind == 'expense' else 'refunded on'} {title(entry)}"
