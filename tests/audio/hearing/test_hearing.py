import pytest

from assistant.commands.context import OpenQuestion
from audio.hearing.interpreting import after_wake_phrase, hints_for, interpret
from audio.hearing.mending import mend
from audio.hearing.recognisers.protocol import Hints, Transcript, Word
from audio.hearing.recognisers.repeats import without_repeats
from audio.hearing.vocabulary import bare, speech_data

MENDS = speech_data("mishearings")["mend"]


def hear(text, names=(), doubted=(), weights=None, rivals=(), question=None, subjects=()):
    """`weights` is what the recogniser would say of each reading; any other is far less likely."""
    words = tuple(Word(word, 0.2 if bare(word) in doubted else 0.95) for word in text.split())
    weigh = {text: -2.0, **(weights or {})}
    transcript = Transcript(words, rivals, lambda reading: weigh.get(reading, -30.0))
    return interpret(transcript, hints_for(names, question, subjects=subjects))


@pytest.mark.parametrize("entry", MENDS, ids=[entry["example"][0] for entry in MENDS])
def test_each_mishearing_is_mended_and_its_near_miss_is_not(entry):
    heard, meant = entry["example"]
    assert mend(heard, ("Robin",)) == meant
    assert mend(meant, ("Robin",)) == meant
    assert mend(entry["leaves"], ("Robin",)) == entry["leaves"]


def test_a_teen_before_a_unit_can_only_be_a_ten():
    assert mend("I lent fifteen three dollars", ()) == "I lent fifty three dollars"
    assert mend("I lent thirteen eight fifty", ()) == "I lent thirty eight fifty"
    assert mend("split fifteen three ways", ()) == "split fifteen three ways"


def test_another_spelling_of_a_known_name_is_that_name():
    assert hear("I lent Shawn ten dollars.", ["Sean"])[0] == "I lent Sean ten dollars."
    assert hear("I paid ten for Shawn's ticket.", ["Sean"])[0] == "I paid ten for Sean's ticket."


@pytest.mark.parametrize(
    "heard, doubted, meant",
    [
        ("lunch with Shivorn.", ["shivorn"], "lunch with Siobhan."),
        ("I lent away ten dollars", ["away"], "I lent Wei ten dollars"),
        ("I should paid ten for our lunch", ["should"], "Aisha paid ten for our lunch"),
        ("dinner with we.", [], "dinner with Wei."),
        ("We owes me ten", [], "Wei owes me ten"),
        ("All are paid ten for our lunch", [], "Orla paid ten for our lunch"),
    ],
)
def test_a_doubtful_stretch_becomes_what_it_sounds_like_if_the_recogniser_agrees(heard, doubted, meant):
    names = ["Siobhan", "Wei", "Aisha", "Orla"]
    assert hear(heard, names, doubted, {meant: -4.0})[0] == meant


def test_a_name_that_was_clearly_somebody_elses_is_left_as_it_is():
    words, hearing = hear("I lent Pam ten dollars", ["Sam"], weights={"I lent Sam ten dollars": -9.0})
    assert (words, hearing.unsure_words) == ("I lent Pam ten dollars", set())


@pytest.mark.parametrize(
    "heard, others",
    [
        ("I paid forty four taxi with Sam", ("I paid forty for taxi with Sam",)),
        ("I pay forty four a month", ()),
        ("I paid for fifty for coffee", ("I paid four fifty for coffee",)),
        ("I paid for two tickets", ()),
        ("Sam paid ten, split between Sam, Ana and Sam.", ("Sam paid ten, split between Sam, Ana and me.",)),
    ],
)
def test_what_nobody_would_say_gets_another_reading_however_clear(heard, others):
    assert hear(heard, ["Sam", "Ana"])[1].alternatives == others


def test_a_small_word_in_a_names_place_is_doubted_however_clear():
    assert hear("And owes me thirteen dollars", ["Sam"])[1].unsure_words == {"and"}


@pytest.mark.parametrize("heard", ["He sent seventy five dollars.", "Sam's paid me back."])
def test_neither_an_amount_nor_a_known_name_is_taken_for_a_misplaced_word(heard):
    assert not hear(heard, ["Sam"])[1].unsure_words


