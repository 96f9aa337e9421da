"""The typed commands that typing, speech, language models and agents all end in."""

from assistant.commands import bills, couples, currencies, dialogue, household, memory, money, reminders, reports, rules

Command = (
    money.Expense
    | money.Payment
    | money.SettleUp
    | money.Refund
    | money.Undo
    | money.Edit
    | household.NamePeople
    | household.AddPerson
    | household.Nickname
    | household.Rename
    | household.Merge
    | household.SetGroup
    | household.LeaveGroup
    | household.Move
    | household.CancelMove
    | household.Repeat
    | household.StopRepeating
    | household.RestoreBills
    | couples.Couple
    | couples.Uncouple
    | currencies.Convert
    | currencies.KeepRate
    | reminders.Remind
    | reminders.ShowReminders
    | reminders.Dismiss
    | reminders.Budget
    | reminders.ShowBudgets
    | reminders.DropBudget
    | bills.ChangeBill
    | bills.PauseBill
    | bills.ResumeBill
    | bills.PostBills
    | bills.ReviewBills
    | bills.PayShare
    | reports.ShowUnpaid
    | reports.ShowBalance
    | reports.ShowPlan
    | reports.ShowStatement
    | reports.Explain
    | reports.ShowSpending
    | reports.ShowEntries
    | reports.ShowSummary
    | reports.Compare
    | reports.ShowAverage
    | reports.ShowTurn
    | reports.WhatIf
    | reports.ShowList
    | reports.Export
    | reports.WriteUp
    | rules.TeachRule
    | rules.ShowRules
    | rules.ForgetRules
    | memory.Remember
    | memory.Recall
    | memory.Forget
    | memory.Why
    | dialogue.Ask
    | dialogue.Confirm
    | dialogue.Cancel
    | dialogue.Say
    | dialogue.Decline
    | dialogue.Decide
    | dialogue.ShowApprovals
)
