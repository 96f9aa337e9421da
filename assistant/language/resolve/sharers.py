"""Who shares an expense: the people named, else a rule, else whose thing it was, else ask."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Self

from assistant.commands.context import Context, KnownRule
from assistant.commands.frame import Frame, Slot
from assistant.commands.frozen import frozen
from assistant.commands.money import LOAN, ME, Expense, Share
from assistant.commands.rules import LeaveOut, SplitLike, Weigh
from assistant.english.categories import belongs
from assistant.english.lexicon import wordlist
from assistant.language.home import is_home_cost, likely_residents, residents, stays_at_home
from assistant.language.resolve.amounts import count_of
from assistant.language.resolve.defaults import reaches_outside_the_group, rule_for, split_rule
from assistant.language.resolve.parts import is_uneven, ratio_in
from assistant.language.resolve.people import Who, is_a_subject, names_of, owns_the_thing, people_in
from assistant.language.resolve.scope import Doubt, Scope, missing
from assistant.language.rules import applies, you
from assistant.language.who import distinct, is_outsider, is_plural_label
from assistant.text import fold, listed

_AND_ME = re.compile(r"\b(?:me|myself|mi|i) (?:and|an|n|&) | (?:and|an|n|&) (?:me|myself|mi)\b", re.IGNORECASE)
_TO_BE_REPAID = re.compile(r"\b(?:pay(?:ing|s)? me back|reimburs(?:e|es|ing) me|owes? me)\b", re.IGNORECASE)
_BARE = 5  # Words, as in "I just spent twelve dollars".
_USUALLY = 2  # Shared so many times running, a cost of the home is not booked as personal unasked.


@frozen
class Sharers:
    names: tuple[str, ...]
    parts: tuple[Share, ...] = ()  # A rule's, or those of the expense that this one follows.
    rule_id: str | None = None


@frozen
class Split:
    """What a frame says of who shares. A command from elsewhere that names nobody has an empty one."""

    frame: Frame
    company: tuple[Who, ...] = ()  # Those said to share it, other than as the owner of a part.
    with_parts: tuple[str, ...] = ()
    owners: tuple[Who, ...] = ()
    absent: tuple[str, ...] = ()
    we: tuple[Who, ...] = ()
    count: int | None = None
    elsewhere: tuple[str, ...] = ()  # Those whom the rest of the turn names as paying or sharing.

    @classmethod
    def of(cls, frame: Frame, expense: Expense, scope: Scope) -> Self:
        people = people_in(frame, scope, "sharer", "owes", day=expense.day)
        if frame.act != "loan" and not frame.says(*wordlist("repaying")):
            people = [each for each in people if not (each.outsider and each.slot.role == "owes")]
        people = [each for each in people if not is_a_subject(each, scope.context)]
        parted = [each for each in people if frame.linked(each.slot, "part", "item")]
        plain = [each for each in people if each not in parted and each.kind != "we"]
        if any(each.slot.role == "sharer" for each in plain):
            plain = [_as_company(each, frame) for each in plain]
        we = tuple(each for each in people if each.kind == "we")
        counts = [int(count_of(slot)) for slot in frame.all("ways")] + [each.count for each in we if each.count]
        return cls(
            frame,
            company=tuple(each for each in plain if each.slot.role == "sharer"),
            with_parts=names_of(parted),
            owners=tuple(each for each in plain if each.slot.role == "owes"),
            absent=names_of(people_in(frame, scope, "without")),
            we=we,
            elsewhere=distinct(
                name
                for other in scope.frames
                for each in people_in(other, scope, "payer", "sharer")
                for name in each.names
            ),
            count=next(iter(counts), len(ratio_in(frame)) or None),
        )

    @property
    def is_shared(self) -> bool:
        """Whether the words say that it is shared, if not with whom."""
        by_the_head = self.frame.first("each") and not self.frame.first("count") and not self.owners
        return bool(self.we or self.count or set(self.absent) - {ME} or self.frame.first("ratio") or by_the_head)


def _as_company(person: Who, frame: Frame) -> Who:
    """Where others are said to share it, so does anybody listed with them: "Jo and I split it"."""
    listed_with = re.search(r"\b(?:and|with) $", frame.before(person.slot)) or frame.after(person.slot).startswith(
        " and "
    )
    return replace(person, slot=replace(person.slot, role="sharer")) if listed_with else person


def sharers_of(expense: Expense, split: Split, scope: Scope, model: Expense | None = None) -> Sharers:
    """`model` is the expense that this one is said to be shared like."""
    found = _said(expense, split, scope) or _unsaid(expense, split, scope, model)
    names = tuple(name for name in found.names if name not in split.absent)
    if not names or (split.count not in (None, len(names), len(found.names)) and not split.frame.first("part", "solo")):
        lead = f"That is {split.count} people, and I have {len(names)}. " if split.count and len(names) > 1 else ""
        raise who_shares(expense, split, scope.context, lead)
    own_parts = is_uneven(split.frame) or split.frame.first("ratio", "ways")
    return replace(found, names=names, parts=() if own_parts else found.parts)


def who_shares(expense: Expense, split: Split, context: Context, lead: str = "") -> Doubt:
    """The question is put so that "yes" can answer it, when it is probably everyone at home or in the group."""
    payers = _payers(expense)
    likely = _likely(expense, split, context)
    fits = {*payers, *split.with_parts} <= set(likely) and split.count in (None, len(likely))
    names = [name for name in likely if name not in {*split.absent, *_left_out_by_rule(expense, context)}]
    if fits and len(names) > 1 and set(names_of(split.company)) <= set(names):
        return _is_it_for(names)
    if payers == (ME,):
        return Doubt(f"{lead}Who are you splitting it with?", "sharers", wants="sharer")
    example = listed(name for name in payers if name != ME)
    return Doubt(f"{lead}Who shares it? Name everyone, as in “{example} and me”.", "sharers", wants="sharer")


def _is_it_for(names: Sequence[str], usual: str = "") -> Doubt:
    question = f"Is that for {listed(map(you, names))}{usual}? If not, who shares it?"
    return Doubt(question, "sharers", wants="sharer", suggested=[Slot("sharer", name) for name in names])


def _said(expense: Expense, split: Split, scope: Scope) -> Sharers | None:
    """The people whom the words themselves put on the bill."""
    frame, payers = split.frame, _payers(expense)
    solo = set(re.findall(r"\w+", fold(frame.text("solo"))))
    mine, treat = solo & wordlist("me", "people"), solo & wordlist("treating")
    if solo and not split.with_parts and (mine or treat or not split.owners):
        return Sharers((ME,) if mine and (not treat or names_of(split.owners) == (ME,)) else payers)
    if split.company and frame.says("too", "also", "well") and (known := rule_for(SplitLike, expense, scope)):
        return Sharers(distinct((*(share.person for share in _parts(known)), *names_of(split.company))))
    if split.company and (names_of(split.company) != payers or len(payers) > 1 or not split.is_shared):
        return _with_its_rule(_company(expense, split, scope), expense, split, scope)
    owners = names_of(split.owners)
    if len(owners) > 1 or (owners and not split.is_shared and not split.with_parts and not _is_in_passing(split)):
        return Sharers(owners)
    if len(split.with_parts) > 1 and not (split.is_shared and ours(expense, split, scope.context)):
        return Sharers(distinct((*split.with_parts, *(payers if frame.first("item") else ()))))
    return None


def _company(expense: Expense, split: Split, scope: Scope) -> tuple[str, ...]:
    """Whether a list of sharers leaves out the payer and the speaker, or takes them for granted."""
    payers, frame = _payers(expense), split.frame
    named = distinct((*names_of(split.company), *split.with_parts))
    lead = fold(frame.before(split.company[0].slot)).split()[-1:]
    circle = any(each.kind == "label" and is_plural_label(each.label or "s") for each in split.company)
    spelt_out = ME in named and len(named) > 2
    if not spelt_out and any(each.is_everyone for each in split.we) and (we := ours(expense, split, scope.context)):
        named = distinct((*we, *named))
    readings = (named, distinct((*payers, *named)), distinct((ME, *payers, *named)))
    fitting = [names for names in readings if split.count in (len(names), len(set(names) - set(split.absent)))]
    if fitting:
        return fitting[0]
    is_whole = lead in (["between"], ["among"], ["for"]) or (split.company[0].slot.start < 0 and ME in named)
    if is_whole and len(named) > 1 and not circle and not split.we:
        return named
    if _AND_ME.search(frame.words) and ME not in (*payers, *named, *split.absent):
        return readings[2]
    if ME in (*payers, *named) or split.we or circle or (set(payers) <= set(named) and lead != ["and"]):
        if set(readings[2]) != {ME} and (len(named) == 1 or ME in (*payers, *named) or lead == ["with"] or split.we):
            return readings[2]
        return named if len(named) > 1 and not circle else readings[2]
    if split.company[0].slot.start < 0:
        return readings[1]
    raise who_shares(expense, split, scope.context)


def _with_its_rule(names: tuple[str, ...], expense: Expense, split: Split, scope: Scope) -> Sharers:
    """A rule about just these people still gives their parts."""
    known = rule_for(SplitLike, expense, scope)
    if known and {share.person for share in _parts(known)} == set(names):
        _check_it_is_decided(known, split)
        return Sharers(names, _parts(known), known.id)
    return Sharers(names)


def _check_it_is_decided(known: KnownRule, split: Split) -> None:
    if known.undecided and not split.frame.first("part", "ratio", "ways"):
        since = f"People have moved since your rule for {known.rule.subject or 'everything'}."
        raise Doubt(f"{since} Who has which part? Or say “evenly”.", "part", wants="part")


def _is_in_passing(split: Split) -> bool:
    """A mere possessive gives way to a rule. Somebody who is spoken of again is meant outright."""
    frame = split.frame
    possessive = owns_the_thing(split.owners[0].slot, frame)
    return possessive and frame.act != "loan" and not frame.says("owes", *wordlist("one_other", "people"))


def _unsaid(expense: Expense, split: Split, scope: Scope, model: Expense | None) -> Sharers:
    context, payers = scope.context, _payers(expense)
    if model and not split.owners and not split.with_parts:
        if any(share.exact is not None for share in model.shares) and expense.amount != model.amount:
            raise who_shares(expense, split, context)
        return Sharers(tuple(share.person for share in model.shares), model.shares)
    if known := _rule(expense, split, scope):
        _check_it_is_decided(known, split)
        people = tuple(share.person for share in _parts(known))
        if split.count in (None, len(people)) or split.absent:
            if not set(payers) <= {ME, *people}:
                raise who_shares(expense, split, context)
            if set(split.with_parts) <= set(people):
                return Sharers(people, _parts(known), known.id)
    if split.owners and not split.is_shared and not split.with_parts:
        return Sharers(names_of(split.owners))
    if split.is_shared and len(we := ours(expense, split, context)) > 1:
        return Sharers(we)
    if split.with_parts and len(names := distinct((*split.with_parts, *payers, *names_of(split.owners)))) > 1:
        if context.current_group and set(context.current_group.members_on(context.today)) - set(names):
            raise who_shares(expense, split, context)  # What one of several had leaves open who had the rest.
        return Sharers(names)
    if len(payers) > 1 and ME in payers:
        return Sharers(payers)
    weighed = (known.rule for known in context.rules if isinstance(known.rule.action, Weigh) and known.rule.subject)
    is_shared = split.is_shared or any(applies(rule, expense, context.today) for rule in weighed)
    if payers != (ME,) or is_shared or split.with_parts or split.frame.first("same"):
        raise who_shares(expense, split, context)
    _check_it_is_personal(expense, split, context)
    return Sharers((ME,))


def _rule(expense: Expense, split: Split, scope: Scope) -> KnownRule | None:
    """One about the flat's groceries does not bill the flat for groceries on a trip."""
    context = scope.context
    if expense.category == LOAN:
        return None
    group = context.current_group if expense.group else None
    told = split.owners or split.count or (split.is_shared and len(ours(expense, split, context)) > 1)
    known = rule_for(SplitLike, expense, scope) if told else split_rule(expense, scope)
    if not (group and known) or known.rule.group:
        return known
    if not reaches_outside_the_group([share.person for share in _parts(known)], context):
        return known
    if split.we:
        return None
    raise _is_it_for(group.members_on(expense.day or context.today))


