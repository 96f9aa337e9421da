import sqlite3
import threading
from contextlib import closing
from datetime import timedelta

import numpy as np
import pytest

from assistant import downloads
from assistant.commands.dialogue import Decline
from assistant.commands.household import NamePeople
from assistant.commands.memory import Why
from assistant.errors import Unavailable
from assistant.memory.semantic import write_facts
from assistant.providers import judge
from assistant.store.verdicts import Verdict


def tell(me, *statements):
    for statement in statements:
        me.tell(statement)


class Scripted:
    """A judge with fixed beliefs, for the replies that turn on how sure it is."""

    def __init__(self, answers=(), replaces=0.0):
        self.answers, self.replaces, self.asked = answers, replaces, 0

    def weigh(self, question, statements, *, download):
        self.asked += 1
        none = np.zeros((len(statements), len(statements)))
        replaces = np.eye(len(statements), k=-1) * self.replaces
        return Verdict(np.array(self.answers), replaces, none, none)


@pytest.mark.parametrize(
    ("told", "question", "reply"),
    [
        (
            ["Tom left Stripe, he's at Figma these days"],
            "Who employs Tom?",
            "Tom left Stripe, he's at Figma these days.",
        ),
        (
            ["I use a Pixel", "Dropped it in the lake, I'm on an iPhone now"],
            "What phone do I have?",
            "Dropped it in the lake, you're on an iPhone now.",
        ),
        (
            ["The spare key lives under the blue pot", "I moved it to the shed"],
            "Where's the spare key?",
            "You moved it to the shed (about the spare key).",
        ),
        (
            ["The canteen closes at three", "They moved Nadia to 14 last week"],
            "When does the canteen shut?",
            "The canteen closes at three.",
        ),
        (
            ["Clara is my cousin", "She's a vet", "Ben is a chef"],
            "What does my cousin do for a living?",
            "She's a vet (about Clara).",
        ),
        (
            ["Sam is allergic to peanuts", "Sam is allergic to shellfish"],
            "What is Sam allergic to?",
            "Sam is allergic to peanuts. Sam is allergic to shellfish.",
        ),
    ],
)
def test_an_answer_is_what_was_said_whole(me, told, question, reply):
    tell(me, *told)
    result = me.ask(question)
    assert (result.status, result.reply) == ("done", reply)


def test_what_was_never_told_gets_the_closest_or_nothing_and_never_a_secret(me):
    tell(me, "The landlord is Mr Ito", "The door code is 4471")
    result = me.ask("What is the landlord's phone number?")
    assert (result.status, result.reply) == (
        "declined",
        "I wasn't told that. The closest I have is: “The landlord is Mr Ito.”",
    )
    for question in ("What's the alarm code?", "Who cuts the grass?"):
        assert me.ask(question).reply == "I don't know. Tell me, and I'll remember it."


def test_an_unsure_replacement_leaves_both_standing_and_both_are_given_with_their_dates(me, clock):
    me.quipu.judge = Scripted(answers=[0.3, 0.65], replaces=0.6)
    me.tell("Yoga is on Monday", clock.now - timedelta(days=9))
    me.tell("Yoga is on Friday", clock.now - timedelta(days=2))
    assert len(me.facts()) == 2
    assert me.ask("When is yoga?").reply == (
        "That may have changed. On March 9 you told me: Yoga is on Monday. On March 16 you told me: Yoga is on Friday."
    )


def test_what_is_known_of_people_is_gathered(me):
    tell(me, "Maya is vegetarian", "Jin is allergic to sesame", "Jin works at Acme", "Clara is a vet", "She has twins")
    assert me.ask("What do you know about Clara?").reply == "Clara is a vet. She has twins (about Clara)."
    assert me.ask("Anything I should know before cooking for Maya and Jin?").reply == (
        "Maya is vegetarian. Jin is allergic to sesame."
    )
    assert me.ask("What do you know about Felix?").status == "declined"


def test_without_the_judge_the_closest_is_quoted_and_with_it_changes_are_found_afterwards(me):
    trained, me.quipu.judge = me.quipu.judge, None
    tell(me, "The door code is 4471", "Our mechanic is Dave", "The door code is 9082 now")
    result = me.ask("Who is our mechanic?")
    assert (result.status, result.reply) == (
        "declined",
        "I'm not sure. The closest I have is: “Your mechanic is Dave.”",
    )
    assert "9082" in me.ask("What's the door code?").reply
    assert "9082" not in me.ask("What's the alarm code?").reply
    me.quipu.judge = trained
    result = me.ask("What's the door code?")
    assert (result.status, "9082" in result.reply) == ("done", True)


