import pytest

from assistant.commands.context import Hearing


def spoken(quipu, *turns):
    return [quipu.turn(words, hearing=Hearing()) for words in turns][-1]


def facts(quipu):
    with quipu.database.read() as tx:
        return sorted(tx.column("SELECT text FROM memories WHERE topic = 'fact' AND state = 'current'"))


@pytest.mark.parametrize(
    "correction", ["No, walnuts.", "Walnuts.", "I said walnuts.", "Walnuts, not Walmart.", "Not Walmart, walnuts."]
)
def test_a_misheard_fact_is_put_right_in_a_word(quipu, correction):
    assert spoken(quipu, "Priya is allergic to Walmart.", correction).reply == "Updated: Priya is allergic to walnuts."
    assert facts(quipu) == ["Priya is allergic to walnuts"]


@pytest.mark.parametrize(
    "turns, kept",
    [
        (["The door code is 4417.", "No, 9082."], ["The door code is 9082"]),
        (["My dentist is in Acne.", "No, Hackley.", "No, H-A-C-K-N-E-Y."], ["My dentist is in Hackney"]),
        (
            ["The key is in the glue pot. The ladder is in the shed.", "No, blue."],
            ["The key is in the blue pot", "The ladder is in the shed"],
        ),
        (["The key is by the gate.", "Great."], ["The key is by the gate"]),
        (["The key is by the tanks.", "No, thanks."], ["The key is by the tanks"]),
        (["Sam likes coffee.", "Sam likes toffee."], ["Sam likes coffee", "Sam likes toffee"]),
    ],
)
def test_only_the_misheard_word_changes_and_only_for_a_correction(quipu, turns, kept):
    spoken(quipu, *turns)
    assert facts(quipu) == kept


@pytest.mark.parametrize(
    "words", ["The bins go out on Tuesday night?", "The bins go out on Tuesday night, will you remember that for me?"]
)
def test_a_voice_that_rises_still_tells_a_fact(quipu, words):
    assert spoken(quipu, words).reply == "Got it: the bins go out on Tuesday night."
    assert [fact.partition(",")[0] for fact in facts(quipu)] == ["The bins go out on Tuesday night"]
