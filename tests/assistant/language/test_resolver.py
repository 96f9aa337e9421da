"""The resolver's policies, on labelled turns, so that they hold whatever the reader makes of the words."""

import json
from dataclasses import replace
from datetime import date, timedelta
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from assistant.commands import codec
from assistant.commands.context import Context, Hearing, KnownPerson, KnownRule, Label
from assistant.commands.dialogue import Ask
from assistant.commands.money import ME, Expense, Paid, Share
from assistant.commands.rules import LeaveOut, PaidBy, Rule, SplitLike
from assistant.conversation.llm.tools import command_from
from assistant.language.resolve.effects import effect_of
from assistant.language.understanding import complete
from assistant.providers.chat import ToolCall
from tests.conversations.playing import START
from tests.support.labelled import resolved, say
from tests.training.notation import CORPUS, lines

BLANK = Context(START.date())


def balances(result):
    return result.to_json()["balances"].get("USD", {})


def test_no_labelled_turn_crashes_it_and_every_result_can_be_stored(quipu):
    for line in ("who: I [live with](label) [Jo](person)", "expense: [taxi](thing) [20](amount) with [Jo](sharer)"):
        say(quipu, line)
    context = quipu.prepare("hello").context
    for line in [line for path in sorted(CORPUS.glob("*.txt")) for line in lines(path)][::12]:
        commands = resolved(line, context)
        assert commands and codec.decode(json.loads(json.dumps(codec.encode(commands)))) == commands, line


def test_a_payer_outside_the_rule_is_a_question_by_any_way_in():
    rule = KnownRule("r", Rule("", SplitLike((Share(ME), Share("Sam"))), "groceries", "groceries"))
    context = replace(BLANK, rules=(rule,))
    (by_words,) = resolved("expense: [Lena](payer) paid [40](amount) for [groceries](thing)", context)
    (by_form,) = complete((Expense("groceries", Decimal(40), payers=(Paid("Lena"),)),), context, "")
    assert by_words.text == by_form.text == "Who shares it? Name everyone, as in “Lena and me”."


@pytest.mark.parametrize("whose", ["[Jo's](payer)", "[Jo](payer) sent her"])
def test_somebodys_half_of_a_bill_is_their_share_and_not_half_of_their_debt(quipu, whose):
    say(quipu, "expense: [I](payer) paid [260](amount) for [rent](thing) with [Jo](sharer)")
    say(quipu, "loan: [I](payer) lent [Jo](owes) [50](amount)")
    assert balances(say(quipu, f"settle: {whose} [half](part) of the [rent](thing)"))["Jo"] == "-50.00"


@pytest.mark.parametrize("act", ["move", "rule"])
def test_a_move_and_a_rule_in_one_frame_are_both_carried_out(quipu, act):
    say(quipu, "who: my [roommates](label) are [Jo](person) and [Kit](person)")
    told = "[Jo](leaves) left and [Mo](joins) came. Split [wine](thing) between [me](sharer) and [Mo](sharer)"
    assert say(quipu, f"{act}: {told}").status == "done"
    assert balances(say(quipu, "expense: [wine](thing) [20](amount)")) == {"me": "10.00", "Mo": "-10.00"}
    shared = say(quipu, "expense: [soap](thing) [9](amount) with [the roommates](sharer)")
    assert set(shared.to_json()["entries"][0]["shares"]) == {"me", "Kit", "Mo"}


@pytest.mark.parametrize(
    "subject, thing, status",
    [("mortgage", "mortage", "asked"), ("internt", "internet", "asked"), ("rent", "tent", "done")],
)
def test_a_slip_in_spelling_does_not_lose_a_rule_in_silence(quipu, subject, thing, status):
    say(quipu, f"rule: always split [{subject}](thing) with [Jo](sharer)")
    assert say(quipu, f"expense: [{thing}](thing) [90](amount)").status == status


@pytest.mark.parametrize("link, status", [("and he came with", "asked"), ("and so is", "done")])
def test_a_word_for_one_person_is_not_given_to_a_bystander_unasked(quipu, link, status):
    assert say(quipu, f"who: [Al](person) is my [nephew](label), {link} [Jo](person)").status == status
    quipu.turn("yes")
    assert {"Al", "Jo"} <= set(quipu.names())


