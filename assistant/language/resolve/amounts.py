"""The value of a slot that holds a figure: its size, its currency, a rate."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction

from assistant.commands.context import Context
from assistant.commands.frame import Frame, Role, Slot
from assistant.commands.money import Extra
from assistant.commands.questions import Option
from assistant.commands.rules import InCurrency
from assistant.english.categories import category_of, key_words, least_price
from assistant.english.lexicon import is_ordinary, table, wordlist
from assistant.english.marks import Mark
from assistant.english.numbers import Figure, counts_in, figures_in, mark_numbers
from assistant.english.tokens import tokens
from assistant.language.resolve.scope import Refusal, Scope, missing
from assistant.money import DECIMALS
from assistant.text import fold, listed, stems

PRICES: tuple[Role, ...] = ("amount", "each", "part", "item", "paid", "extra", "less")
_EXTRAS = ("tip", "tax", "vat", "service", "delivery", "shipping", "fee")


def marks_in(text: str) -> list[Mark]:
    return mark_numbers(tokens(text))


def figure_of(slot: Slot, frame: Frame) -> Figure:
    """Asks again for a figure that ordinary code cannot read, or that is only part of the one that was said."""
    if slot.role == "amount" and re.search(r"(?:^|\s)[-−]\S?$", frame.before(slot) + slot.text[0]):
        raise Refusal("An amount cannot be negative. For money back, say “we got 30 back on the tickets”.")
    marks = marks_in(re.sub(r"^(?:the|that|his|her|my) (?=[^\W\d]+$)", "a ", slot.text, flags=re.I))  # "The dollar".
    figures: list[Figure] = [_as_figure(mark) for mark in marks if mark.kind == "number" or _is_pair(mark)]
    added = len(figures) > 1 and any(mark.word in ("+", "plus") for mark in marks)
    strange = any(mark.kind == "digits" or (mark.kind == "word" and _is_strange(mark.word)) for mark in marks)
    cut_short = any(mark.word in ("a", "and") for mark in marks[-1:])
    around, strange = _figure_around(slot, frame), cut_short or (strange and not _by_country(slot))
    if strange or not (len(figures) == 1 or added) or (around and around.value != figures[0].value):
        raise missing(slot.role, f"I couldn't read “{slot.text}” as an amount. How much was it?", slot)
    currency = next(
        filter(None, (*(f.currency for f in figures), *_currencies(marks), around.currency if around else None)), None
    )
    cents = [Decimal(int(mark.value)) / 100 for mark in marks if mark.kind == "fraction"]  # "Six and a quarter."
    total = sum((*(figure.value for figure in figures), *cents), Decimal(0))
    return replace(figures[0], value=total, larger=None if added else figures[0].larger, currency=currency)


def percent_of(slot: Slot) -> Fraction | None:
    """For "30%", "half" and "a third"."""
    marks = marks_in(slot.text.replace("½", "half"))
    found = next((mark.value for mark in marks if mark.kind in ("percent", "fraction")), None)
    words = [mark.word for mark in marks]
    if found is None and words[-1:] in (["third"], ["quarter"], ["half"]):
        return Fraction(100, table("numbers")["parts"][words[-1]])
    return found


def is_their_share(frame: Frame) -> bool:
    """ "His half", like "Sam's half", is a share of a bill, whatever that came to."""
    objects = {slot.start + len(slot.text) + 1 for slot in frame.all("owes")}  # "I sent her half".
    parts = (f"{'' if part.start in objects else frame.before(part)}@{part.text}" for part in frame.all("part"))
    return any(re.search(r"(?i)(?:['’]s|s'|\b(?:his|her|my|their)) @|@(?:his|her|my|their) ", each) for each in parts)


def count_of(slot: Slot) -> Decimal:
    if len(values := counts_in(slot.text)) != 1:
        raise missing(slot.role, "How many was that?", slot)
    return values.pop()


def amount_of(slot: Slot, frame: Frame, scope: Scope, thing: str = "", likely: Iterable[Decimal] = ()) -> Decimal:
    """ "Twelve fifty" is 12.50 for everyday things; otherwise memory decides, or the user does."""
    figure, context = figure_of(slot, frame), scope.context
    small, large = figure.value, figure.larger
    if large is None:
        return small
    currency = currency_in(frame, scope) or usual_currency(context) or context.currency
    if "." in slot.text:  # "1.200" is a thousand and more, except where a currency has three decimals.
        if DECIMALS[currency] == 3 or currency not in ("USD", "GBP"):
            return small if DECIMALS[currency] == 3 else large
    elif not DECIMALS[currency] or (currency in wordlist("small_units", "currencies") and small < 10):
        return large
    elif chosen := _nearer(small, large, likely or _remembered(thing, context)):
        return chosen
    elif small >= least_price(category_of(thing, context.rules)):
        return small
    options = [Option(f"{small:.2f} smaller lower cents", str(small)), Option(f"{large} larger bigger", str(large))]
    return Decimal(scope.choose(f"size:{large}", f"Is that {small:.2f} or {large:,.0f}?", options))


def extras_in(frame: Frame, scope: Scope) -> tuple[Extra, ...]:
    extras = []
    for slot in frame.all("extra", "less"):
        sign, percent = -1 if slot.role == "less" else 1, percent_of(slot)
        near = (*fold(frame.after(slot)).split()[:1], *reversed(fold(frame.before(slot)).split()[-3:]))
        label = next((name for word in near for name in _EXTRAS if word.startswith(name)), "extra")
        label = "discount" if sign < 0 else label
        if percent is None:
            extras.append(Extra(label, amount=sign * figure_of(slot, frame).value))
        else:
            extras.append(Extra(label, percent=sign * Decimal(percent.numerator) / percent.denominator))
    return tuple(extras)


def currency_in(frame: Frame, scope: Scope) -> str | None:
    """The one currency that a frame's figures name, if any."""
    names = [name for slot in frame.all(*PRICES) for name in _named_in(slot, frame)]
    codes = list(dict.fromkeys(code_for(name, scope) for name in names))
    if len(codes) > 1:
        raise Refusal(
            f"That mixes {listed(codes)}. Tell me each separately, or give a rate: “at 1.10 dollars to the euro”."
        )
    slot = frame.first("currency")
    if slot and (not codes or not names[0].isupper()):  # "40 dollars, Canadian" is no longer any dollar.
        return currency_of(slot, scope)
    return codes[0] if codes else None