@pytest.mark.parametrize("waits", [True, False])
def test_a_download_is_tried_once_and_only_a_script_waits_for_it(me, monkeypatch, waits):
    threads, tried = [], threading.Event()

    def offline():
        threads.append(threading.current_thread())
        tried.set()
        raise Unavailable("no connection")

    monkeypatch.setattr(judge, "downloaded", lambda: False)
    monkeypatch.setattr(judge, "_model", offline)
    me.quipu.judge.waits = waits
    tell(me, "Our mechanic is Dave", "He is away in May")
    assert threads == []
    for _ in range(2):
        assert me.ask("Who is our mechanic?").reply.startswith("I'm not sure.")
    assert tried.wait(5)
    assert [thread is threading.current_thread() for thread in threads] == [waits]


def test_the_judge_runs_outside_any_transaction_and_never_for_an_expense(me):
    class Writing(Scripted):
        def weigh(self, *case, download):
            with closing(sqlite3.connect(me.quipu.settings.database_file, timeout=0)) as other:
                other.execute("BEGIN IMMEDIATE")
            return super().weigh(*case, download=download)

    me.quipu.judge = Writing(answers=[0.9])
    me.tell("Dinner is at seven")
    assert me.say("I paid 60 for dinner with Sam").entries
    assert me.quipu.judge.asked == 0
    assert me.ask("When is dinner?").status == "done"
    assert me.quipu.judge.asked == 1


def test_one_side_of_a_conflict_is_not_quoted(me):
    me.tell("Our mechanic is Dave")
    me.change(write_facts, "Our mechanic is Rob", source="import:notes.md")
    me.quipu.judge = None
    assert "closest" not in me.ask("Who is our mechanic?").reply


@pytest.mark.parametrize("then", [lambda me: me.forget(), lambda me: me.tell("actually it's Rob")])
def test_what_is_said_next_is_not_about_the_quotation(me, then):
    me.quipu.judge = None
    me.tell("Our mechanic is Dave")
    assert "Dave" in me.ask("Who is our mechanic?").reply
    assert then(me).status == "declined"
    assert me.texts() == ["Our mechanic is Dave"]


def test_forgetting_a_shared_fact_reaches_another_members_turn_that_quoted_it(members):
    ana, ben = members
    ana.quipu.judge = None
    ana.tell("Our mechanic is Dave", shared=True)
    assert "Dave" in ben.ask("Who is our mechanic?").reply
    ana.forget("our mechanic")
    assert not any("Dave" in turn.reply for turn in ben.quipu.history(5, user="ben"))


def test_a_shared_fact_is_never_linked_to_a_private_one(members):
    ana, ben = members
    ana.tell("Zelda is my therapist")
    ana.tell("She is away in May", shared=True)
    assert ben.texts() == ["She is away in May"]


def test_where_the_judge_is_torn_between_unlike_statements_search_decides(me):
    me.quipu.judge = None
    tell(me, "I met Ana at a chess club", "I know Ben from the navy")
    me.quipu.judge = Scripted(answers=[0.45, 0.5])
    result = me.ask("How do I know Ana?")
    assert (result.status, result.reply) == ("done", "You met Ana at a chess club.")


def misread(me, words):
    me.quipu.run(Decline("I can't find an entry for that."), words=words)


def test_a_statement_that_was_declined_becomes_a_fact_once_it_answers_a_question(me, engine):
    me.tell("The deeds are in the desk")
    misread(me, "I've put the deeds in the loft instead")
    assert me.ask("Who witnessed the deeds?").status == "declined"
    assert me.texts() == ["The deeds are in the desk"]
    for _ in range(2):
        assert me.ask("Where are the deeds?").reply == "You've put the deeds in the loft instead."
    assert len(me.facts()) == 2
    assert "I've put the deeds in the loft instead" in me.quipu.run(Why()).reply


@pytest.mark.parametrize("words", ["Sam paid for the deeds in the loft", "are the deeds in the loft"])
def test_declined_money_and_questions_never_become_facts(me, words):
    misread(me, words)
    assert me.ask("Where are the deeds?").reply == "I don't know. Tell me, and I'll remember it."


def test_a_declined_statement_does_not_bring_back_what_was_forgotten(me):
    me.tell("The deeds are in the desk")
    misread(me, "I've put the deeds in the loft instead")
    me.forget("the deeds")
    assert me.ask("Where are the deeds?").reply == "I don't know. Tell me, and I'll remember it."


def test_what_was_said_along_with_who_somebody_is_can_be_asked_for(me):
    me.quipu.run(NamePeople("sister", ("Lena",), "set"), words="My sister Lena teaches physics in Porto")
    assert me.ask("What does Lena teach?").reply == "Your sister Lena teaches physics in Porto."


