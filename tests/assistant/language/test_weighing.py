"""The reader's rivals, weighed by what each would do in the household."""

from dataclasses import replace
from decimal import Decimal

import pytest

from assistant.commands.context import Context, Debt, Hearing, KnownPerson
from assistant.commands.dialogue import Ask, Decline
from assistant.commands.frame import Reading, Rival
from assistant.commands.memory import Recall, Remember
from assistant.commands.money import ME, Expense, Payment
from assistant.commands.reports import ShowList
from assistant.language.understanding import interpret
from tests.conversations.playing import START
from tests.support.labelled import say
from tests.training.notation import parse

BLANK = Context(START.date())
OWED = replace(BLANK, people=(KnownPerson("Sam"),), debts=(Debt("Sam", ME, "USD", Decimal(30)),))
TAXI = "expense: [Sam](payer) got [our](sharer) [taxi](thing), [30](amount)"


def with_rival(best, rival, probability, context=BLANK):
    reading = Reading(parse(best).frames, (Rival(parse(rival).frames, probability),))
    return interpret(parse(best).text, context, lambda _: reading)[0]


def test_an_unsure_reading_is_offered_whole():
    offer = with_rival(TAXI, "none: Sam got our taxi, 30", 0.4)
    assert offer.text == "Taxi, $30.00, paid by Sam, split with you?"


@pytest.mark.parametrize(
    "words, hearing, facts, command",
    [
        ("The key is in the shed?", Hearing(), (), Remember),
        ("The key is in the shed?", None, (), Recall),
        ("The key is in the shed?", Hearing(), ("The key is under the mat",), Recall),
        ("Sorry, is the key in the shed?", Hearing(), (), Recall),
    ],
)
def test_a_spoken_statement_with_a_question_mark_is_kept_only_if_it_is_news(words, hearing, facts, command):
    context = replace(BLANK, hearing=hearing, facts=facts)
    assert isinstance(with_rival(f"recall: {words}", f"fact: {words}", 0.35, context), command)


def test_a_faint_rival_is_no_reason_to_ask():
    assert isinstance(with_rival(TAXI, "none: Sam got our taxi, 30", 0.03), Expense)


def test_a_rival_that_moves_the_same_money_is_no_reason_to_ask():
    assert isinstance(with_rival(TAXI, "expense: [Sam](payer) got [our](sharer) taxi, [30](amount)", 0.49), Expense)


def test_an_act_with_no_figure_needs_a_surer_reading():
    assert isinstance(with_rival("settle: we're good, [Sam](person)", "none: we're good, Sam", 0.25, OWED), Ask)


def test_what_may_have_been_a_report_of_money_is_not_kept_as_a_fact():
    assert isinstance(with_rival("none: Sam got our taxi, 30", TAXI, 0.1), Decline)


def test_a_likely_entry_behind_small_talk_is_offered():
    assert with_rival("none: Sam got our taxi, 30", TAXI, 0.4).text.startswith("Taxi, $30.00")


@pytest.mark.parametrize(
    "best, rival",
    [
        ("expense: [tea](thing) [4](amount) [today](date)", "expense: [tea](thing) [4](amount) today"),
        (
            "expense: [taxi](thing) [30](amount), [half](part 1) is [Sam's](sharer 1)",
            "expense: [taxi](thing) [30](amount), half is [Sam's](sharer)",
        ),
        ("settle: [Sam](payer) cleared the 30", "payment: [Sam](payer) cleared the [30](amount)"),
    ],
)
def test_two_ways_to_say_one_entry_are_no_reason_to_ask(best, rival):
    assert not isinstance(with_rival(best, rival, 0.49, OWED), Ask)


def test_a_rival_that_fits_the_debts_is_preferred():
    best, rival = "payment: [Sam](owes) settled [30](amount)", "payment: [Sam](payer) settled [30](amount)"
    assert with_rival(best, rival, 0.35, OWED).text == "Sam paid you $30.00?"
    assert with_rival(rival, best, 0.35, OWED) == Payment("Sam", ME, Decimal(30))


def test_a_word_that_is_no_name_gives_way():
    best = "expense: [chips](thing) [8](amount), [me](sharer) [plus](sharer) [Sam](sharer)"
    expense = with_rival(best, "expense: [chips](thing) [8](amount), [me](sharer) plus [Sam](sharer)", 0.4, OWED)
    assert {share.person for share in expense.shares} == {ME, "Sam"}


def test_an_entry_that_cannot_be_found_is_not_replaced_by_the_latest(quipu):
    say(quipu, "expense: [coffee](thing) [3](amount)")
    context = quipu.prepare("hello").context
    outcome = with_rival("edit: the [kayak](thing) was [40](amount)", "edit: the kayak was [40](amount)", 0.3, context)
    assert isinstance(outcome, Ask | Decline)


@pytest.mark.parametrize("facts, kind", [(("the grant closes in May",), Recall), ((), ShowList)])
def test_a_question_about_something_told_is_put_to_memory(facts, kind):
    words = "when is the grant due?"
    assert isinstance(with_rival(f"bills: {words}", f"recall: {words}", 0.3, replace(BLANK, facts=facts)), kind)


def test_a_part_goes_to_the_one_person_who_is_named_again_before_it():
    line = "expense: [I](payer) paid [80](amount) for [wine](thing) with [Sam](sharer{}) and [Jo](sharer 1), Jo pays {}"
    both, one = (line.format(link, "[30](part 1)") for link in (" 1", ""))
    shares = with_rival(both, one, 0.45).shares
    assert {share.person for share in shares if share.exact} == {"Jo"}