def test_only_an_answer_answers(quipu):
    say(quipu, "loan: [I](payer) lent [Jin](owes) [100](amount)")
    assert say(quipu, "payment: [Tom](payer) paid [me](owes)").reply == "How much did Tom pay?"
    result = say(quipu, "payment: got [40](amount) back from [Jin](payer)")
    assert balances(result) == {"me": "60.00", "Jin": "-60.00"}


def test_answers_fill_one_slot_after_another(quipu):
    assert say(quipu, "expense: [Sam](payer) got the [tent](thing)").reply == "How much was the tent?"
    assert say(quipu, "answer: [ninety](amount)").reply.startswith("Who shares it?")
    assert balances(say(quipu, "answer: [both of us](person)")) == {"me": "-45.00", "Sam": "45.00"}


def test_a_hedge_is_offered_and_can_be_answered_with_a_part(quipu):
    asked = say(quipu, "expense: [dinner](thing) [60](amount) with [Jo](sharer), but [he only had soup](hedge)")
    assert asked.reply.startswith("Dinner, $60.00, paid by you, split with Jo?")
    assert balances(say(quipu, "edit: [his](sharer 1) was [15](part 1)"))["Jo"] == "-15.00"


def test_what_is_usually_shared_is_asked_about_once(quipu):
    for amount in (30, 40):
        say(quipu, f"expense: [groceries](thing) [{amount}](amount) with [Jo](sharer)")
    assert say(quipu, "expense: [groceries](thing) [50](amount)").reply.startswith("Is that for you and Jo, as usual?")
    assert say(quipu, "no: no, || answer: just [me](person)").entries[0].shares == {ME: 5000}
    assert say(quipu, "expense: [groceries](thing) [20](amount)").status == "done"


def test_two_people_are_merged_only_after_a_yes(quipu):
    say(quipu, "expense: [taxi](thing) [30](amount) with [Dev](sharer) and [Priya](sharer)")
    assert say(quipu, "merge: [Dev](person) and [Priya](person) are the same person").status == "asked"
    assert len(balances(say(quipu, "yes: yes"))) == 2


def test_an_article_makes_no_second_trip(quipu):
    say(quipu, "trip: Start [an Asia trip](group) with [Nora](person)")
    say(quipu, "trip: We're on the [Asia trip](group)")
    assert [group.name for group in quipu.prepare("hello").context.groups] == ["Asia trip"]


@pytest.mark.parametrize(
    "answer, left", [("delete the entry", {}), ("just the words", {"me": "15.00", "Jo": "-15.00"})]
)
def test_forgetting_a_thing_asks_whether_the_entry_or_its_words_go(quipu, answer, left):
    say(quipu, "expense: [ointment](thing) [30](amount) with [Jo](sharer)")
    assert say(quipu, "forget: forget the [ointment](note)").status == "asked"
    assert balances(say(quipu, f"answer: {answer}")) == left


@pytest.mark.parametrize(
    "words, day",
    [
        ("the 5th of last month", date(2026, 2, 5)),
        ("three days before yesterday", date(2026, 3, 14)),
        ("a week before last Friday", date(2026, 3, 6)),
        ("the day after Christmas", date(2025, 12, 26)),
        ("the end of February", date(2026, 2, 28)),
        ("the last day of last month", date(2026, 2, 28)),
        ("the 9th", date(2026, 3, 9)),
        ("February 30", None),
        ("the second Tuesday of Lent", None),
        ("tomorrow", None),
    ],
)
def test_a_date_is_right_or_asked_about(words, day):
    (command,) = resolved(f"expense: [taxi](thing) [30](amount) on [{words}](date)", BLANK)
    assert isinstance(command, Ask) if day is None else command.day == day


NAMES = st.sampled_from([ME, "Sam", "Priya", "Lena"])
RULES = st.lists(
    st.sampled_from(
        [
            Rule("", SplitLike((Share(ME), Share("Sam"))), "groceries", "groceries"),
            Rule("", SplitLike((Share(ME), Share("Sam"), Share("Priya"))), "rent", "rent"),
            Rule("", PaidBy("Sam"), "rent", "rent"),
            Rule("", LeaveOut("Priya"), "beer", "alcohol"),
        ]
    ),
    unique=True,
)


