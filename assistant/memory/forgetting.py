"""Erasing for good: a memory, its history, what was derived from it, and every other copy of its words."""

import json
import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from functools import partial

from assistant.errors import BadInput
from assistant.ledger.people import Roster
from assistant.ledger.removing import remove_person
from assistant.ledger.searching import joined, like
from assistant.memory import rows, sweep
from assistant.memory.facts.statements import subject_of, value_of, without_asides
from assistant.memory.facts.terms import keywords, meanings
from assistant.memory.finding import candidates
from assistant.memory.history import history, replaced_by
from assistant.memory.records import USER, Memory
from assistant.memory.sweep import Mention, Test, Trace, giving_away
from assistant.settings import Settings
from assistant.store import search
from assistant.store.change import Change, View
from assistant.store.copies import left_behind
from assistant.store.database import placeholders
from assistant.store.free_text import ENTRIES, FREE_TEXT, MEMORIES, QUOTES, REQUESTS, TURNS
from assistant.text import fold, listed

EVERYTHING = "all your private memories, conversations, reminders, budgets, statements and ways to be paid"

_BATCH = 500
_PRIVATE_TABLES = (
    "turns",
    "checkpoints",
    "inbox_rows",
    "reminders",
    "budgets",
    "pay_methods",
    "heard_people",
    "person_names",
    "people",
)
_LONGEST_SECRET = 4  # Words.


def reach(view: View, memory_ids: Collection[str]) -> list[Memory]:
    """All that erasing these would take: their other versions, what they were drawn from, what was drawn from them."""
    doomed = {version.id: version for memory_id in memory_ids for version in history(view, memory_id)}
    for episode in list(doomed.values()):
        if entry_ids := _entry_versions(view, episode.owner, episode.entry_id):
            doomed |= {
                each.id: each for each in rows.select(view, f"entry_id IN ({placeholders(entry_ids)})", *entry_ids)
            }
    derived = _derived(view, list(doomed))
    return list((doomed | _origins(view, list(doomed.values())) | derived).values())


def erase(change: Change, memory_ids: Collection[str]) -> int:
    """Returns how many rows went. Raises NotFound for an id that is not the speaker's or their household's."""
    doomed = reach(change, memory_ids)
    _erase(change, doomed, _take_words(change, doomed))
    return len(doomed)


def retract(change: Change, memory: Memory) -> list[Memory]:
    """Erase just this version. Returns those that it had replaced, which are current again."""
    if not (earlier := replaced_by(change, memory)) and not memory.replaced_by:
        erase(change, [memory.id])
        return []
    for each in earlier:
        rows.reopen(change, each)
    _erase(change, [memory], set())  # Its traces would give the other versions away too.
    return earlier


def mentions_of(view: View, words: str) -> list[Mention]:
    """The rows of any table that hold all of the words."""
    if not keywords(words):
        return []
    found = sweep.find(view, _holding(words), [place for place in FREE_TEXT if place is not QUOTES])
    # An entry is found by its description, and "my birthday" is not every memory of a birthday.
    episodes = set(
        view.tx.column("SELECT id FROM memories WHERE owner IN (?, ?) AND topic = 'entry'", *view.speaker.owners)
    )
    mine = "my" in fold(words).split()
    return [each for each in found if each.place is not MEMORIES or not (mine or each.key["id"] in episodes)]


def erase_mentions(change: Change, words: str, memory_ids: Collection[str] = ()) -> int:
    """Erase the words wherever they are, and these memories too. The money stays. Returns how many memories went."""
    found, ids = mentions_of(change, words), set(memory_ids)
    ids |= {each.key["id"] for each in found if each.place is MEMORIES}
    for each in found:
        if each.place is ENTRIES:
            versions = _entry_versions(change, each.key["owner"], each.key["entry_id"])
            ids |= {memory.id for memory in rows.select(change, f"entry_id IN ({placeholders(versions)})", *versions)}
    doomed = reach(change, ids)
    traces = _take_words(change, doomed) | ({frozenset(keywords(words))} - {frozenset()})
    sweep.wipe(change, [each for each in found if each.place is not MEMORIES], _holding(words))
    _erase(change, doomed, traces)
    if Roster(change).find(words):
        with suppress(BadInput):  # `what_remains` will say so.
            remove_person(change, words)
    return len(doomed)


