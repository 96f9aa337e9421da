"""The Memory screen."""

import asyncio
from dataclasses import replace
from datetime import datetime, time
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.widgets import Input, OptionList, Static, Tab, Tabs

from assistant.conversation.assistant import Assistant
from assistant.errors import NotFound
from assistant.memory import conflicts, forgetting, upkeep
from assistant.memory.browsing import counts
from assistant.memory.records import Conflict, Memory
from assistant.store.change import View
from assistant.text import counted
from ui.app.background import in_thread, task
from ui.app.days import days_from
from ui.app.dialogs import Confirm, Field, Form, Pick
from ui.app.memory import stores
from ui.app.memory.stores import STORES, Item, Wanted
from ui.app.pane import TYPING_PAUSE_S, Pane, SearchLine
from ui.app.wording import lines, muted, text


class MemoryPane(Pane):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left,h", "store(-1)", "Store", key_display="←→"),
        Binding("right,l", "store(1)", show=False),
        Binding("slash", "search", show=False),
        Binding("d", "as_of", "As of"),
        Binding("a", "archive", "Archived"),
        Binding("f,delete", "forget", "Forget"),
        Binding("r", "resolve", "Resolve"),
        Binding("r", "restore", "Restore"),
    ]

    def __init__(self, assistant: Assistant, name: str) -> None:
        super().__init__(assistant, name)
        self._tabs = Tabs(*(Tab(title, id=store) for store, title in STORES.items()))
        self._tabs.can_focus = False
        self._list, self._details = OptionList(compact=True), Static()
        self._search = SearchLine("Search", then=self._list)
        self._wanted = Wanted()
        self._items: list[Item] = []

    def compose(self) -> ComposeResult:
        yield self._tabs
        with Horizontal():
            yield Vertical(self._search, self._list, Static(classes="empty"), id="memories", classes="panel")
            yield VerticalScroll(self._details, id="details", classes="panel")

    def enter(self) -> None:
        self._list.focus()

    @property
    def _selected(self) -> Item | None:
        place = self._list.highlighted
        return self._items[place] if place is not None and place < len(self._items) else None

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        item = self._selected
        return {
            "forget": isinstance(item, Memory),
            "restore": isinstance(item, Memory) and item.archived,
            "resolve": isinstance(item, Conflict),
        }.get(action, True)

    def reload(self) -> None:
        self._load(self._wanted)

    def _want(self, wanted: Wanted, after_s: float = 0) -> None:
        if wanted != self._wanted:
            self._wanted, self._list.highlighted = wanted, None
            self._load(wanted, after_s)

    @task(latest_only=True)
    async def _load(self, wanted: Wanted, after_s: float = 0) -> None:
        await asyncio.sleep(after_s)
        found, totals = await in_thread(lambda: (stores.items(self.assistant, wanted), self.assistant.read(counts)))
        ids, chosen, place = [item.id for item in found], self._selected, self._list.highlighted or 0
        self._items = found
        self._list.set_options(text(stores.headline(item)) for item in found)
        if found:
            self._list.highlighted = ids.index(chosen.id) if chosen and chosen.id in ids else min(place, len(ids) - 1)
        for tab in self._tabs.query(Tab):
            total = totals[tab.id or ""]
            tab.label = STORES[tab.id or ""] + (f" {total:,}" if total else "")
        self._label(wanted)
        self._show_selected()

    def _label(self, wanted: Wanted) -> None:
        narrowed = ["Archived"] * wanted.archived + ([f"As of {wanted.as_of:%Y-%m-%d}"] if wanted.as_of else [])
        panel, full = self.query_one("#memories"), len(self._items) == stores.MOST_LISTED
        panel.border_title = " · ".join(narrowed) or None
        panel.border_subtitle = f"the latest {stores.MOST_LISTED}; search for more" if full else None
        self.set_class(not self._items, "nothing")
        self.query_one(".empty", Static).update("Nothing." if narrowed or wanted.words else stores.EMPTY[wanted.store])

    @on(OptionList.OptionHighlighted)
    def _show_selected(self) -> None:
        self.refresh_bindings()
        self._load_details(self._selected)

    @task(latest_only=True)
    async def _load_details(self, item: Item | None) -> None:
        try:
            self._details.update(await self.read(lambda view: stores.details(view, item)) if item else "")
        except NotFound:  # Erased since it was listed.
            self._details.update("")

    @on(Tabs.TabActivated)
    def _store_chosen(self, event: Tabs.TabActivated) -> None:
        self._want(replace(self._wanted, store=event.tab.id or ""))

    @on(Input.Changed)
    def _typed(self, event: Input.Changed) -> None:
        self._want(replace(self._wanted, words=event.value.strip()), TYPING_PAUSE_S)

    @on(OptionList.OptionSelected)
    def _entered(self) -> None:
        self.action_resolve()
        self.action_restore()

    def action_store(self, step: int) -> None:
        names = list(STORES)
        self._tabs.active = names[(names.index(self._tabs.active) + step) % len(names)]

    def action_conflicts(self) -> None:
        self._tabs.active = "conflicts"

    def action_search(self) -> None:
        self._search.focus()

    def action_archive(self) -> None:
        self._want(replace(self._wanted, archived=not self._wanted.archived))

    def action_as_of(self) -> None:
        def end_of(typed: str, view: View) -> datetime:
            return datetime.combine(days_from(typed, view)[1], time.max, view.at.tzinfo)

        async def submit(typed: dict[str, str]) -> None:
            moment = await self.read(lambda view: end_of(typed["day"], view)) if typed["day"] else None
            self._want(replace(self._wanted, as_of=moment))

        field = Field("day", "Date", hint="March 3rd, 2026-03-03 or last year")
        self.app.push_screen(Form("Memory as of a date", [field], "Show", submit, "Leave it empty for today."))

    @task(latest_only=True)
    async def action_forget(self) -> None:
        if not isinstance(memory := self._selected, Memory):
            return
        others = len(await self.read(lambda view: forgetting.reach(view, [memory.id]))) - 1
        warning = [f"“{memory.text}”", "It is erased from everywhere, and cannot be brought back."]
        warning += [f"{counted(others, 'related memory goes', 'related memories go')} with it."] * (others > 0)
        warning += ["Its entry keeps the money and loses the description."] * bool(memory.entry_id)
        if await self.app.push_screen_wait(Confirm("Forget this for good?", "\n\n".join(warning), "Forget")):
            await self.write(lambda change: forgetting.erase(change, [memory.id]))

    @task(latest_only=True)
    async def action_resolve(self) -> None:
        if not isinstance(conflict := self._selected, Conflict):
            return
        sides = conflict.older, conflict.newer
        options = [lines(text(side.text), muted(f"from {stores.teller(side)}")) for side in sides]
        place = await self.app.push_screen_wait(Pick("Which is right?", options, note="The other becomes history."))
        if place is not None:
            await self.write(lambda change: conflicts.resolve(change, sides[place].id))

    @task()
    async def action_restore(self) -> None:
        if isinstance(memory := self._selected, Memory) and memory.archived:
            await self.write(lambda change: upkeep.restore(change, memory.id))
            self.notify("Restored: it can be recalled again.")
