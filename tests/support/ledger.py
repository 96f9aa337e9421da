"""Short ways to tell the ledger things without going through words."""

from decimal import Decimal

from assistant.commands.money import ME, Expense, Paid, Payment, Share
from assistant.ledger.debts import balances, balances_json, debts


def bill(description, amount, *sharers, payer=ME, **more):
    """Shared by exactly `sharers`, each a name or a Share."""
    shares = tuple(each if isinstance(each, Share) else Share(each) for each in sharers)
    payers = more.pop("payers", (Paid(payer),))
    return Expense(description, amount and Decimal(amount), payers=payers, shares=shares, **more)


def payment(sender, receiver, amount=None, **more):
    return Payment(sender, receiver, amount and Decimal(amount), **more)


def record(quipu, *commands, **more):
    """A turn that has to go through."""
    result = quipu.run(*commands, **more)
    assert result.status == "done", result.reply
    return result


def nets(quipu, currency="USD", user=None):
    return balances_json(quipu.read(balances, user=user)).get(currency, {})


def pairs(quipu):
    return {(debt.debtor, debt.creditor): debt.amount_minor for debt in quipu.read(debts)}
