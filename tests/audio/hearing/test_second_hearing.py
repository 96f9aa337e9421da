from concurrent.futures import Future
from dataclasses import replace

import pytest

from assistant.errors import Unavailable
from audio.hearing.interpreting import interpret
from audio.hearing.recognisers.comparing import compared
from audio.hearing.recognisers.loading import hears_twice
from audio.hearing.recognisers.protocol import Hints, Transcript, Word
from audio.hearing.recognisers.second_hearing import TwoRecognisers
from audio.hearing.rehearing import deserves_second_hearing, heard_again, in_figures
from audio.samples import silence


def heard(text, confidence=0.95, weights=None):
    weigh = weights or {text: -2.0}
    return Transcript(tuple(Word(word, confidence) for word in text.split()), weigh=lambda it: weigh.get(it, -30.0))


class Hears:
    def __init__(self, text):
        self.text = text

    def begin(self, hints):
        return self

    def feed(self, samples):
        pass

    def transcript(self):
        return heard(self.text)


def second_hearing(recogniser):
    utterance = recogniser.begin(Hints())
    utterance.feed(silence(1))
    return utterance.transcript().second_hearing().text


def both(better, quick, lead, confidence=0.7, names=(), subjects=()):
    """Each model gives the first text a `lead` over the second, in natural logarithms."""
    weights = {better: -2.0, quick: -2.0 - lead}
    return compared(
        heard(better, confidence, weights), heard(quick, confidence, weights), Hints(names, subjects=subjects)
    )


@pytest.mark.parametrize("lead, doubted", [(0.5, {"euros"}), (9, set())])
def test_only_a_word_that_is_still_in_dispute_is_doubted(lead, doubted):
    transcript = both("I spent forty two euros", "I spent forty two years", lead, confidence=0.5)
    assert interpret(transcript, Hints())[1].unsure_words == doubted


@pytest.mark.parametrize(
    "lead, chosen, rivals",
    [
        (9, "fifteen", ()),
        (2, "fifteen", ("I spent fifty on tea",)),
        (-1, "fifty", ("I spent fifteen on tea",)),
        (-9, "fifty", ()),
    ],
)
def test_both_models_weigh_a_difference_and_a_close_call_is_a_rival(lead, chosen, rivals):
    transcript = both("I spent fifteen on tea", "I spent fifty on tea", lead)
    assert (transcript.words[2].text, transcript.rivals) == (chosen, rivals)


def test_two_spellings_of_one_sound_are_no_doubt():
    transcript = both("Sam cleared his dues", "Sam cleared his dews", 0.5, confidence=0.3)
    assert interpret(transcript, Hints(("Sam",)))[1].unsure_words == set()


def test_a_rival_has_the_other_differences_as_they_were_decided():
    texts = {"I sent Sam fifteen": -9.0, "I lent Sam fifteen": -2.0, "I sent Sam fifty": -10.0}
    transcript = compared(heard("I sent Sam fifteen", 0.7, texts), heard("I lent Sam fifty", 0.7, texts), Hints())
    assert (transcript.text, transcript.rivals) == ("I lent Sam fifteen", ("I lent Sam fifty",))


def test_a_reading_that_stops_early_does_not_win_for_being_short():
    assert both("Karthik paid seven for my coffee.", "Kar Kar", -9).text == "Karthik paid seven for my coffee."


@pytest.mark.parametrize("confidence, kept", [(0.95, True), (0.5, False)])
def test_a_clause_that_one_model_skipped_is_kept_if_the_other_heard_it_clearly(confidence, kept):
    whole, short = "I drove there with Jo, she paid ten", "she paid ten"
    transcript = both(short, whole, 12, confidence)
    assert (transcript.text, transcript.rivals) == (whole if kept else short, ())


def test_a_new_name_is_sure_when_its_usual_spelling_is_what_the_quick_model_heard():
    words, hearing = interpret(both("I lent Prior ten", "I lent Priya ten", -1, 0.14), Hints())
    assert (words, hearing.unsure_words) == ("I lent Priya ten", set())


def test_a_known_name_that_wins_a_close_call_is_in_no_more_doubt_than_its_rival_raises():
    transcript = both("I paid Kasia ten", "I paid cash ten", -2, 0.4, ("Kasia",))
    _, hearing = interpret(transcript, Hints(("Kasia",)))
    assert (transcript.rivals, hearing.unsure_words) == (("I paid cash ten",), set())


def test_a_difference_that_cannot_be_weighed_stays_in_doubt():
    better, quick = (replace(heard(f"I spent forty {unit}", 0.5), weigh=None) for unit in ("euros", "dollars"))
    assert interpret(compared(better, quick, Hints()), Hints())[1].unsure_words == {"euros"}


