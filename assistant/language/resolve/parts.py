"""How an expense is divided among its sharers: equally, or by amounts, percentages, weights and items."""

import re
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction

from assistant.commands.frame import Frame, Slot
from assistant.commands.money import ME, Item, Share
from assistant.commands.questions import Option
from assistant.english.lexicon import picked_by, table, wordlist
from assistant.english.numbers import figures_in
from assistant.language.resolve.amounts import amount_of, count_of, figure_of, marks_in, percent_of
from assistant.language.resolve.people import names_in, names_of, who
from assistant.language.resolve.scope import Doubt, Scope, missing
from assistant.language.rules import you
from assistant.language.who import distinct
from assistant.text import fold, listed


def ratio_in(frame: Frame) -> tuple[int, ...]:
    """The parts of "60/40". Words for equal parts give none."""
    text = " ".join(slot.text for slot in frame.all("ratio"))
    if parts := re.findall(r"\d+", text):
        return tuple(map(int, parts))
    parts = []
    for mark in marks_in(text.replace("-", " ").replace("/", " to ")):
        if mark.kind == "ratio":
            parts += mark.value
        elif mark.kind == "number":
            parts += divmod(int(mark.value.larger), 100) if mark.value.larger else [int(mark.value.value)]
    return tuple(parts) if len(parts) > 1 else ()


def is_uneven(frame: Frame) -> bool:
    return bool(frame.first("part", "item")) or len(set(ratio_in(frame))) > 1


def divide(
    frame: Frame,
    scope: Scope,
    sharers: Sequence[str],
    *,
    payers: Sequence[str],
    total: Decimal | None,
    base: Sequence[Share] = (),
) -> tuple[tuple[Share, ...], tuple[Item, ...]]:
    """Each sharer's part. Those who were given none have what is left, or keep their part in `base`."""
    given, rest = _given(frame, scope, sharers, total)
    items = _items(frame, scope, sharers, given)
    if len(set(parts := ratio_in(frame))) > 1:
        given = _by_ratio(parts, given, distinct((*sharers, *given)), frame, scope)
    kept = {share.person: share for share in base}
    people = [name for name in distinct((*sharers, *given, *rest)) if name in given or name in rest or not rest]
    shares = [given.get(name) or kept.get(name) or Share(name) for name in people]
    if _leaves_a_rest(shares, total) and not items:
        absent = names_in(frame, scope, "without")
        shares += [Share(name) for name in distinct((*payers, ME)) if name not in (*given, *absent)][:1]
    return tuple(shares), items


def without(shares: Sequence[Share], names: Sequence[str]) -> tuple[Share, ...]:
    """The others take over a part in proportion to their own."""
    left = [share for share in shares if share.person not in names]
    if len(left) == 1:
        return (Share(left[0].person),)
    if len(left) < len(shares) and left and all(share.percent for share in left):
        whole = sum((share.percent or Fraction(0) for share in left), Fraction(0))
        return tuple(replace(share, percent=(share.percent or Fraction(0)) * 100 / whole) for share in left)
    return tuple(left)


def owners_of(slot: Slot, frame: Frame, scope: Scope, sharers: Sequence[str]) -> tuple[str, ...]:
    """Whose a part or an item is. "We" is all the sharers."""
    people = [who(each, frame, scope) for each in frame.linked(slot, "sharer", "owes", "payer", "person", "without")]
    return tuple(sharers) if any(each.kind == "we" for each in people) else names_of(people)


