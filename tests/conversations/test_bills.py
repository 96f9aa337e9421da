"""Recurring bills, and shares of one bill. The lines are labelled, so the reader plays no part."""

from datetime import UTC, date, datetime
from itertools import islice

import pytest

from assistant.commands.context import Context
from assistant.conversation.checking import all_faults
from assistant.ledger.recurring import NEVER, RecurringBill, recurring_bills
from tests.conversations.test_moves import RENT, shares, tell  # noqa: F401
from tests.support.labelled import resolved, say
from tests.support.ledger import nets

# ruff: noqa: F811
GYM = "bill: [gym](thing) is [40](amount) [on the 1st of each month](every) with [Ida](sharer)"


def months(result):
    return [entry.day.month for entry in result.entries if entry.kind == "expense"]


@pytest.mark.parametrize(
    ("schedule", "dates"),
    [
        ("[every other Tuesday](every)", "03-24 04-07 04-21 05-05"),
        ("[every ten days](every) from [tomorrow](date)", "03-19 03-29 04-08 04-18"),
        ("[quarterly](every) starting [March 31](date)", "03-31 06-30 09-30 12-31"),
        ("[twice a year](every), first on [May 2](date)", "05-02 11-02 05-02 11-02"),
        ("[annually](every) [on 3 May](every)", "05-03 05-03 05-03 05-03"),
        ("[the last day of the month](every)", "03-31 04-30 05-31 06-30"),
        ("[on the 1st and 15th of each month](every)", "04-01 04-15 05-01 05-15"),
        ("[the first Monday of each month](every)", "04-06 05-04 06-01 07-06"),
        ("[every weekday](every)", "03-18 03-19 03-20 03-23"),
        ("[monthly](every) [on the 5th](every) from [June](date) [for two months](until)", "06-05 07-05"),
        ("[weekly](every) from [Friday](date), [three payments](until)", "03-20 03-27 04-03"),
        ("[on the 9th monthly](every) [until May](until)", "04-09 05-09"),
    ],
)
def test_a_schedule_gives_its_dates(schedule, dates):
    [repeat] = resolved(f"bill: [lessons](thing) are [20](amount) {schedule}", Context(date(2026, 3, 18)))
    assert " ".join(f"{day:%m-%d}" for day in islice(RecurringBill("", repeat, 0, NEVER).dates(), 4)) == dates


def test_a_contraction_is_no_part_of_its_name(tell):
    assert tell("bill: [Rent's](thing) [900](amount) [on the 1st of each month](every)").reply.startswith("Rent, ")


def test_with_no_day_it_asks(tell):
    assert tell("bill: [gas](thing) is [66](amount) [a month](every)").status == "asked"
    assert "next due April 5" in tell("@asked answer: [the 5th](date)").reply


@pytest.mark.parametrize(
    ("line", "posted"),
    [
        ("skip: skip the [next two](which) [gym](thing) payments", [6, 7]),
        ("skip: no [gym](thing) in [May](date)", [4, 6, 7]),
        ("pause: freeze the [gym](thing) [until June](until)", [6, 7]),
        ("pause: pause the [gym](thing) from [May](date) [for two months](until)", [4, 7]),
        ("pause: put the [gym](thing) on hold", []),
        ("stop: the [gym](thing) ends on [May 20](date)", [4, 5]),
    ],
)
def test_dates_are_left_out(tell, line, posted):
    assert tell(GYM, line).status == "done"
    assert months(tell("hello: hi", on="07-02")) == posted


def test_a_paused_bill_resumes_without_the_dates_that_it_missed(tell, engine):
    tell(GYM, "pause: pause the [gym](thing)")
    assert tell("resume: start the [gym](thing) again", on="05-10").entries == []
    assert months(tell("hello: hi", on="07-02")) == [6, 7]


def test_a_skipped_date_is_not_one_of_the_payments(tell):
    tell("bill: [sofa](thing), [two payments](until) of [85](amount), [the 2nd of each month](every)")
    tell("skip: skip the next one")
    assert months(tell("hello: hi", on="09-01")) == [5, 6]


def test_skipping_a_date_that_was_posted_takes_it_back(tell, quipu):
    tell(GYM)
    tell("hello: hi", "skip: no [gym](thing) [this month](date)", on="04-05")
    assert nets(quipu) == {}


def test_prices_and_parts_change_from_their_own_dates(tell):
    tell(GYM, "bill: the [gym](thing) goes up by [20](amount) in [June](date)")
    tell("bill: add [Kit](sharer) to the [gym](thing) from [July](date)", "bill: the [gym](thing) is [50](amount) now")
    found = [(sum(each.values()), len(each)) for each in shares(tell("hello: hi", on="07-02"))]
    assert found == [(5000, 2), (5000, 2), (6000, 2), (6000, 3)]