def test_two_known_names_are_weighed_however_sure_each_model_is():
    assert both("Sam paid ten", "Lena paid ten", 0.5, 0.95, ("Sam", "Lena")).rivals == ("Lena paid ten",)


@pytest.mark.parametrize("expected, kept", [(("cleats",), "cleats."), ((), "pleats.")])
def test_the_users_own_word_wins_a_close_call(expected, kept):
    assert both("I got the pleats.", "I got the cleats.", 1, 0.95, subjects=expected).words[-1].text == kept


@pytest.mark.parametrize(
    "spoken, written, kept",
    [
        ("The code is five thousand five hundred nineteen.", "The code is 5,519.", "The code is 5519."),
        ("The code is eight thousand eight hundred three.", "The code is 800803.", "The code is 8803."),
        ("The code is twelve.", "The coat is 12.", "The code is 12."),
        ("Bay one hundred and five and it's blue.", "Bay 105 and is blue.", "Bay 105 and is blue."),
        ("The bus is at seven thirty.", "The bus is at 7:30.", "The bus is at 7:30."),
        ("The deposit is two thousand dollars.", "The deposit is $2,000.", "The deposit is $2,000."),
    ],
)
def test_a_facts_numbers_are_written_as_they_were_said(spoken, written, kept):
    assert in_figures(spoken, written) == kept


def test_a_recogniser_that_cannot_write_figures_has_a_facts_large_numbers_worked_out():
    words, _ = heard_again(heard("my locker number is two hundred fourteen"), Hints())
    assert words == "my locker number is 214"


def test_only_the_sound_says_whether_a_word_was_said():
    assert both("Sam paid me back", "Sam not paid me back", -0.5).text == "Sam not paid me back"


def test_what_people_say_wins_a_close_call_between_the_models():
    assert both("The taxi went on is cart", "The taxi went on his card", 2).text == "The taxi went on his card"


@pytest.mark.parametrize("other, doubted", [("Tesser", set()), ("Tess", {"tessa"})])
def test_a_new_name_that_the_other_model_only_spelled_by_ear_is_not_in_dispute(other, doubted):
    transcript = both("I lent Tessa ten", f"I lent {other} ten", 3, 0.3)
    assert interpret(transcript, Hints())[1].unsure_words == doubted


def test_what_only_the_quick_model_heard_as_speech_needs_to_be_clear():
    assert interpret(compared(Transcript(), heard("ten", 0.5), Hints()), Hints())[1].unsure_words == {"ten"}


def test_the_better_model_joins_in_once_it_has_been_fetched():
    fetched = Future()
    recogniser = TwoRecognisers(Hears("walrus"), lambda: Hears("walnuts"), fetched)
    assert second_hearing(recogniser) == "walrus"
    fetched.set_result(None)
    assert second_hearing(recogniser) == "walnuts"


@pytest.mark.parametrize("limit, hears_all", [(0, False), (600, True)])
def test_a_machine_that_is_quick_enough_hears_every_turn_twice(monkeypatch, limit, hears_all):
    monkeypatch.setattr("audio.hearing.recognisers.second_hearing._QUICK_ENOUGH_SECONDS", limit)
    recogniser = TwoRecognisers(Hears("Who owes me?"), lambda: Hears("Who owes me?"))
    second_hearing(recogniser)
    transcript = recogniser.begin(Hints()).transcript()
    assert deserves_second_hearing(transcript, *interpret(transcript, Hints())) == hears_all


def test_hearing_goes_on_when_the_better_model_cannot_be_fetched(caplog):
    def offline():
        raise Unavailable("No network.")

    assert second_hearing(TwoRecognisers(Hears("walrus"), offline)) == "walrus"
    assert "no second hearing" in caplog.text


def test_one_setting_declines_every_large_model(quipu):
    assert not hears_twice(quipu.settings) and quipu.judge is None
    assert hears_twice(quipu.settings.model_copy(update={"large_models": True}))


@pytest.mark.parametrize(
    "text, confidence, deserves",
    [
        ("I paid sixty dollars for dinner with Sam.", 0.95, False),
        ("I paid sixty dollars for dinner with Sam.", 0.7, True),
        ("Who owes me money?", 0.7, False),
        ("Priya is allergic to peanuts.", 0.95, True),
    ],
)
def test_a_fact_or_an_unclear_amount_is_heard_again(text, confidence, deserves):
    transcript = heard(text, confidence)
    assert deserves_second_hearing(transcript, *interpret(transcript, Hints(("Sam", "Priya")))) == deserves


def test_the_recogniser_is_told_the_users_own_words(quipu):
    quipu.turn("I paid 30 for kombucha with Sam")
    quipu.turn("Remember that my dentist is in Hackney")
    quipu.turn("Always split laundry with Sam")
    assert [word.lower() for word in quipu.subjects()] == ["laundry", "kombucha", "hackney", "dentist"]
