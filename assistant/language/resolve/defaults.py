"""Fill the gaps in an expense from the rules that the user has taught."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import product

from assistant.commands.context import Context, KnownRule
from assistant.commands.money import ME, Expense, Share
from assistant.commands.questions import Option
from assistant.commands.rules import CountsAs, InCurrency, LeaveOut, Rule, SplitLike, TeachRule, Weigh
from assistant.english.categories import (
    belongs,
    categories_of,
    category_named,
    category_of,
    doubts_about,
    is_open,
    is_thing,
    key_words,
    least_price,
    lineage,
    mentions,
)
from assistant.english.lexicon import is_ordinary, wordlist
from assistant.language.home import residents, stays_at_home
from assistant.language.resolve.names import is_near
from assistant.language.resolve.parts import without
from assistant.language.resolve.scope import Scope
from assistant.language.rules import applies, describe, in_force, rule_day, strongest, whom, you
from assistant.language.who import is_outsider, labels_for
from assistant.text import listed

_EVERYDAY = frozenset({"food", "transport", "bills", "housing", "personal care", "health"})


def categorised(expense: Expense, context: Context) -> Expense:
    """With its category, its group and, if none was said, its currency."""
    if expense.category is None:
        aliases = [
            k.id
            for k in context.rules
            if isinstance(k.rule.action, CountsAs) and mentions(expense.description, k.rule.subject)
        ]
        expense = shaped(replace(expense, category=category_of(expense.description, context.rules)), *aliases[-1:])
    current = None if _is_from_home(expense, context) else context.current_group
    group = next((group for group in context.groups if group.name == expense.group), current)
    expense = replace(expense, group=expense.group or (group.name if group else None))
    if expense.currency is None:
        known = rule_for(InCurrency, expense, Scope(context))
        if group and group.currency and not (known and known.rule.subject):
            return replace(expense, currency=group.currency)
        if known and isinstance(known.rule.action, InCurrency):
            return shaped(replace(expense, currency=known.rule.action.currency), known.id)
    return expense


def _is_from_home(expense: Expense, context: Context) -> bool:
    """Rent that falls due during a trip is no part of the trip, and is not in its currency."""
    if not context.current_group or not stays_at_home(expense.category):
        return False
    rules = (known.rule for known in context.rules if applies(known.rule, expense, expense.day or context.today))
    sharing = [share.person for rule in rules if isinstance(rule.action, SplitLike) for share in rule.action.shares]
    return reaches_outside_the_group(sharing or residents(context), context)


def reaches_outside_the_group(people: Sequence[str], context: Context) -> bool:
    group = context.current_group
    return group is not None and not set(people) <= {ME, *(member.person for member in group.members)}


def shaped(expense: Expense, *ids: str | None) -> Expense:
    return replace(expense, shaped_by=tuple(dict.fromkeys((*expense.shaped_by, *filter(None, ids)))))


def rule_for(kind: type, expense: Expense, scope: Scope) -> KnownRule | None:
    """The rule of one kind that decides. The more specific wins, and a tie is a question."""
    context = scope.context
    rules = [known for known in context.rules if isinstance(known.rule.action, kind)]
    best = strongest(rules, expense, rule_day(expense, context.today))
    if len(best) < 2 or kind is InCurrency:
        return best[-1] if best else None
    wordings = [describe(known.rule, context.currency) for known in best]
    options = [Option(known.rule.subject or wording, known.id) for known, wording in zip(best, wordings, strict=True)]
    chosen = scope.choose(f"rule:{kind.__name__}", f"Two rules fit. Shall I {listed(wordings, 'or')}?", options)
    return next((known for known in best if known.id == chosen), None)


def split_rule(expense: Expense, scope: Scope) -> KnownRule | None:
    """The rule that says how to split an expense. One that only may apply is asked about.

    So is one about somebody who is only elsewhere in the turn: "I drove Mom there, and parking was 12".
    """
    context, known = scope.context, rule_for(SplitLike, expense, scope)
    day = expense.day or context.today
    if known and known.rule.category and _is_only_partly(expense, known.rule.category):
        return known if _counts_as(expense, known, scope) else None
    if known and (known.rule.subject or known.rule.category):
        return known
    if any(isinstance(k.rule.action, CountsAs) and applies(k.rule, expense, day) for k in context.rules):
        return known
    splits = [k for k in context.rules if isinstance(k.rule.action, SplitLike) and in_force(k.rule, expense.group, day)]
    if theirs := [k for k in splits if _is_for_a_dependant(k.rule, expense.description, context)]:
        return theirs[-1]
    # The words around a thing can say the rest of a subject, "gas, for the boat", or all of it, "pills at the chemist".
    said, aside = key_words(scope.words), _words_aside(expense, scope)
    about = [
        k
        for k in splits
        if k.rule.subject and not (is_outsider(k.rule.subject) and len(key_words(k.rule.subject)) == 1)
    ]
    spoken_of = [k for k in about if _telling(k.rule.subject) <= aside]
    named = [k for k in about if _overlaps(k.rule, expense) and _is_completed(k.rule.subject, expense, said)]
    if named := named or [k for k in spoken_of if _may_be_of(k.rule, expense)]:
        return named[-1]
    for other in reversed(splits) if expense.description else ():
        hinted = other in spoken_of or any(belongs(category_named(word), other.rule.category or "") for word in aside)
        possible = (
            hinted
            or _is_misspelt(other.rule.subject, expense.description)
            or _is_for_a_dependant(other.rule, scope.words, context)
            or _may_apply(other.rule, expense, scope.words)
        )
        if possible and _counts_as(expense, other, scope):
            return other
    return known


def _words_aside(expense: Expense, scope: Scope) -> set[str]:
    """The key words of a turn that are in no slot. Where a fare went to is not what it was for."""
    if len(scope.frames) != 1 or belongs(expense.category, "transport"):
        return set()
    marked = " ".join(slot.text for slot in scope.frames[0].slots)
    nouns = {word for word in re.findall(r"\w+", scope.words.lower()) if not word.endswith("ed")}  # "Rented a kayak."
    return key_words(" ".join(sorted(nouns))) - key_words(marked) - wordlist("light", "things")


def _is_for_a_dependant(rule: Rule, words: str, context: Context) -> bool:
    """A rule about the kids is about Maya, if she is one of them."""
    if not rule.subject or not is_outsider(rule.subject):
        return False
    names = [name for label in labels_for(rule.subject, context.labels) for name in label.people]
    return any(key_words(name) <= key_words(words) for name in (names if rule.category else [rule.subject, *names]))


def _telling(subject: str) -> set[str]:
    """The "piano" of "piano lessons", which the piano teacher has too."""
    return key_words(subject) - wordlist("of_paid_work", "things") or key_words(subject)


def _is_completed(subject: str, expense: Expense, said: set[str]) -> bool:
    """The turn has the rest of the subject, or the thing is short for it: the "cylinder" for the gas cylinder."""
    words, wanted = key_words(expense.description), key_words(subject)
    alike = expense.category in (None, category_of(subject))
    if wanted <= said and (len(wanted) > 1 or alike) and not wanted <= words:
        return True
    return alike and (words < wanted or (_telling(subject) < wanted and _telling(subject) <= words))


def _may_be_of(rule: Rule, expense: Expense) -> bool:
    """Tablets may be what the pharmacy was for, but a coffee on the way there is not."""
    subject = rule.category or category_of(rule.subject)
    if not (expense.category and subject) or lineage(expense.category)[-1] == lineage(subject)[-1]:
        return True
    return any(belongs(doubt, subject) for doubt in doubts_about(expense.description))


def _overlaps(rule: Rule, expense: Expense) -> bool:
    return rule.category is None and not key_words(rule.subject).isdisjoint(key_words(expense.description))


def _is_only_partly(expense: Expense, category: str) -> bool:
    """ "Groceries and a new jacket"."""
    kinds = categories_of(expense.description)
    near = {lineage(category)[-1], "household"} if category == "groceries" else {lineage(category)[-1]}
    return any(belongs(kind, category) for kind in kinds) and any(
        lineage(kind)[-1] not in near for kind in kinds if not belongs(kind, category)
    )


def _may_apply(rule: Rule, expense: Expense, said: str) -> bool:
    if rule.is_shop:
        return False
    words = key_words(expense.description)
    if rule.category is None:
        own, subject = category_of(rule.subject), key_words(rule.subject)
        if expense.category is None:
            return bool(subject) and (own is None or bool(words & subject))
        if own is None:
            for_somebody = subject and is_outsider(rule.subject)
            apart = _EVERYDAY | ({"pets", "travel"} if for_somebody else set())  # The vet is not for Mom.
            return bool(subject) and apart.isdisjoint(lineage(expense.category))
        # A rule about one shop is no rule about its rivals.
        brands = any(not is_ordinary(word) for word in subject) and any(not is_ordinary(word) for word in words)
        both_exact = all(" " in name and is_thing(name) for name in (rule.subject, expense.description))
        return belongs(expense.category, own) and not brands and not both_exact
    if _is_loose(rule.subject) and key_words(rule.subject) <= words:
        return True
    if any(belongs(doubt, rule.category) for doubt in doubts_about(expense.description, said)):
        return True
    dear_enough = expense.amount is None or expense.amount >= least_price(rule.category)
    return (
        expense.category is None
        and not categories_of(expense.description)
        and (is_open(rule.category) or (dear_enough and _may_be_a_brand(expense.description)))
    )


def _is_misspelt(subject: str, description: str) -> bool:
    """A slip in either, as in "mortage", would lose the rule in silence."""
    pairs = product(*(key_words(text) for text in (subject, description)))
    odd = key_words(" ".join(word for word in f"{subject} {description}".lower().split() if not is_ordinary(word)))
    return any(one != other and {one, other} & odd and len(one) > 3 and is_near(one, other) for one, other in pairs)


def _is_loose(subject: str) -> bool:
    """ "Laundry stuff" is more than the laundry."""
    return subject.lower().endswith((" stuff", " things"))


def _may_be_a_brand(description: str) -> bool:
    return any(word[0].isupper() and not is_ordinary(word.lower()) for word in description.split())


def _counts_as(expense: Expense, known: KnownRule, scope: Scope) -> bool:
    thing, rule = expense.description, known.rule
    # "Gas" will be the one thing today and the other tomorrow, so only a shop or an unknown word is learned.
    lasting = expense.category in (None, "shopping") and not key_words(thing) & {"shop", "store", "supply"}
    lesson = TeachRule(Rule(f"{thing} counts as {rule.category}", CountsAs(rule.category or ""), thing))
    subject = rule.subject or rule.category or "that"
    return scope.agrees(
        f"counts:{known.id}",
        f"Is that for {whom(subject)}?" if is_outsider(subject) else f"Does {thing} count as {subject}?",
        yes=rule.subject,
        no="something else",
        learned=(lesson,) if lasting and rule.category else (),
    )


def with_exceptions(
    expense: Expense, scope: Scope, *, outright: Sequence[str] = (), present: Sequence[str] = ()
) -> Expense:
    """Without those whom a rule such as "Sam never pays for alcohol" leaves out, unless the words put them in."""
    for known in scope.context.rules:
        action, category = known.rule.action, known.rule.category
        if not isinstance(action, LeaveOut) or not applies(known.rule, expense, expense.day or scope.context.today):
            continue
        sharing = [share.person for share in expense.shares]
        if action.person not in sharing or action.person in outright or len(sharing) < 2:
            continue
        mixed = category and not all(belongs(each, category) for each in categories_of(expense.description))
        unsure = mixed or (action.person in present and len(sharing) == 2)
        question = f"Your rule leaves {you(action.person)} out of {known.rule.subject}. Does that go for this one?"
        if not unsure or scope.agrees(f"leave:{known.id}", question, yes="out", no="include in"):
            expense = shaped(replace(expense, shares=without(expense.shares, [action.person])), known.id)
    return expense


def with_weights(expense: Expense, scope: Scope, *, outright: Sequence[str] = ()) -> Expense:
    """As a rule such as "Theo counts half" has it, for anyone who would otherwise have an equal part."""
    equal = [share.person for share in expense.shares if share == Share(share.person)]
    for person in equal if len(equal) > 1 else ():
        theirs = (k for k in scope.context.rules if isinstance(k.rule.action, Weigh) and k.rule.action.person == person)
        for known in strongest(theirs, expense, rule_day(expense, scope.context.today))[-1:]:
            if isinstance(action := known.rule.action, Weigh) and person not in outright:
                shares = (Share(person, weight=action.weight) if s.person == person else s for s in expense.shares)
                expense = shaped(replace(expense, shares=tuple(shares)), known.id)
    return expense