def ours(expense: Expense, split: Split, context: Context) -> tuple[str, ...]:
    """Who "we" are: the current group, else the speaker and whoever the sentence names. Empty if that is unsure."""
    named = distinct((ME, *_payers(expense), *split.with_parts, *names_of((*split.company, *split.owners))))
    named = named if len(named) > 1 else distinct((ME, *split.elsewhere))
    if context.current_group and expense.group and split.count != len(named):
        return distinct((*context.current_group.members_on(expense.day or context.today), *named))
    home, everyone = residents(context), any(each.is_everyone for each in split.we) or bool(split.absent)
    if split.count and split.count != len(named):
        circles = {distinct((ME, *label.people)) for label in context.labels if not is_outsider(label.label)}
        circles = circles or {distinct((ME, *(person.name for person in context.people)))}
        fitting = {frozenset(c): c for c in circles if len(c) == split.count and set(named) <= set(c)}
        return next(iter(fitting.values())) if len(fitting) == 1 else ()
    known = distinct((ME, *(person.name for person in context.people)))
    if everyone and not split.count and set(named) <= set(known) and _have_all_shared(known, context):
        return known
    if set(named) < set(home) and not split.count and is_home_cost(expense.category):
        return home if everyone else ()
    return (
        () if everyone and not split.count and (len(named) < 3 or set(named) < set(home)) and len(home) != 2 else named
    )