def currency_of(slot: Slot, scope: Scope) -> str:
    """The currency that a slot names, with or without a figure."""
    words = slot.text.strip()
    if words.upper() in DECIMALS:
        return words.upper()
    marks = marks_in(f"in {words}")
    name = next(_currencies(marks), None) or next((m.value.currency for m in marks if m.kind == "number"), None)
    if not name or (" " in words and not name.isupper()):  # Jamaican dollars are not just any dollars.
        name = _by_full_name(words) or name
    if not name:
        raise missing(slot.role, f"Which currency is “{words}”? Give its code, such as EUR.", slot)
    return code_for(name, scope)


def code_for(name: str, scope: Scope) -> str:
    """Which dollar or peso is meant: the one that the user already deals in."""
    if name.isupper():
        return name
    family, context = table("currencies")["families"][name], scope.context
    members: list[str] = family["all"].split()
    in_use = [usual_currency(context), context.currency, *(entry.currency for entry in context.entries)]
    if name == "note" and context.entries:
        return context.entries[0].currency  # A tenner is ten of whatever is being spent.
    if code := next((code for code in in_use if code in members), family.get("usual")):
        return str(code)
    options = [Option(code, code) for code in members]
    return scope.choose(f"currency:{name}", f"Which currency: {listed(members, 'or')}?", options)