def what_remains(view: View, words: str = "") -> str:
    """After an erasure, sentences that say where these words still are, and any database that was out of reach."""
    said = []
    if keywords(words):
        if kept := [each for each in mentions_of(view, words) if not each.place.is_copy]:
            said.append(f"The words are also in {sweep.tally(kept)}: ask again to erase those.")
        if named := sweep.names_holding(view, _holding(words)):
            said.append(f"It is still the name of {listed(named)} in the ledger.")
    if older := left_behind(view.settings):
        said.append(f"An older copy may remain in {listed(older)}, which you can delete.")
    return " ".join(said)


def _holding(words: str) -> Test:
    return giving_away([frozenset(keywords(words))])


def _take_words(change: Change, doomed: Sequence[Memory]) -> set[Trace]:
    """Blanks the entries that they tell of. Returns what would give those or these away."""
    return {trace for memory in doomed for trace in _traces(memory) | _blank_entry(change, memory)}


def erase_everything(change: Change) -> int:
    """All that is the speaker's alone, but for entries and the bills that post them. The household's memories stay."""
    doomed = rows.select(change, "owner = ?", change.speaker.id)
    _erase(change, doomed, set())
    change.afterwards(partial(_purge_logs, change.settings, bool))
    for table in _PRIVATE_TABLES:
        change.tx.run(f"DELETE FROM {table} WHERE owner = ?", change.speaker.id)
    erase_words(change)
    change.log(change.speaker.id, "memory.emptied")
    return len(doomed)


def _erase(change: Change, doomed: Sequence[Memory], traces: set[Trace]) -> None:
    for start in range(0, len(doomed), _BATCH):
        batch = doomed[start : start + _BATCH]
        _blank_linked_turns(change, batch)
        erase_words(change, [memory.id for memory in batch])
        _delete(change, batch)
    _remove_strangers(change, doomed)
    # An agent may take back its own words, but not the user's.
    copies = [place for place in FREE_TEXT if place.is_copy] if change.source == USER else [QUOTES]
    test = giving_away(traces)
    sweep.wipe(change, sweep.find(change, test, copies), test)
    change.tx.run("UPDATE memory_checkpoints SET proposals = NULL WHERE owner = ?", change.speaker.id)
    change.afterwards(partial(_purge_logs, change.settings, test))
    change.afterwards(change.tx.scrub)


def _remove_strangers(change: Change, doomed: Sequence[Memory]) -> None:
    """Those whom nothing shared names, and whom the speaker knew of only through these memories."""
    roster, erased = Roster(change), fold(" ".join(f"{memory.text} {memory.detail}" for memory in doomed))
    for person in roster.others():
        names = (person.name, *person.nicknames)
        if roster.is_private(person.name) and any(fold(name) in erased for name in names):
            named, values = joined("OR", [like("LOWER(text)", name.lower()) for name in names])
            if not rows.select(change, named, *values, limit=1):
                remove_person(change, person.name)


def _traces(memory: Memory) -> set[Trace]:
    named, said = memory.about or subject_of(memory.text), without_asides(memory.words)
    subject = frozenset(keywords(named))
    value = frozenset(keywords(value_of(said))) - subject
    traces = {frozenset(keywords(said))}
    if memory.kind == "semantic":
        traces |= {value | {word} for word in subject if value}
        if len(subject) > 1:
            traces.add(subject)
        # A code or a password gives itself away even with no word of what it opens.
        secret = "~code" in meanings(memory.text) and len(value) <= _LONGEST_SECRET
        traces |= {frozenset({word}) for word in value if re.search(r"\d", word) and len(word) > (2 if secret else 4)}
        traces |= {value} if secret else set()
    return traces - {frozenset()}


def _origins(view: View, doomed: Sequence[Memory]) -> dict[str, Memory]:
    """The notes and remarks that these facts were drawn from, or that repeat them. An entry is not one."""
    found: dict[str, Memory] = {}
    for fact in doomed:
        if fact.topic in ("fact", "label"):
            origins = rows.by_ids(
                view, [source.origin_id for source in rows.sources_of(view, fact) if source.origin_id]
            )
            repeats = giving_away({frozenset(keywords(fact.text))} - {frozenset()})
            echoes = [each for each in candidates(view, fact.text, "episodic") if repeats(each.text)]
            found |= {
                each.id: each
                for each in (*origins, *echoes)
                if each.topic != "entry" and (fact.shared or not each.shared)
            }
    return found


