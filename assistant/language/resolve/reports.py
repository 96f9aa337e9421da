"""Questions about the ledger."""

import re
from dataclasses import replace
from typing import Literal, cast

from assistant.commands.currencies import Exchange
from assistant.commands.dialogue import Say
from assistant.commands.frame import Frame
from assistant.commands.memory import Recall
from assistant.commands.money import LOAN, ME
from assistant.commands.reports import (
    Export,
    Pick,
    Search,
    ShowBalance,
    ShowEntries,
    ShowPlan,
    ShowSpending,
    ShowStatement,
    ShowUnpaid,
)
from assistant.commands.rules import ShowRules
from assistant.english.categories import key_words
from assistant.english.lexicon import picked_by, wordlist
from assistant.english.numbers import figures_in
from assistant.language.resolve.couples import partners
from assistant.language.resolve.currencies import exchange_in
from assistant.language.resolve.days import period_of
from assistant.language.resolve.due import bills_named
from assistant.language.resolve.expenses import thing_of
from assistant.language.resolve.people import names_in, people_in
from assistant.language.resolve.referents import entries_about, last_command, named_thing, narrowed
from assistant.language.resolve.scope import Commands, Refusal, Scope
from assistant.language.resolve.searches import (
    ASKED_ABOUT,
    about,
    as_recorded,
    at_its_shop,
    follows_up,
    people_asked_about,
    revised,
    search_of,
)
from assistant.language.resolve.teaching import rules_about
from assistant.language.who import distinct, known_names
from assistant.text import fold

Grouping = Literal["category", "person", "month", "group"]
_BOUNDS = ("over", "under", "above", "below", "than")
_THAT_ALONE = re.compile(r"(?i)\b(?:just|only) (?:in |the )*@|@ (?:only|alone)\b")
_GROUPINGS: tuple[Grouping, ...] = ("category", "person", "month", "group")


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
    if len(others) == 1 and thing and bills_named(thing, scope.context.bills):
        debtor = ME if frame.says("my") and frame.says("i") else others[0]
        return (ShowUnpaid(Search(thing, person=debtor)),)
    if others and frame.says("alone", "just", "only") and (group := search_of(frame.without("date"), scope).group):
        return (ShowPlan(group),)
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
    _check_it_can_be_answered(frame, scope)
    if picked_by(frame.text("which")) in ("largest", "smallest") and not frame.first("by"):
        return entries(frame, scope)
    context, found = scope.context, people_in(frame, scope, *ASKED_ABOUT)
    company = any(frame.before(each.slot).lower().endswith("with ") for each in found)
    names = () if company else people_asked_about(frame, scope)
    search, by = at_its_shop(search_of(frame, scope, besides=names), frame, scope), _grouping(frame)
    into = exchange_in(frame, scope)
    together = any(each.kind == "we" or each.group for each in found) or len(names) > 1
    together = together or (bool(names) and frame.says("i", "me") and frame.says("and"))
    mine = frame.says("i", "my", "me", "ive", "mine")
    person = None if together or not (names or mine or not search.group) else (*names, ME)[0]
    if isinstance(earlier := last_command(context), ShowSpending) and follows_up(frame):
        whose = person if found else earlier.person
        return (ShowSpending(revised(earlier.search, search), whose, by or earlier.by, into or earlier.into),)
    if _is_for_memory(search, scope):
        return (Recall(scope.words),)
    searches = (search, *(about(search, thing_of(slot), scope) for slot in frame.all("thing")[1:]))
    return tuple(
        ShowSpending(each if each.category else as_recorded(each, scope), person, by, into) for each in searches
    )


