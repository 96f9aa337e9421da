import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from assistant.memory.facts.questions import read_question
from assistant.memory.facts.retelling import to_name, to_you
from assistant.memory.facts.statements import referent_in, statements_of, value_of
from assistant.memory.facts.worth import is_chatter, lasting_statements, only_names_a_thing
from assistant.memory.history import history
from assistant.memory.rows import by_ids, sources_of
from assistant.text import one_line
from tests.assistant.memory.test_forgetting import everything_stored
from tests.training.judge_examples import read_blocks

TOLD = sorted({text for block in read_blocks(composed=0) for text in block.statements})
TELLINGS = st.builds(
    str.join, st.sampled_from([" ", ". ", " and ", ", "]), st.lists(st.sampled_from(TOLD), min_size=1, max_size=3)
)


@settings(max_examples=80)
@given(TELLINGS | st.text(max_size=40))
def test_any_words_are_cut_into_unbroken_spans_and_can_be_read(telling):
    statements = statements_of(telling)
    assert " ".join(each.quote for each in statements) == one_line(telling)
    assert all(each.text in each.quote for each in statements)
    assert all(each.text in telling for each in lasting_statements(telling))
    assert referent_in(telling) in telling
    assert len(value_of(telling)) <= len(telling)
    assert (question := read_question(telling)).text in one_line(telling)
    assert (question.subject or "") in question.text


@pytest.mark.parametrize(
    ("words", "chatter", "asking"),
    [("hmm let me think", True, False), ("wifi password", False, True), ("Sam is vegan", False, False)],
)
def test_chatter_and_a_thing_named_alone_are_told_from_a_statement(words, chatter, asking):
    assert (is_chatter(words), only_names_a_thing(words)) == (chatter, asking)


def test_every_word_of_a_kept_statement_survives_and_forgetting_leaves_none_of_its_bytes(me):
    @settings(max_examples=25)
    @given(TELLINGS, st.from_regex(r"zq[a-z]{8}", fullmatch=True))
    def check(telling, secret):
        telling = f"{telling.rstrip('.')} {secret}"
        used = me.tell(telling, explicit=True).used
        kept = [version for each in me.read(by_ids, used) for version in me.read(history, each.id)]
        quotes = " ".join(source.quote for each in kept for source in me.read(sources_of, each))
        assert set(re.findall(r"\w+", telling.lower())) <= set(re.findall(r"\w+", quotes.lower()))
        assert all(each.words in telling for each in kept)
        assert secret in everything_stored(me.quipu)
        me.forget()
        assert secret not in everything_stored(me.quipu)
        assert me.facts() == []

    check()


@pytest.mark.parametrize(
    ("telling", "kept"),
    [
        ("Tom left Stripe, he's at Figma these days", None),
        ("Sam and Priya are vegetarian", None),
        ("The plumber is Dave and his number is 555 0142", None),
        ("Right knee is the bad one", None),
        ("Dr. Lau retired. My dentist is Dr. Moreno now", None),
        ("My dentist is Dra. Reyes, her clinic is by the mall", None),
        ("Oh, remember that the gate sticks.", ["the gate sticks"]),
        ("The wifi is otter and the door code is 3030", ["The wifi is otter", "the door code is 3030"]),
        ("Ana lives in Leeds. Ben works at Acme.", ["Ana lives in Leeds", "Ben works at Acme"]),
    ],
)
def test_a_telling_is_cut_only_before_words_that_stand_alone(telling, kept):
    assert [each.text for each in statements_of(telling)] == (kept or [telling])


@pytest.mark.parametrize(
    ("told", "to_them", "to_others"),
    [
        ("I'm allergic to my cat", "you're allergic to your cat", "Ana is allergic to Ana's cat"),
        ("I work at Acme", "you work at Acme", "Ana works at Acme"),
        ("the login is me@my.example", "the login is me@my.example", "the login is me@my.example"),
        ("our keys are with me", "your keys are with you", "our keys are with Ana"),
    ],
)
def test_the_teller_becomes_you_or_their_name(told, to_them, to_others):
    assert (to_you(told), to_name(told, "Ana")) == (to_them, to_others)


def test_the_longest_turns_are_declined_and_keep_nothing(me):
    assert me.ask("what does " + "walk " * 790).status == "declined"
    assert "over 40 things" in me.tell(" ".join(f"The box {number} is red." for number in range(150))).reply
    assert me.facts() == []


def test_words_with_both_i_and_you_are_quoted_as_they_were_said(me):
    words = "The lockbox is 2580, I'm trusting you with it"
    assert me.tell(words).reply.startswith(f"Got it: “{words}”")


def test_a_pronoun_means_who_was_last_spoken_of_unless_the_question_says_who():
    assert read_question("Sorry, what's his number?", "Sam").text == "Sorry, what's Sam's number?"
    for words in ("What is his name, the butcher?", "Inspector. What's his name?"):
        assert read_question(words, "Sam").text == words


def test_a_later_sentence_keeps_its_capital_when_it_is_turned_round():
    assert to_you("Jo is late. I waited until 5 p.m. my time.") == "Jo is late. You waited until 5 p.m. your time."