def usual_currency(context: Context) -> str | None:
    """That of the current group, or of a rule about everything."""
    if context.current_group and context.current_group.currency:
        return context.current_group.currency
    general = (known.rule for known in reversed(context.rules) if not known.rule.subject and not known.rule.group)
    current = (rule.action for rule in general if rule.until is None or context.today <= rule.until)
    return next((action.currency for action in current if isinstance(action, InCurrency)), None)


def _by_full_name(words: str) -> str | None:
    """The one currency whose name in Unicode's tables has all of these words, or is "… dollar"."""
    from babel.numbers import get_currency_name

    said = set(stems(words)) - {"the"}
    names = {code: set(stems(get_currency_name(code, locale="en"))) for code in DECIMALS}
    found = [code for code, name in names.items() if said and said <= name]
    found = found or [code for code, name in names.items() if said and all(_begins(word, name) for word in said)]
    found = [code for code in found if names[code] == said | {"dollar"}] or found
    return found[0] if len(found) == 1 else None


def _begins(word: str, name: set[str]) -> bool:
    return any(part.startswith(word) for part in name)


def _by_country(slot: Slot) -> str | None:
    """ "Forty Kenya shillings"."""
    found = re.search(r"\b[A-Z][a-z]{3,} [a-z]+$", slot.text)
    return _by_full_name(found[0]) if found and not figures_in(found[0]) else None


def _is_pair(mark: Mark) -> bool:
    return mark.kind == "ratio" and len(mark.value) == 2 and mark.word[0].isalpha()


def _as_figure(mark: Mark) -> Figure:
    if mark.kind == "number":
        figure: Figure = mark.value
        return figure
    whole, cents = mark.value
    return Figure(whole + Decimal(cents) / 100, Decimal(100 * whole + cents))


def _is_strange(word: str) -> bool:
    """It may be a currency or a multiple that no table has."""
    return word.isalpha() and len(word) > 1 and not is_ordinary(word)


def _currencies(marks: Iterable[Mark]) -> Iterator[str]:
    return (mark.value for mark in marks if mark.kind == "currency")


def _named_in(slot: Slot, frame: Frame) -> list[str]:
    marks = marks_in(slot.text)
    figures = [mark.value for mark in marks if mark.kind == "number"]
    names = [
        _by_country(slot),
        *(f.currency for f in (*figures, _figure_around(slot, frame)) if f),
        *_currencies(marks),
    ]
    return [name for name in names if name][:1]


def _figure_around(slot: Slot, frame: Frame) -> Figure | None:
    """The longer figure that a slot was cut out of, unless the rest of it is in another slot."""
    start = slot.start - frame.start
    end = start + len(slot.text)
    if not 0 <= start < len(frame.words):
        return None
    for mark in marks_in(frame.words[max(start - 40, 0) : end + 40]):
        first, last = (place + max(start - 40, 0) for place in (mark.start, mark.end))
        inside = (each for each in frame.slots if each != slot and first < each.start - frame.start + len(each.text))
        taken = any(each.start - frame.start < last for each in inside)
        if mark.kind == "number" and first <= start and end <= last and last - first > end - start and not taken:
            return None if mark.value.larger else _as_figure(mark)
    return None


def _nearer(small: Decimal, large: Decimal, known: Iterable[Decimal]) -> Decimal | None:
    fitting = {value for other in known for value in (small, large) if value / 3 <= other <= value * 3}
    return fitting.pop() if len(fitting) == 1 else None


def _remembered(thing: str, context: Context) -> list[Decimal]:
    category, words = category_of(thing, context.rules), key_words(thing)
    if least_price(category) < 20:
        return []
    amounts = [entry.amount for entry in context.entries if entry.category == category]
    return amounts + [
        figure for fact in context.facts if words & key_words(fact) for figure in figures_in(fact) if figure > 31
    ]
