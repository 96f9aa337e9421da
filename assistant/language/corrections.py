"""Turns that take back or change what was recorded: undoing, correcting and refunds."""

from collections.abc import Sequence
from fractions import Fraction

from assistant.commands import Command
from assistant.commands.context import PastEntry
from assistant.commands.memory import Forget, Recall, Remember
from assistant.commands.household import NamePeople, Repeat, StopRepeating
from assistant.commands.rules import ForgetRules, TeachRule
from assistant.commands.money import LOAN, ME, Edit, Expense, Refund, Undo
from assistant.language.accounting import account_for
from assistant.language.amending import amended, old_values, read_changes
from assistant.language.categories import category_of
from assistant.language.doubts import Doubt, Refusal, option
from assistant.language.drafts import PART_ROLES, SHARER_ROLES, Draft, names_of, people_in
from assistant.language.lexicon import stem, wordlist
from assistant.language.marks import PEOPLE, Mark
from assistant.language.moods import real_only
from assistant.language.prices import currency_of, day_of, find_prices, value_of
from assistant.language.reading import Said
from assistant.language.referents import entries_named, just_posted, narrowed, the_one
from assistant.language.rules import you
from assistant.language.things import description_of
from assistant.language.transfers import TRANSFER_ROLES, people_of
from assistant.ledger.money import show_decimal

_ONLY_IN_CORRECTIONS = ("join", "leave", "replace", "turn_round", "rename", "recount", "adjust", "meant")
_CHANGES = (*SHARER_ROLES, *PART_ROLES, "payer", "even", "ways", "ratio", "without", "joins", "extra", "discount", "each", "rate")


def read_undo(said: Said) -> tuple[Command, ...] | None:
    book, context = said.afresh().book("undoing"), said.context
    if several := book.first("several"):
        count = int(figure.value) if (figure := several.value("count")) else 2
        return tuple(Undo(entry.id) for entry in context.entries[:count]) or (Undo(),)
    if book.first("last") and not (book.claim("last") and entries_named(said)):
        return (_lesson_undone(said) or Undo(),)
    if book.first("elsewhere") or not (found := said.afresh().book("undoing").claim("named")):
        return None
    if any(mark.instead_of for mark in said.marks) or (read_changes(said).first("leave", "rename")):
        return None
    said.afresh().book("undoing").claim("named", "reason")
    details = [mark for mark in said.free("person", "owner", "date", "number") if mark.word != "one"]
    thing = description_of(said)
    entries = entries_named(said)
    if not entries and not said.says("undoing", "an_entry") and (thing or not details):
        if thing and "firm" in found[0].slots and category_of(thing):
            raise Refusal(f"I can't find an entry for {thing}.")
        return (Undo(),) if not thing and "firm" in found[0].slots else None
    if not entries and not details:
        return (Undo(),) if not said.says("cues", "earliest") else (Undo(the_one(context.entries, said).id),) if context.entries else None
    entries = narrowed(entries or context.entries, details)
    if not entries:
        raise Refusal("I can't find that entry. Ask “what did I record?” to hear the latest.")
    if said.has("both", "all") and len(entries) > 1:
        return tuple(Undo(entry.id) for entry in entries)
    return (Undo(the_one(entries, said).id),)


def _lesson_undone(said: Said) -> Command | None:
    """Right after a rule, a fact or a recurring bill, that is what "undo" takes back."""
    context = said.context
    if not context.turns or context.turns[0].entry_ids or context.turns[0].status != "done" or said.says("undoing", "an_entry"):
        return None
    commands = context.turns[0].commands
    taught = [command.rule for command in commands if isinstance(command, TeachRule)]
    if ids := tuple(known.id for known in context.rules if known.rule in taught):
        return ForgetRules(ids)
    if bill := next((command.expense for command in commands if isinstance(command, Repeat)), None):
        return StopRepeating(bill.description, bill.category)
    told = any(isinstance(c, NamePeople) or (isinstance(c, Remember) and len(c.text.split()) > 2) for c in commands)
    return Forget() if told else None


