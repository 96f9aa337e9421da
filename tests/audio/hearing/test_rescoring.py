import math

import pytest

from audio.hearing.interpreting import interpret
from audio.hearing.recognisers.protocol import Hints, Transcript, Word
from audio.hearing.recognisers.rescoring import rescored
from audio.hearing.recognisers.whisper import Whisper
from audio.hearing.trigrams import EDGE, UNKNOWN, Trigrams, tokens_of
from tests.support.speech import with_pauses
from tests.training.trigrams import estimated


def searched(heard, other, behind, confidence=0.5, rivals=(), names=()):
    """The search also found `other`, so far `behind` in natural logarithms."""
    words = tuple(Word(word, confidence) for word in heard.split())
    return rescored(Transcript(words, rivals, n_best=lambda: {heard: -2.0, other: -2.0 - behind}), Hints(names))


@pytest.mark.parametrize(
    "heard, meant",
    [
        ("Forty for the taxi and we're going harsh.", "Forty for the taxi and we're going halves."),
        ("All are paid thirty for the taxi.", "Orla paid thirty for the taxi."),
        ("The door coat is on the fridge.", "The door code is on the fridge."),
    ],
)
def test_what_people_say_wins_a_close_call_and_loses_a_clear_one(heard, meant):
    assert searched(heard, meant, 1, names=("Orla",)).text == meant
    assert searched(meant, heard, -1, names=("Orla",)).text == meant
    assert searched(heard, meant, 20, names=("Orla",)).text == heard


@pytest.mark.parametrize(
    "heard, other",
    [
        ("Lunch was nineteen dollars.", "Lunch was ninety dollars."),
        ("Lunch was twenty francs.", "Lunch was twenty bucks."),
        ("Sam not paid me back.", "Sam paid me back."),
    ],
)
def test_no_figure_or_currency_is_changed_and_no_word_dropped(heard, other):
    assert searched(heard, other, -1).text == heard


def test_a_usual_name_is_no_surer_than_it_sounded():
    transcript = searched("I lent Raccoo ten", "I lent Rachel ten", 0, confidence=0.03)
    assert (transcript.text, transcript.words[2].confidence) == ("I lent Rachel ten", 0.03)
    assert "rachel" in interpret(transcript, Hints())[1].unsure_words


def test_words_that_only_just_lost_are_a_rival():
    transcript = searched("I lent Sam ten", "I sent Sam ten", -2.6)
    assert (transcript.text, transcript.rivals) == ("I sent Sam ten", ("I lent Sam ten",))


def test_what_may_have_been_a_name_stays_a_rival_however_it_lost():
    transcript = searched("Sushi with Zorb and Sam", "Sushi with rice and Sam", -9)
    assert (transcript.text, transcript.rivals) == ("Sushi with rice and Sam", ("Sushi with Zorb and Sam",))


def test_a_stranger_is_not_made_into_someone_known():
    assert searched("Anna paid ten", "Hana paid ten", 0.3, names=("Hana",)).text == "Anna paid ten"


def test_a_rival_amount_gets_the_same_mended_words():
    transcript = searched("All are paid fifteen", "Orla paid fifteen", 0, 0.5, ("All are paid fifty",), ("Orla",))
    assert transcript.rivals == ("Orla paid fifty",)


def test_a_turn_in_which_only_a_figure_is_unclear_is_not_searched():
    transcript = Transcript((Word("Lunch,"), Word("fifteen.", 0.3)), n_best=lambda: pytest.fail("It searched."))
    assert rescored(transcript, Hints()) is transcript


def test_whispers_search_finds_what_was_said_among_other_readings():
    utterance = Whisper().begin(Hints())
    utterance.feed(with_pauses(0.3, "The spare key is under the blue pot.", 0.3))
    found = utterance.transcript().n_best()
    assert max(found, key=found.get) == "The spare key is under the blue pot."
    assert len(found) > 3 and max(found.values()) < 0


@pytest.mark.parametrize("before", [[EDGE], ["i", "paid"], ["owe", "paid"], [UNKNOWN, "i"]])
def test_the_chances_of_the_next_word_add_up(before):
    turns = [tokens_of(text, ()) for text in ["I paid ten", "I paid Sam", "I owe Sam ten"] * 2 + ["Sam paid Zed"]]
    model = Trigrams(estimated(turns))
    words = [EDGE, UNKNOWN, "i", "paid", "ten", "sam", "owe"]
    assert sum(math.exp(model.of_last([*before, word])) for word in words) == pytest.approx(1, abs=0.01)
