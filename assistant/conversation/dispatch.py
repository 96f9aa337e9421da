"""Which handler carries out each command. mypy fails if a command has none."""

from typing import assert_never

from assistant.commands import Command
from assistant.commands.bills import ChangeBill, PauseBill, PayShare, PostBills, ResumeBill, ReviewBills
from assistant.commands.couples import Couple, Uncouple
from assistant.commands.currencies import Convert, KeepRate
from assistant.commands.dialogue import Ask, Cancel, Confirm, Decide, Decline, Say, ShowApprovals
from assistant.commands.household import (
    AddPerson,
    CancelMove,
    LeaveGroup,
    Merge,
    Move,
    NamePeople,
    Nickname,
    Rename,
    Repeat,
    RestoreBills,
    SetGroup,
    StopRepeating,
)
from assistant.commands.memory import Forget, Recall, Remember, Why
from assistant.commands.money import Edit, Expense, Payment, Refund, SettleUp, Undo
from assistant.commands.reminders import Budget, Dismiss, DropBudget, Remind, ShowBudgets, ShowReminders
from assistant.commands.reports import (
    Compare,
    Explain,
    Export,
    ShowAverage,
    ShowBalance,
    ShowEntries,
    ShowList,
    ShowPlan,
    ShowSpending,
    ShowStatement,
    ShowSummary,
    ShowTurn,
    ShowUnpaid,
    WhatIf,
    WriteUp,
)
from assistant.commands.rules import ForgetRules, ShowRules, TeachRule
from assistant.conversation.handlers import (
    aftermath,
    approvals,
    bills,
    budgets,
    couples,
    currencies,
    dialogue,
    due,
    export,
    household,
    memory,
    money,
    moves,
    outgoing,
    reminders,
    reports,
    rules,
    shares,
    statements,
    summaries,
    unpaid,
)
from assistant.conversation.outcome import Outcome, Turn


def carry_out(command: Command, turn: Turn) -> Outcome:
    """A handler that raises BadInput or NotFound declines the turn."""
    match command:
        case Expense():
            return money.record_expense(command, turn)
        case Payment():
            return money.record_payment(command, turn)
        case SettleUp():
            return money.settle_up(command, turn)
        case Refund():
            return money.record_refund(command, turn)
        case Undo():
            return money.undo_entry(command, turn)
        case Edit():
            return money.edit_entry(command, turn)
        case NamePeople():
            return memory.label_people(command, turn)
        case AddPerson():
            return household.add_person(command, turn)
        case Nickname():
            return household.nickname(command, turn)
        case Rename():
            return household.rename(command, turn)
        case Merge():
            return household.merge(command, turn)
        case SetGroup():
            return household.start_group(command, turn)
        case LeaveGroup():
            return household.quit_group(command, turn)
        case Move():
            return moves.move(command, turn)
        case CancelMove():
            return moves.cancel_move(command, turn)
        case ChangeBill():
            return bills.change_bill(command, turn)
        case PauseBill():
            return bills.pause_bill(command, turn)
        case ResumeBill():
            return bills.resume_bill(command, turn)
        case PostBills():
            return due.post_bills(command, turn)
        case ReviewBills():
            return aftermath.review_bills(command, turn)
        case PayShare():
            return shares.pay_share(command, turn)
        case ShowUnpaid():
            return unpaid.show_unpaid(command, turn.change)
        case Repeat():
            return bills.start_repeating(command, turn)
        case StopRepeating():
            return bills.stop_repeating(command, turn)
        case RestoreBills():
            return bills.restore_bills(command, turn)
        case Couple():
            return couples.join(command, turn)
        case Uncouple():
            return couples.part(command, turn)
        case Convert():
            return currencies.convert(command, turn)
        case KeepRate():
            return currencies.keep(command, turn)
        case Remind():
            return reminders.remind(command, turn)
        case ShowReminders():
            return reminders.show_reminders(command, turn)
        case Dismiss():
            return reminders.dismiss_reminder(command, turn)
        case Budget():
            return budgets.watch(command, turn)
        case ShowBudgets():
            return budgets.show_budgets(command, turn)
        case DropBudget():
            return budgets.drop(command, turn)
        case ShowBalance():
            return reports.show_balance(command, turn)
        case ShowPlan():
            return reports.show_plan(command, turn.change)
        case ShowStatement():
            return statements.show_statement(command, turn)
        case Explain():
            return statements.explain(command, turn.change)
        case ShowSpending():
            return reports.show_spending(command, turn)
        case ShowEntries():
            return reports.show_entries(command, turn)
        case ShowSummary():
            return summaries.show_summary(command, turn.change)
        case Compare():
            return summaries.compare(command, turn.change)
        case ShowAverage():
            return summaries.show_average(command, turn.change)
        case ShowTurn():
            return summaries.show_turn(command, turn.change)
        case WhatIf():
            return reports.what_if(command, turn)
        case ShowList():
            return household.show_list(command, turn)
        case Export():
            return export.export(command, turn)
        case WriteUp():
            return outgoing.write_up(command, turn)
        case TeachRule():
            return rules.learn_rule(command, turn)
        case ShowRules():
            return rules.show_rules(command, turn)
        case ForgetRules():
            return rules.drop_rules(command, turn)
        case Remember():
            return memory.remember(command, turn)
        case Recall():
            return memory.answer_question(command, turn)
        case Forget():
            return memory.forget_memory(command, turn)
        case Why():
            return memory.say_why(command, turn)
        case Ask():
            return dialogue.ask(command, turn)
        case Confirm():
            return dialogue.confirm(command, turn)
        case Cancel():
            return dialogue.cancel(command, turn)
        case Say():
            return dialogue.say(command, turn)
        case Decline():
            return dialogue.decline(command, turn)
        case Decide():
            return approvals.decide(command, turn, carry_out)
        case ShowApprovals():
            return approvals.show_approvals(command, turn)
        case _:
            assert_never(command)