def test_a_pronoun_gets_no_push_towards_a_name():
    assert hear("Sam and me", ["Sam", "Mei"], ["me"], {"Sam and Mei": -3.0})[0] == "Sam and me"


def test_a_new_name_is_marked_only_when_unsure():
    assert hear("I lent Zorvath ten dollars", ["Sam"], ["zorvath"])[1].unsure_words == {"zorvath"}
    assert not hear("I lent Zorvath ten dollars", ["Sam"])[1].unsure_words


def test_a_real_name_is_not_doubted_for_being_unexpected_unless_a_known_one_was_nearly_heard():
    assert not hear("I lent Alina ten", ["Sam"], ["alina"])[1].unsure_words
    assert hear("I lent Alina ten", ["Elena"], ["alina"], {"I lent Elena ten": -9.0})[1].unsure_words == {"alina"}


def test_a_new_name_spelled_by_ear_gets_its_usual_spelling():
    words, hearing = hear("I lent Preeya ten", [], ["preeya"], {"I lent Priya ten": -2.5})
    assert (words, hearing.unsure_words) == ("I lent Priya ten", set())


def test_a_new_name_with_two_likely_spellings_is_doubted():
    assert hear("I lent Sara ten", [], ["sara"], {"I lent Sarah ten": -2.5})[1].unsure_words == {"sara"}


def test_a_usual_name_does_not_displace_one_that_is_only_somewhat_like_it():
    assert hear("I lent Florin ten", [], ["florin"], {"I lent Florence ten": -5.8})[0] == "I lent Florin ten"


def test_a_word_in_a_persons_place_is_the_name_that_sounds_the_same_however_clear():
    assert hear("I lent Coal ten", [], [], {"I lent Cole ten": -4.0})[0] == "I lent Cole ten"


def test_a_place_is_not_respelled_as_a_name():
    heard = "We are driving up to Preeya tomorrow"
    assert hear(heard, [], ["preeya"], {"We are driving up to Priya tomorrow": -2.5})[0] == heard


@pytest.mark.parametrize(
    "weight, meant, others",
    [(-3.0, "rent", ()), (-6, "rent", ("I paid ninety for the tent.",)), (-12, "tent", ())],
)
def test_a_doubted_word_may_be_one_of_the_users_own(weight, meant, others):
    weights = {"I paid ninety for the rent.": weight}
    words, hearing = hear("I paid ninety for the tent.", [], ["tent"], weights, subjects=["rent"])
    assert (words, hearing.alternatives) == (f"I paid ninety for the {meant}.", others)


def test_a_rival_that_only_words_the_same_amount_otherwise_is_none():
    assert not hear("Lunch, a hundred and five", rivals=("Lunch one hundred and five",))[1].alternatives


def test_two_known_names_that_it_cannot_tell_apart_are_both_reported():
    words, hearing = hear("I lent Dan ten", ["Dan", "Don"], ["dan"], {"I lent Don ten": -2.5})
    assert (words, hearing.alternatives) == ("I lent Dan ten", ("I lent Don ten",))


def test_a_doubtful_last_name_in_a_list_may_have_been_me():
    _, hearing = hear("between Sam and Nico", ["Sam", "Nico"], ["nico"], {"between Sam and me": -5.0})
    assert hearing.alternatives == ("between Sam and me",)


def test_only_the_words_that_were_unclear_are_doubted():
    assert hear("I sent Sam maybe eight", ["Sam"], ["i", "sent", "maybe"])[1].unsure_words == {"i", "sent", "maybe"}


def test_other_talk_is_not_bent_towards_money():
    assert hear("I went Sam twenty miles", ["Sam"])[0] == "I went Sam twenty miles"
    assert hear("Ask Ioben", ["Ben"], ["ioben"], {"Ask I owe Ben": -2.0})[0] != "Ask I owe Ben"


def test_a_rival_is_reported_only_if_it_has_an_amount():
    rivals = ("I spent fifty on lunch", "I spent it on lunch")
    assert hear("I spent fifteen on lunch", rivals=rivals)[1].alternatives == rivals[:1]