def _have_all_shared(people: Sequence[str], context: Context) -> bool:
    """Once all who are known have shared a bill, "everyone" needs no asking."""
    return any(set(entry.shares) == set(people) for entry in context.entries)


def _likely(expense: Expense, split: Split, context: Context) -> tuple[str, ...]:
    if context.current_group and expense.group:
        return context.current_group.members_on(expense.day or context.today)
    at_home = stays_at_home if context.current_group else is_home_cost
    everyone = split.count or any(each.is_everyone for each in split.we)
    if (home := likely_residents(context)) and (at_home(expense.category) or everyone):
        return home
    circles = [label for label in context.labels if len(label.people) > 1 and not is_outsider(label.label)]
    return distinct((ME, *circles[0].people)) if everyone and len(circles) == 1 else ()


def _check_it_is_personal(expense: Expense, split: Split, context: Context) -> None:
    if context.current_group and expense.group and belongs(expense.category, "travel"):
        raise who_shares(expense, split, context)
    if not expense.description and len(split.frame.words.split()) > _BARE and context.rules:
        raise missing("thing", "What was that for?")  # The words may say, and a rule may be about it.
    if _TO_BE_REPAID.search(split.frame.words) and not split.frame.first("hedge"):
        raise missing("owes", "Who is to pay you back?")
    alike = [e for e in context.entries if e.kind == "expense" and e.category == expense.category][:_USUALLY]
    usual = {frozenset(entry.shares) for entry in alike}
    if is_home_cost(expense.category) and len(alike) == _USUALLY and len(usual) == 1 and {ME} < usual.pop():
        raise _is_it_for(distinct((ME, *alike[0].shares)), ", as usual")


def _left_out_by_rule(expense: Expense, context: Context) -> set[str]:
    actions = (known.rule.action for known in context.rules if applies(known.rule, expense, context.today))
    return {action.person for action in actions if isinstance(action, LeaveOut)}


def _parts(known: KnownRule) -> tuple[Share, ...]:
    return known.rule.action.shares if isinstance(known.rule.action, SplitLike) else ()


def _payers(expense: Expense) -> tuple[str, ...]:
    return tuple(payer.person for payer in expense.payers)