def test_a_judge_that_is_unsure_among_many_looks_again_at_the_likeliest(me):
    class Distracted(Scripted):
        def weigh(self, question, statements, *, download):
            self.answers = [("tortoise" in each) * (0.95 if len(statements) < 5 else 0.5) for each in statements]
            return super().weigh(question, statements, download=download)

    me.quipu.judge = None
    tell(me, *(f"The {pet} is {age} years old" for age, pet in enumerate(("cat", "dog", "hen", "pony", "tortoise"), 2)))
    me.quipu.judge = Distracted()
    assert me.ask("How old is the tortoise?").reply == "The tortoise is 6 years old."
    assert me.quipu.judge.asked == 2


def test_what_is_said_of_somebodys_brother_replaces_nothing_about_them(me):
    me.quipu.judge = Scripted(answers=[0, 0], replaces=0.99)
    tell(me, "Hal drives a Volvo", "His brother drives a Kia")
    assert len(me.facts()) == 2


def test_somebody_elses_fact_is_not_quoted_for_a_person_never_spoken_of(me):
    tell(me, "Ana's birthday is in May", "My birthday is in June")
    assert me.ask("When is Felix's birthday?").reply == "I don't know. Tell me, and I'll remember it."
    me.quipu.judge = None
    assert me.ask("When is Felix's birthday?").reply == "I don't know. Tell me, and I'll remember it."
    assert "May" in me.ask("When is Anna's birthday?").reply


class Noting(Scripted):
    """It finds no answer, and keeps what it was shown."""

    def weigh(self, question, statements, *, download):
        self.shown, self.answers = statements, [0.0] * len(statements)
        return super().weigh(question, statements, download=download)


def test_an_old_fact_is_shown_to_the_judge_among_many_of_its_kind_about_others(me, clock):
    me.quipu.judge = None
    me.tell("We named the terrier Biscuit", clock.now - timedelta(days=90))
    names = "Ana Ben Carla Dev Elena Felix Greta Hugo Ines Jonas Kira Liam Maya Noah Olga Pablo Rosa Sam Tara Vera"
    tell(me, *(f"{name}'s dog is called Rex" for name in names.split()))
    me.quipu.judge = Noting()
    me.ask("What's our dog called?")
    assert "We named the terrier Biscuit" in me.quipu.judge.shown
    assert sum("Rex" in each for each in me.quipu.judge.shown) <= 4


def test_an_unsure_reply_quotes_a_second_candidate_from_another_day(me, clock):
    me.quipu.judge = None
    me.tell("The torch is in the van", clock.now - timedelta(days=9))
    me.tell("Candles are under the stairs")
    me.quipu.judge = Scripted(answers=[0.2, 0.2])
    result = me.ask("Where do I find a light?")
    assert result.status == "declined"
    assert all(words in result.reply for words in ("in the van", "” Or: “", "under the stairs"))


@pytest.mark.parametrize(
    ("told", "question", "status"),
    [
        ("Ana has two brothers", "What are Ana's brothers called?", "declined"),
        ("Ana's brothers are Rui and Tiago", "What are Ana's brothers called?", "done"),
        ("The squash court is booked under Lee", "Which court number is ours?", "declined"),
        ("We're on court four", "Which court number is ours?", "done"),
    ],
)
def test_a_name_or_a_number_is_not_answered_by_words_that_have_none(me, told, question, status):
    me.tell(told)
    me.quipu.judge = Scripted(answers=[0.99])
    assert me.ask(question).status == status


def test_what_is_added_with_also_comes_with_what_it_adds_to(me):
    me.quipu.judge = None
    tell(me, "Ida has a hamster", "Ida also has a gecko")
    me.quipu.judge = Scripted(answers=[0.08, 0.9])
    assert me.ask("What pets has Ida got?").reply == "Ida has a hamster. Ida also has a gecko."


def test_what_the_user_says_of_themselves_is_not_linked_to_the_last_subject(me):
    tell(me, "The chalet is in Morzine", "I need new goggles")
    assert me.texts()[0] == "I need new goggles"


@pytest.mark.parametrize(
    ("told", "question"),
    [
        ("The spare towels are in the ottoman", "Where are the spare towels? Priya needs one"),
        ("The router is behind the sofa", "Felix is here to fix it, where is the wifi router?"),
        ("The door code for the house is 5519", "We're all outside with our beds, what's the door code?"),
        ("The code for dad's key safe is 2958", "I'm stood on the doorstep, what's the key safe code?"),
        ("The code for dad's key safe is 2958", "im stood on the doorstep whats the key safe code"),
        ("The letting agent is Philippa", "need to email the letting agent, whats her name"),
        ("The wifi password is otter99", "Can you send me the wifi password?"),
    ],
)
def test_chatter_and_passers_by_are_no_part_of_a_question(me, told, question):
    me.tell(told)
    assert me.ask(question).reply == f"{told}."


