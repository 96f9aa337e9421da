"""Frames about an earlier entry: corrections, deletions, refunds, and doing it again."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta
from fractions import Fraction
from itertools import takewhile

from assistant.commands import Command
from assistant.commands.context import Context, PastEntry
from assistant.commands.couples import Couple, Uncouple
from assistant.commands.currencies import KeepRate
from assistant.commands.frame import Frame, Role
from assistant.commands.household import NamePeople, Repeat, StopRepeating
from assistant.commands.memory import Forget, Recall, Remember
from assistant.commands.money import LOAN, ME, Edit, Expense, Payment, Refund, SettleUp, Share, Undo
from assistant.commands.reminders import Budget, Dismiss, DropBudget, Remind
from assistant.commands.rules import ForgetRules
from assistant.english.categories import category_of, is_thing, key_words
from assistant.english.lexicon import picked_by, wordlist
from assistant.english.numbers import figures_in
from assistant.language.resolve.amending import amended
from assistant.language.resolve.amounts import amount_of, currency_in, percent_of
from assistant.language.resolve.days import day_in
from assistant.language.resolve.due import bills_named
from assistant.language.resolve.names import people_of
from assistant.language.resolve.offers import offer
from assistant.language.resolve.people import names_in, others_in, owns_the_thing
from assistant.language.resolve.referents import (
    entries_about,
    entries_meant,
    just_posted,
    just_read_out,
    just_taught,
    label_of,
    last_command,
    named_thing,
    narrowed,
    the_one,
)
from assistant.language.resolve.scope import Commands, Refusal, Scope, missing
from assistant.language.resolve.teaching import changed_rule
from assistant.language.rules import you
from assistant.money import show_decimal

_IN_MIND = timedelta(hours=36)  # How long "it" can go on meaning the latest entry.
_OUT_OF_MIND = 4  # Turns about other things, after which "that" is no longer plainly the last entry.
_OF_SHARES: tuple[Role, ...] = ("sharer", "owes", "without", "part", "item", "payer", "solo", "ratio", "ways")


def edit(frame: Frame, scope: Scope) -> Commands:
    context, thing = scope.context, named_thing(frame)
    if frame.first("person") and frame.without("person", "thing", "which", "without").slots == ():
        frame = frame.recast("person", "sharer")  # With nothing else to change, the person is the change.
    owner = frame.first("owes")
    if thing and owner and owns_the_thing(owner, frame) and frame.first("amount") and len(frame.slots) == 3:
        frame = frame.recast("owes", "person")  # "Jo's taxi was 46" only says which taxi.
    entries = entries_meant(frame, context) if thing else _named_in_passing(frame, context) or _lately(frame, scope)
    if not thing or not entries:
        if just_taught(context):
            return changed_rule(frame, scope)
        if isinstance(last_command(context), Remember | Recall) and not frame.first(*_OF_SHARES):
            return (Remember(scope.words),)
    if thing and not entries and frame.first("old") and len(entries := narrowed(context.entries, frame, scope)) > 1:
        entries = []
    if not entries:
        raise Refusal(f"I can't find an entry{f' for {thing}' if thing else ''} to change, so nothing changed.")
    if frame.first("hedge"):
        raise missing("part", "What should the parts be? Say, for example, “Sam's was 15”.", frame.first("hedge"))
    if frame.first(*_OF_SHARES):  # Who shares a refund follows from its expense.
        ids = [entry.command.entry_id if isinstance(entry.command, Refund) else entry.id for entry in entries]
        entries = [entry for entry in context.entries if entry.id in ids] or entries
    entry = the_one(_likeliest(entries, frame, scope), frame, scope)
    _check_it_is_meant(entry, frame, scope)
    if frame.first("rate") and frame.text("rate").strip(" .") == frame.words.strip(" ."):
        scope.confirm("correction", f"Shall I convert {label_of(entry)}, at that rate?")
    if (replacement := amended(entry.command, frame, scope)) == entry.command:
        raise Refusal("That is what I have already, so I changed nothing.")
    commands = (Edit(entry.id, replacement),)
    if _may_be_a_share_paid(entry, frame, scope):
        scope.confirm("correction", offer(commands, scope.words, context))
    return commands


def _may_be_a_share_paid(entry: PastEntry, frame: Frame, scope: Scope) -> bool:
    """ "That was Jo's rent" seldom means that Jo paid the landlord, where a recurring bill says who does."""
    payers = set(names_in(frame, scope, "payer"))
    recurs = entry.kind == "expense" and bills_named(entry.description, scope.context.bills)
    return bool(recurs and payers and payers <= entry.shares.keys() - entry.paid.keys() and not frame.says("paid"))


def fragment(frame: Frame, scope: Scope) -> Commands:
    """A bare figure or name straight after an entry may correct it."""
    if not (frame.without("thing", "which").slots and just_posted(scope.context)):
        raise Refusal("I have no question open, so I recorded nothing. Try: I paid 60 for dinner with Sam.")
    commands = edit(replace(frame, act="edit"), scope)
    scope.confirm("correction", offer(commands, scope.words, scope.context))
    return commands


def delete(frame: Frame, scope: Scope) -> Commands:
    context, thing, which = scope.context, named_thing(frame), frame.text("which")
    if frame.says("note") and any(getattr(entry.command, "note", "") for entry in context.entries):
        return edit(replace(frame.without("note"), act="edit"), scope)
    if not (thing or frame.first("old", "person")) and (not which or picked_by(which) == "latest"):
        if (count := int(max(figures_in(which), default=1))) > 1:
            return tuple(Undo(entry.id) for entry in context.entries[:count]) or (Undo(),)
        return (_lesson_undone(frame, context) or _undo_the_last(frame, scope),)
    entries = narrowed(entries_meant(frame, context) if thing else context.entries, frame, scope)
    if not entries:
        raise Refusal(f"I can't find {f'an entry for {thing}' if thing else 'that entry'}, so nothing changed.")
    if frame.says("both", "all") and frame.first("which") and len(entries) > 1:
        return tuple(Undo(entry.id) for entry in (entries if thing else just_posted(context) or entries[:2]))
    twins = len(set(map(label_of, entries))) == 1 and "entry" not in scope.decided
    return (Undo((entries[0] if twins else the_one(entries, frame, scope)).id),)


def restore(scope: Scope) -> Commands:
    if not isinstance(last := last_command(scope.context), Undo):
        raise Refusal("I can put back only what was deleted just now. Tell me the entry again.")
    if last.entry_id is None:
        raise Refusal("I can't take back an undo. Tell me the entry again.")
    return (Undo(),)


def refund(frame: Frame, scope: Scope) -> Commands:
    context, thing = scope.context, named_thing(frame)
    if frame.first("owes"):  # "The shop refunded me": who paid it out is of no account.
        frame = frame.without("payer").recast("owes", "payer")
    expenses = [entry for entry in context.entries if entry.kind == "expense" and entry.category != LOAN]
    named = [entry for entry in entries_meant(frame, context) if entry in expenses]
    on_it = any(re.search(r"\b(?:on|for)(?: \w+)? $", frame.before(slot)) for slot in frame.all("thing"))
    if not expenses or (on_it and not named and category_of(thing) not in (None, *(e.category for e in expenses))):
        raise Refusal(f"I have no expense {f'for {thing} ' if thing else ''}to refund. Record the expense first.")
    entry = the_one(_likeliest(named or expenses, frame, scope, by_turn=not named), frame, scope)
    if thing and not named and len(expenses) > 1:
        scope.confirm("refund_of", f"Is that a refund on {entry.description}?")
    if stranger := next((name for name in others_in(frame, scope, "payer") if name not in entry.paid), None):
        raise Refusal(f"A refund goes to whoever paid, and that was not {stranger}. Record it, then a payment.")
    if names_in(frame, scope, "payer") == (ME,) and ME not in entry.paid:
        scope.confirm("refund_to", f"A refund goes to whoever paid. Did it go to {you(next(iter(entry.paid)))}?")
    percent, price = next(filter(None, map(percent_of, frame.all("part"))), None), frame.first("amount", "each")
    if (
        not price
        and not percent
        and (frame.says("partial", "partly", "some", "bit", "part") or _is_a_part(frame, named))
    ):
        raise missing("amount", "How much came back?")
    amount = amount_of(price, frame, scope, likely=[entry.amount / 2]) if price else None
    if amount and price and price.role == "each":
        amount *= min(figures_in(frame.text("count")), default=len(entry.shares))
    portion = percent / 100 if percent and amount is None else Fraction(1)
    return (Refund(entry.id, amount, portion, currency_in(frame, scope), day_in(frame, scope)),)


def _is_a_part(frame: Frame, named: Sequence[PastEntry]) -> bool:
    """What was refunded is something other than the whole of an entry."""
    return bool(named_thing(frame)) and not named and not frame.says("full", "fully", "all", "whole", "everything")


def again(frame: Frame, scope: Scope) -> Commands:
    """The last entry once more: today, or for somebody else."""
    context, thing = scope.context, named_thing(frame)
    entries = entries_about(thing, context) if thing else just_posted(context, 3)
    if not entries or isinstance(model := entries[0].command, Refund):
        raise Refusal("I can't tell which entry to repeat, so I recorded nothing. Say it in full.")
    names, others = others_in(frame, scope, "person", "payer", "owes", "sharer"), set(people_of([model])) - {ME}
    changed = amended(replace(model, day=None), frame.without("person", "payer", "owes", "sharer"), scope)
    if not names or set(names) == others:
        return (changed,)
    if len(others) != 1 or ME not in people_of([model]) or (frame.first("payer") and ME in entries[0].paid):
        raise Refusal("I can't tell who takes whose place, so I recorded nothing. Say it in full.")
    last = context.turns[0].commands[-1] if context.turns and context.turns[0].commands else None
    whole_debt = isinstance(last, SettleUp) or (isinstance(last, Payment) and last.amount is None)
    return tuple(
        _with_another(last if last and whole_debt and not frame.first("amount") else changed, n) for n in names
    )


def _with_another(command: Command, name: str) -> Command:
    def swapped(person: str) -> str:
        return ME if person == ME else name

    match command:
        case Payment(sender, receiver):
            return replace(command, sender=swapped(sender), receiver=swapped(receiver), shaped_by=())
        case SettleUp(person, other):
            return replace(command, person=swapped(person), other=swapped(other))
        case Expense(payers=(payer,), items=()) if all(share == Share(share.person) for share in command.shares):
            shares = tuple(Share(swapped(share.person)) for share in command.shares)
            return replace(command, payers=(replace(payer, person=swapped(payer.person)),), shares=shares, shaped_by=())
    raise Refusal("That one had uneven parts, so I recorded nothing. Say it in full.")


def _named_in_passing(frame: Frame, context: Context) -> list[PastEntry]:
    """An entry whose description is among the words, outside every slot. A mere hint of one makes a question."""
    said = key_words(frame.words) - key_words(" ".join(slot.text for slot in frame.slots))
    named = [e for e in context.entries if e.kind == "expense" and (own := key_words(e.description)) and own <= said]
    latest, things = (
        just_posted(context, 3),
        filter(is_thing, said - wordlist("about_entries") - wordlist("light", "things")),
    )
    hinted = [entry for word in things for entry in entries_about(word, context) if entry.kind == "expense"]
    if frame.first("which", "old") or any(entry in (*named, *hinted) for entry in latest):
        return []
    return named or ([*latest, *hinted[:1]] if hinted else [])


def _lately(frame: Frame, scope: Scope) -> list[PastEntry]:
    """What "it" may mean: the latest entry, the one just read out, or a recent one that has the person spoken of."""
    context = scope.context
    if frame.first("which"):
        this_talk = [e for e in context.entries if any(e.id in turn.entry_ids for turn in context.turns)]
        return this_talk if picked_by(frame.text("which")) == "earliest" and this_talk else list(context.entries)
    latest = just_posted(context, 3) or list(context.entries[:1])
    if not narrowed(latest, frame, scope):
        return narrowed(context.entries, frame, scope) or latest
    others = just_read_out(context)
    people = others_in(frame, scope, "payer", "without")
    if len(latest) == 1 and not others and not frame.first("sharer", "owes") and not _has_all(latest[0], people):
        recent = [e for e in context.entries if any(e.id in turn.entry_ids for turn in context.turns[:3])]
        others = [entry for entry in recent if _has_all(entry, people) and entry.kind == latest[0].kind]
    return [*latest, *(entry for entry in others if entry not in latest)]


def _likeliest(entries: Sequence[PastEntry], frame: Frame, scope: Scope, by_turn: bool = True) -> Sequence[PastEntry]:
    """Each clue narrows the choice, unless it would leave nothing."""
    entries = narrowed(entries, frame, scope) or entries
    if named_thing(frame):
        entries = [entry for entry in entries if entry.kind == "expense"] or entries
    if all(entry.kind == "payment" for entry in entries):
        people = others_in(frame, scope, "payer", "owes", "sharer")
        entries = [entry for entry in entries if _has_all(entry, people)] or entries
    if by_turn and (named_thing(frame) or frame.act == "refund") and not frame.first("which"):
        entries = [entry for entry in entries if entry in just_posted(scope.context, 3)] or entries
    return entries


def _has_all(entry: PastEntry, people: Sequence[str]) -> bool:
    return set(people) <= {*entry.paid, *entry.shares}


def _check_it_is_meant(entry: PastEntry, frame: Frame, scope: Scope) -> None:
    """Ask before changing an entry that the user may not have in mind at all."""
    context, thing = scope.context, named_thing(frame)
    if "entry" in scope.decided:
        return
    # An expense that was asked about and dropped is what "it" means, though it never reached the books.
    dropped = [
        turn.words
        for turn in takewhile(lambda turn: not turn.entry_ids, context.turns)
        if turn.status == "asked" and figures_in(turn.words)
        if any(map(is_thing, key_words(turn.words) - key_words(entry.description)))
    ]
    if thing:
        said, own, latest = key_words(thing), key_words(entry.description), just_posted(context)
        by_one_word = said & own and said - own and own - said and latest and entry not in latest
        unsure = bool(by_one_word) or any(said & key_words(words) for words in dropped)
    else:
        posted = next((turn.at for turn in context.turns if entry.id in turn.entry_ids), None)
        stale = context.now - posted > _IN_MIND if posted and context.now else (context.today - entry.day).days > 1
        # "No, 60" may correct the talk since, if that had a figure in it.
        since = context.turns and context.turns[0].status == "declined" and figures_in(context.turns[0].words)
        unsure = bool(dropped or ((since or stale) and not frame.first("old", "which")))
    if unsure:
        label = f"{entry.description or f'the {entry.kind}'}, {show_decimal(entry.amount, entry.currency)}"
        scope.confirm("meant", f"Do you mean {label}, on {entry.day:%B} {entry.day.day}?")


def _undo_the_last(frame: Frame, scope: Scope) -> Undo:
    """ "Undo" is the last change. "Delete it" is whatever the talk was about, which may be something else."""
    context = scope.context
    if not context.entries or not frame.says("that", "it") or frame.first("which"):
        return Undo()
    if context.turns and context.turns[0].status != "done" and figures_in(context.turns[0].words):
        scope.confirm("undo", "I recorded nothing for that. Shall I take back what came before it?")
    latest = context.entries[0]
    if (read_out := just_read_out(context)) and not frame.says("undo"):
        return Undo(the_one([latest, *(entry for entry in read_out if entry != latest)], frame, scope).id)
    if isinstance(last_command(context), Edit) and frame.says("it") and frame.says("delete", "remove", "erase"):
        return Undo(next((entry.id for entry in just_posted(context)), None))
    if len(list(takewhile(lambda turn: not turn.entry_ids, context.turns))) >= _OUT_OF_MIND:
        scope.confirm("undo", "Do you mean the last change to the ledger?")
    return Undo()


def _lesson_undone(frame: Frame, context: Context) -> Command | None:
    """Right after a rule, a fact or a recurring bill, that is what "undo" takes back."""
    if not context.turns or context.turns[0].entry_ids or context.turns[0].status != "done":
        return None
    if frame.says("entry", "expense", "transaction"):
        return None
    commands, taught = context.turns[0].commands, just_taught(context)
    if ids := tuple(known.id for known in context.rules if known.rule in taught):
        return ForgetRules(ids)
    match next(reversed(commands), None):
        case Couple(people):
            return Uncouple(people)
        case Uncouple(people) if len(people) == 2:
            return Couple(people)
        case Remind(text):
            return Dismiss(text, for_good=True)
        case Budget(subject=subject, group=group):
            return DropBudget(subject or group or "everything")
        case Uncouple() | Dismiss() | DropBudget() | KeepRate():
            raise Refusal("I can't take that back. Tell me again how it should be.")
    if bill := next((command.expense for command in commands if isinstance(command, Repeat)), None):
        return StopRepeating(bill.description, bill.category)
    return Forget(undo=True) if any(isinstance(command, NamePeople | Remember) for command in commands) else None