@settings(max_examples=150)
@given(
    thing=st.sampled_from(["groceries", "rent", "beer", "Walmart", "taxi"]),
    amount=st.none() | st.integers(1, 5000),
    payer=st.none() | NAMES,
    sharers=st.just([]) | st.lists(NAMES, min_size=2, unique=True),
    rules=RULES,
)
def test_words_a_models_call_and_a_form_come_to_the_same(thing, amount, payer, sharers, rules):

    context = replace(
        BLANK,
        people=tuple(map(KnownPerson, ("Sam", "Priya", "Lena"))),
        labels=(Label("f", "roommates", ("Sam", "Priya")),),
        rules=tuple(KnownRule(f"r{n}", rule) for n, rule in enumerate(rules)),
    )
    line = f"expense: [{thing}](thing)" + (f" [{amount}](amount)" if amount else "")
    line += f", paid by [{payer}](payer)" if payer else ""
    line += f", split between {' and '.join(f'[{name}](sharer)' for name in sharers)}" if sharers else ""
    payers = [{"person": payer}] if payer else []
    arguments = {"description": thing, "amount": amount, "payers": payers, "shares": [{"person": n} for n in sharers]}
    called = command_from(ToolCall("1", "expense", arguments), "")
    form = Expense(
        thing, amount and Decimal(amount), payers=(Paid(payer),) * bool(payer), shares=tuple(map(Share, sharers))
    )
    ways = [resolved(line, context), complete((called,), context, ""), complete((form,), context, "")]
    outcomes = [way[0].text if isinstance(way[0], Ask) else effect_of(way, context) for way in ways]
    assert outcomes[0] == outcomes[1] == outcomes[2]


@pytest.mark.parametrize(
    "subject, line, owed",
    [
        ("pharmacy", "expense: got [aspirin](thing) at the pharmacy, [20](amount)", "10.00"),
        ("cleaning products", "expense: [products](thing) for [cleaning](thing), [20](amount)", "10.00"),
        ("piano lessons", "expense: paid the [piano teacher](thing) [20](amount)", "10.00"),
        ("groceries", "expense: [taxi](thing) to the supermarket, [20](amount)", None),
        ("coffee", "expense: [coffee table](thing), [20](amount)", None),
    ],
)
def test_a_rules_subject_may_be_beside_the_thing(quipu, subject, line, owed):
    say(quipu, f"rule: always split [{subject}](thing) with [Jo](sharer)")
    result = say(quipu, line)
    assert (result.status, balances(result).get("me")) == ("done", owed)


def test_somebody_who_was_there_too_joins_the_entry(quipu):
    say(quipu, "expense: [Sam](payer) got [our](sharer) [taxi](thing), [20](amount)")
    result = say(quipu, "expense: [Jo](sharer) was in the [taxi](thing) too, and it was [30](amount)")
    assert balances(result) == {"Sam": "20.00", "me": "-10.00", "Jo": "-10.00"}


@pytest.mark.parametrize(
    "price, amount",
    [("twinty quid", 20), ("a hunnerd and eighty", 180), ("seven dolla", 7), ("600 Kenya shillings", 600)],
)
def test_a_figure_is_read_as_it_sounds(price, amount):
    assert resolved(f"expense: [tea](thing), [{price}](amount)", BLANK)[0].amount == amount


@pytest.mark.parametrize("price", ["fiftee quid", "umpteen quid"])
def test_a_figure_that_could_be_either_is_asked_about(price):
    assert isinstance(resolved(f"expense: [tea](thing), [{price}](amount)", BLANK)[0], Ask)


def test_nobody_who_is_listed_with_a_sharer_is_dropped(quipu):
    result = say(quipu, "expense: [Jo](owes) and [I](sharer) split a [taxi](thing), [20](amount)")
    assert balances(result) == {"me": "10.00", "Jo": "-10.00"}