def test_the_second_look_leaves_out_what_was_only_told_at_the_same_time(me):
    tell(me, "My brother is Martin", "My sister is Judith", "The code for Dad's key safe is 2958", "The nurse is Bea")
    result = me.ask("I'm stood on the doorstep, what's the key safe code?")
    assert (result.status, result.reply) == ("done", "The code for Dad's key safe is 2958.")


@pytest.mark.parametrize(
    ("question", "name"),
    [
        ("I used to know this, who's the vet?", "Lee"),
        ("I know I was told yesterday, who is our current vet?", "Lee"),
        ("We used to have another vet, who was it?", "Ruiz"),
    ],
)
def test_the_tense_of_chatter_does_not_choose_the_version(me, question, name):
    tell(me, "The vet is Dr Ruiz", "The vet is Dr Lee now")
    result = me.ask(question)
    assert (result.status, [each for each in ("Ruiz", "Lee") if each in result.reply]) == ("done", [name])


def test_words_about_a_password_are_quoted_when_that_very_password_is_asked_for(me):
    me.tell("The wifi password is taped under the router")
    assert "under the router" in me.ask("What's the wifi password?").reply


def test_the_loser_of_a_settled_conflict_raises_no_doubt(me):
    me.change(write_facts, "The landlord is Mr Ito", source="import:notes.md")
    me.tell("The landlord is Ms Diaz")
    assert me.say("the first").reply == "Settled: the landlord is Mr Ito."
    for beliefs in ([0.95, 0.02], [0.02, 0.95]):
        me.quipu.judge = Scripted(answers=beliefs)
        assert me.ask("Who's the landlord?").reply == "notes.md says: the landlord is Mr Ito."


def test_what_was_so_originally_is_not_just_the_version_before(me, clock):
    for years, place in ((3, "Acme"), (2, "Initech"), (1, "Globex")):
        me.tell(f"Sam works at {place}", clock.now - timedelta(days=365 * years))
    reply = me.ask("Where did Sam work originally?").reply
    assert [place for place in ("Acme", "Initech", "Globex") if place in reply] == ["Acme", "Initech"]


def test_gathering_leaves_out_neither_the_latest_fact_nor_an_allergy(me):
    me.quipu.judge = None
    foods = ("nuts", "eggs", "milk", "soy", "wheat", "fish", "celery", "mustard", "lupin", "sesame")
    tell(me, *(f"Jin is allergic to {food}" for food in foods))
    for question in ("What do you know about Jin?", "Anything I should know before cooking for Jin?"):
        reply = me.ask(question).reply
        assert [food for food in foods if food not in reply] == []


def test_gathering_asks_about_what_is_in_dispute(members):
    ana, ben = members
    ana.tell("Clara is a vet", shared=True)
    ana.tell("Clara's flat is number 12", shared=True)
    ben.tell("Clara's flat is number 14", shared=True)
    assert ana.ask("What do you know about Clara?").reply == (
        "Clara is a vet. I have two versions: you told me that Clara's flat is number 12, "
        "but Ben told me that Clara's flat is number 14. Which is right?"
    )


@pytest.mark.parametrize("waits", [True, False])
def test_any_failure_to_load_the_judge_is_logged_and_quipu_quotes(me, monkeypatch, caplog, waits):
    def broken(progress):
        raise ValueError("not a tensor file")

    monkeypatch.setattr(judge, "downloaded", lambda: False)
    monkeypatch.setattr(judge, "install", broken)
    me.quipu.judge.waits = waits
    me.tell("Our mechanic is Dave")
    assert me.ask("Who is our mechanic?").reply.startswith("I'm not sure.")
    for thread in threading.enumerate():
        if thread.name == "judge":
            thread.join(5)
    assert [each.exc_info[0] for each in caplog.records if each.name == judge.__name__] == [ValueError]


def test_the_app_does_not_wait_while_a_damaged_judge_is_fetched_again(me, monkeypatch, tmp_path):
    threads, tried = [], threading.Event()

    def offline(progress=None):
        threads.append(threading.current_thread())
        tried.set()
        raise Unavailable("no connection")

    me.tell("Our mechanic is Dave")
    with downloads.building(tmp_path / "judge") as draft:
        draft.mkdir()
        (draft / "weights").write_text("whole")
    (tmp_path / "judge" / "weights").write_text("cut")
    monkeypatch.setattr(judge, "_folder", lambda: tmp_path / "judge")
    monkeypatch.setattr(judge, "downloaded", (tmp_path / "judge").is_dir)
    monkeypatch.setattr(judge, "install", offline)
    monkeypatch.setattr(judge, "_model", offline)
    me.quipu.judge.waits = False
    assert me.ask("Who is our mechanic?").reply.startswith("I'm not sure.")
    assert tried.wait(5)
    assert threading.current_thread() not in threads
