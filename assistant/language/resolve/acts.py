"""One frame, or one command from elsewhere, as whole commands."""

from dataclasses import replace
from typing import assert_never

from assistant.commands import Command
from assistant.commands.dialogue import Cancel, Say, ShowApprovals
from assistant.commands.frame import Frame, Slot
from assistant.commands.household import Repeat
from assistant.commands.memory import Recall
from assistant.commands.money import ME, Edit, Expense, Payment, SettleUp
from assistant.commands.reports import ShowList, WhatIf
from assistant.commands.rules import CountsAs, Instruction, Rule, TeachRule
from assistant.english.categories import category_named
from assistant.language.resolve import (
    bills,
    corrections,
    couples,
    currencies,
    household,
    moves,
    outgoing,
    reminders,
    reports,
    summaries,
    talk,
    teaching,
    transfers,
    twins,
    unpaid,
)
from assistant.language.resolve.days import with_whole_dates
from assistant.language.resolve.expenses import completed, expense_of
from assistant.language.resolve.names import check_strangers
from assistant.language.resolve.people import who
from assistant.language.resolve.periods import on_its_days
from assistant.language.resolve.scope import Commands, Scope


def commands_for(frame: Frame, scope: Scope) -> Commands:
    frame = with_whole_dates(frame, scope.context)
    match frame.act:
        case "expense" if corrected := twins.as_a_correction(frame, scope):
            return corrected
        case "expense":
            expense = expense_of(frame, scope)
            check_strangers(frame, scope)
            twins.check_it_is_new(expense, frame, scope)
            return (expense,)
        case "loan":
            return transfers.loan(frame, scope)
        case "payment":
            return unpaid.share_paid(frame, scope) or transfers.payment(frame, scope)
        case "settle":
            return unpaid.share_paid(frame, scope) or transfers.settle(frame, scope)
        case "forgive":
            return transfers.forgive(frame, scope)
        case "refund":
            return corrections.refund(frame, scope)
        case "again":
            return corrections.again(frame, scope)
        case "edit":
            elsewhere = currencies.at_another_rate(frame, scope) or bills.corrected(frame, scope)
            return elsewhere or twins.restated(frame, scope) or corrections.edit(frame, scope)
        case "delete":
            return bills.undone(frame, scope) or corrections.delete(frame, scope)
        case "restore":
            return bills.unstopped(scope.context) or corrections.restore(scope)
        case "whatif":
            return (WhatIf(expense_of(frame.without("date"), scope)),)

        case "rule" if frame.first("rate"):
            return currencies.trip(frame, scope)
        case "rule":
            check_strangers(frame, scope)
            return bills.rule(frame, scope)
        case "limit":
            return teaching.limit(frame, scope)
        case "alias":
            return teaching.alias(frame, scope)
        case "instruct":
            return (TeachRule(Rule(frame.words, Instruction())),)
        case "rules":
            return teaching.show_rules(frame, scope)
        case "unrule":
            return teaching.drop_rules(frame, scope)

        case "who":
            return household.who(frame, scope)
        case "nickname" | "merge":
            return household.nickname(frame, scope)
        case "rename":
            return household.rename(frame, scope)
        case "trip":
            return currencies.trip(frame, scope)
        case "untrip" | "close":
            return household.leave_trip(frame, scope)

        case "move":
            return moves.move(frame, scope)
        case "bill":
            return bills.bill(frame, scope)
        case "stop":
            return bills.stop(frame, scope)
        case "skip":
            return bills.skip(frame, scope)
        case "pause":
            return bills.pause(frame, scope)
        case "resume":
            return bills.resume(frame, scope)
        case "unpaid":
            return unpaid.unpaid(frame, scope)

        case "balance":
            return reports.balance(frame, scope)
        case "plan":
            return reports.plan(frame, scope)
        case "statement":
            return reports.statement(frame, scope)
        case "spending":
            return reports.spending(frame, scope)
        case "entries":
            return reports.entries(frame, scope)
        case "people" | "groups" | "bills" | "insights":
            return (ShowList(frame.act),)
        case "export":
            return reports.export(frame, scope)
        case "couple":
            return couples.couple(frame, scope)
        case "uncouple":
            return couples.uncouple(frame, scope)
        case "convert" if currencies.only_asks(frame):
            return reports.balance(frame, scope)
        case "convert":
            return currencies.convert(frame, scope)
        case "remind":
            return reminders.remind(frame, scope)
        case "reminders":
            return reminders.reminders(frame, scope)
        case "dismiss":
            return reminders.dismiss(frame, scope)
        case "budget":
            return reminders.budget(frame, scope)
        case "budgets":
            return reminders.budgets(frame, scope)
        case "unbudget":
            return reminders.unbudget(frame, scope)
        case "compare":
            return summaries.compare(frame, scope)
        case "average":
            return summaries.average(frame, scope)
        case "summary":
            return summaries.summary(frame, scope)
        case "turn":
            return summaries.turn(frame, scope)
        case "explain":
            return summaries.explain(frame, scope)

        case "share":
            return outgoing.share(frame, scope)

        case "approvals":
            return (ShowApprovals(),)
        case "approve" | "deny":
            return talk.decide(frame, scope)
        case "fact" | "none":
            return talk.fact(frame, scope)
        case "recall":
            return (Recall(frame.words),)
        case "forget":
            return talk.forget(frame, scope)
        case "why":
            return talk.why(frame, scope)
        case "hello" | "thanks" | "help":
            return talk.small_talk(frame)
        case "request":
            return talk.request(frame)
        # Whatever answers an open question has been taken by now.
        case "yes":
            return (Say("Okay."),)
        case "no":
            return (Cancel(),)
        case "answer":
            return corrections.fragment(frame, scope)
        case _:
            assert_never(frame.act)


def whole(command: Command, scope: Scope) -> Command:
    """Fill the gaps in a command from a model, an agent, a form, a statement's row or a recurring bill."""
    match command:
        case Expense():
            return _expense(command, scope)
        case Edit(replacement=Expense() as expense):
            return replace(command, replacement=_expense(expense, scope))
        case Repeat(expense=expense) | WhatIf(expense=expense):
            return replace(command, expense=_expense(expense, scope))
        case Payment(sender, receiver):
            named = replace(command, sender=_name(sender, scope), receiver=_name(receiver, scope))
            return transfers.completed_payment(named, scope.context)
        case SettleUp(person, other):
            return replace(command, person=_name(person, scope), other=_name(other, scope))
        case TeachRule(rule) if rule.subject and not rule.category and not isinstance(rule.action, CountsAs):
            return replace(command, rule=replace(rule, category=category_named(rule.subject)))
    return command


def _expense(expense: Expense, scope: Scope) -> Expense:
    then = on_its_days(expense, scope)
    shares = tuple(replace(share, person=name) for share in expense.shares for name in _names(share.person, then))
    payers = tuple(replace(payer, person=_name(payer.person, scope)) for payer in expense.payers)
    return completed(replace(expense, shares=shares, payers=payers), scope)


def _name(name: str, scope: Scope) -> str:
    return names[0] if len(names := _names(name, scope)) == 1 else name


def _names(name: str, scope: Scope) -> tuple[str, ...]:
    """A name as Quipu knows it, or the people behind a label. A new name stays as it was given."""
    found = who(Slot("sharer", name), Frame("expense", ""), scope)
    known = found.kind in ("me", "label") or any(person.name in found.names for person in scope.context.people)
    return (ME,) if name.lower() == "you" else found.names if known and found.kind != "pronoun" else (name,)
