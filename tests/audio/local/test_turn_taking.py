import pytest

from assistant.commands.context import Hearing
from audio.local.continuing import continued
from audio.local.ending import Ending, ending_of
from audio.local.spoken_turn import likely_opening
from audio.speaking.aloud import clauses


@pytest.fixture(autouse=True)
def _roommates(quipu):
    quipu.turn("My roommates are Sam and Elena")


def in_two_breaths(quipu, first, rest, hearing=None):
    earlier = quipu.prepare(first, hearing=Hearing())
    result = quipu.commit(earlier)
    return quipu.commit(continued(quipu, earlier, result, quipu.prepare(rest, hearing=hearing or Hearing())))


def owed(result):
    return {name: net for name, net in result.to_json()["balances"].get("USD", {}).items() if name != "me"}


@pytest.mark.parametrize(
    "first, rest, nets",
    [
        ("I paid sixty dollars for dinner.", "Oh, and with Sam.", {"Sam": "-30.00"}),
        ("I paid sixty dollars for dinner with Sam.", "And Elena.", {"Sam": "-20.00", "Elena": "-20.00"}),
        ("I paid twenty.", "Six dollars for parking with Sam.", {"Sam": "-13.00"}),
        ("Sam paid ten dollars.", "For our coffee.", {"Sam": "5.00"}),
        ("I paid ten for coffee with Sam.", "And twelve for parking with Sam.", {"Sam": "-11.00"}),
        ("I paid ten for coffee with Sam.", "I lent Elena twenty dollars.", {"Sam": "-5.00", "Elena": "-20.00"}),
        ("I paid ten for coffee with Sam.", "Undo that.", {}),
    ],
)
def test_the_rest_of_a_sentence_mends_its_entry_and_a_new_one_stands_alone(quipu, first, rest, nets):
    result = in_two_breaths(quipu, first, rest)
    assert (result.status, owed(result)) == ("done", nets)


def test_a_doubt_about_the_rest_changes_nothing_unasked(quipu):
    result = in_two_breaths(quipu, "I paid twenty.", "Six dollars for parking with Sam.", Hearing(frozenset({"six"})))
    assert (result.status, result.entries) == ("asked", [])


@pytest.mark.parametrize(
    "words, ending",
    [
        ("I paid sixty dollars for dinner with Sam.", Ending.CLEAR),
        ("I paid sixty dollars for dinner with Sam,", Ending.LACKING),
        ("I paid twenty.", Ending.LACKING),
        ("I paid for dinner.", Ending.LACKING),
        ("I paid twenty for", Ending.TRAILING),
        ("Book us a table for Friday.", Ending.ORDINARY),
    ],
)
def test_what_was_said_decides_how_soon_a_turn_ends(quipu, words, ending):
    assert ending_of(words, Hearing(), quipu.rehearse(quipu.prepare(words))) is ending


@pytest.mark.parametrize("words", ["I paid sixty dollars for dinner with Sam.", "Sam paid nine for our taxi."])
def test_the_word_that_is_made_ahead_is_how_the_reply_opens(quipu, words):
    assert likely_opening(words) == clauses(quipu.turn(words).reply)[0]
