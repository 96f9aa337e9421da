import json
import random
from datetime import timedelta

import pytest

from assistant.commands.dialogue import Decline
from assistant.errors import NotFound
from assistant.memory.browsing import list_memories
from assistant.memory.check import faults
from assistant.memory.consolidation import consolidate
from assistant.memory.forgetting import erase, erase_everything
from assistant.memory.importing import import_file
from assistant.memory.recall import Scope, search_memories
from assistant.memory.rows import sources_of
from assistant.memory.semantic import write_facts
from tests.support.ledger import bill
from tests.support.stored import everything_stored


def test_a_forgotten_fact_is_gone_from_search_history_turns_notes_and_the_file(me, engine, tmp_path):
    (tmp_path / "flat.md").write_text("- The door code is zq4471\n- The bins go out on Friday\n")
    import_file(me.quipu, tmp_path / "flat.md")
    me.say("Remember that the door code is zq4471")
    me.say("They changed the door code, it's zq9082 now")
    me.say("what's the door code?")
    me.say("why?")
    me.quipu.run(Decline("I didn't follow."), words="open sesame zq9082")
    assert "zq9082" in everything_stored(me.quipu)
    assert me.say("Forget the door code").status == "done"
    stored = everything_stored(me.quipu)
    assert [trace for trace in ("zq4471", "zq9082", "door code") if trace in stored] == []
    found = search_memories(me.quipu, "door code", scope=Scope(archived=True))
    assert {each.text for each in found} == {"The bins go out on Friday"}
    consolidate(me.quipu)
    assert me.ask("what was the old door code?").status == me.ask("what's the door code?").status == "declined"


def test_no_copy_is_left_in_a_file_too_large_to_rewrite(me, tmp_path, monkeypatch):
    monkeypatch.setattr("assistant.store.engines.sqlite._REWRITTEN_UP_TO_BYTES", 0)
    chance = random.Random(0)
    lines = [{"text": f"tag zq{chance.randrange(16**6):06x} hangs on a hook"} for _ in range(100)]
    (tmp_path / "tags.jsonl").write_text("\n".join(map(json.dumps, lines)))
    import_file(me.quipu, tmp_path / "tags.jsonl")
    doomed = me.read(lambda view: view.tx.rows("SELECT id, text FROM memories ORDER BY place"))[::2]
    me.change(erase, [memory_id for memory_id, _ in doomed])
    stored = everything_stored(me.quipu)
    assert [text for _, text in doomed if text.split()[1] in stored] == []


def test_forgetting_reaches_the_log(me):
    me.tell("the alarm code is 73915")
    me.quipu.settings.log_file.write_text('{"words": "it is 73915"}\n{"message": "started"}\n')
    me.forget("the alarm code")
    assert me.quipu.settings.log_file.read_text() == '{"message": "started"}\n'


def test_the_audit_log_records_each_operation_and_no_words(me):
    for words in ("the door code is 4471", "the door code is 4471", "the door code is 9082"):
        me.tell(words)
    me.forget()
    kinds = me.read(lambda view: view.tx.column("SELECT kind FROM events WHERE kind <> 'turn' ORDER BY seq"))
    assert kinds == [f"memory.{what}" for what in ("added", "confirmed", "added", "replaced", "erased", "erased")]


def test_forget_that_takes_only_what_was_just_told(me):
    me.tell("Sam is vegetarian")
    me.tell("Priya works at Acme")
    me.forget()
    assert me.texts() == ["Sam is vegetarian"]
    assert me.forget().status == "declined"


def test_a_fact_told_in_the_same_breath_stays_without_the_erased_words(me):
    me.tell("The wifi password is otter and the door code is zq3030")
    me.forget("the door code")
    assert me.texts() == ["The wifi password is otter"]
    assert "zq3030" not in everything_stored(me.quipu)


def test_erasing_much_waits_for_a_yes(me):
    for thing in ("tea", "jazz", "chess", "olives"):
        me.tell(f"Sam likes {thing}")
    assert (me.forget("Sam").status, len(me.facts())) == ("asked", 4)
    assert (me.say("yes").status, me.facts()) == ("done", [])


