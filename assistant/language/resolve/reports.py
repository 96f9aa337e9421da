"""Questions about the ledger."""

import re
from dataclasses import replace
from datetime import timedelta
from typing import Literal

from assistant.commands.currencies import Exchange
from assistant.commands.dialogue import Say
from assistant.commands.frame import Frame, Role
from assistant.commands.memory import Recall
from assistant.commands.money import ME
from assistant.commands.reports import (
    Export,
    Search,
    ShowBalance,
    ShowEntries,
    ShowPlan,
    ShowSpending,
    ShowStatement,
)
from assistant.commands.rules import ShowRules
from assistant.english.categories import category_named, category_of, key_words, mentions, rule_category
from assistant.english.lexicon import picked_by, wordlist
from assistant.english.numbers import figures_in
from assistant.language.resolve.amounts import currency_of
from assistant.language.resolve.couples import partners
from assistant.language.resolve.currencies import exchange_in
from assistant.language.resolve.days import period_of
from assistant.language.resolve.expenses import thing_of
from assistant.language.resolve.people import label_as_said, names_in, others_in, people_in
from assistant.language.resolve.referents import entries_about, last_command, named_thing
from assistant.language.resolve.scope import Commands, Refusal, Scope
from assistant.language.resolve.teaching import rules_about
from assistant.language.who import distinct, group_named

Grouping = Literal["category", "person", "month", "group"]
_GROUPINGS: tuple[Grouping, ...] = ("category", "person", "month", "group")
_ASKED_ABOUT: tuple[Role, ...] = ("person", "payer", "sharer", "owes")
_BARE_PERIOD = re.compile(r"^(?:the |my |our )?(week|month|year)(?: so far)?$", re.IGNORECASE)


def balance(frame: Frame, scope: Scope) -> Commands:
    others, thing = people_asked_about(frame, scope), named_thing(frame)
    mine = frame.says("me", "i", "we", "us", "my", "with") or isinstance(last_command(scope.context), ShowBalance)
    owing = {name for debt in scope.context.debts if ME in (pair := (debt.debtor, debt.creditor)) for name in pair}
    if mine and len(others) == 2 and others[1] in owing and others[1] in partners(others[0], scope.context):
        others = others[:1]  # A partner's debt is given too.
    if not others and thing and entries_about(thing, scope.context):
        return (ShowEntries(search_of(frame, scope)),)
    if not (others or scope.context.debts) and thing and (rules := rules_about(frame, scope)):
        return (ShowRules(rules),)  # Nothing stands on it but what was agreed.
    if len(others) == 2 and not frame.says("me", "i", "each"):
        asked = [ShowBalance(*others)]
    else:
        asked = [ShowBalance(name, ME if mine else None) for name in others] or [ShowBalance()]
    asked = [replace(each, into=_debts_in(frame, scope, others)) for each in asked]
    if (slot := frame.first("date")) and period_of(slot, scope.context).start < scope.context.today:
        return (*asked, Say("That is as of today, counting every entry."))
    if thing and len(scope.context.entries) > 1:
        return (*asked, Say(f"That counts every entry, not just {thing}."))
    return tuple(asked)


def plan(frame: Frame, scope: Scope) -> Commands:
    others = people_asked_about(frame, scope)
    into = _debts_in(frame, scope, others)
    return (ShowBalance(others[0], ME, into) if len(others) == 1 else ShowPlan(search_of(frame, scope).group, into),)


def statement(frame: Frame, scope: Scope) -> Commands:
    pairs = ((debt.debtor, debt.creditor) for debt in scope.context.debts)
    others = people_asked_about(frame, scope) or distinct(
        name for pair in pairs if ME in pair for name in pair if name != ME
    )
    if len(others) == 1 or (len(others) == 2 and frame.first("person")):
        return (ShowStatement(*others),)
    return (ShowBalance(),)


def spending(frame: Frame, scope: Scope) -> Commands:
    _check_it_can_be_answered(frame)
    context, found = scope.context, people_in(frame, scope, *_ASKED_ABOUT)
    company = any(frame.before(each.slot).lower().endswith("with ") for each in found)
    names = () if company else people_asked_about(frame, scope)
    search, by = search_of(frame, scope, besides=names), _grouping(frame)
    into = exchange_in(frame, scope)
    together = any(each.kind == "we" or each.group for each in found) or len(names) > 1
    together = together or (bool(names) and frame.says("i", "me") and frame.says("and"))
    mine = frame.says("i", "my", "me", "ive", "mine")
    person = None if together or not (names or mine or not search.group) else (*names, ME)[0]
    if isinstance(earlier := last_command(context), ShowSpending) and _is_a_follow_up(frame):
        whose = person if found else earlier.person
        return (ShowSpending(_following(earlier.search, search), whose, by or earlier.by, into or earlier.into),)
    if _is_for_memory(search, scope):
        return (Recall(scope.words),)
    subjects = [_as_recorded(_about(search, thing_of(slot), scope), scope) for slot in frame.all("thing")[1:]]
    return tuple(ShowSpending(each, person, by, into) for each in (_as_recorded(search, scope), *subjects))