def _given(
    frame: Frame, scope: Scope, sharers: Sequence[str], total: Decimal | None
) -> tuple[dict[str, Share], tuple[str, ...]]:
    """The parts that the words give, and who has the rest."""
    given: dict[str, Share] = {}
    rest: tuple[str, ...] = ()
    unit = _unit_of_bare_numbers(frame, total)
    for slot in frame.all("part"):
        names = owners_of(slot, frame, scope, [name for name in sharers if name not in given])
        if _is_the_rest(slot):
            rest = () if set(names) >= set(sharers) - set(given) else names
            continue
        elsewhere = {
            n for other in frame.all("part") if other.link != slot.link for n in owners_of(other, frame, scope, ())
        }
        if percent_of(slot) and (left := [name for name in names or sharers if name not in elsewhere]) and elsewhere:
            names = tuple(left) if names or len(left) == 1 else names  # Nobody has two fractions.
        if not names:
            names = tuple(name for name in sharers if name != ME) if len(sharers) == 2 and ME in sharers else ()
            if not names or (percent_of(slot) != 50 and frame.act != "edit"):
                raise missing("part", f"Whose part is {slot.text}? Say, for example, “Sam's was {slot.text}”.", slot)
        if not percent_of(slot) and re.match(r" (?:more|less|extra) than\b", frame.after(slot)):
            raise missing("part", "What does that come to? Say, for example, “Sam's was 30”.", slot)
        share = _share(slot, frame, scope, unit, total)
        share = _divided(share, len(names)) if len(names) > 1 and not _is_each(slot, share, frame, scope) else share
        for name in names:
            earlier = given.get(name)
            if earlier and earlier.exact is not None and share.exact is not None:
                given[name] = replace(earlier, exact=earlier.exact + share.exact)
            else:
                given[name] = replace(share, person=name)
    return given, rest


def _share(slot: Slot, frame: Frame, scope: Scope, unit: str, total: Decimal | None) -> Share:
    words, percent = re.findall(r"\w+", fold(slot.text)), percent_of(slot)
    multiples = table("numbers")["multiples"]
    weighs = _has_a_unit_of_weight(slot, frame) or "count" in " ".join(fold(frame.before(slot)).split()[-2:])
    if (parts := ratio_in(frame)) and (size := picked_by(slot.text)) in ("largest", "smallest"):
        return Share("", percent=Fraction(max(parts) if size == "largest" else min(parts)))
    if multiple := next((multiples[word] for word in words if word in multiples and (weighs or not percent)), None):
        return Share("", weight=Decimal(str(multiple)))
    if percent is not None:
        return Share("", percent=percent)
    if weighs or unit == "weight":
        return Share("", weight=count_of(slot) if len(words) == 1 or figures_in(slot.text) else Decimal(1))
    if unit == "percent":
        return Share("", percent=Fraction(figure_of(slot, frame).value))
    if words in (["nothing"], ["none"], ["zero"]):
        return Share("", exact=Decimal(0))
    return Share("", exact=amount_of(slot, frame, scope, frame.text("thing"), [total / 2] if total else ()))


def _is_each(slot: Slot, share: Share, frame: Frame, scope: Scope) -> bool:
    if (share.exact is None and share.percent is None) or frame.says("each", "apiece", "both", "ea", "pp"):
        return True
    question = f"Is that {slot.text} each?"
    return scope.agrees(f"each:{slot.text}", question, yes="each", no="total together between")


def _divided(share: Share, among: int) -> Share:
    return replace(share, exact=share.exact and share.exact / among, percent=share.percent and share.percent / among)


def _items(frame: Frame, scope: Scope, sharers: Sequence[str], given: dict[str, Share]) -> tuple[Item, ...]:

    items = []
    for slot in frame.all("item"):
        if not (names := owners_of(slot, frame, scope, distinct((*sharers, *given)))):
            raise missing("item", f"Who had the {slot.text}? Say, for example, “{slot.text} of it was Sam's”.", slot)
        amount, owner = amount_of(slot, frame, scope), frame.linked(slot, "sharer", "owes")[-1:]
        # "30 of that is Sam's" may be all that Sam has.
        bare = owner and not frame.after(owner[0]).strip(" .") and not frame.says(*wordlist("setting_apart"))
        if bare and len(names) == 1 and frame.says("of") and len(sharers) > 1 and not given:
            question = f"Apart from that, {'do' if names == (ME,) else 'does'} {you(names[0])} share the rest too?"
            if not scope.agrees("rest", question, yes="shares", no="only"):
                given[names[0]] = Share(names[0], exact=amount)
                continue
        items.append(Item(amount, names))
    return tuple(items)