def read_refund(said: Said) -> tuple[Command, ...] | None:
    findings = real_only(said, said.afresh().book("refunds").claim("person", "refund"))
    refunds = [finding for finding in findings if finding.role == "refund"]
    if not refunds or any(f.role == "person" for f in findings):
        return None
    prices = [mark for f in refunds if (mark := f.one("amount"))] or find_prices(said.marks)
    expenses = [entry for entry in said.context.entries if entry.kind == "expense" and entry.category != LOAN]
    named, thing = [e for e in entries_named(said) if e in expenses], description_of(said)
    if not expenses:
        if not prices and not said.has("refund", "refunded"):
            return None
        raise Refusal(f"I have no expense {f'for {thing} ' if thing else ''}to refund. Record the expense first.")
    other_thing = not named and category_of(thing) not in (None, expenses[0].category)
    if other_thing and said.says("refunds", "on_a_thing"):
        raise Refusal(f"I have no expense for {thing} to refund. Record the expense first.")
    if other_thing and len(expenses) > 1 and "refund_of" not in said.settled:
        raise Doubt(f"Is that a refund on {expenses[0].description}?", "refund_of", options=[option("refund")], yes_no=True)
    entry = the_one(named or [e for e in just_posted(said.context) if e in expenses] or expenses, said)
    for name in names_of(mark for f in refunds for mark in people_in(f) if mark.value.kind != "we"):
        if name not in entry.paid:
            raise Refusal(f"A refund goes to whoever paid, and that was not {you(name)}. Record it, then a payment between them.")
    portion = next((mark.value / 100 for mark in said.of_kind("fraction", "percent")), Fraction(1))
    whole = said.says("refunds", "whole") and not said.says("refunds", "partly")
    if len(prices) > 1 or (not prices and portion == 1 and not whole):
        raise Doubt("How much came back?", "amount", total=True)
    amount = value_of(prices[0], said, likely=[entry.amount / 2]) if prices else None
    if amount is not None and said.has("each", "apiece"):
        amount *= len(entry.shares)
    for mark in (*prices, *said.of_kind("fraction", "percent")):
        mark.role = "refund"
    refund = Refund(entry.id, amount, portion if amount is None else Fraction(1), currency_of(prices, said), day_of(said.marks, said))
    if loose := find_prices(said.marks):
        raise Doubt(f"I heard {loose[0].text} too. How much came back?", "amount", total=True)
    return (refund,)


def read_correction(said: Said) -> tuple[Command, ...] | None:
    context = said.context
    if not context.entries or said.settled.get("correction") is False:
        return None
    draft = read_changes(said)
    if not (candidates := _corrected(draft)):
        return None
    if draft.first(*SHARER_ROLES, *PART_ROLES, "join", "leave", "without", "payer"):
        # Who shares a refund follows from its expense.
        ids = [entry.command.entry_id if isinstance(entry.command, Refund) else entry.id for entry in candidates]
        candidates = [entry for entry in context.entries if entry.id in ids] or candidates
    old = old_values(draft)
    entry = the_one(narrowed(candidates, old) or (narrowed(context.entries, old) if len(candidates) == 1 else []) or candidates, said)
    replacement = amended(entry.command, draft)
    edit = Edit(entry.id, replacement)
    account_for(said, [edit], {*entry.paid, *entry.shares, *draft.accounted, *people_of([replacement])})
    if replacement == entry.command:
        raise Refusal("That is what I have already, so I changed nothing.")
    return (edit,)