def _derived(view: View, origin_ids: Sequence[str]) -> dict[str, Memory]:
    found: dict[str, Memory] = {}
    for start in range(0, len(origin_ids), _BATCH):
        batch = origin_ids[start : start + _BATCH]
        drawn = f"""SELECT DISTINCT memory_id FROM memory_sources
                    WHERE owner IN (?, ?) AND origin_id IN ({placeholders(batch)})"""
        for memory_id in view.tx.column(drawn, *view.speaker.owners, *batch):
            found |= {version.id: version for version in history(view, memory_id)}
    return found


def _blank_linked_turns(change: Change, doomed: Sequence[Memory]) -> None:
    """The turns that told or used them. For the household's memories that includes other members' turns."""
    blank = (
        f"UPDATE turns SET {TURNS.blank}" if change.source == USER else "UPDATE turns SET reply = '', question = NULL"
    )
    members = change.tx.column("SELECT user_id FROM members WHERE owner = ?", change.speaker.ledger)
    for user_id in members:
        ids = [memory.id for memory in doomed if memory.shared or user_id == change.speaker.id]
        linked = f"FROM turn_memories WHERE owner = ? AND memory_id IN ({placeholders(ids)})"
        change.tx.run(f"{blank} WHERE owner = ? AND id IN (SELECT turn_id {linked} AND used)", user_id, user_id, *ids)
        change.tx.run(f"DELETE {linked}", user_id, *ids)


def _entry_versions(view: View, owner: str, entry_id: str | None) -> list[str]:
    """The ids of the entry, its corrected versions, its refunds, and the reversals of any of them."""
    if not entry_id:
        return []
    found = "SELECT id FROM entries WHERE owner = ? AND"
    first = "SELECT coalesce(first_version, id) FROM entries WHERE owner = ? AND id = ?"
    line = view.tx.value(first, owner, entry_id)
    ids = view.tx.column(f"{found} (id = ? OR first_version = ? OR refund_of = ?)", owner, line, line, line)
    return ids + view.tx.column(f"{found} reverses IN ({placeholders(ids)})", owner, *ids)


def _blank_entry(change: Change, episode: Memory) -> set[Trace]:
    """An entry's episode takes the description with it, whose traces are returned. The money stays."""
    if not (ids := _entry_versions(change, episode.owner, episode.entry_id)):
        return set()
    those = f"WHERE owner = ? AND entry_id IN ({placeholders(ids)})"
    descriptions = change.tx.column(f"SELECT description FROM entry_words {those}", episode.owner, *ids)
    change.tx.run(f"UPDATE entry_words SET {ENTRIES.blank} {those}", episode.owner, *ids)
    return {frozenset(keywords(description)) for description in descriptions} - {frozenset()}


def _delete(change: Change, doomed: Sequence[Memory]) -> None:
    spots, ids = [], [memory.id for memory in doomed]
    for memory in doomed:
        gone = "DELETE FROM memories WHERE owner = ? AND id = ? RETURNING owner, kind, place, terms"
        spots += change.tx.rows(gone, memory.owner, memory.id)
        change.log(memory.owner, "memory.erased", memory.id)
    search.remove_from_search(change.tx, spots)
    change.tx.run(
        f"""DELETE FROM memory_conflicts
            WHERE owner IN (?, ?) AND (older_id IN ({placeholders(ids)}) OR newer_id IN ({placeholders(ids)}))""",
        *change.speaker.owners,
        *ids,
        *ids,
    )


def _purge_logs(settings: Settings, tells: Test) -> None:
    """The log holds words only if it was asked to, but that may have been on another day."""
    for path in settings.home.glob(f"{settings.log_file.name}*"):
        with suppress(OSError):
            lines = path.read_text(encoding="utf-8", errors="replace").splitlines(keepends=True)
            kept = [line for line in lines if not tells(_unescaped(line))]
            if kept != lines:
                path.write_text("".join(kept), encoding="utf-8")


def _unescaped(line: str) -> str:
    try:
        return str(json.loads(line))
    except ValueError:
        return line


def erase_words(change: Change, memory_ids: Collection[str] | None = None) -> None:
    """These memories are being erased, or with None all of them: agents' requests about them keep only an outcome."""
    owner, gone = change.speaker.id, set(memory_ids or ())
    requests = change.tx.rows("SELECT id, memory_id, subject_id FROM approvals WHERE owner = ?", owner)
    change.tx.many(
        f"UPDATE approvals SET {REQUESTS.blank} WHERE owner = ? AND id = ?",
        [(owner, key) for key, *about in requests if memory_ids is None or gone.intersection(about)],
    )