@pytest.mark.parametrize("ending, status", [("back", "done"), ("some of it back", "asked")])
def test_paying_back_with_no_figure_is_all_of_it_unless_it_says_otherwise(quipu, ending, status):
    say(quipu, "loan: [Ana](payer) lent [me](owes) [30](amount)")
    result = say(quipu, f"payment: [I](payer) paid [Ana](owes) {ending}")
    assert (result.status, bool(balances(result))) == (status, status == "asked")


def test_somebody_listed_in_a_rule_after_seeming_left_out_is_in(quipu):
    say(quipu, "rule: [Jo](without) took the room, so split [rent](thing) with [Al](sharer) and [Jo](sharer)")
    entry = say(quipu, "expense: [rent](thing) [900](amount)").to_json()["entries"][0]
    assert entry["shares"] == {"me": "300.00", "Al": "300.00", "Jo": "300.00"}


def test_everyone_in_a_group_is_that_group(quipu):
    say(quipu, "who: the [hiking group](group) is me, [Al](person) and [Jo](person)")
    line = "expense: [maps](thing) [30](amount) for [everyone in the hiking group](sharer) but [Jo](without)"
    assert say(quipu, line).to_json()["entries"][0]["shares"] == {"me": "15.00", "Al": "15.00"}


def test_a_small_word_is_no_label(quipu):
    reply = say(quipu, "who: I stay [with](label) [Al](person) and [Jo](person), my [flatmates](label)").reply
    assert reply == "Got it: your flatmates are Al and Jo."


def test_with_nothing_owed_a_question_about_a_subject_gets_its_rule(quipu):
    say(quipu, "rule: always split [rent](thing) with [Al](sharer)")
    assert "rent equally between you and Al" in say(quipu, "balance: where do we stand on [rent](thing)").reply


def test_an_amount_that_breaks_off_is_asked_for(quipu):
    result = say(quipu, "expense: [peanuts](thing), [three dollars and a](amount) quarter")
    assert (result.status, result.entries) == ("asked", [])


TAXI = "expense: [I](payer) paid [30](amount) for a [taxi](thing) with [Jo](sharer) and [Kit](sharer)"


@pytest.mark.parametrize(
    "said, day",
    [
        ("the same day", 10),
        ("later that night", 10),
        ("afterwards", 10),
        ("the next morning", 11),
        ("the day after that", 11),
        ("two days later", 12),
        ("the night before", 9),
        ("a week earlier", 3),
        ("the day before yesterday", 16),
    ],
)
@pytest.mark.parametrize("one_turn", [True, False])
def test_a_relative_day_goes_by_the_last_one_spoken_of(quipu, said, day, one_turn):
    lines = [f"{TAXI} on [March 10](date)", f"expense: [pizza](thing) [12](amount) [{said}](date)"]
    *_, result = (say(quipu, line) for line in ([" || ".join(lines)] if one_turn else lines))
    assert result.entries[-1].day == date(2026, 3, day)


def test_a_relative_day_with_nothing_to_go_by_is_a_question():
    assert resolved("expense: [pizza](thing) [12](amount) [the day after](date)", BLANK)[0].kind == "date"


@pytest.mark.parametrize(
    "line, day",
    [
        (
            "expense: [Monday](date) [tea](thing) [4](amount) || expense: and [soup](thing) [6](amount)",
            date(2026, 3, 16),
        ),
        ("expense: [tea](thing) [4](amount) [Monday](date) || expense: and [soup](thing) [6](amount)", None),
        ("expense: [Monday](date) [tea](thing) [4](amount) || payment: [Jo](payer) sent [me](owes) [6](amount)", None),
    ],
)
def test_only_a_day_that_opens_the_turn_holds_for_like_entries_after_it(line, day):
    assert resolved(line, BLANK)[-1].day == day