def test_an_amount_that_may_hide_a_ten_is_offered_both_ways_unless_it_was_clear():
    assert hear("I spent nineteen eighty", doubted=["nineteen"])[1].alternatives == ("I spent ninety eighty",)
    assert hear("ten dollars and four cents", doubted=["four"])[1].alternatives == ("ten dollars and forty cents",)
    assert not hear("I spent nineteen eighty")[1].alternatives
    assert not hear("I spent nineteen euros", doubted=["nineteen"])[1].alternatives


def test_a_name_that_is_much_more_like_a_strangers_is_not_taken_for_a_known_one():
    words, hearing = hear("Amran paid me ten", ["Amara"], ["amran"], {"Amara paid me ten": -3.0})
    assert (words, hearing.unsure_words) == ("Amran paid me ten", {"amran"})


def test_an_unusual_new_name_has_to_be_heard_clearly():
    for name, unsure in (("Russian", {"russian"}), ("Zorván", {"zorván"}), ("O'Zorv", {"o'zorv"}), ("Rosa", set())):
        heard = (Word("I"), Word("sent"), Word(name, 0.75), Word("ten"))
        assert interpret(Transcript(heard), Hints())[1].unsure_words == unsure


def test_the_back_of_a_repayment_is_not_taken_for_a_name():
    words, _ = hear("Ravi paid back forty", ["Ravi", "Deepak"], ["back"], {"Ravi paid Deepak forty": -3.0})
    assert words == "Ravi paid back forty"


def test_a_bare_answer_is_a_number_only_after_how_much():
    how_much = OpenQuestion("How much was it?", "amount")
    assert hear("For.", question=how_much)[0] == "four"
    assert hear("Two hundred and ten years.", question=how_much)[0] == "two hundred and ten euros"
    assert hear("For.")[0] == "For."
    assert hear("Never mind.", question=how_much)[0] == "Never mind."


def test_odd_names_are_only_text():
    assert hear("I lent them ten", ["(", "C++ [x]", "{}", "李"], ["them"])[0] == "I lent them ten"
    assert interpret(Transcript(), Hints())[0] == ""


@pytest.mark.parametrize(
    "heard, rest",
    [
        ("Hey Quipu, I paid ten.", "I paid ten."),
        ("Hey, Kipu. Undo.", "Undo."),
        ("hey keep who undo", "undo"),
        ("Hey Keepoo!", ""),
        ("A-Kippu, undo.", "undo."),
        ("A keeper is needed.", None),
        ("Hey people, I paid ten.", None),
        ("Hey, keep it down.", None),
        ("Hey you, I paid ten.", None),
        ("I told Quipu already", None),
    ],
)
def test_the_wake_phrase_is_matched_by_sound(heard, rest):
    assert after_wake_phrase(heard, "hey Quipu") == rest


def test_a_wake_phrase_that_was_heard_once_is_left_out_however_it_is_heard_again():
    assert after_wake_phrase("A-Kee-Boo, undo.", "hey Quipu", expected=True) == "undo."
    assert after_wake_phrase("I paid ten.", "hey Quipu", expected=True) is None


@pytest.mark.parametrize(
    "heard, cut_short, kept",
    [
        ("I paid ten. I paid ten.", False, "I paid ten."),
        ("I lent Sam ten. I lent Sam ten. I lent Sa", True, "I lent Sam ten."),
        ("Undo. Undo.", False, "Undo."),
        ("Dinner with Sam. Sam.", False, "Dinner with Sam."),
        ("It was fourteen. Fourteen.", False, "It was fourteen. Fourteen."),
        ("Fourteen. Fourteen.", False, "Fourteen. Fourteen."),
        ("five five five", False, "five"),
        ("ten ten ten te", True, "ten"),
        ("Split it fifty fifty.", False, "Split it fifty fifty."),
        ("I paid ten for tea. I paid ten for cake.", False, "I paid ten for tea. I paid ten for cake."),
    ],
)
def test_a_looping_decoder_is_heard_once(heard, cut_short, kept):
    assert " ".join(heard.split()[: without_repeats(heard.split(), cut_short)]) == kept