def test_a_new_price_that_fixed_parts_do_not_fit_is_asked_about(tell):
    assert "$100.00 short" in tell(RENT, "bill: [rent](thing) rises to [1900](amount) from [May](date)").reply
    assert months(tell("hello: hi", on="05-02")) == [4]
    parts = "[Ida](sharer 1) [750](part 1), [Lu](sharer 2) [550](part 2), [me](sharer 3) [600](part 3)"
    assert shares(tell(f"bill: [rent](thing) is {parts}")) == [{"Ida": 75_000, "Lu": 55_000, "me": 60_000}]


def test_a_rule_about_a_bill_changes_the_bill(tell):
    tell(GYM, "rule: from now on [Ida](sharer 1) pays [75%](part 1) of the [gym](thing)")
    assert shares(tell("hello: hi", on="04-01")) == [{"Ida": 3000, "me": 1000}]


def test_undo_takes_back_a_change_and_no_entry(tell):
    tell(GYM, "expense: [tea](thing) [4](amount)", "bill: the [gym](thing) is [90](amount) now")
    assert tell("delete: undo").entries == []
    assert tell("hello: hi", on="04-01").entries[0].amount_minor == 4000


@pytest.mark.parametrize("undo", ["delete: undo", "restore: put it back"])
@pytest.mark.parametrize(
    "lines",
    [
        ["stop: cancel the [gym](thing)"],
        ["stop: the [gym](thing) ends on [June 20](date)"],
        ["stop: I cancelled the [gym](thing) on [April 20](date)"],
        ["stop: stop the [gym](thing) and the [rent](thing)"],
        ["pause: pause the [gym](thing)", "stop: cancel the [gym](thing)"],
    ],
)
def test_undo_restores_a_bill_that_was_stopped(tell, quipu, engine, lines, undo):
    tell(GYM, RENT, "bill: from [July](date) the [gym](thing) is [50](amount)")
    tell("expense: [tea](thing) [4](amount) with [Ida](sharer)", *lines[:-1], on="05-10")
    before = quipu.read(recurring_bills), nets(quipu)
    tell(lines[-1])
    assert quipu.read(recurring_bills) != before[0]
    assert tell(undo).reply.startswith("Restored.")
    assert (quipu.read(recurring_bills), nets(quipu)) == before
    assert tell("delete: undo").status == "declined"
    assert all_faults(quipu) == []


def test_undo_after_a_stop_brings_back_what_it_removed_once(tell):
    tell(GYM)
    assert months(tell("hello: hi", on="05-10")) == [4, 5]
    assert "Removed" in tell("stop: I cancelled the [gym](thing) on [April 20](date)").reply
    assert months(tell("delete: undo")) == [5]
    assert months(tell("hello: hi", on="06-02")) == [6]


def test_a_stopped_bill_is_not_restored_beside_its_successor(tell, quipu):
    tell(GYM, "stop: cancel the [gym](thing)")
    say(quipu, GYM, channel="app")
    assert "left the old one stopped" in tell("delete: undo").reply
    assert len(quipu.read(recurring_bills)) == 1


def test_a_share_is_paid_and_nothing_else_that_is_owed(tell, quipu, engine):
    tell(RENT, "loan: [I](payer) lent [Ida](owes) [30](amount)", "loan: [Kit](payer) lent [me](owes) [900](amount)")
    tell("payment: [Ida](payer) sent [me](owes) [200](amount) for [rent](thing)", on="04-02")
    assert "Ida owes you $500.00" in tell("unpaid: has [Ida](person) paid the [rent](thing)?").reply
    paid = [tell(f"settle: [{name}](payer) sent the [rent](thing)").entries for name in ("Ida", "Kit", "Ida")]
    assert [[entry.amount_minor for entry in each] for each in paid] == [[50_000], [50_000], []]
    assert "Everyone has paid" in tell("unpaid: who hasn't paid the [rent](thing)?").reply
    assert nets(quipu) == {"me": "-870.00", "Ida": "-30.00", "Kit": "900.00"}


def test_rent_is_paid_early_once_and_arrears_are_kept_apart(tell):
    tell(RENT)
    assert tell("settle: [Ida](payer) sent her [rent](thing)", on="03-30").entries[0].amount_minor == 70_000
    assert tell("settle: [Ida](payer) sent her [rent](thing)").entries == []
    tell("settle: [Kit](payer) sent his [rent](thing)", on="05-02")
    reply = tell("unpaid: who hasn't paid the [rent](thing)?").reply
    assert "May 1 is unpaid: Ida owes you $700.00. Kit has paid. Rent for April 1 is unpaid: Kit owes you" in reply


def test_a_clock_that_jumps_a_year_posts_nothing_unasked_and_undone_dates_fall_due_again(tell, quipu, clock, engine):
    tell(GYM)
    clock.now = datetime(2027, 3, 18, tzinfo=UTC)
    asked = tell("hello: hi")
    assert (asked.entries, asked.expects_answer) == ([], True)
    assert len(tell("yes: yes").entries) == 12
    tell("delete: undo", on="03-19")
    assert months(tell("hello: hi", on="11-02")) == [4, 5, 6, 7, 8, 9, 10, 11]
    assert all_faults(quipu) == []