@pytest.mark.parametrize(
    "line, outcome",
    [
        ("[30](amount) for a [taxi](thing), imagine", "asked"),
        ("[taxi](thing) was [20](amount), [Kit](without) walked, just [me](sharer) and [Jo](sharer)", "asked"),
        ("[Kit](without) was not in the [taxi](thing), so [20](amount) for [me](sharer) and [Jo](sharer)", "corrected"),
        ("another [taxi](thing), [30](amount), with [Jo](sharer)", "new"),
        ("a [taxi](thing) [yesterday](date), [30](amount), with [Jo](sharer)", "new"),
        ("a [taxi](thing), [30](amount), with [Lu](sharer)", "new"),
    ],
)
def test_an_expense_much_like_the_last_is_not_posted_twice_unasked(quipu, line, outcome):
    say(quipu, TAXI)
    assert ["asked", "new", "corrected"][len(say(quipu, f"expense: {line}").entries)] == outcome


@pytest.mark.parametrize("amount, status", [(10, "done"), (20, "done"), (1800, "asked")])
def test_a_payment_to_nobody_named_that_fits_no_debt_is_confirmed(quipu, amount, status):
    say(quipu, TAXI)
    assert say(quipu, f"payment: [Jo](payer) got [{amount}](amount) in").status == status


@pytest.mark.parametrize(
    "hours, total", [("an hour and a half", 30), ("two and a quarter", 45), ("two and a half", 50)]
)
def test_a_count_may_have_a_fraction(hours, total):
    [expense] = resolved(f"expense: [sitter](thing), [{hours}](count) at [20](each)", BLANK)
    assert expense.amount * expense.count == total


def test_a_rate_by_the_hour_is_not_a_price_a_head():
    assert resolved("expense: [sitter](thing) [20](each) an hour, with [Jo](sharer)", BLANK)[0].kind == "amount"


def test_a_rule_is_not_met_by_a_word_inside_another_things_name(quipu):
    say(quipu, "rule: always split [dog food](thing) with [Jo](sharer)")
    assert not balances(say(quipu, "expense: [hot dog](thing) [8](amount)"))


RESTATED = "edit: actually [I](payer) paid [36](amount) for a [taxi](thing) with [Jo](sharer)"


def test_a_correction_with_nothing_to_correct_is_a_new_expense(quipu):
    assert balances(say(quipu, RESTATED))["Jo"] == "-18.00"


@pytest.mark.parametrize("answer, owed", [("yes: yes", "-12.00"), ("no: no", "-18.00")])
def test_a_restated_expense_that_omits_a_sharer_asks_about_them(quipu, answer, owed):
    say(quipu, TAXI)
    assert say(quipu, RESTATED).reply == "Is it still shared with Kit too?"
    assert balances(say(quipu, answer))["Jo"] == owed


@pytest.mark.parametrize("answer, owed", [("yes: yes", "-18.00"), ("no: no", "-28.00")])
def test_a_restated_expense_changes_no_old_entry_unasked(quipu, clock, answer, owed):
    say(quipu, "expense: [taxi](thing) [20](amount) with [Jo](sharer)")
    clock.now += timedelta(days=5)
    assert say(quipu, RESTATED).reply == "Does that correct taxi, $20.00 with Jo on March 18?"
    assert balances(say(quipu, answer))["Jo"] == owed


def test_a_spoken_list_of_who_is_who_that_is_a_name_short_is_confirmed():
    line = "who: [Al](person) is my [brother](label) and all her is my [sister](label)"
    assert isinstance(resolved(line, replace(BLANK, hearing=Hearing()))[0], Ask)


@pytest.mark.parametrize(
    "line, owed",
    [
        ("payment: [Jo's](payer) [half](part) came in", None),
        ("payment: [Jo](payer) paid [half](part) of her debt", "-10.00"),
        ("edit: actually [Jo's](owes) [taxi](thing) was [46](amount)", "-23.00"),
        ("expense: [taxi](thing) was [46](amount) actually", "-20.00"),
        ("expense: [lunch](thing) [50](amount), [Jo's](sharer 1) was [10](part 1) more than mine", "-20.00"),
    ],
)
def test_words_about_a_part_or_a_price_are_not_taken_too_literally(quipu, line, owed):
    say(quipu, "expense: [I](payer) paid [40](amount) for a [taxi](thing) with [Jo](sharer)")
    result = say(quipu, line)
    assert (balances(result).get("Jo"), result.status) == (owed, "asked" if line.startswith("expense") else "done")
