"""Which entries a question is about: their subject, days, people and group."""

import re
from dataclasses import replace
from datetime import date, timedelta

from assistant.commands.context import Context
from assistant.commands.frame import Frame, Role
from assistant.commands.reports import (
    Search,
)
from assistant.english.categories import category_named, category_of, key_words, mentions, rule_category
from assistant.english.dates import period_before
from assistant.english.lexicon import wordlist
from assistant.language.resolve.amounts import currency_of
from assistant.language.resolve.days import period_of
from assistant.language.resolve.expenses import thing_of
from assistant.language.resolve.merchants import merchant_in
from assistant.language.resolve.people import label_as_said, others_in, people_in
from assistant.language.resolve.referents import entries_about, entries_at, last_command
from assistant.language.resolve.scope import Scope
from assistant.language.who import group_named
from assistant.text import fold

ASKED_ABOUT: tuple[Role, ...] = ("person", "payer", "sharer", "owes")
_BARE_PERIOD = re.compile(r"^(?:the |my |our )?(week|month|year)(?: so far)?$", re.IGNORECASE)
ONE_BEFORE = re.compile(r"(?:the )?(?:one|week|weekend|month|year) before(?: that)?", re.IGNORECASE)
_BOUNDS = r"(before|after|since|(?:up )?(?:until|till?)|up to)"
_ONWARDS = re.compile(r" (?:onwards?|on\W*$|(?:till|until|to) (?:date|now))")
_DAY = timedelta(days=1)


def search_of(frame: Frame, scope: Scope, besides: tuple[str, ...] = ()) -> Search:
    context, subject = scope.context, thing_of(slot) if (slot := frame.first("thing")) else ""
    group = next((each.group for each in people_in(frame, scope, *ASKED_ABOUT) if each.group), None)
    if words := label_as_said(frame.text("group") or subject):
        this = words.lower() in (*wordlist("trips"), "group")
        named = group_named(words, context.groups)
        if named := named or (context.current_group or next(reversed(context.groups), None) if this else None):
            group, subject = named.name, subject if frame.first("group") else ""
        elif not subject:
            subject = words
    start, end = _days(frame, context)
    people = [name for name in people_asked_about(frame, scope) if name not in besides]
    currency = currency_of(slot, scope) if (slot := frame.first("currency")) else None
    if frame.act not in ("entries", "export") and (frame.first("into", "rate") or currency == context.currency):
        currency = None  # It is the one to convert from or to.
    search = Search(
        start=start, end=end, person=people[0] if len(people) == 1 else None, group=group, currency=currency
    )
    left_out = (thing_of(slot) for slot in frame.all("without"))
    apart = (named.name if (named := group_named(each, context.groups)) else each for each in left_out)
    search = replace(search, apart_from=tuple(apart))
    return about(search, "" if key_words(subject) <= wordlist("about_reports") else subject, scope)


def _days(frame: Frame, context: Context) -> tuple[date | None, date | None]:
    if not (slots := frame.all("date")):
        return None, None
    last = getattr(last_command(context), "search", Search())
    if last.start and last.end and ONE_BEFORE.fullmatch(slots[0].text):
        return period_before(last.start, last.end, context.today)
    text = fold(slots[0].text)
    bound = re.match(f"{_BOUNDS} ", text) or re.search(rf"\b{_BOUNDS}(?: the)?$", fold(frame.before(slots[0])).strip())
    first = _ONWARDS.sub("", text.removeprefix(bound[0]) if bound else text) or text
    texts = (first, *(slot.text for slot in slots[1:]))
    bare = (replace(slot, text=_BARE_PERIOD.sub(r"this \1", each)) for slot, each in zip(slots, texts, strict=True))
    periods = [period_of(slot, context) for slot in bare]
    start, end = min(period.start for period in periods), max(period.end for period in periods)
    match bound[1] if bound and len(slots) == 1 else "":
        case "before":
            return None, start - _DAY
        case "after":
            return end + _DAY, context.today
        case "since":
            return start, context.today
        case "":
            return start, context.today if _ONWARDS.search(f"{text} {fold(frame.after(slots[-1]))}") else end
    return None, end


def about(search: Search, subject: str, scope: Scope) -> Search:
    rules = scope.context.rules
    return replace(search, subject=subject, category=rule_category(subject, rules) or category_of(subject, rules))


def at_its_shop(search: Search, frame: Frame, scope: Scope) -> Search:
    return replace(search, merchant=merchant_in(frame, scope.context))


def as_recorded(search: Search, scope: Scope) -> Search:
    """ "The Uber" is looked for as the taxi, if that is what it was recorded as."""
    known = entries_about(search.subject, scope.context) if search.subject else []
    if not known or category_named(search.subject) or any(mentions(e.description, search.subject) for e in known):
        return search
    of_its_kind = search.category and search.category == category_named(known[0].description)
    if of_its_kind or entries_at(search.subject, scope.context):
        return search  # The whole ledger is searched for the name, and failing that for its category.
    return replace(search, subject=known[0].description, category=None)


def people_asked_about(frame: Frame, scope: Scope) -> tuple[str, ...]:
    found = people_in(frame, scope, *ASKED_ABOUT)
    found = [each for each in found if each.slot.text.lower() not in ("people", "anyone", "anybody")]
    asked = tuple(each.slot for each in found if not each.group and not (each.outsider and not each.names))
    return others_in(replace(frame, slots=asked), scope, *ASKED_ABOUT)


def follows_up(frame: Frame) -> bool:
    """It changes one thing in the last question: "and Priya?", "what about last month?"."""
    spare = len(frame.words.split()) - sum(len(slot.text.split()) for slot in frame.slots)
    terse = spare <= 3 and not frame.says("much", "spent", "spend", "paid", "total", "spending")
    return bool(frame.first("same") or (frame.slots and terse))


def revised(old: Search, new: Search) -> Search:
    if new.subject:
        old = replace(old, subject=new.subject, category=new.category, merchant="")
    old = replace(old, merchant=new.merchant or old.merchant)
    old = replace(old, group=new.group or old.group, apart_from=new.apart_from or old.apart_from)
    return replace(old, start=new.start, end=new.end) if new.end else old
