import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from assistant.memory.facts.asides import parted
from tests.assistant.memory.test_statements import TELLINGS

TOLD = "The papers are in the glove box"
ASIDES = [
    "remember that for me",
    "put that somewhere you can find it",
    "just so you don't lose it",
    "I'm telling you in case I forget",
    "can you hang on to this",
    "make a note",
    "don't let me lose it",
    "I'll never remember that",
]


@pytest.mark.parametrize("aside", ASIDES)
def test_an_aside_is_found_at_either_end(aside):
    assert parted(f"{aside}, {TOLD}") == (f"{aside}, ", TOLD, "")
    assert parted(f"{TOLD}. {aside}.") == ("", TOLD, f". {aside}.")


@pytest.mark.parametrize(
    "text",
    [f"{TOLD} remember that", f"{TOLD} in case I forget", f"just so you don't lose it {TOLD}", f"{TOLD} dont forget"],
)
def test_an_aside_is_found_without_punctuation(text):
    assert parted(text)[1] == TOLD


@pytest.mark.parametrize(
    "text",
    [
        *(
            f"{TOLD}, {rest}"
            for rest in (
                "keep them dry",
                "you have to jiggle it",
                "remember to take it",
                "don't tell her",
                "don't save that",
                "mind your head",
                "put that back",
                "I lost it",
                "if I remember",
                "I can't remember where",
                "Jo always forgets",
            )
        ),
        "Mum's birthday, I always forget it",
        "Jo is never going to remember that",
        "so you know I keep the receipts in the blue folder",
    ],
)
def test_what_tells_something_is_no_aside(text):
    assert parted(text) == ("", text, "")


@settings(max_examples=60)
@given(st.lists(TELLINGS | st.sampled_from(ASIDES) | st.text(max_size=12), max_size=4), st.sampled_from([" ", ", "]))
def test_the_parts_are_the_whole(pieces, joint):
    assert "".join(parted(joint.join(pieces))) == joint.join(pieces)


@pytest.mark.parametrize(
    ("told", "question", "reply", "pinned"),
    [
        (
            "I keep my passport in the blue shoe box. Remember that for me",
            "Where's my passport?",
            "You keep your passport in the blue shoe box.",
            True,
        ),
        (
            "The new coach is named Lindqvist, put that somewhere you can find it",
            "Who is the coach?",
            "The new coach is named Lindqvist.",
            True,
        ),
        (f"Just so you don't lose it, {TOLD.lower()}", "Where are the papers?", f"{TOLD}.", False),
        (f"I will forget this. {TOLD}", "Where are the papers?", f"{TOLD}.", False),
    ],
)
def test_an_aside_is_kept_but_not_said_back(me, told, question, reply, pinned):
    me.tell("Our mechanic is Dave")
    assert me.tell(told).reply.lower() == f"got it: {reply.lower()}"
    assert (me.facts()[0].text, me.facts()[0].pinned) == (told, pinned)
    assert me.ask(question).reply == reply


def test_another_member_does_not_hear_the_aside(members):
    ana, ben = members
    ana.tell("My van is the green one, remember that for me", shared=True)
    assert ben.ask("Which is Ana's van?").reply == "Ana's van is the green one."


def test_an_order_is_not_turned_round(me):
    words = "The stopcock is under the sink, ring me if it leaks"
    assert me.tell(words).reply.startswith(f"Got it: “{words}”")


@pytest.mark.parametrize(
    ("told", "reply"),
    [
        ("The plumber, remember this for me, is called Ravi", "The plumber is called Ravi."),
        ("The plumber is Ravi, make a note, he's in Hove", "The plumber is Ravi, he's in Hove."),
        ("The plumber, don't tell Jo, is called Ravi", "The plumber, don't tell Jo, is called Ravi."),
    ],
)
def test_an_aside_in_the_middle_is_kept_but_not_said_back(members, told, reply):
    ana, ben = members
    ana.tell(told, shared=True)
    assert ben.texts() == [told]
    assert ben.ask("Who is the plumber?").reply == reply
