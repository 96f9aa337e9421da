"""Writing memories and reading them back, for the three stores that share one table."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime

from assistant.commands.money import ME
from assistant.errors import BadInput, NotFound
from assistant.ledger.people import Roster
from assistant.memory.facts.retelling import to_name
from assistant.memory.facts.terms import index_terms
from assistant.memory.records import Kind, Memory, Source, State
from assistant.store import search
from assistant.store.change import Change, View
from assistant.store.database import Row, ids_starting, is_id, new_id, placeholders

COLUMNS = """id, kind, topic, text, state, replaced_by, confidence, pinned, archived, source, ref, entry_id, surprise,
    uses, valid_from, valid_to, learned_at, recorded_at, owner, place, seq, teller, detail"""
_NAMES = [name.strip() for name in COLUMNS.split(",")]
_MOMENTS = ("valid_from", "valid_to", "learned_at", "recorded_at")
_MANY = 1_000_000


@dataclass(frozen=True, kw_only=True)
class MemoryDraft:
    """A memory to be written. Its times default to when the change's words were said."""

    kind: Kind
    topic: str
    text: str
    shared: bool = False
    detail: str | None = None
    digest: str | None = None
    state: State = "current"
    replaced_by: str | None = None
    confidence: float = 1.0
    pinned: bool = False
    source: str | None = None
    ref: str | None = None
    entry_id: str | None = None
    learned_at: datetime | None = None
    valid_from: datetime | None = None
    valid_to: datetime | None = None
    id: str = field(default_factory=new_id)


@dataclass(frozen=True, kw_only=True)
class Telling:
    """Where a fact or rule came from. The defaults are the change's own source, turn and time."""

    quote: str
    source: str | None = None
    confidence: float = 1.0
    ref: str | None = None
    origin_id: str | None = None
    at: datetime | None = None


def owner_of(view: View, shared: bool) -> str:
    return view.speaker.ledger if shared else view.speaker.id


def day_number(moment: datetime) -> int:
    return (moment.date() - date(1970, 1, 1)).days


def add(change: Change, drafts: Sequence[MemoryDraft]) -> None:
    last: dict[tuple[str, str], int] = {}
    indexed, rows = [], []
    for draft in drafts:
        shelf = owner_of(change, draft.shared), draft.kind
        if shelf not in last:
            last[shelf] = change.tx.value("SELECT max(place) FROM memories WHERE owner = ? AND kind = ?", *shelf) or 0
        last[shelf] += 1
        learned = draft.learned_at or change.at
        terms = index_terms(draft.text, fact=draft.kind != "episodic", transcript=draft.topic == "transcript")
        indexed.append(search.Indexed(*shelf, last[shelf], terms, change.vectors.of(draft.text)))
        rows.append(
            {name: value for name, value in vars(draft).items() if name != "shared"}
            | {"owner": shelf[0], "place": last[shelf], "seq": change.log(shelf[0], "memory.added", draft.id)}
            | {"terms": terms, "archived": False, "uses": 0, "used_day": day_number(change.now)}
            | {"teller": change.speaker.id, "source": draft.source or change.source}
            | {"learned_at": learned, "valid_from": draft.valid_from or learned, "recorded_at": change.now}
        )
    if rows:
        search.add_to_search(change.tx, indexed, change.vectors.embedder)
        insert = f"INSERT INTO memories ({', '.join(rows[0])}) VALUES ({placeholders(rows[0])})"
        change.tx.many(insert, [tuple(row.values()) for row in rows])


def add_source(change: Change, owner: str, memory_id: str, telling: Telling) -> None:
    last = change.tx.value("SELECT max(line) FROM memory_sources WHERE owner = ? AND memory_id = ?", owner, memory_id)
    change.tx.run(
        """INSERT INTO memory_sources
           (owner, memory_id, line, source, teller, quote, ref, origin_id, confidence, said_at)
           VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)""",
        owner,
        memory_id,
        (last or 0) + 1,
        telling.source or change.source,
        change.speaker.id,
        telling.quote,
        telling.ref,
        telling.origin_id or change.turn_id,
        telling.confidence,
        telling.at or change.at,
    )


def close(change: Change, memory: Memory, at: datetime, successor_id: str | None = None) -> None:
    """End its validity. It stays as history."""
    state = "replaced" if successor_id else "retired"
    change.tx.run(
        "UPDATE memories SET state = ?, replaced_by = ?, valid_to = ? WHERE owner = ? AND id = ?",
        state,
        successor_id,
        max(at, memory.valid_from),
        memory.owner,
        memory.id,
    )
    change.log(memory.owner, f"memory.{state}", memory.id)


def reopen(change: Change, memory: Memory) -> None:
    change.tx.run(
        "UPDATE memories SET state = 'current', replaced_by = NULL, valid_to = NULL WHERE owner = ? AND id = ?",
        memory.owner,
        memory.id,
    )
    change.log(memory.owner, "memory.reopened", memory.id)


