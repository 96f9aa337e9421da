import threading
from datetime import date, timedelta

import pytest
from textual import events

from assistant.commands.household import Repeat
from assistant.commands.money import ME, Undo
from assistant.errors import Unavailable
from assistant.ledger.people import Roster
from assistant.settings import load_settings
from assistant.sharing.invitations import invite, join
from audio.engine import Caption, Downloading, Level, MicState, Problem, StateChanged, TurnFinished, Usage
from tests.support.ledger import bill, nets, record
from tests.ui.app.driving import WIDE, Driver, ScriptedEngine, running
from ui.app.shell import QuipuApp

pytestmark = pytest.mark.anyio

DINNER = "I paid 60 for dinner with Sam and Priya"


async def test_a_new_user_can_simply_type_and_then_undo_the_receipt(quipu):
    async with running(quipu) as app:
        assert "Welcome to Quipu" in app.screen
        await app.say(DINNER)
        assert nets(quipu) == {"me": "40.00", "Priya": "-20.00", "Sam": "-20.00"}
        assert "+$40.00" in app.screen
        assert app.app.voice.engine.asked == [("say", quipu.history(1)[0].reply)]

        await app.press("tab", "u", "y")
        assert nets(quipu) == {}
        assert "taken back" in app.screen
        await app.press("l", "u")
        assert app.app.focused.value == "lu"


async def test_the_first_run_takes_a_name_and_a_currency(quipu):
    async with running(quipu) as app:
        await app.press("tab")
        await app.say("Alex", "eur", "I spent 12 on lunch")
    assert quipu.read(lambda view: Roster(view).public_name(ME)) == "Alex"
    assert load_settings().currency == "EUR"
    assert quipu.history(1)[0].entries[0].currency == "EUR"


async def test_words_typed_before_the_database_opens_are_taken_in_order(quipu, monkeypatch):
    monkeypatch.setattr("ui.app.voice._PATIENCE_S", 600)
    gate = threading.Event()
    app = QuipuApp(lambda: gate.wait(30) and quipu, open_engine=ScriptedEngine)
    async with app.run_test() as pilot:
        for words in (DINNER, "Sam paid me back 5"):
            app.focused.value = words
            await pilot.press("enter")
        await pilot.press("f2")
        gate.set()
        await Driver(pilot).until(lambda: app.voice.engine and ("toggle_listening",) in app.voice.engine.asked)
        await Driver(pilot).settle()
    assert [turn.heard for turn in quipu.history(5)] == [DINNER, "Sam paid me back 5"]


async def test_the_next_day_shows_the_conversation_and_the_rule_that_was_used(household):
    household.turn("I paid the landlord 1500", channel="app")
    async with running(household, WIDE) as app:
        assert "Rule ✓ used" in app.screen
        assert "Welcome" not in app.screen
        await app.fill("half a thought")
        await app.press("up")
        assert app.app.focused.value == "I paid the landlord 1500"
        await app.press("down")
        assert app.app.focused.value == "half a thought"


async def test_a_failed_turn_leaves_its_words_in_the_line_and_the_screen_alive(quipu, monkeypatch):
    gate = threading.Event()

    def slow_failure(*_, **__):
        gate.wait(30)
        raise Unavailable("The embedder is down.")

    async with running(quipu) as app:
        monkeypatch.setattr(quipu, "turn", slow_failure)
        app.app.focused.value = DINNER
        await app.pilot.press("enter", "f1")
        await app.sees("Things to say")
        gate.set()
        await app.press("escape")
        assert "The embedder is down." in app.screen
        assert app.app.focused.value == DINNER


async def test_brackets_and_escape_codes_stay_text(quipu):
    record(quipu, bill("[/] [b]pie[@click=app.quit]", "9", "me", "[red]Al"), words="[/] pie", channel="app")
    async with running(quipu, WIDE) as app:
        app.app.post_message(events.Paste("[BLANK_AUDIO] \x1b[31mred\nsecond line [b"))
        await app.press("enter")
        assert "[BLANK_AUDIO] red second line [b" in app.screen
        for key in ("f5", "f6"):
            await app.press(key)
            assert "[/] [b]pie[@click=app.quit]" in app.screen
            assert "[red]Al" in app.screen
        await app.press("u", "y")
        assert nets(quipu) == {}


