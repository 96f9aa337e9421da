from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest

from assistant.commands.household import NamePeople
from assistant.memory.conflicts import open_conflicts, resolve
from assistant.memory.history import history
from assistant.memory.labels import labels
from assistant.memory.recall import Scope, search_memories
from assistant.memory.rows import sources_of
from assistant.memory.semantic import write_facts


def day(year, month, number=1):
    return datetime(year, month, number, 12, tzinfo=UTC)


@pytest.mark.parametrize(
    ("first", "second", "current"),
    [
        ("Sam loves sushi", "Sam hates sushi", ["Sam hates sushi"]),
        ("The landlord is Mr Ito", "The landlord is Ms Diaz now", ["The landlord is Ms Diaz now"]),
        ("The lease ends on May 15", "The lease ends on May 16", ["The lease ends on May 16"]),
        ("Sam is vegetarian", "Sam is not vegetarian", ["Sam is not vegetarian"]),
        ("Sam lives in Boston", "Sam moved to Denver", ["Sam moved to Denver"]),
        ("rent is 1800", "rent is 1900", ["rent is 1900"]),
        ("rent is 1800", "rent is $1800", ["rent is 1800"]),
        ("rent is 1800", "rent is eighteen hundred", ["rent is 1800"]),
        ("the wifi password is Otter", "the wifi password is otters", ["the wifi password is otters"]),
        ("Sam is allergic to peanuts", "Sam is allergic to shellfish", None),
        ("Sam likes tea", "Sam likes coffee", None),
        ("Sam teaches Priya", "Priya teaches Sam", None),
        ("my birthday is in May", "Sam's birthday is in June now", None),
        ("the wifi password is otter", "the wifi password is on the fridge", None),
        ("the wifi password is otter", "the guest wifi password is heron now", None),
        ("the landlord is Mr Ito", "the landlord is grumpy now", None),
    ],
)
def test_a_second_statement_replaces_repeats_or_joins_the_first(me, first, second, current):
    me.tell(first)
    me.tell(second)
    assert me.texts() == (current or [second, first])


def test_chatter_makes_no_memories(me):
    for words in ("ok", "thanks", "hmm let me think", "nice weather today", "I'm so tired", "wait a second"):
        me.tell(words)
    assert me.texts(None) == []


def test_a_repeat_is_one_fact_with_both_sources_and_more_confidence(me, engine):
    me.tell("Sam is vegetarian")
    [once] = me.facts()
    me.tell("oh by the way, Sam's vegetarian")
    [twice] = me.facts()
    assert [source.quote for source in me.read(sources_of, twice)] == [
        "Sam is vegetarian",
        "oh by the way, Sam's vegetarian",
    ]
    assert twice.id == once.id
    assert twice.confidence > once.confidence


def test_ten_writers_of_one_fact_leave_one_fact_with_ten_sources(me, engine):
    me.quipu.speaker()
    with ThreadPoolExecutor(10) as pool:
        list(pool.map(lambda n: me.change(write_facts, "Sam is vegetarian", source=f"agent:{n}"), range(10)))
    [fact] = me.facts()
    assert len({source.source for source in me.read(sources_of, fact)}) == 10


def test_a_correction_closes_the_old_version_and_links_it(me, engine, clock):
    for place, at in (("Acme", day(2024, 6)), ("Initech", day(2025, 1)), ("Globex", day(2026, 2))):
        me.tell(f"Sam works at {place}", at)
    acme, initech, globex = me.read(history, me.facts()[0].id)
    assert (acme.replaced_by, initech.replaced_by, globex.replaced_by) == (initech.id, globex.id, None)
    assert (initech.valid_from, initech.valid_to, initech.recorded_at) == (day(2025, 1), day(2026, 2), clock.now)
    assert "Initech" in me.ask("Where did Sam work last year?").reply
    assert "Globex" not in me.ask("Where did Sam work last year?").reply
    assert me.ask("Where did Sam work in 2019?").status == "declined"
    assert [hit.id for hit in search_memories(me.quipu, "Sam's job", scope=Scope(as_of=day(2024, 9)))] == [acme.id]


def test_what_was_true_and_what_was_believed_are_told_apart(me, engine):
    me.tell("Sam lives in Boston", day(2025, 1))
    me.tell("Sam has lived in Denver since June 2025", day(2026, 1))
    assert me.texts(as_of=day(2025, 9)) == ["Sam has lived in Denver since June 2025"]
    assert me.texts(known_at=day(2025, 9)) == ["Sam lives in Boston"]


def test_a_mistake_was_never_true(me):
    me.tell("the door code is 4471", day(2026, 1))
    me.tell("sorry, I got that wrong, it's 4417", day(2026, 2))
    assert me.texts(as_of=day(2026, 1, 15)) == ["sorry, I got that wrong, it's 4417 (about the door code)"]


def test_an_older_note_that_arrives_late_is_history(me):
    me.tell("Sam works at Globex", day(2026, 2))
    me.change(write_facts, "Sam works at Acme", at=day(2025, 2))
    assert me.texts() == ["Sam works at Globex"]
    assert "Acme" in me.ask("Where did Sam work before?").reply


def test_sources_that_disagree_both_stand_until_the_user_chooses(me, engine):
    me.tell("the door code is 4471")
    [written] = me.change(write_facts, "the door code is 9082", source="agent:butler")
    assert (written.outcome, len(me.facts())) == ("disputed", 2)
    assert me.ask("what's the door code?").reply == (
        "I have two versions: you told me that the door code is 4471, "
        "but butler says that the door code is 9082. Which is right?"
    )
    assert me.say("9082").reply == "Settled: the door code is 9082."
    assert (me.texts(), me.read(open_conflicts)) == (["the door code is 9082"], [])


