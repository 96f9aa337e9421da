"""The second half of starting up, once the first paint is out and the assistant is open."""

from __future__ import annotations

from typing import TYPE_CHECKING

from assistant.errors import BadInput
from assistant.providers.minilm import MiniLM
from audio.engine import Downloading
from ui.app.background import explained, in_thread
from ui.app.choices import keep_theme
from ui.app.voice import Heard
from ui.app.watch import Watch

if TYPE_CHECKING:
    from ui.app.shell import QuipuApp


def dress(app: QuipuApp) -> None:
    """The parts of the frame that need the settings."""
    settings = app.assistant.settings
    try:
        app.remap(settings.keys)
    except BadInput as error:
        app.tell(str(error), "The usual keys apply until the keys setting is mended.", problem=True)
    app.top.show_screen("talk")
    app.prompt.show_microphone(app.voice.state)
    if settings.theme not in app.available_themes:
        app.tell(f"There is no theme called {settings.theme}.", "The command palette lists them.", problem=True)
    app.watch(app, "theme", lambda: keep_theme(app), init=False)


async def warm_up(app: QuipuApp) -> None:
    """The small embedding model goes first, so that typing works while the speech models download."""
    watch = Watch(app)
    await watch.look()
    app.run_worker(watch.keep_looking(), group="watch")
    if isinstance(embedder := app.assistant.embedder, MiniLM):

        def report(done_bytes: int, total_bytes: int) -> None:
            app.post_message(Heard(Downloading("the memory model", done_bytes, total_bytes)))

        try:
            await in_thread(lambda: embedder.load(report))
        except Exception as error:
            app.tell(explained(error), problem=True)
        app.call_later(app.prompt.hide_download)
    await watch.post_due_bills()
    await app.voice.open(app.assistant)
