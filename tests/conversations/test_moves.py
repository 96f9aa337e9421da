"""People come and go. The lines are labelled, so these test the resolver and the ledger, and not the reader."""

from datetime import UTC, date, datetime, timedelta

import pytest

from assistant.commands.household import Move, NamePeople, Rename, Repeat
from assistant.commands.money import ME, Share
from assistant.commands.rules import Rule, SplitLike
from assistant.conversation.checking import all_faults
from assistant.ledger.recurring import schedule
from assistant.memory.rules import teach_rule
from tests.support.labelled import say
from tests.support.ledger import bill, nets, record

FLAT = "who: my [flatmates](label) are [Ida](person) and [Kit](person)"
FOOD = "rule: always split [groceries](thing) with [the flatmates](sharer)"
RENT = (
    "bill: [rent](thing) is [1800](amount) [on the 1st of each month](every), "
    "[Ida](sharer 1) pays [700](part 1), [Kit](sharer 2) [500](part 2) and [I](sharer 3) pay [600](part 3)"
)


@pytest.fixture
def tell(quipu, clock):
    def tell(*lines, on=None):
        clock.now = datetime.fromisoformat(f"2026-{on}T12:00").replace(tzinfo=UTC) if on else clock.now
        for line in lines:
            clock.now += timedelta(minutes=6)
            result = say(quipu, line)
        return result

    return tell


def shares(result):
    return [entry.shares for entry in result.entries if entry.kind == "expense"]


def test_a_rule_goes_by_each_entrys_own_date(tell, quipu, engine):
    tell(FLAT, FOOD, "move: [Kit](leaves) moved out on [March 10](date) and [Lu](joins) moved in")
    tell("move: [Ida](leaves) is leaving on [the 2nd](date)")
    assert shares(tell("expense: [groceries](thing) [30](amount) on [March 9](date)"))[0].keys() == {ME, "Ida", "Kit"}
    assert shares(tell("expense: [groceries](thing) [30](amount) on [March 10](date)"))[0].keys() == {ME, "Ida", "Lu"}
    later = tell("expense: [pizza](thing) [30](amount) with [the flatmates](sharer)", on="04-02")
    assert shares(later) == [{ME: 1500, "Lu": 1500}]
    assert "Final statement for Ida: Ida owes you $20.00" in later.reply
    assert "Final statement" not in tell("hello: hi").reply
    assert all_faults(quipu) == []


def test_a_split_among_some_loses_a_leaver_and_gains_no_newcomer(tell):
    tell("who: I [live with](label) [Ida](person), [Kit](person) and [Bo](person)")
    tell("rule: split the [internet](thing) with [Ida](sharer) and [Kit](sharer)")
    tell("rule: split the [gym](thing) with [Ida](sharer) and [Kit](sharer)")
    tell("move: [Kit](leaves) moved out", "move: [Lu](joins) moved in")
    assert shares(tell("expense: [internet](thing) [60](amount)")) == [{ME: 3000, "Ida": 3000}]
    assert "Kit" in shares(tell("expense: [gym](thing) [60](amount)"))[0]


def test_a_rule_that_names_somebody_who_has_left_means_them(tell):
    tell(FLAT, "move: [Kit](leaves) moved out [last Monday](date)", "rule: split [Netflix](thing) with [Kit](sharer)")
    tell("move: [Lu](joins) moved in")
    assert shares(tell("expense: [Netflix](thing) [16](amount)")) == [{ME: 800, "Kit": 800}]


def test_a_period_is_split_by_days_and_the_day_of_a_move_is_the_newcomers(tell):
    tell(FLAT, "move: [Lu](joins) took [Kit's](leaves) room on [February 11](date)")
    result = tell("expense: [gas](thing) [168](amount) for [February](period), by the days we were here")
    assert shares(result) == [{ME: 5600, "Ida": 5600, "Kit": 2000, "Lu": 3600}]
    assert "10 for Kit" in result.reply


def test_a_trip_is_dated_in_the_same_way(tell):
    tell("trip: we're on the [Porto trip](group) with [Ida](person) and [Kit](person)")
    assert "Final statement for Kit" in tell("move: [Kit](leaves) flew home on [March 16](date)").reply
    result = tell("expense: [cottage](thing) [100](amount) for [March 14 to 17](period), by nights")
    assert shares(result) == [{ME: 4000, "Ida": 4000, "Kit": 2000}]