def test_forgetting_an_entry_takes_its_words_and_habits_and_leaves_the_money(me, engine, clock):
    for week in range(3):
        me.quipu.run(
            bill("zqclinic", "40", "me", "Sam"), words="40 at the zqclinic", at=clock.now - timedelta(weeks=week)
        )
    assert consolidate(me.quipu).habits
    assert me.forget("zqclinic").status == "asked"
    assert me.say("yes").balances == {"USD": {"me": 6000, "Sam": -6000}}
    assert "zqclinic" not in everything_stored(me.quipu)


def test_one_user_cannot_find_or_erase_anothers_memories(talker, engine):
    ana, ben = talker("ana"), talker("ben")
    for each in (ana, ben):
        each.tell(f"the door code is {each.user}77")
    assert [each.text for each in search_memories(ana.quipu, "door code ben77", user="ana")] == [
        "the door code is ana77"
    ]
    with pytest.raises(NotFound):
        ana.change(erase, [ben.facts()[0].id])
    ana.change(erase_everything)
    assert "ana77" not in everything_stored(ana.quipu)
    assert ben.ask("what's the door code?").reply == "The door code is ben77."


def test_a_shared_fact_is_erased_from_the_turns_of_whoever_asked_for_it(members):
    ana, ben = members
    ana.tell("the wifi password is zqotter", shared=True)
    assert "zqotter" in ben.ask("what's the wifi password?").reply
    ana.forget("the wifi password")
    assert "zqotter" not in everything_stored(ana.quipu)


def test_an_agent_taking_back_its_own_fact_leaves_the_users_words(me):
    me.say("I paid 12 for a door code sticker")
    [written] = me.change(write_facts, "the door code is 1", source="agent:butler")
    me.change(erase, [written.memory.id], source="agent:butler")
    assert me.read(lambda view: view.tx.column("SELECT words FROM turns")) == ["I paid 12 for a door code sticker"]


def test_a_private_note_that_repeats_a_shared_fact_is_not_shown_with_it_and_does_not_take_it_along(members, tmp_path):
    ana, ben = members
    ana.tell("The gate code is 5521", shared=True)
    (tmp_path / "moving-out.md").write_text("- The gate code is 5521\n")
    import_file(ben.quipu, tmp_path / "moving-out.md", user="ben")
    ben.tell("The gate code is 5521")
    assert [source.told_by for source in ana.read(sources_of, ana.facts()[0])] == ["me"]
    ben.change(erase, [note.id for note in ben.read(list_memories, "episodic")])
    assert ana.texts() == ["The gate code is 5521"]


def test_a_private_version_is_sound_when_another_member_erases_the_shared_one_that_replaced_it(members):
    ana, ben = members
    ana.tell("The plumber is Pete")
    ana.tell("The plumber is Raj now", shared=True)
    ben.forget("the plumber")
    assert ana.read(faults) == []


def test_the_check_finds_a_later_version_that_has_gone_from_its_own_chain(talker):
    ana = talker("ana")
    ana.tell("The plumber is Pete")
    ana.tell("The plumber is Raj now")
    ana.change(lambda change: change.tx.run("DELETE FROM memories WHERE state = 'current'"))
    assert "1 memory has a later version that is missing." in ana.read(faults)


def test_the_request_that_waited_for_a_yes_is_erased_too(me):
    for thing in ("tea", "jazz", "chess", "olives"):
        me.tell(f"Zqelda likes {thing}")
    assert me.forget("Zqelda").status == "asked"
    me.say("yes")
    assert "zqelda" not in everything_stored(me.quipu).lower()


def test_forgetting_a_name_spares_the_ordinary_word_and_says_so(me):
    me.tell("Mark is a baker")
    me.tell("The wall has a mark on it")
    assert "also in 1 memory" in me.forget("Mark").reply
    assert me.texts() == ["The wall has a mark on it"]
    me.forget("Mark")
    assert me.texts() == []


def test_undo_takes_back_the_last_telling_and_nothing_that_was_known_before(me, engine):
    me.say("The door code is zq4471")
    me.say("The door code is zq9082 now")
    assert me.say("undo").reply == "Undone. As before, the door code is zq4471."
    assert "zq9082" not in everything_stored(me.quipu)
    me.say("The door code is zq4471")
    assert me.say("undo").status == "declined"
    assert me.ask("what's the door code?").reply == "The door code is zq4471."
    assert me.quipu.read(faults) == []
