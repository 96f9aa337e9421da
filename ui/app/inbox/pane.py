"""The Inbox screen: one key decides a row, and one accepts all the sure ones."""

import asyncio
from collections.abc import Callable
from datetime import date
from typing import ClassVar

from rich.text import Text
from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.widgets import DataTable, Static

from assistant.conversation import reviewing
from assistant.conversation.assistant import Assistant
from assistant.conversation.suggestions import review
from assistant.inbox.deciding import Decided
from assistant.inbox.rows import waiting_count
from assistant.inbox.suggesting import Suggestion
from assistant.money import show
from assistant.text import counted, one_line, sentence
from ui.app.background import in_thread, task
from ui.app.inbox import forms, receipts
from ui.app.pane import Pane
from ui.app.wording import lines, muted, text, when

_SHOWN = 200  # The oldest. More come up as these are cleared.
_EMPTY = "Nothing is waiting.\nPress i to import a statement, or r to read a receipt, or paste some lines."
_TONES = {"unsure": "warning", "shared": "success", "payment": "secondary", "refund": "secondary"}


class InboxPane(Pane):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("a", "accept_sure", "All sure"),
        Binding("s", "share", "Shared"),
        Binding("w", "share(False, True)", "With…"),
        Binding("m", "mine", "Mine"),
        Binding("p", "payment", "Payment"),
        Binding("x", "skip", "Skip"),
        Binding("u", "undo", "Undo"),
        Binding("S", "share(True)", show=False),
        Binding("M", "mine(True)", show=False),
        Binding("X", "skip(True)", show=False),
        Binding("i", "import", "Import", show=False),
        Binding("r", "receipt", "Receipt", show=False),
        Binding("j", "move(1)", show=False),
        Binding("k", "move(-1)", show=False),
    ]

    def __init__(self, assistant: Assistant, name: str) -> None:
        super().__init__(assistant, name)
        self._table = DataTable[Text](cursor_type="row", cursor_foreground_priority="renderable")
        self._suggestions: list[Suggestion] = []
        self._today = date.min
        self._sharers: tuple[str, ...] = ()  # As last chosen.
        self._one_at_a_time = asyncio.Lock()  # So that each key of a quick run meets the row after the last.

    def compose(self) -> ComposeResult:
        with Vertical(id="rows", classes="panel"):
            yield self._table
            yield Static(_EMPTY, classes="empty")
        yield Static(id="row", classes="panel")

    def enter(self) -> None:
        self._table.focus()

    @task()
    async def reload(self) -> None:
        async with self._one_at_a_time:
            await self._load()

    async def _load(self) -> None:
        before, place = self._selected, self._table.cursor_row
        self._suggestions, count, self._today = await self.read(
            lambda view: (review(view, _SHOWN), waiting_count(view), view.today)
        )
        ids = [each.row.id for each in self._suggestions]
        self._draw(ids.index(before.row.id) if before and before.row.id in ids else place)
        unsure = sum(not each.sure for each in self._suggestions)
        tally = f"the first {_SHOWN} of {count:,}" if count > _SHOWN else f"{counted(count, 'row')} · {unsure} unsure"
        self.query_one("#rows").border_subtitle = tally if count else None

    def on_resize(self, _: events.Resize) -> None:
        self._draw(self._table.cursor_row)

    def _draw(self, place: int) -> None:
        table, top = self._table, self._table.scroll_y
        amounts = [_amount(each) for each in self._suggestions]
        days = [when(each.row.day, self._today) for each in self._suggestions]
        day, amount = max(map(len, [*days, "Date"])), max(map(len, [*amounts, "Amount"]))
        room = max(self.size.width - day - amount - 11, 20)
        table.clear(columns=True)
        for label, width in {"Date": day, "What": room * 2 // 5, "Amount": amount, "Suggestion": room * 3 // 5}.items():
            table.add_column(Text(label, justify="right" if label == "Amount" else "left"), width=width)
        for each, when_it_was, figure in zip(self._suggestions, days, amounts, strict=True):
            colour = self.app.theme_variables[_TONES[each.word]].removeprefix("ansi_") if each.word in _TONES else ""
            advice = Text.assemble((f"{each.word:9}", colour), one_line(each.reason), overflow="ellipsis", no_wrap=True)
            what = Text(one_line(each.row.description), overflow="ellipsis", no_wrap=True)
            table.add_row(Text(when_it_was), what, Text(figure, justify="right"), advice)
        self.set_class(not self._suggestions, "nothing")
        table.call_after_refresh(table.scroll_to, y=top, animate=False)
        table.move_cursor(row=min(place, len(self._suggestions) - 1), scroll=False)
        self._show_selected()

    @property
    def _selected(self) -> Suggestion | None:
        place = self._table.cursor_row
        return self._suggestions[place] if 0 <= place < len(self._suggestions) else None

    @on(DataTable.RowHighlighted)
    def _show_selected(self) -> None:
        if each := self._selected:
            detail = self.query_one("#row", Static)
            detail.border_title = text(each.row.description)
            detail.border_subtitle = "a capital S, M or X teaches no rule"
            advice = f"Enter: {each.decision} ({each.reason})" if each.decision else sentence(each.reason)
            detail.update(lines(muted(each.row.words), text(advice)))

    def action_move(self, step: int) -> None:
        self._table.move_cursor(row=max(self._table.cursor_row + step, 0))

    async def _carry_out(self, work: Callable[[], Decided]) -> Decided:
        try:
            return await in_thread(work)
        finally:
            await self._load()

    @task()
    async def action_accept_sure(self) -> None:
        async with self._one_at_a_time:
            self.notify(reviewing.summary(await self._carry_out(lambda: reviewing.accept_sure(self.assistant))))

    @on(DataTable.RowSelected)
    def _enter(self) -> None:
        self._accept()

    @task()
    async def _accept(self) -> None:
        async with self._one_at_a_time:
            if each := self._selected:
                await self._carry_out(lambda: reviewing.accept(self.assistant, [each]))

    @task()
    async def action_share(self, once: bool = False, choosing: bool = False) -> None:
        async with self._one_at_a_time:
            if not (each := self._selected):
                return
            usual = () if choosing else self._sharers or await self.read(reviewing.usual_sharers)
            if people := usual or await forms.sharers(self, each.row.description):
                await self._carry_out(lambda: reviewing.split(self.assistant, [each], people, once=once))
                self._sharers = self._sharers if choosing else people

    @task()
    async def action_mine(self, once: bool = False) -> None:
        async with self._one_at_a_time:
            if each := self._selected:
                await self._carry_out(lambda: reviewing.split(self.assistant, [each], (), once=once))

    @task()
    async def action_payment(self) -> None:
        async with self._one_at_a_time:
            if (each := self._selected) and (person := await forms.other_party(self, each.row)):
                await self._carry_out(lambda: reviewing.pay(self.assistant, [each], person))

    @task()
    async def action_skip(self, once: bool = False) -> None:
        async with self._one_at_a_time:
            if each := self._selected:
                await self._carry_out(lambda: reviewing.skip(self.assistant, [each], once=once))

    @task()
    async def action_undo(self) -> None:
        async with self._one_at_a_time:
            self.notify(await in_thread(lambda: reviewing.undo(self.assistant)))
            await self._load()

    def action_import(self) -> None:
        forms.import_statement(self)

    def action_receipt(self) -> None:
        receipts.read_receipt(self)

    def on_paste(self, event: events.Paste) -> None:
        event.stop()
        self._take_lines(event.text)

    @task()
    async def _take_lines(self, pasted: str) -> None:
        if not await forms.take_lines(self, pasted):
            self.notify("Those are not a statement's lines, with some words and an amount in each.", severity="warning")


def _amount(each: Suggestion) -> str:
    return ("+" if each.row.amount_minor < 0 else "") + show(abs(each.row.amount_minor), each.row.currency)
