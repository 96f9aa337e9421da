"""What is made of a transcript that the recogniser nearly chose."""

import pytest

from assistant.commands.context import Hearing


def heard(quipu, words, other):
    return quipu.turn(words, hearing=Hearing(alternatives=(other,)))


def test_a_garbled_amount_gives_way_to_one_that_can_be_read(quipu):
    result = heard(quipu, "I bought a knife, twelve pheasant yen.", "I bought a knife, twelve thousand yen.")
    assert [entry["amount"] for entry in result.to_json()["entries"]] == ["12000"]


def test_words_that_say_nothing_give_way_to_a_fact(quipu):
    result = heard(quipu, "Good morning, dear.", "Harriet and Lou are my bridge friends.")
    assert result.reply == "Got it: your bridge friends are Harriet and Lou."


def test_money_that_only_the_second_choice_moves_waits_for_a_yes(quipu):
    result = heard(quipu, "Twenty is plenty.", "I lent Sam twenty.")
    assert (result.status, result.entries) == ("asked", [])
    assert quipu.turn("yes").entries


def test_a_garbled_amount_is_not_mended_by_leaving_out_the_garble(quipu):
    result = heard(quipu, "I paid four tea dollars for lunch with Sam.", "I paid four dollars for lunch with Sam.")
    assert (result.status, result.entries) == ("asked", [])


def test_a_doubted_amount_outlasts_another_question(quipu):
    quipu.turn("I paid forty for lunch with Zorbek.", hearing=Hearing(frozenset({"forty", "zorbek"})))
    again = quipu.turn("Yes.", hearing=Hearing())
    assert (again.status, again.entries) == ("asked", []) and "$40.00" in again.reply
    assert quipu.turn("Yes.", hearing=Hearing()).entries


def test_a_word_that_sounds_like_a_known_name_is_no_rival_to_it(quipu):
    quipu.turn("I lent Noor fifty dollars")
    assert heard(quipu, "Noor paid me back thirty dollars.", "Nor paid me back thirty dollars.").status == "done"
    assert heard(quipu, "Noor paid me back ten dollars.", "Nora paid me back ten dollars.").status == "asked"


@pytest.mark.parametrize(
    "words, doubted, status",
    [
        ("Lunch with Sam four to seven dollars.", (), "asked"),
        ("Duty free, one hundred and thirty, three with Sam.", (), "asked"),
        ("Add a train for me and Sam white, seventy eight euros.", ("white",), "asked"),
        ("Add a train for me and Sam, um, seventy eight euros.", ("um",), "done"),
        ("Sam and I had sushi, seventy eight euros.", ("sushi",), "done"),
    ],
)
def test_an_amount_that_may_have_lost_a_part_to_the_word_beside_it_waits_for_a_yes(quipu, words, doubted, status):
    quipu.turn("Sam is my friend")
    result = quipu.turn(words, hearing=Hearing(frozenset(doubted)))
    assert (result.status, bool(result.entries)) == (status, status == "done")


def test_a_day_of_the_month_is_understood_when_its_ending_was_not_heard(quipu):
    result = quipu.turn("I paid forty for lunch with Sam on the twenty six.", hearing=Hearing())
    assert result.to_json()["entries"][0]["date"].endswith("-26")
