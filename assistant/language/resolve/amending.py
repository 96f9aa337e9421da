"""Apply what a correction says to an entry, or to one that is still waiting to be recorded."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from assistant.commands.frame import Frame
from assistant.commands.membership import Undecided
from assistant.commands.money import LOAN, ME, Days, Expense, Paid, Payment, Refund, Share
from assistant.english.categories import category_named, category_of
from assistant.english.lexicon import wordlist
from assistant.language.circles import circle_behind, followed, following
from assistant.language.resolve.amounts import amount_of, count_of, currency_in, currency_of, extras_in
from assistant.language.resolve.couples import also_for
from assistant.language.resolve.days import day_in, read_period
from assistant.language.resolve.expenses import payers_in, thing_of
from assistant.language.resolve.merchants import merchant_in
from assistant.language.resolve.parts import divide, is_uneven, without
from assistant.language.resolve.people import names_in, names_of, others_in
from assistant.language.resolve.rates import rate_in
from assistant.language.resolve.scope import Doubt, Refusal, Scope, missing
from assistant.language.resolve.sharers import Split, sharers_of, who_shares
from assistant.language.rules import you
from assistant.language.who import distinct
from assistant.text import listed

Entry = Expense | Payment | Refund


def amended(entry: Entry, frame: Frame, scope: Scope) -> Entry:
    price = frame.first("amount") or (frame.first("part") if isinstance(entry, Payment) else None)
    thing, likely = getattr(entry, "description", ""), [entry.amount] if entry.amount else []
    amount = amount_of(price, frame, scope, thing, likely) if price else None
    currency = currency_in(frame, scope)
    if (into := frame.first("into")) and not frame.first("rate"):
        currency = currency_of(into, scope)
    entry = _on_another_day(replace(entry, currency=currency or entry.currency), frame, scope)
    if isinstance(entry, Refund):
        return replace(entry, amount=amount or entry.amount)
    if note := frame.text("note"):
        entry = replace(entry, note=f"{entry.note}; {note}" if entry.note and frame.says("add", "also") else note)
    elif frame.says("note") and frame.says("remove", "delete", "drop", "clear", "off"):
        entry = replace(entry, note="")
    if isinstance(entry, Payment):
        return _payment(replace(entry, amount=amount or entry.amount), frame, scope)
    entry = replace(entry, merchant=merchant_in(frame, scope.context) or entry.merchant)
    entry = _priced(_renamed(entry, frame), amount, frame, scope)
    if frame.says("cover", "covered", "covering", "guest") and frame.says("we", "us", "rest", "others", "guest"):
        sharing = {*(share.person for share in entry.shares), *(name for item in entry.items for name in item.people)}
        if guests := [name for name in names_in(frame, scope, "without") if name in sharing]:
            return replace(entry, guests=distinct((*entry.guests, *guests)))
    return _turned(entry) if _turns_round(frame) else _people(entry, frame, scope)


def _on_another_day(entry: Entry, frame: Frame, scope: Scope) -> Entry:
    """Of two days, one may only be the wrong one. A split among the household goes by who was there on the new one."""
    context, was = scope.context, entry.day or scope.context.today
    wrong = [slot for slot in frame.all("date") if (days := read_period(slot.text, context)) and days.start == was]
    if len(wrong) < len(frame.all("date")):
        frame = replace(frame, slots=tuple(slot for slot in frame.slots if slot not in wrong))
    if not (day := day_in(frame, scope)):
        return entry
    if not isinstance(entry, Expense) or entry.covers or not (circle := circle_behind(entry, context)):
        return replace(entry, day=day)
    try:
        shares = followed(entry.shares, following(entry, was, context, circle), Days(day, day), context)
    except Undecided:
        raise Refusal(
            "Other people lived there then, so the parts would change. Delete it, and tell me again."
        ) from None
    return replace(entry, day=day, shares=shares)


def _turns_round(frame: Frame) -> bool:
    return frame.says(*wordlist("turning_round")) and not frame.first("payer", "owes", "part", "sharer", "amount")


def _payment(payment: Payment, frame: Frame, scope: Scope) -> Payment:
    ends = (payment.sender, payment.receiver)
    sender, receiver = (next(iter(names_in(frame, scope, role)), None) for role in ("payer", "owes"))
    old, new = names_in(frame, scope, "without"), others_in(frame, scope, "sharer", "person")
    if _turns_round(frame) or (sender == ends[1] and not receiver) or (receiver == ends[0] and not sender):
        return replace(payment, sender=ends[1], receiver=ends[0])
    if not old and frame.says("both", "too", "also", "well") and (too := also_for(*ends, frame, scope)):
        return replace(payment, also_for=too)
    if new and new[0] not in ends and not (sender or receiver):
        wrong = old[0] if old else _only_other(ends)
        sender, receiver = (new[0] if end == wrong else end for end in ends)
    return replace(payment, sender=sender or ends[0], receiver=receiver or ends[1])


def _only_other(people: Sequence[str]) -> str:
    if len(others := [name for name in distinct(people) if name != ME]) != 1:
        raise Refusal("In place of whom? Say, for example, “it was Ana, not Sam”.")
    return others[0]


def _renamed(expense: Expense, frame: Frame) -> Expense:
    if not (slot := frame.first("name")):
        return expense
    name = thing_of(slot)
    if frame.says("category", "under", "categorise", "categorize", "recategorise", "recategorize", "counts", "file"):
        return replace(expense, category=category_named(name) or name.lower())
    return replace(expense, description=name, category=category_of(name) or expense.category)


def _priced(expense: Expense, amount: Decimal | None, frame: Frame, scope: Scope) -> Expense:
    extras, counts = extras_in(frame, scope), [count_of(slot) for slot in frame.all("count")]
    labels = {extra.label for extra in extras} - {"extra", "discount"}
    kept = tuple(extra for extra in expense.extras if extra.label not in labels)
    if (each := frame.first("each")) and amount is None:
        count = counts[0] if counts else expense.count if expense.count != 1 else Decimal(len(expense.shares))
        expense = replace(expense, amount=amount_of(each, frame, scope), count=count)
    elif amount is not None:
        payers = (Paid(expense.payers[0].person),) if len(expense.payers) == 1 else expense.payers
        if frame.says("total", "altogether", "including", "all") or not any(extra.percent for extra in kept):
            kept = ()
        expense = replace(expense, amount=amount, count=Decimal(1), payers=payers)
    elif counts:
        if expense.count == 1:
            raise missing("amount", "How much was it in all?")
        expense = replace(expense, count=counts[0])
    rate = rate_in(frame, scope, expense.currency or scope.context.currency, expense.amount)
    return replace(expense, extras=(*kept, *extras), rate=rate or expense.rate)


def _turned(expense: Expense) -> Expense:
    pair = distinct(part.person for parts in (expense.payers, expense.shares) for part in parts)
    if len(pair) != 2:
        raise Refusal("I can't tell what to turn round. Say who paid, or who has which part.")
    uneven = len(expense.shares) == 2 and len({replace(share, person="") for share in expense.shares}) == 2
    swapped = _swapped(expense, dict(zip(pair, reversed(pair), strict=True)))
    return replace(swapped, payers=expense.payers) if uneven else swapped


def _swapped(expense: Expense, names: dict[str, str]) -> Expense:
    return replace(
        expense,
        payers=tuple(replace(payer, person=names.get(payer.person, payer.person)) for payer in expense.payers),
        shares=tuple(replace(share, person=names.get(share.person, share.person)) for share in expense.shares),
        items=tuple(replace(item, people=tuple(names.get(n, n) for n in item.people)) for item in expense.items),
    )


def _people(expense: Expense, frame: Frame, scope: Scope) -> Expense:
    split, payers = Split.of(frame, expense, scope), payers_in(frame, scope)
    old_payers, old = (tuple(part.person for part in parts) for parts in (expense.payers, expense.shares))
    new = [name for name in names_of((*split.company, *split.owners)) if name not in (*old, ME)]
    meant = frame.says(*wordlist("meaning_another")) and not frame.says(*wordlist("adding"))
    if len(new) == 1 and (len(split.absent) == 1 or (meant and not split.absent and len(set(old) - {ME}) == 1)):
        wrong = split.absent[0] if split.absent else _only_other(old)
        if wrong in old and new[0] not in old_payers and not (is_uneven(frame) or payers):
            return _swapped(expense, {wrong: new[0]})
    if payers and payers != expense.payers:
        expense = replace(expense, payers=payers)
        if split.absent == old_payers and not frame.says("out", "off", "eat", "there"):
            split = replace(split, absent=())  # Who did not pay still shares.
        if old == old_payers and split.company:
            expense = replace(expense, shares=())
        if not (split.company or split.owners or split.is_shared or frame.first("solo")):
            if old == old_payers:
                raise who_shares(expense, split, scope.context)
            if expense.category == LOAN and old == (payers[0].person,):
                return replace(expense, shares=(Share(old_payers[0]),))
    if split.company or split.owners or split.with_parts or split.is_shared or frame.first("solo", "part", "item"):
        return _shared(expense, split, scope)
    return expense


def _shared(expense: Expense, split: Split, scope: Scope) -> Expense:
    frame, old = split.frame, tuple(share.person for share in expense.shares)
    if strangers := [name for name in split.absent if name not in old]:
        raise Refusal(f"That entry is not shared by {you(strangers[0])}.")
    names = tuple(name for name in _sharers(expense, split, scope) if name not in split.absent)
    payers = [payer.person for payer in expense.payers]
    if not names or (split.count not in (None, len(names)) and not frame.first("part")):
        raise who_shares(expense, split, scope.context)
    uneven = any(share.exact is not None or share.percent is not None for share in expense.shares)
    renewed = frame.first("ratio", "ways", "solo") or not set(old) - set(split.absent) <= set(names) or split.owners
    if uneven and set(names) - set(old) and not (renewed or is_uneven(frame)):
        raise Doubt(
            f"What is the part of {you(names[-1])}? Give everyone's part, or say “evenly”.", "part", wants="part"
        )
    # What one of two people does not have, the other has.
    afresh = renewed or (frame.first("part") and len(names) == 2 and expense.amount is not None)
    if expense.amount is None and (split.absent or renewed):
        total = sum(share.exact or 0 for share in expense.shares) + sum(item.amount for item in expense.items)
        expense = replace(expense, amount=Decimal(total) or None)
    base = () if afresh else without(expense.shares, split.absent)
    shares, items = divide(frame, scope, names, payers=payers, total=expense.amount, base=base)
    kept = tuple(item for item in expense.items if set(item.people) <= set(names) and not renewed)
    shaped_by = expense.shaped_by if shares == expense.shares else ()
    return replace(expense, shares=shares, items=(*kept, *items), shaped_by=shaped_by)


def _sharers(expense: Expense, split: Split, scope: Scope) -> tuple[str, ...]:
    """Somebody who is named joins those on the entry, unless the words give the whole list."""
    frame, old = split.frame, tuple(share.person for share in expense.shares)
    company, payers = names_of(split.company), [payer.person for payer in expense.payers]
    listed_whole = (len(company) > 1 and ME in company) or (company and frame.says("just", "only", "between"))
    restated = company and frame.first("payer") and frame.first("thing") and frame.first("amount")
    unnamed = set(old) - {ME, *company, *split.absent, *payers}
    if restated and unnamed and not (listed_whole or frame.says(*wordlist("adding"))):
        listed_whole = not scope.agrees("still", f"Is it still shared with {listed(sorted(unnamed))} too?")
    whole = frame.first("solo") or split.owners or (listed_whole and not frame.says(*wordlist("adding")))
    joined = distinct((*old, *company, *split.with_parts))
    lacking = len(set(joined) - set(split.absent)) < (split.count or 2) and (split.we or frame.first("ratio", "ways"))
    if len(joined) == 1 and lacking and joined[0] not in payers:
        return distinct((*payers, *joined))
    if whole or lacking or not old or (any(each.is_everyone for each in split.we) and not split.with_parts):
        return sharers_of(expense, split, scope).names
    return joined