def _corrected(draft: Draft) -> Sequence[PastEntry]:
    """The entries that a turn may be correcting. None, if it is about something new."""
    said, context = draft.said, draft.said.context
    told = bool(draft.first("told", *_ONLY_IN_CORRECTIONS)) or any(mark.instead_of for mark in said.marks)
    cued = told or draft.first("cue") is not None
    news = [mark for mark in said.free("date", "currency") if mark.kind == "currency" or mark.value.start <= context.today]
    if not (draft.price or news or draft.first(*_CHANGES, *_ONLY_IN_CORRECTIONS, *TRANSFER_ROLES) or any(m.instead_of for m in said.marks)):
        return ()
    if said.says("cues", "something_new") and not told and not draft.first("extra"):
        return ()
    if (not cued and said.says("moods", "frame")) or said.has("if") or said.says("changes", "not_yet"):
        return ()
    latest = just_posted(context, 3) or (context.entries[:1] if not _last_turn_told_a_fact(said) else ())
    if (transfer := draft.first(*TRANSFER_ROLES)) and not (cued and transfer.role == "owes" and not transfer.one("amount") and not draft.price):
        return _same_transfer(draft, transfer.role, context.entries if told else just_posted(context)) if cued else ()
    named = entries_named(said)
    if said.says("cues", "another_one"):
        latest = [entry for entry in context.entries if any(entry.id in turn.entry_ids for turn in context.turns)]
        cued = True
    fresh = draft.description and category_of(draft.description) and not named and not draft.first("rename")
    if named:
        pointed = [entry for entry in named if entry in just_posted(context)] or narrowed(named, _pointers(draft)) or named
        return pointed if cued else _uncued(draft, pointed)
    if fresh:
        if told and not draft.first("payer", "paid", "buyer", *SHARER_ROLES) and not _last_turn_told_a_fact(said):
            raise Refusal(f"I can't find an entry for {draft.description}. For the latest, say “make it 45”.")
        return ()
    taught = any(isinstance(command, TeachRule) for turn in context.turns[:1] for command in turn.commands)
    if taught or (_last_turn_told_a_fact(said) and not draft.first(*_CHANGES, "join", "leave", "present")):
        return ()
    if (value := draft.price or next(iter(news), None)) and not draft.first("rename"):
        # "Actually the door code is 4471" is about something else.
        about = description_of(said, [mark for mark in said.marks if mark.clause == value.clause])
        if {stem(word) for word in about.lower().split()} - wordlist("about_entries") - wordlist("grammar"):
            return ()
    if cued and not (draft.description and draft.price and draft.first("payer", "paid", "buyer") and draft.first(*SHARER_ROLES) and not told):
        return latest
    bare = not any(mark.word not in wordlist("grammar") | wordlist("informal") for mark in said.free("word"))
    pointing = said.says("cues", "it") or (bare and not draft.price) or (draft.first("extra") and not draft.price)
    return just_posted(context) if pointing and not (draft.description and draft.price) else ()


def _pointers(draft: Draft) -> list[Mark]:
    """ "Monday's taxi", "the taxi with Sam": what picks one out, as against what is to change."""
    dates = [mark for finding in draft.all("old") for mark in finding.slots["old"]]
    return dates + [mark for mark in draft.people("with") if draft.price]


def _last_turn_told_a_fact(said: Said) -> bool:
    turns = said.context.turns
    return bool(turns) and any(isinstance(command, Remember | Recall) for command in turns[0].commands)


def _same_transfer(draft: Draft, role: str, entries: Sequence[PastEntry]) -> Sequence[PastEntry]:
    """ "Actually Sam paid me back 25" corrects a payment between the same two, and follows anything else."""
    people = {name for mark in draft.said.of_kind(*PEOPLE) for name in (mark.instead_of or mark).value.names} - {ME}
    if role in ("settle", "forgive"):
        return ()
    kinds = [e for e in entries if (e.kind == "payment") == (role == "payment") and len(e.shares) == 1 and e.kind != "refund"]
    same = [entry for entry in kinds if people <= {*entry.paid, *entry.shares}]
    if draft.description and category_of(draft.description) and not entries_named(draft.said):
        return ()
    return same[:1]


def _uncued(draft: Draft, entries: Sequence[PastEntry]) -> Sequence[PastEntry]:
    """ "The taxi was 45", with no "actually", when there is a taxi in the books."""
    said, context = draft.said, draft.said.context
    recent = [entry for entry in entries if any(entry.id in turn.entry_ids for turn in context.turns)]
    if not recent or not said.says("cues", "definite") or not isinstance(recent[0].command, Expense):
        return ()
    if context.now and context.now.date() != next(t.at.date() for t in context.turns if recent[0].id in t.entry_ids):
        return ()
    if not draft.price:
        return recent if not draft.first("each", "part") or said.says("cues", "it") else ()
    if draft.first("payer", "paid", "buyer", *SHARER_ROLES) or said.free("date"):
        return ()
    if "correction" not in said.settled:
        entry = recent[0]
        question = f"Is that a correction to the {show_decimal(entry.amount, entry.currency)} for {entry.description}, or a new one?"
        raise Doubt(question, "correction", options=[option("correction correct change fix same"), option("new another separate different", False)], yes_no=True)
    return recent
