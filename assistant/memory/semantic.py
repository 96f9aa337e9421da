"""Semantic memory: facts in the words that they were told in, each reconciled with those known as it is written."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, time
from typing import Literal

from assistant.commands.money import ME
from assistant.english.dates import period_in
from assistant.memory import rows
from assistant.memory.conflicts import record_conflict
from assistant.memory.episodes import check_writable
from assistant.memory.facts.statements import Statement, has_phrase, names_in, statements_of
from assistant.memory.reconciling import relations
from assistant.memory.records import CONSOLIDATION, USER, Memory, with_link
from assistant.store.change import Change, View
from assistant.text import one_line

STATED = 0.9  # The confidence of what the user says without asking for it to be remembered.
_AS_SURE = 0.15  # A telling may be this much less sure than a fact and still correct it.
MOST_STATEMENTS = 40


@dataclass(frozen=True)
class Written:
    """What became of one fact. `others` are those that it replaced, or disagrees with, or is older than."""

    memory: Memory
    outcome: Literal["added", "confirmed", "replaced", "disputed", "outdated"]
    others: tuple[Memory, ...] = ()


def write_facts(
    change: Change,
    text: str,
    *,
    confidence: float = STATED,
    shared: bool = False,
    pinned: bool = False,
    at: datetime | None = None,
    ref: str | None = None,
) -> list[Written]:
    """Keep each fact in the text, from the change's source. Never empty: a text that makes no sense is kept whole."""
    text = one_line(text)
    check_writable(text, ref, confidence)
    statements = statements_of(text)
    if len(statements) > MOST_STATEMENTS:
        statements = [Statement(text, text)]
    telling = rows.Telling(quote=text, confidence=confidence, ref=ref, at=at)
    return [keep(change, each, replace(telling, quote=each.quote), shared=shared, pinned=pinned) for each in statements]


def keep(
    change: Change,
    statement: Statement,
    telling: rows.Telling,
    *,
    shared: bool = False,
    pinned: bool = False,
    recent: Sequence[Memory] = (),
    judged: bool = True,
) -> Written:
    """Reconcile one statement. `recent` are the facts just spoken of, newest first."""
    # A link would show the household some words of a private fact.
    recent = [each for each in recent if each.shared or not shared]
    source = telling.source or change.source
    related = relations(change, statement, recent, judged=judged, live=source == USER and not telling.at)
    if (same := related.repeats) and (same.shared or not shared):
        return Written(reinforce(change, same, telling, pinned=pinned, cited=same.shared == shared), "confirmed")
    rivals = [same] if same else related.replaces
    about = "" if shared and related.follows and not related.follows.shared else related.about
    said_at = telling.at or change.at
    if not telling.at:  # It is being told now, and so after all that is known, whatever the clock says.
        said_at = max([said_at, *(old.learned_at for old in rivals)])
    valid_from, valid_to = _validity(change, statement, said_at)
    if statement.mistaken and rivals:
        valid_from = min(valid_from, rivals[0].valid_from)
    later = [old for old in rivals if old.learned_at > said_at and _same_source(change, old, source)]
    # "Sam used to work at Acme" ends a fact about Acme, but is older than one about Initech.
    later += [old for old in rivals if valid_to and not set(names_in(old.text)) <= set(names_in(statement.text))]
    draft = rows.MemoryDraft(
        kind="semantic",
        topic="fact",
        text=with_link(statement.text, about),
        detail=json.dumps({"follows": related.follows and related.follows.id}) if about else None,
        shared=shared,
        confidence=telling.confidence,
        pinned=pinned or (source == USER and any(old.pinned for old in rivals)),
        source=source,
        ref=telling.ref,
        learned_at=said_at,
        valid_from=valid_from,
    )
    if later:
        draft = replace(
            draft, state="replaced", replaced_by=later[0].id, valid_to=valid_to or max(valid_from, later[0].valid_from)
        )
    elif valid_to and not rivals:
        draft = replace(draft, state="retired", valid_to=valid_to)
    new = insert(change, draft, telling)
    return Written(new, "outdated", tuple(later[:1])) if later else _displace(change, new, rivals, statement)


