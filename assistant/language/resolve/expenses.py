"""A whole expense, from a frame or from a command with gaps. Both are completed by the same steps."""

import re
from dataclasses import replace
from datetime import date
from decimal import Decimal

from assistant.commands.frame import PEOPLE, Frame, Slot
from assistant.commands.money import LOAN, ME, Expense, Paid
from assistant.commands.rules import PaidBy, SplitLike
from assistant.english.categories import category_named, category_of, key_words
from assistant.english.lexicon import is_ordinary, table, wordlist
from assistant.language.resolve.amounts import amount_of, count_of, currency_in, extras_in, percent_of
from assistant.language.resolve.days import day_in
from assistant.language.resolve.defaults import categorised, rule_for, shaped, with_exceptions, with_weights
from assistant.language.resolve.dishes import itemised
from assistant.language.resolve.merchants import merchant_in
from assistant.language.resolve.parts import divide, without
from assistant.language.resolve.people import is_a_subject, names_of, people_in, who
from assistant.language.resolve.periods import days_covered, for_the_circle, on_its_days, split_by_days, with_its_period
from assistant.language.resolve.rates import rate_in
from assistant.language.resolve.scope import Scope, missing
from assistant.language.resolve.sharers import Split, sharers_of
from assistant.language.who import group_named
from assistant.text import listed

_NO_WORDS = Frame("expense", "")


def expense_of(frame: Frame, scope: Scope, *, on: date | None = None) -> Expense:
    """For the people and by the rules of its own day, which for a recurring bill is `on`."""
    frame = itemised(with_its_period(frame, scope.context), scope)
    dated = Expense(description_in(frame, scope), day=on or day_in(frame, scope), covers=days_covered(frame, scope))
    then = on_its_days(dated, scope)
    frame = for_the_circle(frame, categorised(dated, then.context), then)
    return split_by_days(replace(_as_said(frame, then, dated.day), covers=dated.covers), scope)


def _as_said(frame: Frame, scope: Scope, day: date | None) -> Expense:
    context, model = scope.context, _model(frame, scope)
    people = people_in(frame, scope, *PEOPLE)
    group = group_named(frame.text("group"), context.groups) if frame.first("group") else None
    expense = Expense(
        description=description_in(frame, scope) or (model.description if model else ""),
        currency=currency_in(frame, scope) or (model.currency if model else None),
        day=day,
        payers=payers_in(frame, scope),
        extras=extras_in(frame, scope),
        note=frame.text("note"),
        merchant=merchant_in(frame, context),
        group=group.name if group else next((each.group for each in people if each.group), None),
    )
    expense = shaped(categorised(expense, context), *(each.fact_id for each in people))
    if price := frame.first("amount"):
        expense = replace(expense, amount=amount_of(price, frame, scope, expense.description))
    elif model and not frame.first("each", "part") and model.description == expense.description:
        expense = replace(expense, amount=model.amount, count=model.count, extras=model.extras)
    elif not frame.first("each", "item", "paid") and all(map(percent_of, frame.all("part"))):
        raise missing("amount", how_much(expense))
    if model and not expense.payers and frame.text("same").lower() != "and":
        expense = replace(expense, payers=tuple(Paid(payer.person) for payer in model.payers))
    expense = _with_price_each(_with_shares(_with_payer(expense, scope), frame, scope, model), frame, scope)
    if frame.first("worth") and (expense.currency or context.currency) == context.currency and not frame.first("rate"):
        return expense  # What the card was charged at home is what is shared.
    return replace(expense, rate=rate_in(frame, scope, expense.currency or context.currency, expense.amount))


def completed(expense: Expense, scope: Scope) -> Expense:
    """Fill the gaps in an expense from a model, a form, a statement's row or a recurring bill."""
    expense = categorised(expense, scope.context)
    priced = any(share.exact for share in expense.shares) or any(payer.amount for payer in expense.payers)
    if expense.amount is None and not (expense.items or priced):
        raise missing("amount", how_much(expense))
    then = on_its_days(expense, scope)
    expense = _with_payer(expense, then)
    if not (expense.shares or expense.items):
        return split_by_days(_with_shares(expense, for_the_circle(_NO_WORDS, expense, then), then, None), scope)
    if expense.covers and any(share.weight != 1 for share in expense.shares):
        return expense  # Its days are in the weights already.
    return split_by_days(with_weights(expense, scope), scope)


def description_in(frame: Frame, scope: Scope) -> str:
    """Somebody outside the ledger is part of what it was for: "Emma's shoes"."""
    thing = listed(dict.fromkeys(map(thing_of, _whole_things(frame))))
    owners = people_in(frame, scope, "owes") if frame.act == "expense" else []
    outsiders = [each for each in owners if each.outsider or is_a_subject(each, scope.context)]
    if not (outsiders and thing) or frame.says(*wordlist("repaying")):
        return thing
    said = outsiders[0].slot.text
    return f"{said} {thing}" if re.search("['’]s?$", said) else f"{thing.removesuffix(' for')} for {said}"


def _whole_things(frame: Frame) -> list[Slot]:
    """ "Products for cleaning" is one thing, and "April rent" has its month."""
    things: list[Slot] = []
    for slot in frame.all("thing"):
        earlier = frame.before(slot)
        gap = earlier[things[-1].start - frame.start + len(things[-1].text) :] if things else ""
        month = re.search(r"\b([A-Z][a-z]+)(?:['’]s)? $", earlier)
        if things and gap.strip() in ("for", "of"):
            things[-1] = replace(things[-1], text=things[-1].text + gap + slot.text)
        elif (
            month and month[1].lower() in table("dates")["months"] and not any(month[1] in s.text for s in frame.slots)
        ):
            things.append(replace(slot, text=month[0] + slot.text, start=slot.start - len(month[0])))
        else:
            things.append(slot)
    return things