def test_uneven_parts_wait_for_an_answer_and_are_then_posted(tell, quipu, engine):
    moved = tell(FLAT, RENT, "move: [Kit](leaves) moves out on [March 31](date)")
    assert (moved.status, moved.expects_answer) == ("done", True)
    due = tell("hello: hi", on="04-02")
    assert (due.entries, due.expects_answer) == ([], True)
    assert "rent" not in tell("hello: hi").reply
    assert quipu.catch_up() is None
    tell("hello: hi", on="05-02")
    answered = tell("@asked answer: [Ida](sharer 1) [1000](part 1), [me](sharer 2) [800](part 2)")
    assert shares(answered) == [{"Ida": 100_000, ME: 80_000}] * 2


@pytest.mark.parametrize(
    "lines",
    [
        ["move: [Lu](joins) replaces [Kit](leaves) on [April 1](date)"],
        ["move: [Kit](leaves) moves out on [March 28](date) and [Lu](joins) moves in on [April 1](date)", "yes: yes"],
        ["move: [Kit](leaves) leaves on [April 1](date)", "move: [Lu](joins) is taking over [his](leaves) room"],
    ],
)
def test_a_newcomer_takes_over_a_part(tell, lines):
    tell(FLAT, RENT, *lines)
    assert shares(tell("hello: hi", on="04-01")) == [{"Ida": 70_000, "Lu": 50_000, ME: 60_000}]


def test_a_bill_whose_payer_leaves_asks_who_pays(tell):
    tell(FLAT, "bill: [wifi](thing) [30](amount) [on the 5th monthly](every), [Kit](payer) pays for [the flat](sharer)")
    assert "Who pays wifi" in tell("move: [Kit](leaves) moved out").reply
    tell("@asked answer: [Ida](person)")
    [entry] = tell("hello: hi", on="04-05").entries
    assert (entry.paid, entry.shares) == ({"Ida": 3000}, {ME: 1500, "Ida": 1500})


def test_a_rule_with_undecided_parts_posts_nothing_on_the_old_ones(tell):
    tell("rule: [rent](thing) [50%](part 1) [me](sharer 1) [30%](part 2) [Ida](sharer 2) [20%](part 3) [Kit](sharer 3)")
    assert tell("move: [Kit](leaves) moved out", "expense: [rent](thing) [900](amount)").status == "asked"
    assert shares(tell("@asked answer: [evenly](ratio)")) == [{ME: 45_000, "Ida": 45_000}]


def test_a_move_told_late_offers_to_correct_what_was_posted_since(tell, quipu):
    tell(FLAT, FOOD, RENT)
    tell(
        "expense: [groceries](thing) [30](amount)", "expense: [taxi](thing) [8](amount) with [Kit](sharer)", on="04-02"
    )
    assert "groceries on April 2 the old way" in tell("move: [Kit](leaves) moved out on [March 30](date)").reply
    assert "new parts of rent from April 1" in tell("yes: yes").reply
    assert tell("@asked answer: hmm").status == "asked"
    assert "rent on April 1 the old way" in tell("@asked answer: [evenly](ratio)").reply
    assert "Kit owes you $4.00" in tell("yes: yes").reply
    assert nets(quipu) == {ME: "919.00", "Ida": "-915.00", "Kit": "-4.00"}


def test_a_bill_that_falls_due_in_the_turn_of_a_move_waits_for_it(tell):
    tell(FLAT, "bill: [water](thing) [90](amount) [on the 1st monthly](every) with [the flatmates](sharer)")
    assert shares(tell("move: [Kit](leaves) left on [March 25](date)", on="04-03")) == [{ME: 4500, "Ida": 4500}]


@pytest.mark.parametrize("line", ["delete: undo that", "move: [Kit](leaves) isn't moving out after all"])
def test_a_move_is_taken_back_and_no_entry_with_it(tell, line):
    tell(FLAT, FOOD, "expense: [groceries](thing) [9](amount)", "move: [Kit](leaves) moves out on [April 1](date)")
    assert tell(line).entries == []
    assert len(shares(tell("expense: [groceries](thing) [30](amount)", on="04-03"))[0]) == 3


