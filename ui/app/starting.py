"""The second half of starting up, once the first paint is out and the assistant is open."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from assistant.downloads import DownloadStopped
from assistant.errors import BadInput
from assistant.language.reader.model import READER, Reader
from assistant.providers.judge import TrainedJudge
from assistant.providers.minilm import MiniLM
from audio.engine import Downloading
from ui.app.background import explained, in_thread, task
from ui.app.choices import keep_theme
from ui.app.voice import Heard
from ui.app.watch import Watch

if TYPE_CHECKING:
    from ui.app.frame import Frame


async def dress(app: Frame, greeting: str) -> None:
    """The parts of the first screen that need the settings or the database."""
    settings, fault = app.assistant.settings, None
    try:
        app.remap(settings.keys)
    except BadInput as error:
        fault = str(error)
    app.top.show_screen("talk")
    app.prompt.show_microphone(app.voice.state)
    await app.talk.replay()
    if greeting:
        app.tell(greeting)
    if fault:
        app.tell(fault, "The usual keys apply until the keys setting is mended.", problem=True)
    if settings.theme not in app.available_themes:
        app.tell(f"There is no theme called {settings.theme}.", "The command palette lists them.", problem=True)
    app.watch(app, "theme", lambda: keep_theme(app), init=False)


@task()
async def warm_up(app: Frame) -> None:
    """The models that typing needs go first, so that it works while the speech models download."""
    if isinstance(judge := app.assistant.judge, TrainedJudge):
        judge.waits, judge.progress = False, partial(_report, app, "memory's judge")
    watch = Watch(app)
    await watch.look()
    watch.start()
    if isinstance(embedder := app.assistant.embedder, MiniLM):
        await _load(app, "the memory model", embedder)
    await _load(app, "the reader", READER)
    await watch.post_due_bills()
    await watch.say_reminders()
    await app.voice.open(app.assistant)


def _report(app: Frame, name: str, done_bytes: int, total_bytes: int) -> None:
    if not app.is_running:
        raise DownloadStopped
    app.post_message(Heard(Downloading(name, done_bytes, total_bytes)))


async def _load(app: Frame, name: str, model: MiniLM | Reader) -> None:
    report = partial(_report, app, name)
    try:
        if not await in_thread(model.downloaded):
            report(0, 0)
        await in_thread(lambda: model.load(report))
    except Exception as error:
        app.tell(explained(error), problem=True)
    app.call_later(app.prompt.hide_download)
