"""What is made of a transcript that the recogniser nearly chose."""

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