def put_right(change: Change, statement: Statement, telling: rows.Telling, misheard: Sequence[Memory]) -> Written:
    """Replace whichever of the facts just told is most like it. No judge is needed: the user has said so."""
    from rapidfuzz import fuzz  # Slow to load, and seldom needed.

    old = max(misheard, key=lambda each: fuzz.ratio(each.words, statement.text))
    if old.words == statement.text:
        return Written(old, "confirmed")
    draft = rows.MemoryDraft(
        kind="semantic",
        topic="fact",
        text=with_link(statement.text, old.about),
        detail=old.detail,
        shared=old.shared,
        confidence=telling.confidence,
        pinned=old.pinned,
        source=change.source,
        learned_at=max(change.at, old.learned_at),
        valid_from=old.valid_from,
    )
    new = insert(change, draft, telling)
    rows.close(change, old, new.valid_from, new.id)
    return Written(new, "replaced", (old,))


def reinforce(
    change: Change, memory: Memory, telling: rows.Telling, *, pinned: bool = False, cited: bool = True
) -> Memory:
    """A private telling is not `cited` for a shared fact: every member can read its sources' words and file names."""
    surer = max(memory.confidence, telling.confidence)
    change.tx.run(
        """UPDATE memories SET confidence = ?, pinned = ?, archived = ?, uses = uses + 1, used_day = ?
           WHERE owner = ? AND id = ?""",
        surer + (1 - surer) * telling.confidence / 4,
        pinned or memory.pinned,
        False,
        rows.day_number(change.now),
        memory.owner,
        memory.id,
    )
    if cited:
        rows.add_source(change, memory.owner, memory.id, telling)
    change.log(memory.owner, "memory.confirmed", memory.id)
    return rows.memory_with_id(change, memory.id)


def insert(change: Change, draft: rows.MemoryDraft, telling: rows.Telling) -> Memory:
    rows.add(change, [draft])
    rows.add_source(change, rows.owner_of(change, draft.shared), draft.id, telling)
    return rows.memory_with_id(change, draft.id)


def _displace(change: Change, new: Memory, rivals: Sequence[Memory], statement: Statement) -> Written:
    disputed = []
    for old in rivals:
        corrects = _may_correct(change, new, old, statement)
        if corrects and (new.shared or not old.shared):
            rows.close(change, old, new.valid_from, new.id)
        else:
            record_conflict(change, old, new, settled=corrects)
            disputed += [] if corrects else [old]
    if disputed:
        return Written(new, "disputed", tuple(disputed))
    return Written(new, "replaced" if rivals else "added", tuple(rivals))


def _may_correct(view: View, new: Memory, old: Memory, statement: Statement) -> bool:
    """A source may correct itself, and a person anyone if they say that it has changed. Otherwise both stand."""
    if new.confidence < old.confidence - _AS_SURE:
        return False
    if old.source == CONSOLIDATION or (new.source == USER and (statement.changed or statement.mistaken)):
        return True
    return _same_source(view, old, new.source)


def _same_source(view: View, memory: Memory, source: str) -> bool:
    """Whether nobody else has vouched for it. The user, though, may correct anything that they have said."""
    tellings = {(each.source, each.told_by) for each in rows.sources_of(view, memory)}
    if source in (USER, CONSOLIDATION):
        return not tellings.isdisjoint({(USER, ME), (CONSOLIDATION, ME)})
    return tellings == {(source, ME)}


def _validity(view: View, statement: Statement, said_at: datetime) -> tuple[datetime, datetime | None]:
    """From when it was said, unless it says "since May", "last year" or "used to"."""
    text = statement.text
    since = re.search(r"\b(?:since|as of) .+", text, re.IGNORECASE)
    # Only a single clause is over as a whole: "Tom used to be at Stripe, but he's at Figma" is news.
    alone = not since and not statement.changed and not re.search(r",|\b(?:and|but|so|who)\b", text)
    over = alone and bool(re.search(r"(?<!\bis )(?<!\bam )(?<!'[ms] )(?<!get )\bused to\b", text))
    lasted = over or (alone and bool(re.search(r"\b(?:worked|lived|studied)\b", text)))
    dated = since or lasted or (statement.changed and has_phrase(text, "relative"))
    period = period_in(since[0] if since else text, said_at.date(), view.settings.locale) if dated else None
    if not period or period[0] >= said_at.date():
        return said_at, said_at if over else None
    start, end = (
        datetime.combine(day, moment, said_at.tzinfo) for day, moment in zip(period, (time.min, time.max), strict=True)
    )
    return start, min(end, said_at) if lasted else None
