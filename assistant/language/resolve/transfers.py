"""Money that goes from one person to another: payments, loans, debts, settling up and forgiving."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction

from assistant.commands import Command
from assistant.commands.context import Context, Debt
from assistant.commands.frame import Frame, Role, Slot
from assistant.commands.household import AddPerson
from assistant.commands.money import LOAN, ME, Expense, Paid, Payment, Rate, SettleUp, Share
from assistant.commands.questions import Option
from assistant.commands.reports import ShowBalance
from assistant.english.categories import belongs, category_of
from assistant.english.lexicon import wordlist
from assistant.language.resolve.amounts import (
    amount_of,
    currency_in,
    currency_of,
    is_their_share,
    percent_of,
    usual_currency,
)
from assistant.language.resolve.couples import also_for, partners
from assistant.language.resolve.days import day_in
from assistant.language.resolve.defaults import categorised
from assistant.language.resolve.expenses import description_in, expense_of
from assistant.language.resolve.offers import offer
from assistant.language.resolve.people import names_in, names_of, others_in, people_in
from assistant.language.resolve.rates import rate_in
from assistant.language.resolve.referents import entries_about, just_posted, named_thing
from assistant.language.resolve.scope import Commands, Refusal, Scope, missing
from assistant.language.rules import you
from assistant.language.who import debts_between, distinct, known_names
from assistant.money import show_decimal
from assistant.text import fold, listed

_WORK = ("cleaner", "babysitting", "childcare", "repairs", "garden", "care", "education", "dog")
_FAR_BEYOND = 3
_ENDS: tuple[Role, ...] = ("payer", "owes")


def loan(frame: Frame, scope: Scope) -> Commands:
    if frame.first("part", "item", "sharer", "ratio", "extra", "count", "ways"):
        return (expense_of(frame, scope),)  # A part of a bill.
    if not frame.first("owes", "payer", "person"):
        raise missing("owes", "Who owes it?")
    debtors, creditors = _people_at("owes", frame, scope), names_in(frame, scope, "payer")
    if not debtors and creditors == (ME,):
        raise missing("owes", "Who owes it?")
    if not creditors and debtors == (ME,):
        raise missing("payer", "Who do you owe it to?")
    pairs, divisor = _pairs(creditors or (ME,), debtors or (ME,), frame, scope)
    return tuple(_debt(creditor, debtor, divisor, frame, scope) for creditor, debtor in pairs)


def payment(frame: Frame, scope: Scope) -> Commands:
    to_nobody = not frame.first("owes", "person", "part") and names_in(frame, scope, "payer") in ((), (ME,))
    if frame.act == "payment" and to_nobody and frame.first("thing") and not frame.says("back", "share", "owed", "got"):
        return (expense_of(replace(frame, act="expense"), scope),)  # Paid for a thing, and to nobody in the books.
    senders, receivers = _ends(frame, scope)
    for role, ends in zip(_ENDS, (senders, receivers), strict=True):
        if (
            len(ends) > 1
            and set(ends[1:]) <= set(partners(ends[0], scope.context))
            and not frame.says("each", "apiece")
        ):
            named = (Slot(role, ends[0]), *(Slot("sharer", name) for name in ends[1:]))
            return payment(frame.without(role, "person").filled(*named), scope)
    pairs, divisor = _pairs(senders, receivers, frame, scope)
    return tuple(_payment(sender, receiver, divisor, frame, scope) for sender, receiver in pairs)


def forgive(frame: Frame, scope: Scope) -> Commands:
    creditors = names_in(frame, scope, "payer")
    debtors = _people_at("owes", frame, scope) or (() if creditors in ((), (ME,)) else (ME,))
    if not debtors and len(debtors := _owing(ME, scope.context)) != 1:
        raise missing("owes", "Whose debt is that?")
    if not creditors and debtors == (ME,) and len(creditors := _owed_by(ME, scope.context)) != 1:
        raise missing("payer", "Who let you off?")
    pairs, divisor = _pairs(debtors, creditors or (ME,), frame, scope)
    return tuple(_payment(debtor, creditor, divisor, frame, scope) for debtor, creditor in pairs)


def settle(frame: Frame, scope: Scope) -> Commands:
    context = scope.context
    if frame.first("payer", "owes") and (named_thing(frame) or frame.first("part", "amount", "which")):
        return payment(frame, scope)
    people = others_in(frame, scope, "person", "payer", "owes")
    if len(people) == 1 and (too := also_for(people[0], ME, frame, scope)):
        pairs = [(name, ME) if name not in partners(ME, context) else (people[0], name) for name in (*people, *too)]
        return tuple(SettleUp(*pair, currency_in(frame, scope), day_in(frame, scope)) for pair in pairs)
    people = others_in(frame, scope, "person", "payer", "owes", "sharer")
    mine = distinct((*_owing(ME, context), *_owed_by(ME, context)))
    if not people:
        if not mine:
            return (ShowBalance(),)
        everyone = any(each.is_everyone for each in people_in(frame, scope, "person", "payer", "owes"))
        options = [Option(name, name) for name in mine]
        question = f"With whom: {listed(mine, 'or')}?"
        people = mine if everyone or len(mine) == 1 else (scope.choose("settle", question, options),)
    currency, day = currency_in(frame, scope), day_in(frame, scope)
    senders, receivers = (others_in(frame, scope, role) for role in ("payer", "owes"))
    if senders and receivers:
        return tuple(SettleUp(sender, receivers[0], currency, day) for sender in senders)
    a_pair = len(frame.all("person")) == len(people) == 2 and not frame.says("with", "me", "i", "we")
    if a_pair and (debts_between(people[0], people[1], context) or not set(people) <= set(mine)):
        return (SettleUp(people[0], people[1], currency, day),)
    if price := frame.first("amount"):
        debts = [debt for debt in debts_between(people[0], ME, context) if currency in (None, debt.currency)]
        if len(people) > 1 or len(debts) != 1:
            raise Refusal("I can't tell who paid whom. Try “I sent Sam 20” or “Sam paid me back 20”.")
        amount = amount_of(price, frame, scope, likely=[debts[0].amount])
        return (Payment(debts[0].debtor, debts[0].creditor, amount, currency=debts[0].currency, day=day),)
    return tuple(_settled(name, currency, frame, scope) for name in people)


def completed_payment(command: Payment, context: Context) -> Payment:
    """Fill the gaps in a payment, wherever it came from."""
    owed_in = distinct(debt.currency for debt in debts_between(command.sender, command.receiver, context))
    usual = usual_currency(context)
    likely = owed_in[0] if len(owed_in) == 1 and (usual or context.currency) not in owed_in else usual
    group = command.group or (context.current_group.name if context.current_group else None)
    return replace(command, currency=command.currency or (likely if command.amount else None), group=group)


def _settled(name: str, currency: str | None, frame: Frame, scope: Scope) -> SettleUp:
    """Somebody who is said to have paid up, and owes only a third person, has paid that person."""
    context, other = scope.context, ME
    if context.debts and fold(name) not in known_names(context) and frame.first("payer"):
        raise Refusal(f"I don't know anyone called {name}, so nothing changed.")
    if not debts_between(name, ME, context) and name in names_in(frame, scope, "payer") and not frame.first("owes"):
        other = owed[0] if len(owed := _owed_by(name, context)) == 1 else ME
    said_to_pay = names_in(frame, scope, "payer") or (() if frame.first("person") else (ME,))
    debts = debts_between(name, other, context)
    if said_to_pay and debts and frame.first("owes") and all(debt.debtor not in said_to_pay for debt in debts):
        scope.confirm("against", f"As I have it, it is {you(debts[0].debtor)} who should pay. Settle up that way?")
    return SettleUp(name, other, currency, day_in(frame, scope))


def _ends(frame: Frame, scope: Scope) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """From whom and to whom. An end that goes unsaid is the speaker, or else whoever is owed."""
    context, paying = scope.context, people_in(frame, scope, "payer")
    senders = _owing(ME, context) if any(each.is_everyone for each in paying) else names_of(paying)
    receivers = names_in(frame, scope, "owes") or ((ME,) if frame.first("owes") else ())  # "He gave us a fiver."
    if other := others_in(frame, scope, "person"):
        senders, receivers = (senders, other) if senders == (ME,) else (senders or other, receivers)
    if not senders and receivers == (ME,) and len(senders := _owing(ME, context)) != 1:
        raise missing("payer", "Who paid it?")
    if not senders and not receivers:
        raise missing("owes", "Who was it paid to?")
    senders = senders or (ME,)
    if not receivers:
        owed = distinct(name for sender in senders for name in _owed_by(sender, context))
        if len(owed) == 1 and (ME in senders or ME in owed or frame.says("paid", "repaid", "settled")):
            return senders, owed
        if ME in senders or (len(owed) > 1 and ME not in owed):
            raise missing("owes", "Who was it paid to?")
    return senders, receivers or (ME,)


def _people_at(role: Role, frame: Frame, scope: Scope) -> tuple[str, ...]:
    people = people_in(frame, scope, role) or people_in(frame, scope, "person")
    group = scope.context.current_group
    if any(each.kind == "we" for each in people) and len(people) == 1 and role == "owes" and people[0].is_everyone:
        if not group:
            raise missing(role, "Who is that? Name everyone.", people[0].slot)
        return tuple(name for name in group.members_on(scope.context.today) if name != ME)
    return names_of(people) or ((ME,) if people else ())


def _pairs(
    sources: Sequence[str], targets: Sequence[str], frame: Frame, scope: Scope
) -> tuple[list[tuple[str, str]], int]:
    """Each pair of people, and what to divide the amount by."""
    pairs = [(source, target) for source in sources for target in targets if source != target]
    if not pairs:
        raise Refusal("That is the same person on both sides. Try “Sam paid me back 20”.")
    price = frame.first("amount")
    if len(pairs) == 1 or not price or frame.says("each", "apiece", "both"):
        return pairs, 1
    each = scope.agrees("each", f"Is that {price.text} each?", yes="each", no="total together between")
    return pairs, 1 if each else len(pairs)


def _debt(creditor: str, debtor: str, divisor: int, frame: Frame, scope: Scope) -> Command:
    price, thing = frame.first("amount", "each"), description_in(frame, scope)
    owed = [debt.amount for debt in debts_between(debtor, creditor, scope.context) if debt.debtor == debtor]
    stated = frame.says("owe", "owes", "owing", "owed")
    if stated and owed and (frame.says("still") or not price):
        return ShowBalance(debtor, creditor)
    if not price:
        raise missing("amount", "How much?")
    amount = amount_of(price, frame, scope, thing) / divisor
    if stated and amount in owed and not (thing or frame.says("another", "more")):
        scope.confirm("more", "That is just what is owed already. Is this on top of it?")
    lent = not thing or frame.says(*wordlist("lending"))
    expense = Expense(
        description=thing or LOAN,
        amount=amount,
        currency=currency_in(frame, scope),
        day=day_in(frame, scope),
        payers=(Paid(creditor),),
        shares=(Share(debtor),),
        category=LOAN if lent else None,
        shaped_by=_labels_used(frame, scope),
    )
    return categorised(expense, scope.context)


def _payment(sender: str, receiver: str, divisor: int, frame: Frame, scope: Scope) -> Command:
    context, thing, price = scope.context, description_in(frame, scope), frame.first("amount", "each")
    debts, currency = debts_between(sender, receiver, context), currency_in(frame, scope)
    amount = amount_of(price, frame, scope, likely=[debt.amount for debt in debts]) / divisor if price else None
    percent = next(filter(None, map(percent_of, frame.all("part"))), None) if amount is None else None
    if percent and frame.act != "forgive" and is_their_share(frame):
        percent = None
    if amount is None and percent is None:
        in_full = frame.says("back") and not frame.says(*wordlist("in_part")) and debts
        if frame.act == "payment" and not (in_full or frame.first("part") or (thing and entries_about(thing, context))):
            raise missing("amount", f"How much did {you(sender)} pay?")
        amount, currency = _share_meant(sender, receiver, frame, scope) or (None, currency)
    elif frame.act == "payment" and not debts and (spent := _spent(sender, receiver, amount, frame, scope)):
        return spent
    unnamed = any(each.kind == "pronoun" for each in people_in(frame, scope, "payer"))
    if unnamed and amount and amount > 2 * sum(debt.amount for debt in debts) and len(context.people) > 1:
        scope.confirm("sender", f"Was that from {sender}?")
    command = Payment(
        sender,
        receiver,
        amount=amount,
        portion=percent / 100 if percent else Fraction(1),
        currency=currency,
        day=day_in(frame, scope),
        description=thing,
        forgiven=frame.act == "forgive",
        also_for=also_for(sender, receiver, frame, scope),
        note=frame.text("note"),
        shaped_by=_labels_used(frame, scope),
    )
    command = completed_payment(command, context)
    if sender != ME and frame.act == "payment" and not frame.first("owes", "thing") and _fits_no_debt(command, debts):
        scope.confirm("receiver", offer([command], scope.words, context))
    paid_in = command.currency or context.currency
    return replace(command, rate=rate_in(frame, scope, paid_in, amount) or _rate_to_clear(command, frame, scope))


def _fits_no_debt(command: Payment, debts: Sequence[Debt]) -> bool:
    """It goes against what is owed, or far beyond it."""
    alike = [debt for debt in debts if debt.currency == (command.currency or debt.currency) and not command.also_for]
    owed = sum(debt.amount for debt in alike if debt.debtor == command.sender)
    return bool(alike and command.amount and command.amount > _FAR_BEYOND * owed)


def _spent(sender: str, receiver: str, amount: Decimal | None, frame: Frame, scope: Scope) -> Expense | None:
    """As a payment to somebody who is owed nothing, "I gave Linda 15 for gas" would leave her owing it."""
    if any(each.outsider for each in people_in(frame, scope, "payer", "owes")):
        scope.confirm("owed", "Is that to be paid back?")
    thing = description_in(frame, scope)
    if sender != ME or not thing or fold(receiver) in known_names(scope.context) or frame.says("back"):
        return None
    if frame.says("gave", "handed", "slipped"):
        question = f"I have nothing shared with {receiver}. Should {receiver} owe you that?"
        owes = scope.agrees("owes", question, yes="owe owes loan back", no="spent expense mine")
    else:
        question, added = f"Is {receiver} someone you share costs with?", (AddPerson(receiver),)
        work = any(belongs(category_of(thing), each) for each in _WORK)
        owes = not work or scope.agrees("friend", question, yes="friend", no="shop business", learned=added)
    return None if owes or not amount else expense_of(replace(frame.without("owes"), act="expense"), scope)


def _share_meant(sender: str, receiver: str, frame: Frame, scope: Scope) -> tuple[Decimal, str] | None:
    """The part of one bill that a payment with no amount is for. None means all that is owed."""
    context, thing = scope.context, named_thing(frame)
    debts = [debt for debt in debts_between(sender, receiver, context) if debt.debtor == sender]
    entries = entries_about(thing, context) if thing else context.entries
    bills = [e for e in entries if e.kind == "expense" and sender in e.shares and receiver in e.paid]
    whole = frame.says("everything", "rest", "remainder") or not (thing or frame.first("part", "which"))
    if not debts or whole or (not bills and sum(sender in entry.shares for entry in context.entries) == 1):
        return None
    owed = sum(debt.amount for debt in debts if bills and debt.currency == bills[0].currency)
    if not bills or (thing and owed < bills[0].shares[sender]):
        raise missing("amount", f"How much did {you(sender)} pay?")
    share = min(bills[0].shares[sender], Decimal(owed)), bills[0].currency
    if thing or (len(debts) == 1 and share[0] == owed) or (frame.says("that") and bills[0] in just_posted(context)):
        return share
    one, all_of_it = show_decimal(*share), listed(show_decimal(debt.amount, debt.currency) for debt in debts)
    options = [Option(f"{one} {bills[0].description} just only"), Option(f"{all_of_it} all everything whole", "no")]
    question = f"Is that the {one} for {bills[0].description}, or all {all_of_it}?"
    return share if scope.choose("one_bill", question, options) == "yes" else None


def _rate_to_clear(command: Payment, frame: Frame, scope: Scope) -> Rate | None:
    """ "90 dollars for the yen" gives a rate only if it is for all of them."""
    others = {currency_of(slot, scope) for slot in frame.all("worth", "currency", "into")} - {command.currency}
    debts = debts_between(command.sender, command.receiver, scope.context)
    debt = next((debt for debt in debts if debt.currency in others), None)
    if not (command.amount and debt):
        return None
    scope.confirm(
        "clears", f"Does that clear all {show_decimal(debt.amount, debt.currency)}? If not, give both amounts."
    )
    return Rate(debt.currency, Fraction(debt.amount) / Fraction(command.amount))


def _labels_used(frame: Frame, scope: Scope) -> tuple[str, ...]:
    return tuple(each.fact_id for each in people_in(frame, scope, "payer", "owes") if each.fact_id)


def _owing(creditor: str, context: Context) -> tuple[str, ...]:
    return distinct(debt.debtor for debt in context.debts if debt.creditor == creditor)


def _owed_by(debtor: str, context: Context) -> tuple[str, ...]:
    return distinct(debt.creditor for debt in context.debts if debt.debtor == debtor)