def entries(frame: Frame, scope: Scope) -> Commands:
    _check_it_can_be_answered(frame, scope)
    context, earlier = scope.context, last_command(scope.context)
    payer = next((name for each in people_in(frame, scope, "payer") for name in each.names), None)
    search = at_its_shop(search_of(frame, scope, besides=(payer or "",)), frame, scope)
    if isinstance(earlier, ShowEntries) and follows_up(frame):
        payer = earlier.payer and (payer or search.person or earlier.payer)
        return (replace(earlier, search=revised(earlier.search, search), payer=payer),)
    if _is_for_memory(search, scope):
        return (Recall(scope.words),)
    if frame.first("old") and not search.subject and (priced := narrowed(context.entries, frame, scope)):
        search = replace(search, subject=priced[0].description, start=priced[0].day, end=priced[0].day)
    kind: Literal["payment", "expense", "refund"] | None = None
    if receiver := next(iter(names_in(frame, scope, "owes")), None):
        search = replace(search, person=receiver)
    of_a_bill = search.subject and any(entry.kind == "expense" for entry in entries_about(search.subject, context))
    came_back = of_a_bill and frame.says("back") and not search.person and payer in (None, ME)
    if frame.says(*wordlist("lending")):
        kind, search = "expense", replace(search, subject="", category=LOAN)
    elif came_back or frame.says("refund", "refunds", "refunded"):
        kind = "refund"
    elif receiver or key_words(search.subject) & wordlist("words_for_a_payment") or frame.says("back", "payments"):
        kind, search = "payment", replace(search, subject="", category=None)
    elif payer and payer != ME and re.search(r"\b(?:pay|paid|send|sent) me\b", frame.words):
        kind, search = "payment", replace(search, person=ME)
    elif payer or frame.says("expense", "expenses", "purchases") or (search.subject and not search.person):
        kind = "expense"
    count = next((int(figure) for figure in figures_in(frame.text("which"))), None)
    return (ShowEntries(as_recorded(search, scope), _pick(frame, search), kind, count, payer),)


def _pick(frame: Frame, search: Search) -> Pick:
    which = frame.text("which")
    if (place := picked_by(which)) in ("earliest", "largest", "smallest"):
        return cast(Pick, place)
    several = figures_in(which) or frame.says(*wordlist("listing"), "total", "altogether", "many", "often")
    so_far = frame.says("much") and frame.says("has", "have") and frame.first("payer")
    return (
        "all" if several or so_far or not (search.subject or which or frame.says("when", "that", "last")) else "latest"
    )


def export(frame: Frame, scope: Scope) -> Commands:
    return (Export(search_of(frame, scope), "s3" if frame.says("s3", "bucket", "cloud", "aws") else "file"),)


def _debts_in(frame: Frame, scope: Scope, people: tuple[str, ...]) -> Exchange | None:
    around = (f"{frame.before(slot)}@{frame.after(slot)}" for slot in frame.all("currency", "into"))
    if any(map(_THAT_ALONE.search, around)) and not frame.first("rate"):
        return None  # Each currency is given apart.
    theirs = (debt for debt in scope.context.debts if set(people) <= {debt.debtor, debt.creditor})
    return exchange_in(frame, scope, (debt.currency for debt in theirs))


def _is_for_memory(search: Search, scope: Scope) -> bool:
    """What something costs may have been told rather than paid."""
    context, words = scope.context, key_words(search.subject)
    told = any(words & key_words(fact) for fact in context.facts)
    return told and not entries_about(search.subject, context)


def _grouping(frame: Frame) -> Grouping | None:
    words = key_words(frame.text("by"))
    by = next((each for each in _GROUPINGS if words & wordlist(f"by_{each}")), None)
    return by or ("person" if frame.says("each") else None)


def _check_it_can_be_answered(frame: Frame, scope: Scope) -> None:
    """A figure that ignored part of the question would only mislead."""
    if frame.first("hedge") or any(fold(slot.text) in known_names(scope.context) for slot in frame.all("without")):
        raise Refusal("I can't leave that out of a search. Ask for the whole, and then for the part to leave out.")
    if frame.says("second", "third") and picked_by(" ".join(slot.text for slot in frame.all("which"))):
        raise Refusal("I can pick only the first, the latest, the biggest or the smallest. Ask me to list them.")
    if _is_by_amount(frame):
        raise Refusal("I can't search by amount. Ask for the biggest expense, or for one thing or period.")


def _is_by_amount(frame: Frame) -> bool:
    """ "Over 50". A figure that no slot marks as a price may belong to a date: "over 3 months"."""
    if figures_in(frame.text("which", "amount", "old")) and frame.says(*_BOUNDS):
        return True
    return not frame.first("date") and bool(re.search(rf"(?i)\b(?:{'|'.join(_BOUNDS)}) \W?\d", frame.words))
