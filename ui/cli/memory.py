"""Commands that look into memory, and look after it."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from assistant.errors import BadInput, NotFound
from assistant.limits import MAX_TURN_CHARS
from assistant.memory.records import Kind
from assistant.text import counted, one_line
from ui.cli.common import AsJson, open_assistant, open_session, print_json, print_table
from ui.moments import read_moment

if TYPE_CHECKING:
    from assistant.conversation.assistant import Assistant
    from assistant.memory.explaining import Reason
    from assistant.memory.records import Memory, Source
    from assistant.store.session import Session

app = typer.Typer()
memory = typer.Typer(help="List, search, import and erase what Quipu remembers.")
app.add_typer(memory, name="memory")


OfKind = Annotated[Kind | None, typer.Option("--kind", help="Only episodes, facts or rules.")]
Limit = Annotated[int, typer.Option(min=1, max=1_000, metavar="N", help="The most to print.")]
AsOf = Annotated[str | None, typer.Option(metavar="DATE", help="What was true at this date or time.")]
KnownAt = Annotated[
    str | None, typer.Option(metavar="DATE", help="Going by what Quipu had been told at this date or time.")
]
Archived = Annotated[bool, typer.Option("--archived", help="Look among the memories that have gone cold.")]
MemoryId = Annotated[str, typer.Argument(metavar="ID", help="An id, or its first few characters.")]


@memory.command("list")
def list_(
    kind: OfKind = None,
    limit: Limit = 50,
    as_of: AsOf = None,
    known_at: KnownAt = None,
    archived: Archived = False,
    as_json: AsJson = False,
) -> None:
    """List memories, newest first."""
    from assistant.memory.browsing import list_memories

    with open_session() as session:
        then, known = read_moment(as_of, session.settings.zone), read_moment(known_at, session.settings.zone)
        found = session.read(
            lambda view: list_memories(view, kind, limit=limit, as_of=then, known_at=known, archived=archived)
        )
    if as_json:
        print_json([each.to_json() for each in found])
    else:
        _print_or((_row(each) for each in found), "Nothing is remembered there.")


@memory.command()
def search(
    query: Annotated[str, typer.Argument(help="With -, one query a line from standard input.")],
    limit: Limit = 10,
    kind: OfKind = None,
    as_of: AsOf = None,
    known_at: KnownAt = None,
    archived: Archived = False,
    as_json: AsJson = False,
) -> None:
    """Search by meaning, words, people and dates, best first. It changes nothing."""
    from assistant.memory.recall import Scope, search_memories

    with open_assistant() as assistant:
        scope = Scope(
            (kind,) if kind else None,
            read_moment(as_of, assistant.settings.zone),
            read_moment(known_at, assistant.settings.zone),
            archived,
        )
        for words in _queries() if query == "-" else [query]:
            found = search_memories(assistant, words, limit=limit, scope=scope) if words.strip() or query != "-" else []
            if as_json:
                print_json([each.to_json() for each in found])
            else:
                _print_or(
                    ((each.id[:8], f"{each.score:.2f}", each.kind, each.text) for each in found), "Nothing found."
                )


@memory.command()
def history(
    which: Annotated[str, typer.Argument(metavar="ID_OR_WORDS", help="An id, or words such as 'door code'.")],
    as_json: AsJson = False,
) -> None:
    """Show every version of a fact or rule. Each says when it held and who told it."""
    from assistant.memory.explaining import reason_for
    from assistant.memory.history import history as versions_of

    with open_session() as session:
        found = _named(session, which)
        reasons = session.read(
            lambda view: [reason_for(view, each) for named in found for each in versions_of(view, named.id)]
        )
    if as_json:
        print_json([reason.to_json() for reason in reasons])
    for reason in () if as_json else reasons:
        _print_reason(reason, with_earlier=False)


@memory.command()
def conflicts(
    keep: Annotated[str | None, typer.Option(metavar="ID", help="Settle a conflict in favour of this fact.")] = None,
    as_json: AsJson = False,
) -> None:
    """List the facts that sources disagree about, or settle one."""
    from assistant.memory.conflicts import open_conflicts, resolve
    from assistant.memory.rows import full_id

    with open_session() as session:
        if keep:
            session.change(lambda change: resolve(change, full_id(change, keep)))
        found = session.read(open_conflicts)
    if as_json:
        print_json([each.to_json() for each in found])
        return
    for each in found:
        print_table((side.id[:8], _teller(side), side.text) for side in (each.older, each.newer))
        print()
    print("Settle one with `quipu memory conflicts --keep ID`." if found else "No open conflicts.")


@memory.command()
def forget(
    which: Annotated[str | None, typer.Argument(metavar="ID_OR_WORDS", help="An id, or words it holds.")] = None,
    everything: Annotated[bool, typer.Option("--all", help="All of your private memories and turns.")] = False,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Go ahead though it is more than one.")] = False,
) -> None:
    """Erase a memory, or some words, for good.

    A memory's history goes with it, and whatever was derived from it. Words are erased wherever they are.
    """
    from assistant.memory import forgetting

    if everything == bool(which):
        raise BadInput("Say what to forget: an id, some words, or --all.")
    with open_assistant() as assistant:
        if which:
            print(_forget(assistant, which, yes=yes))
        elif not yes:
            raise BadInput(f"That would erase {forgetting.EVERYTHING} for good. Add --yes to go ahead.")
        else:
            erased = counted(assistant.change(forgetting.erase_everything), "memory", "memories")
            print(f"Erased {erased}. {assistant.read(forgetting.what_remains)}".strip())


@memory.command()
def restore(memory_id: MemoryId) -> None:
    """Bring an archived memory back into recall."""
    from assistant.memory import upkeep
    from assistant.memory.rows import full_id

    with open_assistant() as assistant:
        assistant.change(lambda change: upkeep.restore(change, full_id(change, memory_id)))
    print("Restored.")


@memory.command()
def stats(as_json: AsJson = False) -> None:
    """Count what each store holds."""
    from assistant.memory.browsing import counts
    from assistant.memory.reindexing import waiting

    with open_session() as session:
        name = session.embedder.name
        found = session.read(lambda view: {**counts(view), "embedder": name, "to_reindex": waiting(view, name)})
    if as_json:
        print_json(found)
    else:
        print_table((name.replace("_", " "), value) for name, value in found.items())


@memory.command("import")
def import_(
    file: Annotated[Path, typer.Argument(help='JSON Lines of {"text", "at", "ref"}, or notes in text or Markdown.')],
    shared: Annotated[bool, typer.Option("--shared", help="Let the household see them.")] = False,
    as_json: AsJson = False,
) -> None:
    """Import episodes or notes. Lines that are already there are skipped."""
    from assistant.memory.importing import import_file

    with open_assistant() as assistant:
        done = import_file(assistant, file, shared=shared)
    if as_json:
        print_json(vars(done))
        return
    facts = f" and {counted(done.facts, 'fact')}" if done.facts else ""
    skipped = f" {done.skipped:,} already there." if done.skipped else ""
    disputed = f" {counted(done.conflicts, 'conflict')}: see `quipu memory conflicts`." if done.conflicts else ""
    print(f"Imported {counted(done.episodes, 'episode')}{facts}.{skipped}{disputed}")


@memory.command()
def consolidate(as_json: AsJson = False) -> None:
    """Distil facts and habits, and archive what has gone cold."""
    from assistant.conversation.llm.distilling import model_distiller
    from assistant.memory import consolidation

    with open_assistant() as assistant:
        done = consolidation.consolidate(assistant, distiller=model_distiller(assistant))
    if as_json:
        print_json(done.to_json())
        return
    print(
        f"Read {counted(done.turns, 'turn')} and {counted(done.episodes, 'episode')}. "
        f"Learned {counted(done.facts, 'fact')} and {counted(done.habits, 'habit')}. "
        f"Archived {counted(done.archived, 'memory', 'memories')}; {counted(done.expired, 'turn')} expired."
    )


@memory.command()
def reindex() -> None:
    """Give every memory a vector from the chosen embedder. If it is cut short, run it again."""
    from assistant.memory import reindexing

    def progress(done: int) -> None:
        print(f"{done:,} so far", end="\r", file=sys.stderr)

    with open_assistant() as assistant:
        moved = reindexing.reindex(assistant, progress=progress if sys.stderr.isatty() else None)
        print(f"Moved {counted(moved, 'memory', 'memories')} to {assistant.embedder.name}.")


@app.command()
def why(
    some_id: Annotated[str, typer.Argument(metavar="ID", help="Of an entry, a memory or a turn.")],
    as_json: AsJson = False,
) -> None:
    """Show the rules and facts behind an entry or answer. Each has the words that taught it, and what it replaced."""
    from assistant.conversation.replies.wording import read_back
    from assistant.memory.explaining import explain

    with open_session() as session:
        entry, reasons = session.read(lambda view: explain(view, some_id))
    if as_json:
        print_json({"entry": entry and entry.to_json(), "memories": [reason.to_json() for reason in reasons]})
        return
    if entry:
        print(one_line(read_back(entry, session.today())))
        print("It was shaped by:" if reasons else "No rule or fact that is still remembered shaped it.")
    for reason in reasons:
        _print_reason(reason, with_earlier=True)


def _queries() -> Iterator[str]:
    """A query longer than a turn is cut to one, so that each line in still gives one line out."""
    for line in sys.stdin.buffer:
        yield one_line(line[: 4 * MAX_TURN_CHARS].decode(errors="replace")[:MAX_TURN_CHARS])


def _named(session: Session, which: str) -> list[Memory]:
    from assistant.memory.finding import memories_about
    from assistant.memory.rows import full_id, memory_with_id

    with suppress(NotFound):
        return [session.read(lambda view: memory_with_id(view, full_id(view, which)))]
    found = session.read(lambda view: memories_about(view, one_line(which)[:MAX_TURN_CHARS]))
    if not found:
        raise NotFound("No memory has that id, or those words.")
    return [each for each in found if each.topic not in ("entry", "habit", "insight")] or found


def _forget(assistant: Assistant, which: str, *, yes: bool) -> str:
    from assistant.memory import forgetting, sweep
    from assistant.memory.rows import full_id
    from assistant.store.free_text import MEMORIES

    try:
        words, found = "", _named(assistant, assistant.read(lambda view: full_id(view, which)))
    except NotFound:
        words, found = one_line(which)[:MAX_TURN_CHARS], []
        with suppress(NotFound):
            found = _named(assistant, which)
    mentions = assistant.read(lambda view: forgetting.mentions_of(view, words))
    if not (found or mentions):
        raise NotFound("Nothing has that id, or those words.")
    ids, others = [each.id for each in found], [each for each in mentions if each.place is not MEMORIES]
    if yes:
        erased = assistant.change(lambda change: forgetting.erase_mentions(change, words, ids))
    elif len(ids) == 1:
        erased, others = assistant.change(lambda change: forgetting.erase(change, ids)), []
    else:
        what = counted(len(ids), "memory", "memories") if ids else sweep.tally(mentions)
        raise BadInput(f"That would erase {what} for good. Add --yes to go ahead.")
    also = f", and the words from {sweep.tally(others)}" if others else ""
    remains = assistant.read(lambda view: forgetting.what_remains(view, words))
    return f"Erased {counted(erased, 'memory', 'memories')}{also}. {remains}".strip()


def _print_or(rows: Iterable[tuple[str, ...]], otherwise: str) -> None:
    if listed := list(rows):
        print_table(listed)
    else:
        print(otherwise)


def _row(each: Memory) -> tuple[str, ...]:
    return each.id[:8], f"{each.learned_at:%Y-%m-%d}", each.kind, "shared" if each.shared else "", each.text


def _teller(told: Memory | Source) -> str:
    return told.source if told.source != "user" else "you" if told.told_by == "me" else told.told_by


def _held(version: Memory) -> str:
    if not version.valid_to:
        return f"since {version.valid_from:%Y-%m-%d}"
    if version.valid_to == version.valid_from:
        return f"told {version.learned_at:%Y-%m-%d}, {version.state}"
    return f"{version.valid_from:%Y-%m-%d} to {version.valid_to:%Y-%m-%d}, {version.state}"


def _print_reason(reason: Reason, *, with_earlier: bool) -> None:
    version = reason.memory
    print(f"{version.id[:8]}  {version.text}  ({_held(version)}; confidence {version.confidence:.2f})")
    for source in reason.sources:
        where = f" ({source.ref})" if source.ref else ""
        print(" ", one_line(f"{source.said_at:%Y-%m-%d}, from {_teller(source)}{where}: “{source.quote}”"))
    for older in reversed(reason.earlier) if with_earlier else ():
        print(f"  replaced {older.id[:8]}  {older.text}  ({_held(older)})")