def thing_of(slot: Slot) -> str:
    """In the user's words, less an article and a capital that only opens the sentence."""
    text = re.sub(r"^(?:the|an?|my|our|some)\s+", "", slot.text, flags=re.IGNORECASE)
    if (contracted := re.fullmatch(r"(\w+)['’]s", text)) and category_named(contracted[1]):
        text = contracted[1]  # "Rent's 900".
    first, _, rest = text.partition(" ")
    plain = first.istitle() and is_ordinary(first.lower()) and rest == rest.lower()
    return text.lower() if plain and slot.start <= 0 and first.lower() not in wordlist("called_so", "names") else text


def payers_in(frame: Frame, scope: Scope) -> tuple[Paid, ...]:
    payers: dict[str, Decimal | None] = {}
    for slot in frame.all("payer"):
        sums = [
            amount_of(each, frame, scope, frame.text("thing")) for each in frame.linked(slot, "paid") if _is_sum(each)
        ]
        for name in names_of([who(slot, frame, scope)]):
            payers[name] = sum(sums, Decimal(0)) or payers.get(name)
    if any(not frame.linked(slot, "payer") for slot in frame.all("paid")):
        raise missing("paid", "Who put in how much? Say, for example, “Sam put in 600 and I put in 300”.")
    return tuple(Paid(name, amount) for name, amount in payers.items())


def how_much(expense: Expense) -> str:
    thing = expense.description
    return f"How much was {'it' if thing in ('', LOAN) else thing if thing[0].isupper() else f'the {thing}'}?"


def _is_sum(slot: Slot) -> bool:
    return wordlist("the_rest").isdisjoint(slot.text.lower().split()) and not percent_of(slot)


def _model(frame: Frame, scope: Scope) -> Expense | None:
    """The expense that "same as last time" points to, or that a bare "and 12 for parking" follows."""
    if not (same := frame.first("same")):
        return None
    context, thing = scope.context, frame.text("thing")
    past = [entry for entry in context.entries if isinstance(entry.command, Expense) and entry.category != LOAN]
    if same.text.lower() in ("and", "plus", "also"):
        past = [entry for entry in past if context.turns and entry.id in context.turns[0].entry_ids]
    elif thing and not frame.says("people", "lot", "crew", "split", "way", "group"):
        category = category_of(thing, context.rules)
        alike = [
            e for e in past if (category and e.category == category) or key_words(thing) & key_words(e.description)
        ]
        past = alike or (past if frame.first("amount") else [])
    return next((entry.command for entry in past if isinstance(entry.command, Expense)), None)


def _with_payer(expense: Expense, scope: Scope) -> Expense:
    if expense.payers:
        return expense
    known = rule_for(PaidBy, expense, scope)
    if known and isinstance(known.rule.action, PaidBy):
        return shaped(replace(expense, payers=(Paid(known.rule.action.person),)), known.id)
    return replace(expense, payers=(Paid(ME),))


def _with_shares(expense: Expense, frame: Frame, scope: Scope, model: Expense | None) -> Expense:
    # A split that came from a rule goes with the rule's subject, and not with whatever is mentioned next.
    rules = {known.id for known in scope.context.rules if isinstance(known.rule.action, SplitLike)}
    if model and frame.text("same").lower() == "and" and rules & set(model.shaped_by):
        model, frame = None, frame.without("same")
    split, payers = Split.of(frame, expense, scope), [payer.person for payer in expense.payers]
    found = sharers_of(expense, split, scope, model)
    total = expense.amount or sum(payer.amount or 0 for payer in expense.payers) or None
    base = without(found.parts, split.absent)
    shares, items = divide(frame, scope, found.names, payers=payers, total=total, base=base)
    if total is None and not frame.first("each"):
        # With no total, what the payer had is their own affair.
        unpriced = {share.person for share in shares if share.exact is None}
        if not items and unpriced - set(payers):
            raise missing("amount", "How much was it in all?")
        shares = tuple(share for share in shares if share.exact is not None)
    # Somebody who is left out and yet had something is covered by the others.
    had = {*(share.person for share in shares), *(name for item in items for name in item.people)}
    guests = tuple(name for name in split.absent if name in had)
    expense = shaped(replace(expense, shares=shares, items=items, guests=guests), found.rule_id)
    expense = (
        expense
        if frame.first("ratio")
        else with_weights(expense, scope, outright=split.with_parts if frame.first("part") else ())
    )
    by_name = names_of(each for each in (*split.company, *split.owners) if each.kind in ("named", "pronoun"))
    outright = (*split.with_parts, *(by_name if split.owners or frame.says("split", "between") else ()))
    return with_exceptions(expense, scope, outright=outright, present=by_name)


def _with_price_each(expense: Expense, frame: Frame, scope: Scope) -> Expense:
    """ "3 tickets at 15 each", "28 a head"."""
    if not (each := frame.first("each")):
        return expense
    price, heads = amount_of(each, frame, scope, expense.description), sum(s.weight for s in expense.shares)
    counts = [count_of(slot) for slot in frame.all("count")]
    if expense.amount is not None:
        if expense.extras or any(abs(price * times - expense.amount) < 1 for times in (*counts, heads)):
            return expense
        raise missing("amount", f"{price} each does not come to {expense.amount}. How much was it in all?", each)
    by_time = not wordlist("durations").isdisjoint(re.findall(r"\w+", frame.after(each).lower())[1:2])
    if len(frame.all("each")) > 1 or len(counts) > 1 or (not counts and (heads == 1 or by_time)):
        raise missing("amount", "How much was it in all?", each)
    return replace(expense, amount=price, count=counts[0] if counts else Decimal(heads))
