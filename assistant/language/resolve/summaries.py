"""Questions that set figures side by side: summaries, comparisons, averages, turns, and how a share came about."""

import re
from dataclasses import replace
from datetime import timedelta

from dateutil.relativedelta import relativedelta

from assistant.commands.frame import Frame, Role
from assistant.commands.money import ME
from assistant.commands.reports import Compare, Explain, Search, ShowAverage, ShowSpending, ShowSummary, ShowTurn
from assistant.english.dates import period_before, step_between
from assistant.language.resolve import talk
from assistant.language.resolve.currencies import exchange_in
from assistant.language.resolve.people import names_in, people_in
from assistant.language.resolve.referents import entries_about, just_read_out, named_thing, narrowed, the_one
from assistant.language.resolve.reminders import rhythm_in
from assistant.language.resolve.scope import Commands, Refusal, Scope
from assistant.language.resolve.searches import ONE_BEFORE, people_asked_about, search_of
from assistant.language.who import distinct

_SIDES: tuple[Role, ...] = ("date", "thing", "group")
_THE_LAST = re.compile(rf"{ONE_BEFORE.pattern}|(?:the )?(?:last|previous)(?: one)?", re.IGNORECASE)


def summary(frame: Frame, scope: Scope) -> Commands:
    context, search = scope.context, search_of(frame, scope)
    if not (search.start or search.end or search.group or frame.says("everything", "all", "overall")):
        group = context.current_group
        search = replace(search, group=group.name) if group else _this_month(search, scope)
    return (ShowSummary(search, exchange_in(frame, scope)),)


def compare(frame: Frame, scope: Scope) -> Commands:
    names, into = people_asked_about(frame, scope), exchange_in(frame, scope)
    implied = [slot for slot in frame.all("date")[1:] if _THE_LAST.fullmatch(slot.text)]
    frame = replace(frame, slots=tuple(slot for slot in frame.slots if slot not in implied))
    if varying := [role for role in _SIDES if len(frame.all(role)) > 1]:
        sides = zip(*map(frame.all, varying), strict=False)
        searches = [search_of(frame.without(*varying).filled(*slots), scope, besides=names) for slots in sides]
    elif names and (len(names) > 1 or frame.says("me", "mine", "i", "my") or not frame.first("date")):
        return (ShowSpending(search_of(frame, scope, besides=names), None, "person", into),)
    else:
        searches = _against_another(search_of(frame, scope, besides=names), scope, earlier=bool(implied))
    return (Compare(tuple(searches), _whose(frame, scope), into),)


def average(frame: Frame, scope: Scope) -> Commands:
    search = search_of(frame, scope, besides=people_asked_about(frame, scope))
    if frame.first("by") and frame.says("person", "head"):
        return (ShowSpending(search, None, "person", exchange_in(frame, scope)),)
    schedule = frame.filled(*(replace(slot, role="every") for slot in frame.all("by")))
    unit, every = rhythm_in(schedule) or (None if search.subject else "day" if search.group else "month", 1)
    if every != 1:
        raise Refusal("I can average by the day, the week, the month, the year or the expense.")
    a_price = unit is None and not frame.says("i", "my", "me") and not frame.first("person")
    return (ShowAverage(search, None if a_price else _whose(frame, scope), unit, exchange_in(frame, scope)),)


def turn(frame: Frame, scope: Scope) -> Commands:
    names, group = people_asked_about(frame, scope), scope.context.current_group
    search = search_of(frame.without("date"), scope, besides=names)
    search = replace(search, group=search.group or (group.name if group else None))
    return (
        ShowTurn(
            search,
            distinct((ME, *names)) if len(names) == 1 or (names and frame.says("me", "mine", "i", "my")) else names,
        ),
    )


def explain(frame: Frame, scope: Scope) -> Commands:
    context, thing = scope.context, named_thing(frame)
    about = entries_about(thing, context) if thing else just_read_out(context) or context.entries
    bills = [entry for entry in about if entry.kind == "expense"]
    if thing and not bills:
        raise Refusal(f"I can't find an expense for {thing}.")
    if not (bills := narrowed(bills, frame, scope) or bills):
        return talk.why(frame, scope)
    people = names_in(frame, scope, "person") or ((ME,) if frame.says("my", "mine") else ())
    return (Explain((the_one(bills, frame, scope) if frame.first("which") else bills[0]).id, people),)


def _whose(frame: Frame, scope: Scope) -> str | None:
    names, found = people_asked_about(frame, scope), people_in(frame, scope, "person")
    return None if len(names) > 1 or any(each.kind == "we" or each.group for each in found) else (*names, ME)[0]


def _this_month(search: Search, scope: Scope) -> Search:
    today = scope.context.today
    return replace(search, start=today.replace(day=1), end=today + relativedelta(day=31))


def _against_another(search: Search, scope: Scope, *, earlier: bool) -> list[Search]:
    """One period alone is set against the present one of its length, and the present against the one before."""
    search, today = search if search.start and search.end else _this_month(search, scope), scope.context.today
    start, end = search.start or today, search.end or today
    if earlier or end >= today:
        first, last = period_before(start, end, today)
        return [search, replace(search, start=first, end=last)]
    step = step_between(start, end, today)
    while start + step <= today:
        start += step
    return [replace(search, start=start, end=start + step - timedelta(days=1)), search]