def test_a_move_is_redated_and_somebody_can_come_back(tell, quipu):
    tell(FLAT, FOOD, "move: [Kit](leaves) moved out on [March 2](date)", "edit: no, it was [March 5](date)")
    record(quipu, Rename("Kit", "Kitty"))
    tell("move: [Kitty](joins) moved back in on [March 15](date)")
    days = [tell(f"expense: [groceries](thing) [6](amount) on [March {day}](date)") for day in (4, 5, 15)]
    assert ["Kitty" in shares(each)[0] for each in days] == [True, False, True]


def test_rules_and_bills_stored_with_only_names_follow_from_the_first_move(tell, quipu):
    three = tuple(map(Share, (ME, "Ida", "Kit")))
    record(quipu, NamePeople("roommates", ("Ida", "Kit")))
    quipu.change(lambda change: teach_rule(change, Rule("Split it", SplitLike(three), "groceries", "groceries")))
    rent = Repeat(bill("rent", "900", *three, category="rent", currency="USD"), date(2026, 4, 1))
    quipu.change(lambda change: schedule(change, rent))
    record(quipu, Move(("Lu",), ("Kit",), date(2026, 4, 15)))
    result = tell("expense: [groceries](thing) [30](amount)", on="05-01")
    assert [set(each) - {ME, "Ida"} for each in shares(result)] == [{"Kit"}, {"Lu"}, {"Lu"}]


@pytest.mark.parametrize(
    ("line", "reply"),
    [
        ("move: [Ida](leaves) moves out [a week](date) from [Friday](date)", "on Friday, March 27"),
        ("move: [Ida](leaves) moves out [in two weeks](date)", "moves out on April 1"),
        ("move: [Ida](leaves) moved out halfway through [February](date)", "moved out on February 14"),
        ("move: [Ida](leaves) left, her last night was [March 9](date)", "moved out on Tuesday, March 10"),
        ("move: [Kit](leaves) has the attic, he moved in on [March 2](date)", "Kit moved in on March 2"),
        ("move: [Ida](leaves) moved in with her sister", "Ida moved out"),
        ("move: [Ida](leaves) is away from [Friday](date) until May", "Got it: Ida is away"),
    ],
)
def test_the_day_of_a_move_and_an_absence_that_is_none(tell, line, reply):
    assert reply in tell("who: I [live with](label) [Ida](person)", line).reply


def test_a_correction_can_call_a_move_off(tell):
    tell("who: I [live with](label) [Ida](person)", "move: [Ida](leaves) moves out on [the 25th](date)")
    tell("edit: scratch that, [Ida's](without) staying")
    assert "The household is you and Ida." in tell("people: who lives here", on="04-01").reply


@pytest.mark.parametrize(("answer", "payer"), [("I'll pay it", "you"), ("Kit will", "Kit")])
def test_a_promise_answers_who_pays_in_a_leavers_place(tell, answer, payer):
    tell("who: I [live with](label) [Ida](person) and [Kit](person)")
    tell("bill: [Ida](payer) pays the [wifi](thing), [60](amount) [on the 5th monthly](every), for [the house](sharer)")
    assert "Who pays wifi" in tell("move: [Ida](leaves) moves out on [April 1](date)").reply
    assert f"paid by {payer}," in tell(f"@asked none: {answer}").reply


def test_a_newcomer_arrives_on_the_day_that_the_other_left(tell):
    tell(FLAT, FOOD, "move: [Kit](leaves) moved out on [March 10](date) || move: and [Lu](joins) moved in")
    assert shares(tell("expense: [groceries](thing) [30](amount) on [March 11](date)"))[0].keys() == {ME, "Ida", "Lu"}


@pytest.mark.parametrize(
    "what, then", [("[groceries](thing)", "Kit"), ("[pizza](thing) with [Ida](sharer) and [Lu](sharer)", "Lu")]
)
def test_an_entry_moved_to_another_day_goes_by_who_was_there_unless_they_were_named(tell, what, then):
    tell(FLAT, FOOD, "move: [Kit](leaves) moved out on [March 10](date) and [Lu](joins) moved in")
    tell(f"expense: {what}, [30](amount) on [March 14](date)")
    assert shares(tell("edit: that was on [March 9](date), not [the 14th](date)"))[0].keys() == {ME, "Ida", then}
