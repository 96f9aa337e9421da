"""The part of a `Context` that does not depend on what was said lately: people, groups, rules, debts and bills."""

from dataclasses import replace

from assistant.commands.context import Context, Debt
from assistant.commands.money import ME
from assistant.language.circles import as_of
from assistant.ledger.couples import wallets
from assistant.ledger.debts import debts
from assistant.ledger.groups import current_group, known_groups
from assistant.ledger.people import Roster
from assistant.ledger.recurring import recurring_bills
from assistant.memory.labels import labels
from assistant.memory.rules import known_rules
from assistant.money import to_decimal
from assistant.store.change import View


def household_context(view: View, roster: Roster | None = None) -> Context:
    roster = roster or Roster(view)
    groups = known_groups(view, roster)
    context = Context(
        today=view.today,
        now=view.at,
        currency=view.settings.currency,
        locale=view.settings.locale,
        own_names=roster.names_of(ME),
        people=roster.others(),
        labels=tuple(replace(each, people=tuple(map(roster.usual_name, each.people))) for each in labels(view)),
        groups=tuple(groups.values()),
        current_group=current_group(view, groups),
        rules=known_rules(view),
        debts=tuple(
            Debt(d.debtor, d.creditor, d.currency, to_decimal(d.amount_minor, d.currency)) for d in debts(view, roster)
        ),
        couples=wallets(view, roster),
        bills=tuple(bill.ahead() for bill in recurring_bills(view)),
    )
    return as_of(context, view.today)
