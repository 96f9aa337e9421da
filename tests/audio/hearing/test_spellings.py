import pytest

from assistant.commands.context import Hearing
from tests.support.labelled import say


def owing(result):
    return {name: net for name, net in result.to_json()["balances"]["USD"].items() if name != "me"}


@pytest.fixture(autouse=True)
def _heard(quipu):
    quipu.turn("My housemates are Peter and Cormac.", hearing=Hearing())


@pytest.mark.parametrize(
    "answer, known",
    [("yes", {"Pieter": "-20.00"}), ("Peter", {"Peter": "-20.00"}), ("someone new", {"Pieter": "-20.00"})],
)
def test_a_name_that_was_only_heard_takes_the_spelling_that_is_typed(quipu, answer, known):
    asked = quipu.turn("I lent Pieter 20")
    assert asked.reply == "I have only heard the name Peter. Is it spelled Pieter, or is Pieter someone new?"
    assert owing(quipu.turn(answer)) == known


def test_a_respelled_person_keeps_their_debts_and_their_place_in_the_household(quipu):
    quipu.turn("I lent Peter ten dollars.", hearing=Hearing())
    quipu.turn("I lent Pieter 20")
    quipu.turn("yes")
    result = quipu.turn("I paid thirty for pizza with Peter and the housemates.", hearing=Hearing())
    assert owing(result) == {"Pieter": "-40.00", "Cormac": "-10.00"}
    assert quipu.turn("Who are my housemates?").reply.count("Pieter and Cormac") == 1


def test_a_name_that_has_been_typed_is_not_respelled_by_a_typo(quipu):
    quipu.turn("I lent Peter 10")
    assert quipu.turn("I lent Petre 20").reply.startswith("Is Petre the same person as Peter")
    assert owing(quipu.turn("yes")) == {"Peter": "-30.00"}


def test_a_name_that_was_spelled_aloud_is_settled(quipu):
    quipu.turn("I lent Neve ten dollars.", hearing=Hearing(frozenset({"neve"})))
    assert owing(quipu.turn("N-I-A-M-H", hearing=Hearing())) == {"Niamh": "-10.00"}
    assert quipu.turn("I lent Niam 20").reply.startswith("Is Niam the same person as Niamh")


def test_letters_straight_after_a_name_respell_that_person_and_not_the_speaker(quipu):
    assert say(quipu, "rename: No, [P-I-E-T-E-R](name).", hearing=Hearing()).reply == "Peter is now Pieter."