@pytest.mark.parametrize(
    ("line", "prices"),
    [
        ("bill: just for [May](date) the [gym](thing) is [90](amount)", [40, 90, 40]),
        ("bill: this once the [gym](thing) is [75](amount)", [75, 40, 40]),
        ("bill: from [May](date) the [gym](thing) is only [30](amount)", [40, 30, 30]),
        ("bill: the [gym](thing) goes up by [5%](less) in [June](date)", [40, 40, 42]),
        ("stop: stop the [gym](thing) after April", [40]),
    ],
)
def test_a_change_lasts_as_long_as_was_said(tell, line, prices):
    assert tell(GYM, line).reply.count("Changed.") < 2
    assert [sum(each.values()) // 100 for each in shares(tell("hello: hi", on="06-02"))] == prices


def test_somebody_who_shares_a_bill_too_joins_the_others(tell):
    tell(GYM, "rule: from [May](date), [Kit](sharer) shares the [gym](thing) too")
    assert [sorted(each) for each in shares(tell("hello: hi", on="05-02"))] == [["Ida", "me"], ["Ida", "Kit", "me"]]


def test_not_skipping_takes_a_skip_back(tell):
    tell(GYM, "skip: skip the next one", "skip: don't skip the [gym](thing)")
    assert months(tell("hello: hi", on="05-02")) == [4, 5]


@pytest.mark.parametrize(
    ("price", "reply"),
    [
        ("is [480](amount), spread over [six monthly payments](until)", "$80.00 every month with 6 payments"),
        ("is paid in [six monthly payments](until) of [80](amount)", "$80.00 every month with 6 payments"),
        ("is [100](amount), paid in [three monthly instalments](until)", "does not make 3 equal payments"),
    ],
)
def test_a_total_is_divided_into_its_instalments(tell, price, reply):
    assert reply in tell(f"bill: the [bike](thing) {price} from [April 15](date)").reply


def test_a_bill_that_we_pay_needs_its_day_too(tell):
    line = "bill: we pay the [cook](thing) [66](amount) [a month](every), split with [Ida](sharer)"
    assert tell(line).reply == "When is it next due?"


@pytest.mark.parametrize(
    ("line", "days"),
    [
        ("settle: [Ida](payer) paid the [gym](thing) for April and May", ["April 1", "May 1"]),
        ("settle: [Ida](payer) sent [April's](date) [gym](thing) money", ["April 1"]),
    ],
)
def test_a_share_is_paid_for_each_month_that_is_named(tell, line, days):
    tell(GYM)
    paid = tell("hello: hi", line, on="06-02").entries
    assert [(each.description, each.day.month) for each in paid] == [(f"gym for {day}", 6) for day in days]


def test_who_will_pay_what_answers_a_question_about_parts(tell):
    tell(
        "bill: [rent](thing) [on the 1st of each month](every): [me](sharer 1) [5](part 1), [Ida](sharer 2) [4](part 2)"
    )
    assert tell("bill: the [rent](thing) goes up to [12](amount)").reply.endswith("?")
    tell("@asked expense: [I'll](payer) pay [7](amount), [Ida](payer 1) [5](paid 1)")
    assert shares(tell("hello: hi", on="04-02")) == [{"me": 700, "Ida": 500}]


def test_a_refund_finds_a_bill_that_is_posted_in_the_same_turn(tell, quipu, clock, engine):
    tell(GYM)
    clock.now = datetime(2026, 4, 9, tzinfo=UTC)
    assert "Refund" in quipu.rehearse(quipu.prepare("We got 10 back on the gym")).reply
    assert not nets(quipu)
    assert [entry.kind for entry in quipu.turn("We got 10 back on the gym").entries] == ["expense", "refund"]


def test_a_refund_does_not_go_to_last_months_bill_while_this_months_is_due(tell, quipu, clock):
    tell(GYM)
    tell("balance: who owes what", on="04-02")
    clock.now = datetime(2026, 5, 2, tzinfo=UTC)
    result = quipu.turn("We got 10 back on the gym")
    assert result.expects_answer and "on April 1" in result.reply and months(result) == [5]
    assert [entry.refund_of for entry in quipu.turn("the latest").entries] == [result.entries[0].id]


def test_a_rule_about_who_pays_a_bill_changes_the_bill_from_its_date(tell):
    tell(GYM, "rule: from [May](date) [Ida](payer) pays the [gym](thing)")
    assert [set(entry.paid) for entry in tell("balance: who owes what", on="05-02").entries] == [{"me"}, {"Ida"}]


def test_a_share_paid_for_both_clears_both(tell):
    tell(RENT, "couple: [Ida](person) and [Kit](person) settle as one")
    result = tell("settle: [Ida](payer) sent the [rent](thing) for [both of them](sharer)", on="04-02")
    assert not result.balances


@pytest.mark.parametrize(
    "line", ["bill: the [rent](thing) has another [100](amount) on it", "edit: that was [Ida's](payer) [rent](thing)"]
)
def test_an_unlikely_change_to_a_bill_is_confirmed(tell, line):
    tell(RENT)
    tell("balance: who owes what", on="04-02")
    assert tell(line).status == "asked"
