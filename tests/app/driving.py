"""Running the app without a terminal, and reading what it shows."""

import asyncio
import time
from contextlib import asynccontextmanager

from audio.engine import MicState, StateChanged
from ui.app.background import wait_for_threads
from ui.app.shell import QuipuApp

SMALL, WIDE = (80, 24), (132, 40)


class ScriptedEngine:
    """Notes what it is asked, and reports whatever a test gives to `emit`."""

    def __init__(self, assistant, settings, on_event):
        self.name, self.emit, self.asked = settings.engine, on_event, []

    def start(self):
        self.emit(StateChanged(MicState.OFF))

    def __getattr__(self, call):
        return lambda *values: self.asked.append((call, *values))


class Driver:
    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    @property
    def screen(self):
        """Everything visible, as lines of text."""
        return "\n".join(strip.text for strip in self.app.screen._compositor.render_strips()).replace("\xa0", " ")

    async def until(self, condition, seconds=30):
        deadline = time.monotonic() + seconds
        while not condition():
            assert time.monotonic() < deadline, f"Waited in vain, with this on the screen:\n{self.screen}"
            await asyncio.sleep(0.02)

    async def sees(self, text, seconds=30):
        await self.until(lambda: text in self.screen, seconds)

    async def settle(self):
        """Until nothing is at work, twice running. The watch never ends, and a dialog's opener waits for the user."""
        calm = 0
        while calm < 2:
            await self.pilot.pause(0.01)
            working = [each for each in self.app.workers if each.group != "watch" and not each.is_finished]
            calm = calm + 1 if wait_for_threads(0) and (not working or len(self.app.screen_stack) > 1) else 0

    async def press(self, *keys):
        for key in keys:
            await self.pilot.press(key)
            await self.settle()

    async def fill(self, text):
        """In place of what the focused field holds. Pressing each key would take a tenth of a second apiece."""
        self.app.focused.value = text
        await self.settle()

    async def say(self, *sentences):
        for words in sentences:
            self.app.focused.value = words
            await self.press("enter")

    async def hear(self, *events):
        for event in events:
            self.app.voice.engine.emit(event)
        await self.settle()


@asynccontextmanager
async def running(assistant, size=SMALL, *, open_engine=ScriptedEngine, **options):
    app = QuipuApp(lambda: assistant, open_engine=open_engine, **options)
    app.animation_level = "none"
    async with app.run_test(size=size, notifications=True) as pilot:
        driver = Driver(pilot)
        try:
            await driver.until(lambda: app.opened.is_set() or app.failure)
            assert app.failure is None
            await driver.settle()
            yield driver
        finally:
            app.voice.close()
    wait_for_threads(10)