def _is_the_rest(slot: Slot) -> bool:
    return not wordlist("the_rest").isdisjoint(re.findall(r"\w+", fold(slot.text))) and not figures_in(slot.text)


def _has_a_unit_of_weight(slot: Slot, frame: Frame) -> bool:
    words = re.findall(r"[a-z]+", f"{fold(slot.text)} {' '.join(fold(frame.after(slot)).split()[:1])}")
    return not wordlist("weighing").isdisjoint(words) and not picked_by(slot.text) and not percent_of(slot)


def _unit_of_bare_numbers(frame: Frame, total: Decimal | None) -> str:
    """ "percent", "weight" or "money". A number with no sign goes by its company: "she covers 65% and I cover 35"."""
    slots = [slot for slot in frame.all("part") if not _is_the_rest(slot)]
    percents = [percent for slot in slots if (percent := percent_of(slot)) is not None]
    marks = (mark for slot in slots for mark in marks_in(slot.text) if mark.kind == "number")
    bare = [Fraction(mark.value.value) for mark in marks if not mark.value.is_money]
    if bare and all(value in ratio_in(frame) for value in bare):
        return "percent"
    counted = any(sum(bare) == min(figures_in(slot.text), default=0) for slot in frame.all("count"))
    weighed = any(_has_a_unit_of_weight(slot, frame) for slot in slots) or frame.says("nights", "shares", "days")
    if bare and max(bare) < 32 and len(bare) == len(slots) and sum(bare) != total and (weighed or counted):
        return "weight"
    if frame.act == "rule" and bare and max(bare) <= 100 and ("%" in frame.words or frame.says("percent")):
        return "percent"
    whole = bool(bare) and len(bare) + len(percents) == len(slots) and sum((*bare, *percents)) == 100
    heads = [len(frame.linked(slot, "sharer", "owes")) or 1 for slot in slots]
    sizes = [percent_of(slot) or Fraction(min(figures_in(slot.text), default=0)) for slot in slots]
    whole = whole or (bool(bare) and sum(size * count for size, count in zip(sizes, heads, strict=True)) == 100)
    round_parts = total not in (None, 100) and all(value % 5 == 0 for value in bare) and frame.says("split")
    return "percent" if whole and (percents or frame.act == "rule" or round_parts) else "money"


def _by_ratio(
    parts: tuple[int, ...], given: dict[str, Share], people: Sequence[str], frame: Frame, scope: Scope
) -> dict[str, Share]:
    holders = {name: int(share.percent or share.exact or share.weight) for name, share in given.items()}
    left = list(parts)
    for part in holders.values():
        if part in left:
            left.remove(part)
    others = [name for name in people if name not in holders]
    if len(set(left)) > 1 and len(people) == len(parts) == 2:
        options = [Option(f"{name} {'i mine' * (name == ME)}", name) for name in people]
        first = scope.choose("ratio", f"Who has the {parts[0]}: {listed(map(you, people), 'or')}?", options)
        others.sort(key=lambda name: name != first)
    elif len(set(left)) > 1 or len(left) != len(others) or not set(holders.values()) <= set(parts):
        raise Doubt(f"Who has which part? Say, for example, “I have {parts[0]}%”.", "part", wants="part")
    holders |= dict(zip(others, left, strict=True))
    as_percent = sum(parts) == 100 or (sum(parts) > 30 and sum(parts) != 99)
    return {
        name: Share(name, percent=Fraction(part)) if as_percent else Share(name, weight=Decimal(part))
        for name, part in holders.items()
    }


def _leaves_a_rest(shares: Sequence[Share], total: Decimal | None) -> bool:
    if any(share.exact is None and share.percent is None for share in shares):
        return False
    if all(share.percent is not None for share in shares):
        return sum(share.percent or 0 for share in shares) < 100
    return total is not None and sum(share.exact or 0 for share in shares) < total
