"""Questions about the ledger. The lines are labelled, so the reader plays no part."""

import pytest

from assistant.commands.frame import Reading, Rival
from assistant.language.understanding import interpret
from tests.conversations.test_moves import tell  # noqa: F401
from tests.support.labelled import resolved
from tests.training.notation import parse

# ruff: noqa: F811
SPENT = "spending: what did I spend"


@pytest.fixture
def ask(tell):
    tell(
        "expense: [books](thing) [1](amount) on [January 20](date)",
        "expense: [rent](thing) [200](amount) on [February 1](date)",
        "expense: [coffee](thing) [4](amount) on [February 20](date)",
        "expense: [whatsit](thing) [30](amount) on [March 3](date)",
        "expense: [groceries](thing) [50](amount) on [March 7](date)",
        "expense: [coffee](thing) [6](amount) on [March 14](date)",
    )
    return lambda *lines: tell(*lines).reply


@pytest.mark.parametrize(
    "when, spent",
    [
        ("[after February 20](date)", 86),
        ("after [February](date)", 86),
        ("[until February 20](date)", 205),
        ("up to [February 1](date)", 201),
        ("[before March](date)", 205),
        ("since [March 7](date)", 56),
        ("from [March 7](date) onwards", 56),
        ("[from March 7 till date](date)", 56),
        ("[in the past fortnight](date)", 56),
        ("from [March 7](date)", 50),
        ("[the week before last](date)", 80),
        ("[the weekend before last](date)", 50),
        ("[the month before last](date)", 1),
        ("in [the first half of February](date)", 200),
        ("in [the second half of February](date)", 4),
    ],
)
def test_a_period_has_the_bounds_that_were_said(ask, when, spent):
    assert f"You spent ${spent}.00 " in ask(f"{SPENT} {when}")


def test_what_is_left_out_is_left_out_and_named(ask, engine):
    reply = ask(f"{SPENT} apart from [rent](without) and [food](without)")
    assert reply == "You spent $31.00 apart from rent and food."
    assert ask("entries: [rent](without) aside, what was the [biggest](which)").startswith("Groceries, $50.00")


def test_two_subjects_are_added_up_and_what_is_both_counts_once(ask):
    assert ask(f"{SPENT} on [rent](thing) and [books](thing)").endswith("Together that is $201.00.")
    assert ask(f"{SPENT} on [coffee](thing) and [food](thing)").endswith("Together that is $60.00.")


@pytest.mark.parametrize(
    "follow_up, spent",
    [
        ("sorry, what I really meant was [February](date)", 204),
        ("and [the month before that](date)?", 204),
        ("how much of that was [coffee](thing)", 6),
        ("and without the [groceries](without)?", 36),
    ],
)
def test_a_follow_up_changes_one_part_of_the_question(ask, follow_up, spent):
    assert f"You spent ${spent}.00 " in ask(f"{SPENT} in [March](date)", f"answer: {follow_up}")


@pytest.mark.parametrize(
    "question, answer",
    [
        ("the [first](which) [coffee](thing)", "Coffee, $4.00"),
        ("what was the [30](old) for", "Whatsit, $30.00"),
        ("[how many](which) [coffees](thing)", "2 entries on coffees, $10.00 in all:"),
        ("the [second biggest](which)", "I can pick only"),
    ],
)
def test_entries_are_picked_counted_and_added_up(ask, engine, question, answer):
    assert ask(f"entries: {question}").startswith(answer)


def test_loans_repayments_and_refunds_are_told_apart(tell):
    tell(*(f"loan: [I](payer) lent [Jo](owes) [{amount}](amount)" for amount in (20, 30)))
    tell(*(f"payment: [Jo](payer) sent [me](owes) [{amount}](amount)" for amount in (5, 6)))
    tell("expense: [boots](thing) [80](amount) with [Jo](sharer)", "refund: [8](amount) back on the [boots](thing)")
    assert "$50.00 in all" in tell("entries: what have [I](payer) lent [Jo](owes)").reply
    assert "$11.00 in all" in tell("entries: what has [Jo](payer) paid [me](owes) back").reply
    assert "$8.00" in tell("entries: how much came back on the [boots](thing)").reply


def test_what_is_owed_on_one_bill_leaves_out_other_debts(tell):
    tell("bill: [gym](thing) is [40](amount) [on the 1st of each month](every) with [Jo](sharer)")
    tell("loan: [I](payer) lent [Jo](owes) [7](amount)", on="05-02")
    assert tell("balance: what does [Jo](person) owe for the [gym](thing)").reply.endswith("That is $40.00 in all.")


@pytest.mark.parametrize("with_a_rival, command", [(True, "ShowSpending"), (False, "Ask")])
def test_a_question_that_is_read_as_an_order_changes_nothing_unasked(quipu, with_a_rival, command):
    misread = parse("couple: How much did [Jo](person) and [Kit](person) pay as one?")
    meant = parse("spending: How much did [Jo](person) and [Kit](person) pay as one?")
    reading = Reading(misread.frames, (Rival(meant.frames, 0.03),) if with_a_rival else ())
    [found] = interpret(misread.text, quipu.prepare("hello").context, lambda _: reading)
    assert type(found).__name__ == command


def test_a_figure_that_could_not_go_by_a_shop_says_so(ask):
    assert ask(f"{SPENT} at [Aldi](thing)").endswith("No entry is called Aldi, so I counted all groceries.")
    assert "No entry is called Aldi, so nothing" in ask(f"{SPENT} apart from [Aldi](without)")


def test_where_there_is_only_a_rule_about_a_bill_that_is_the_answer(tell):
    tell("rule: [Jo](sharer 1) pays [70%](part 1) of the [rent](thing)")
    assert "70%" in tell("unpaid: where are we on the [rent](thing)").reply


@pytest.mark.parametrize(
    "question, converts",
    [
        ("just tell me what [Jo](person) owes in [dollars](into)", True),
        ("what does [Jo](person) owe in [dollars](into) only", False),
        ("just the [dollars](into): what does [Jo](person) owe", False),
    ],
)
def test_only_a_just_beside_the_currency_stops_a_conversion(quipu, tell, question, converts):
    tell("expense: [dinner](thing) [60 euros](amount) with [Jo](sharer)")
    [asked] = resolved(f"balance: {question}", quipu.prepare("hello").context)
    assert (asked.into is not None) is converts