def entries(frame: Frame, scope: Scope) -> Commands:
    _check_it_can_be_answered(frame)
    context, which = scope.context, frame.text("which")
    payer = next((name for each in people_in(frame, scope, "payer") for name in each.names), None)
    search = search_of(frame, scope, besides=(payer or "",))
    if isinstance(earlier := last_command(context), ShowEntries) and _is_a_follow_up(frame):
        return (replace(earlier, search=_following(earlier.search, search)),)
    if _is_for_memory(search, scope):
        return (Recall(scope.words),)
    if picked_by(which) == "earliest":
        raise Refusal("I can only pick the latest. Ask for the entries of one day or month.")
    count = next((int(figure) for figure in figures_in(which)), None)
    several = (
        count or frame.says(*wordlist("listing")) or not (search.subject or which or frame.says("when", "that", "last"))
    )
    pick: Literal["latest", "largest", "smallest", "all"] = "all" if several else "latest"
    if (place := picked_by(which)) in ("largest", "smallest"):
        pick = "largest" if place == "largest" else "smallest"
    kind: Literal["payment", "expense", "refund"] | None = None
    if receiver := next(iter(names_in(frame, scope, "owes")), None):
        search = replace(search, person=receiver)
    if receiver or key_words(search.subject) & wordlist("words_for_a_payment") or frame.says("back", "payments"):
        kind, search = "payment", replace(search, subject="", category=None)
    elif payer and payer != ME and re.search(r"\b(?:pay|paid|send|sent) me\b", frame.words):
        kind, search = "payment", replace(search, person=ME)
    elif frame.says("refund", "refunds", "refunded"):
        kind = "refund"
    elif payer or frame.says("expense", "expenses", "purchases") or (search.subject and not search.person):
        kind = "expense"
    return (ShowEntries(_as_recorded(search, scope), pick, kind, count, payer),)


def export(frame: Frame, scope: Scope) -> Commands:
    return (Export(search_of(frame, scope), "s3" if frame.says("s3", "bucket", "cloud", "aws") else "file"),)


def search_of(frame: Frame, scope: Scope, besides: tuple[str, ...] = ()) -> Search:
    context, subject = scope.context, thing_of(slot) if (slot := frame.first("thing")) else ""
    group = next((each.group for each in people_in(frame, scope, *_ASKED_ABOUT) if each.group), None)
    if words := label_as_said(frame.text("group") or subject):
        this = words.lower() in (*wordlist("trips"), "group")
        named = group_named(words, context.groups)
        if named := named or (context.current_group or next(reversed(context.groups), None) if this else None):
            group, subject = named.name, subject if frame.first("group") else ""
        elif not subject:
            subject = words
    start = end = None
    if slots := frame.all("date"):
        periods = [period_of(replace(each, text=_BARE_PERIOD.sub(r"this \1", each.text)), context) for each in slots]
        start, end = min(period.start for period in periods), max(period.end for period in periods)
        if "before" in (slots[0].text.lower().split()[0], *frame.before(slots[0]).lower().split()[-1:]):
            start, end = None, periods[0].start - timedelta(days=1)
    people = [name for name in people_asked_about(frame, scope) if name not in besides]
    currency = currency_of(slot, scope) if (slot := frame.first("currency")) else None
    if frame.act not in ("entries", "export") and (frame.first("into", "rate") or currency == context.currency):
        currency = None  # It is the one to convert from or to.
    search = Search(
        start=start, end=end, person=people[0] if len(people) == 1 else None, group=group, currency=currency
    )
    return _about(search, "" if key_words(subject) <= wordlist("about_reports") else subject, scope)


def _debts_in(frame: Frame, scope: Scope, people: tuple[str, ...]) -> Exchange | None:
    theirs = (debt for debt in scope.context.debts if set(people) <= {debt.debtor, debt.creditor})
    return exchange_in(frame, scope, (debt.currency for debt in theirs))


def _about(search: Search, subject: str, scope: Scope) -> Search:
    rules = scope.context.rules
    return replace(search, subject=subject, category=rule_category(subject, rules) or category_of(subject, rules))


def _as_recorded(search: Search, scope: Scope) -> Search:
    """ "The Uber" is looked for as the taxi, if that is what it was recorded as."""
    known = entries_about(search.subject, scope.context) if search.subject else []
    if not known or category_named(search.subject) or any(mentions(e.description, search.subject) for e in known):
        return search
    return replace(search, subject=known[0].description, category=None)


def _is_for_memory(search: Search, scope: Scope) -> bool:
    """What something costs may have been told rather than paid."""
    context, words = scope.context, key_words(search.subject)
    told = any(words & key_words(fact) for fact in context.facts)
    return told and not entries_about(search.subject, context)


def people_asked_about(frame: Frame, scope: Scope) -> tuple[str, ...]:
    found = people_in(frame, scope, *_ASKED_ABOUT)
    found = [each for each in found if each.slot.text.lower() not in ("people", "anyone", "anybody")]
    asked = tuple(each.slot for each in found if not each.group and not (each.outsider and not each.names))
    return others_in(replace(frame, slots=asked), scope, *_ASKED_ABOUT)


def _grouping(frame: Frame) -> Grouping | None:
    words = key_words(frame.text("by"))
    by = next((each for each in _GROUPINGS if words & wordlist(f"by_{each}")), None)
    return by or ("person" if frame.says("each") else None)


def _is_a_follow_up(frame: Frame) -> bool:
    """It changes one thing in the last question: "and Priya?", "what about last month?"."""
    spare = len(frame.words.split()) - sum(len(slot.text.split()) for slot in frame.slots)
    return bool(frame.slots) and spare <= 3 and not frame.says("much", "spent", "spend", "paid", "total", "spending")


def _following(old: Search, new: Search) -> Search:
    old = replace(old, subject=new.subject, category=new.category) if new.subject else old
    return replace(old, start=new.start, end=new.end) if new.end else old


def _check_it_can_be_answered(frame: Frame) -> None:
    """A figure that ignored part of the question would only mislead."""
    if frame.first("hedge", "without"):
        raise Refusal("I can't leave things out of a search. Ask for the whole, and then for the part to leave out.")
    if frame.says("over", "under", "above", "below", "than") and figures_in(frame.text("which", "amount", "old")):
        raise Refusal("I can't search by amount. Ask for the biggest expense, or for one thing or period.")