async def test_a_megabyte_is_not_pasted(quipu):
    async with running(quipu) as app:
        app.app.post_message(events.Paste("x" * 2**20))
        await app.sees("too long to paste")
        assert app.app.focused.value == ""


async def test_what_is_forgotten_leaves_the_screen_and_the_history(quipu):
    async with running(quipu) as app:
        await app.say("Remember that the door code is 481516", "Forget that")
        await app.until(lambda: "481516" not in app.screen)
        await app.press("up", "up", "up")
        assert "481516" not in app.screen


async def test_another_members_entries_appear_as_they_commit_but_not_their_private_ones(quipu, engine):
    quipu.change(lambda change: Roster(change).rename(change, ME, "Ana"))
    code = quipu.change(lambda change: invite(change, "Ben")).code
    quipu.change(lambda change: join(change, code), user="ben")
    async with running(quipu, WIDE) as app:
        record(quipu, bill("diary", "7", "me"), user="ben")
        record(quipu, bill("candles", "9", "me", "Ana"), user="ben")
        await app.sees("Ben paid")
        await app.sees("−$4.50")
        assert "Ben recorded" in app.screen
        assert "Diary" not in app.screen
        record(quipu, Undo(), user="ben")
        await app.sees("taken back")


async def test_a_database_that_goes_down_hides_the_balances_until_it_is_back(household, monkeypatch):
    def down(*_, **__):
        raise Unavailable("Memory is unavailable.")

    async with running(household, WIDE) as app:
        with monkeypatch.context() as patch:
            patch.setattr(household.database, "read", down)
            await app.sees("Unavailable just now")
            assert "Priya" not in app.screen
        await app.sees("Priya")


async def test_bills_that_fell_due_are_posted_at_the_start(quipu, clock):
    record(quipu, Repeat(bill("internet", "40", "me", "Sam"), date(2026, 4, 1)))
    clock.now += timedelta(days=50)
    async with running(quipu) as app:
        assert app.screen.count("─ Internet ─") == 2
    assert nets(quipu)["Sam"] == "-40.00"


async def test_the_voice_is_shown_from_download_to_reply(quipu):
    async with running(quipu) as app:
        await app.hear(StateChanged(MicState.LOADING), Downloading("Whisper", 30_000_000, 290_000_000))
        assert "30 of 290 MB" in app.screen
        await app.hear(StateChanged(MicState.LISTENING), Level(1.0), Caption("I paid [sixty"))
        assert "290 MB" not in app.screen
        assert "● listening" in app.screen
        assert "▁█  I paid [sixty" in app.screen
        await app.hear(TurnFinished(quipu.turn(DINNER, channel="app")), StateChanged(MicState.SPEAKING))
        assert "[sixty" not in app.screen
        assert "+$40.00" in app.screen
        await app.hear(Problem("No microphone was found.", "Plug one in."), StateChanged(MicState.UNAVAILABLE))
        assert "No microphone was found. Plug one in." in app.screen
        assert "Elsewhere" not in app.screen


async def test_each_voice_key_reaches_the_engine_and_a_held_one_counts_once(quipu, monkeypatch):
    monkeypatch.setattr("ui.app.voice._REPEAT_S", 600)
    async with running(quipu) as app:
        for key in ("f2", "f2", "ctrl+t"):
            app.app.simulate_key(key)
        await app.press("escape", "f4", "f3", "ctrl+s")
        assert app.app.voice.engine.asked == [
            *(("toggle_listening",), ("interrupt",), ("set_hands_free", True)),
            *(("set_muted", True), ("set_muted", False)),
        ]


async def test_realtime_needs_consent_and_is_announced_on_every_screen(quipu):
    async with running(quipu) as app:
        first = app.app.voice.engine
        await app.press("f9", "v", "down", "down", "enter", "enter")
        assert app.app.voice.engine is first
        await app.press("v", "down", "down", "enter", "y")
        assert (first.asked, app.app.voice.engine.name) == ([("close",)], "realtime")
        assert load_settings().engine == "realtime"

        await app.hear(Usage(900, 300, 90, live=True))
        assert "Audio is leaving this machine for OpenAI · 1.5 min · 1,200 tokens" in app.screen
        await app.hear(Usage(900, 300, 90))
        assert "leaving" not in app.screen