def select(view: View, where: str, *values: object, order: str = "seq", limit: int = _MANY) -> list[Memory]:
    """The speaker's own and the household's memories that meet `where`."""
    # One branch for each owner, so that each walks its index in order and stops at the limit.
    branch = (
        f"SELECT * FROM (SELECT {COLUMNS} FROM memories WHERE owner = ? AND ({where}) ORDER BY {order} LIMIT {limit:d})"
    )
    own, shared = view.speaker.owners
    both = f"{branch} a UNION ALL {branch} b ORDER BY {order} LIMIT {limit:d}"
    return as_memories(view, view.tx.rows(both, own, *values, shared, *values))


def in_force(as_of: datetime | None = None, known_at: datetime | None = None) -> tuple[str, list[datetime]]:
    """A test on `memories`, and its values: true now, or true at `as_of`, going by what had been told by `known_at`."""
    if not as_of and not known_at:
        return "state = 'current'", []
    if not known_at:
        return "valid_from <= ? AND (valid_to IS NULL OR valid_to > ?)", [as_of, as_of] if as_of else []
    unheard = """EXISTS (SELECT 1 FROM memories later WHERE later.owner = memories.owner
                 AND later.id = memories.replaced_by AND later.learned_at > ?)"""
    moment = as_of or known_at
    test = f"learned_at <= ? AND valid_from <= ? AND (valid_to IS NULL OR valid_to > ? OR {unheard})"
    return test, [known_at, moment, moment, known_at]


def by_ids(view: View, ids: Collection[str]) -> list[Memory]:
    wanted = [each for each in ids if is_id(each)]
    return select(view, f"id IN ({placeholders(wanted)})", *wanted) if wanted else []


def at_places(view: View, shelf: search.Shelf, places: Collection[int]) -> list[Memory]:
    test, value = search.at_places(view.tx, places)
    found = f"SELECT {COLUMNS} FROM memories WHERE owner = ? AND kind = ? AND {test}"
    return as_memories(view, view.tx.rows(found, shelf.owner, shelf.kind, value))


def gists(view: View, shelf: search.Shelf, places: Collection[int]) -> dict[int, Row]:
    """By place, just what recall shows: the id, kind, text, ref and entry."""
    test, value = search.at_places(view.tx, places)
    found = view.tx.rows(
        f"SELECT teller, place, id, text, ref, entry_id FROM memories WHERE owner = ? AND kind = ? AND {test}",
        shelf.owner,
        shelf.kind,
        value,
    )
    names = teller_names(view, {row[0] for row in found})
    return {
        place: (id_, shelf.kind, text if names[teller] == ME else to_name(text, names[teller]), ref, entry_id)
        for teller, place, id_, text, ref, entry_id in found
    }


def memory_with_id(view: View, memory_id: str) -> Memory:
    """Someone else's private memory is as absent as one that never was."""
    for memory in by_ids(view, [memory_id]):
        return memory
    raise NotFound("There is no memory with that id.")


def full_id(view: View, start: str) -> str:
    """Lists show the first eight characters of an id, and any unambiguous start will do."""
    ends = ids_starting(start)
    found = select(view, "id BETWEEN ? AND ?", *ends, limit=2) if ends and len(start) > 3 else []
    if len(found) > 1:
        raise BadInput("More than one memory's id starts like that. Give more of it.")
    if not found:
        raise NotFound("There is no memory with that id.")
    return found[0].id


def sources_of(view: View, memory: Memory) -> list[Source]:
    """Oldest first. An episode is its own source, and has none."""
    rows = view.tx.rows(
        """SELECT source, teller, quote, ref, origin_id, confidence, said_at FROM memory_sources
           WHERE owner = ? AND memory_id = ? ORDER BY line""",
        memory.owner,
        memory.id,
    )
    names = teller_names(view, {row[1] for row in rows})
    return [
        Source(source, names[teller], quote, ref, origin_id, confidence, _local(view, said_at))
        for source, teller, quote, ref, origin_id, confidence, said_at in rows
    ]


def teller_names(view: View, user_ids: Collection[str]) -> dict[str, str]:
    """What the speaker calls each of these users."""
    names = {view.speaker.id: ME}
    if others := [each for each in user_ids if each != view.speaker.id]:
        roster = Roster(view)
        rows = view.tx.rows(
            f"""SELECT u.id, u.name, m.person_id FROM users u
                LEFT JOIN members m ON m.owner = ? AND m.user_id = u.id WHERE u.id IN ({placeholders(others)})""",
            view.speaker.ledger,
            *others,
        )
        for user_id, user_name, person_id in rows:
            known_as = roster.name_of(person_id) if person_id else ME
            names[user_id] = user_name if known_as == ME else known_as
    return names


def as_memories(view: View, rows: Sequence[Row]) -> list[Memory]:
    """From rows of `COLUMNS`."""
    told = [dict(zip(_NAMES, row, strict=True)) for row in rows]
    names = teller_names(view, {each["teller"] for each in told})
    for each in told:
        each.update({name: each[name] and _local(view, each[name]) for name in _MOMENTS})
        each.update(pinned=bool(each["pinned"]), archived=bool(each["archived"]))
        each.update(shared=each["owner"] != view.speaker.id, told_by=names[each["teller"]])
        if each["told_by"] != ME:
            each["text"] = to_name(each["text"], each["told_by"])
    return [Memory(**each) for each in told]


def _local(view: View, stamp: str) -> datetime:
    return datetime.fromisoformat(stamp).astimezone(view.at.tzinfo)