def test_a_doubtful_write_never_displaces_a_confident_one(me):
    me.change(write_facts, "Sam works at Acme", source="agent:butler")
    me.change(write_facts, "Sam works at Globex now", confidence=0.2, source="agent:butler")
    assert me.ask("where does Sam work?").reply == "Butler says: Sam works at Acme."
    assert "Sam works at Globex now" not in [each.text for each in me.say("where does Sam work?").recalled]


def test_members_who_disagree_open_a_conflict_that_either_can_settle(members, engine):
    ana, ben = members
    ana.tell("the bins go out on Tuesday", shared=True)
    assert "Ana told me" in ben.tell("the bins go out on Friday", shared=True).reply
    [conflict] = ana.read(open_conflicts)
    ana.change(resolve, conflict.newer.id)
    assert ben.texts() == ana.texts() == ["the bins go out on Friday"]


def test_a_private_correction_leaves_the_households_fact_alone(members):
    ana, ben = members
    ana.tell("the wifi password is otter", shared=True)
    assert "tell everyone" in ben.tell("the wifi password is heron now").reply
    assert ana.ask("what's the wifi password?").reply == "The wifi password is otter."
    assert ben.ask("what's the wifi password?").reply == "The wifi password is heron now."


def test_in_a_shared_fact_i_is_still_the_teller(members):
    ana, ben = members
    ana.tell("I'm allergic to penicillin", shared=True)
    ana.tell("Ben is scared of dogs", shared=True)
    ana.tell("my birthday is June 4")
    assert ben.ask("what is Ana allergic to?").reply == "Ana is allergic to penicillin."
    assert ben.ask("what am I allergic to?").status == "declined"
    assert "dogs" in ben.ask("what am I scared of?").reply
    assert ben.ask("when is Ana's birthday?").status == "declined"


def test_a_label_follows_who_joins_and_leaves(me):
    def people(*names, change="set"):
        me.quipu.run(NamePeople("roommates", names, change))
        [label] = me.read(labels)
        return label.people

    assert people("Sam", "Priya") == ("Sam", "Priya")
    assert people("Lena", change="add") == ("Sam", "Priya", "Lena")
    assert people("Sam", change="remove") == ("Priya", "Lena")
    assert people("Sam", "Priya") == ("Sam", "Priya")
    assert len(me.read(history, me.facts()[0].id)) == 4


@pytest.mark.parametrize("slow_s", [30, 86_400])
def test_a_correction_holds_though_the_clock_has_gone_back(me, clock, slow_s):
    me.tell("The door code is 4471")
    me.tell("The door code is 9082 now", at=clock.now - timedelta(seconds=slow_s))
    assert "9082" in me.ask("What's the door code?", at=clock.now + timedelta(days=1)).reply
    assert me.texts() == ["The door code is 9082 now"]


def test_an_it_does_not_replace_an_earlier_fact_that_it_does_not_stand_for(me):
    phone = "Dropped it in the lake, I'm on an iPhone now"
    for words in (phone, "The spare key lives under the blue pot", "I moved it to the shed"):
        me.tell(words)
    assert {phone, "I moved it to the shed (about The spare key)"} <= set(me.texts())


def test_she_is_linked_to_the_name_and_not_to_the_role(me):
    me.tell("My dentist is Dr Patel")
    me.tell("She is away in May")
    assert me.texts()[0] == "She is away in May (about Dr Patel)"


@pytest.mark.parametrize(
    ("told", "old", "new"),
    [
        ("My shirt size is {}", "S", "M"),
        ("My blood type is {}", "O+", "O-"),
        ("The wifi password is {}", "otter99", "Otter99!"),
        ("The freezer is set to {} at night", "18", "-18"),
        ("The freezer is set to {}", "-18", "18"),
        ("Our parking bay is {}", "12", "12 A"),
        ("Tia's allowance is {}", "$20", "€20"),
    ],
)
def test_a_sign_a_letter_or_a_capital_can_be_all_that_changes(me, told, old, new):
    me.tell(told.format(old))
    me.tell(told.format(new))
    assert me.texts() == [told.format(new)]


@pytest.mark.parametrize("again", ["jo's a part time vet!", "Jo is still a part-time vet.", "JO IS A PART-TIME VET"])
def test_punctuation_and_small_words_change_nothing(me, again):
    me.quipu.judge = None
    me.tell("Jo is a part-time vet")
    me.tell(again)
    assert me.texts() == ["Jo is a part-time vet"]


@pytest.mark.parametrize(
    ("told", "correction"),
    [("The dentist is on Monday", "no, Tuesday"), ("Sam's flat is number 12", "oops 14")],
)
def test_a_bare_correction_replaces_what_was_just_told(me, told, correction):
    me.tell(told)
    me.tell(correction)
    assert [each.words for each in me.facts()] == [correction]


def test_he_is_not_whoever_she_was(me):
    for words in ("Ida is seven", "Her teacher is Martin", "He lives in Hove"):
        me.tell(words)
    assert me.texts()[:2] == ["He lives in Hove (about Martin)", "Her teacher is Martin (about Ida)"]


def test_going_back_to_a_version_that_was_left_standing_makes_it_the_latest(me):
    trained, me.quipu.judge = me.quipu.judge, None
    for words in ("The door code is 4471", "The door code is 9082 now", "The door code is 4471"):
        me.tell(words)
    assert me.texts() == ["The door code is 4471", "The door code is 9082 now"]
    assert "4471" in me.ask("What's the door code?").reply
    me.quipu.judge = trained
    assert "4471" in me.ask("What's the door code?").reply
