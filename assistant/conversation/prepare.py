"""The first half of a turn: embed, recall and understand. It changes nothing."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import date, datetime
from functools import partial

from assistant.commands import Command
from assistant.commands.context import Context, Hearing
from assistant.commands.dialogue import Ask, Decline
from assistant.conversation.context import RECENT_ENTRIES, gather, past_entry
from assistant.conversation.results import Prepared, timed
from assistant.english.dates import period_in
from assistant.english.lexicon import wordlist
from assistant.errors import BadInput
from assistant.language.understanding import understand
from assistant.ledger.entries import NOT_REVERSED, select_entries
from assistant.ledger.searching import joined, like
from assistant.limits import MAX_TURN_CHARS
from assistant.memory.recall import recall
from assistant.store.change import View
from assistant.store.session import Session
from assistant.store.vectors import Vectors
from assistant.text import fold, one_line, stems

_MOST_WORDS = 8


def prepare_words(
    session: Session, words: str, *, user: str | None, at: datetime | None, channel: str, hearing: Hearing | None
) -> Prepared:
    words, vectors, timings = _checked(words), Vectors(session.embedder), dict[str, float]()
    with timed(timings, "embed"):
        vectors.prepare([words])
    look = partial(_understand, words=words, vectors=vectors, channel=channel, hearing=hearing, timings=timings)
    return session.read(look, user=user, at=at)


def prepare_commands(
    session: Session, commands: Sequence[Command], *, words: str, user: str | None, at: datetime | None, channel: str
) -> Prepared:
    """For commands that are already known, as from a button."""
    look = partial(_unread, words=one_line(words), vectors=Vectors(session.embedder), channel=channel)
    return replace(session.read(look, user=user, at=at), commands=tuple(commands))


def _understand(
    view: View, *, words: str, vectors: Vectors, channel: str, hearing: Hearing | None, timings: dict[str, float]
) -> Prepared:
    with timed(timings, "recall"):
        recalled = tuple(recall(view, words, vectors.of(words), vectors.embedder))
        context = gather(view, channel, recalled, hearing)
    with timed(timings, "understand"):
        context, commands = understood(view, words, context)
    prepared = Prepared(words, view.speaker, view.at, channel, context, recalled, vectors, view.version(), timings)
    return replace(prepared, commands=commands, parsed=commands)


def understood(view: View, words: str, context: Context) -> tuple[Context, tuple[Command, ...]]:
    """Words that seem to be about no recent entry get a second reading, with older entries that they may name."""
    commands = understand(words, context)
    if len(context.entries) >= RECENT_ENTRIES and _may_mean_an_older_entry(commands):
        wider = _with_older_entries(view, context, words)
        if len(wider.entries) > len(context.entries):
            return wider, understand(words, wider)
    return context, commands


def _may_mean_an_older_entry(commands: tuple[Command, ...]) -> bool:
    """Recall brings most of them, but an imported entry has no episode. The search is too slow for every turn."""
    match commands:
        case (Decline() | Ask(kind="refund_of" | "entry"),):
            return True
    return False


def _with_older_entries(view: View, context: Context, words: str) -> Context:
    """Adds the latest that share a word with the turn, within the days that it names if it names any."""
    telling = [word for word in re.findall(r"\w{3,}", fold(words)) if word not in wordlist("grammar")]
    # A word that recent entries have, such as "dinner", would fill the places with more of the same.
    usual = {stem for entry in context.entries for stem in stems(entry.description)}
    period = period_in(words, view.today, view.settings.locale)
    wanted = [stem for stem in stems(" ".join(telling)) if period or stem not in usual][:_MOST_WORDS]
    if not wanted:
        return context
    mentioned, values = joined("OR", [like("w.search_key", f" {stem} ") for stem in wanted])
    days = period or (date.min, date.max)
    found = select_entries(
        view, f"{mentioned} AND e.day BETWEEN ? AND ? AND {NOT_REVERSED}", [*values, *days], limit=RECENT_ENTRIES
    )
    known = {entry.id for entry in context.entries}
    return replace(context, entries=context.entries + tuple(past_entry(e) for e in found if e.id not in known))


def _unread(view: View, *, words: str, vectors: Vectors, channel: str) -> Prepared:
    return Prepared(words, view.speaker, view.at, channel, gather(view, channel), (), vectors, view.version())


def _checked(words: str) -> str:
    if len(words) > MAX_TURN_CHARS:
        raise BadInput(f"That is {len(words):,} characters, and a turn can be at most {MAX_TURN_CHARS:,}.")
    if not (words := one_line(words)):
        raise BadInput("There were no words in that. Try: I paid 60 for dinner with Sam.")
    return words
