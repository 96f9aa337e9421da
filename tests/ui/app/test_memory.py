from datetime import timedelta

import pytest

from assistant.memory import consolidation
from assistant.memory.browsing import counts, list_memories
from assistant.memory.consolidation import consolidate
from assistant.memory.episodes import record_episode
from assistant.memory.importing import import_file
from assistant.memory.semantic import write_facts
from tests.ui.app.driving import WIDE, running
from tests.ui.app.household import RENT_RULE

pytestmark = pytest.mark.anyio


def facts(quipu):
    return [memory.text for memory in quipu.read(lambda view: list_memories(view, "semantic"))]


async def test_a_fact_shows_its_history_and_a_date_shows_what_held_then(household):
    async with running(household, WIDE) as app:
        await app.press("f8")
        assert "History" in app.screen
        assert "Jan 2 to Mar 16" in app.screen
        await app.press("d")
        await app.say("last month")
        listed = [line[:70] for line in app.screen.splitlines()]
        assert any("library" in line for line in listed)
        assert not any("hospital" in line for line in listed)
        await app.press("right")
        assert f"“{RENT_RULE}" in app.screen


async def test_a_fact_is_found_by_meaning_and_forgotten_after_asking(household):
    async with running(household) as app:
        await app.press("f8", "slash")
        await app.say("nut allergy")
        await app.press("f", "escape")
        assert len(facts(household)) == 2
        await app.press("f", "y")
        assert "peanuts" not in app.screen
    assert [text for text in facts(household) if "peanuts" in text] == []


async def test_a_conflict_is_resolved_for_either_side(household):
    household.change(lambda change: write_facts(change, "Sam works at the bakery"), source="agent:planner")
    async with running(household) as app:
        await app.press("f8", "left")
        assert "Conflicts 1" in app.screen
        await app.press("r", "down", "enter")
    assert household.read(counts)["conflicts"] == 0
    [work] = [text for text in facts(household) if "works" in text]
    assert "bakery" in work


async def test_a_note_is_cited_by_line_and_a_version_may_last_less_than_a_day(quipu, tmp_path):
    quipu.turn("Remember that Sam works at the library")
    (tmp_path / "notes.md").write_text("Sam works at the bakery.")
    import_file(quipu, tmp_path / "notes.md")
    async with running(quipu, WIDE) as app:
        await app.press("f8", "left", "enter", "down", "enter", "right")
        assert "import notes.md, line 1 · Mar 18" in app.screen
        assert "Mar 18, until later that day" in app.screen


async def test_an_archived_memory_is_restored(quipu, clock):
    quipu.change(lambda change: record_episode(change, "We went kayaking", topic="note"))
    clock.now += timedelta(days=900)
    assert consolidate(quipu).archived == 1
    async with running(quipu) as app:
        await app.press("f8", "right", "right", "a", "enter")
        assert quipu.read(counts)["archived"] == 0
        await app.press("a")
        assert "kayaking" in app.screen
        await app.press("f5")
        assert "Restored" not in app.screen


async def test_an_idle_app_consolidates(household, monkeypatch):
    passes = []
    monkeypatch.setattr(consolidation, "consolidate", lambda *a, **k: passes.append(consolidate(*a, **k)))
    async with running(household) as app:
        monkeypatch.setattr("ui.app.watch._IDLE_S", 0)  # Not sooner: posting bills at the start would stop the pass.
        await app.until(lambda: passes)
    assert passes[0].episodes > 0
