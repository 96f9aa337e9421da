"""Mark amounts, percentages, fractions, ratios and currencies, in digits or in words."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction

from assistant.commands.frozen import frozen
from assistant.english.lexicon import is_noun, is_plural, table, wordlist
from assistant.english.marks import Kind, Mark, at, merged
from assistant.english.number_words import ORDINALS, SMALL, TENS
from assistant.english.tokens import tokens
from assistant.money import DECIMALS
from assistant.text import fold

_WORDS = table("numbers")
_SCALES: dict[str, int] = _WORDS["scales"]
_COUNTS = {"both": 2, "pair": 2, "couple": 2, "dozen": 12, "twice": 2}
_MAX_DIGITS = 24
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:,\d{2,3})*,\d{3}(?:\.\d+)?|\d*\.\d+|\d+")
_CONTINENTAL = re.compile(r"(?:\d+|[1-9]\d{0,2}(?:\.\d{3})+),\d{1,2}|[1-9]\d{0,2}(?:\.\d{3}){2,}")


@frozen
class Figure:
    value: Decimal
    larger: Decimal | None = None  # "Twelve fifty" is 12.50, or perhaps 1,250.
    currency: str | None = None  # A code, or a word such as "dollar" that several currencies share.
    is_money: bool = False
    labels: bool = False  # It follows a word that takes a number of its own, as in "room 12".

    @property
    def is_count(self) -> bool:
        return not self.is_money and self.value == self.value.to_integral_value()


_Reading = tuple[int, Kind, object]  # The index after it, its kind and its value.


def figures_in(text: str) -> set[Decimal]:
    """Every value that the digits or number words in a text can mean."""
    values: set[Decimal] = set()
    for mark in mark_numbers(tokens(text)):
        if mark.kind == "number":
            values |= {mark.value.value, mark.value.larger or mark.value.value}
        elif mark.kind in ("percent", "fraction"):
            values.add(Decimal(mark.value.numerator) / mark.value.denominator)
        elif mark.kind == "ratio":
            values |= set(map(Decimal, mark.value))
        elif mark.kind == "ordinal":
            values.add(Decimal(mark.value))
        elif mark.kind in ("digits", "time"):
            values |= {Decimal(digits) for digits in re.findall(r"[0-9]+", mark.word)}
    return values


def counts_in(text: str) -> set[Decimal]:
    """Every value that words for how many can mean: "x3", "a dozen", "an hour and a half"."""
    if mixed := re.fullmatch(r"(\w+)(?: [a-z]+)? and (?:a )?(half|quarter)(?: [a-z]+)?", fold(text)):
        wholes = {Decimal(1)} if mixed[1] in ("a", "an") else counts_in(mixed[1])
        return {whole + Decimal(1) / _WORDS["parts"][mixed[2]] for whole in wholes}
    named = {Decimal(_COUNTS[word]) for word in re.findall(r"\w+", fold(text)) if word in _COUNTS}
    return figures_in(re.sub(r"^[x×]|(?<=\d)[x×]", " ", text)) | named


def mark_numbers(marks: Sequence[Mark]) -> list[Mark]:
    result, index = [], 0
    while index < len(marks):
        reading = next(filter(None, (read(marks, index) for read in _READERS)), None)
        end = reading[0] if reading else index + 1
        result.append(merged(marks[index:end], reading[1], reading[2]) if reading else marks[index])
        index = end
    return _spoken_ratios(result)


def _ordinal(marks: Sequence[Mark], index: int) -> _Reading | None:
    word, after = marks[index].word, at(marks, index + 1).word
    if found := re.fullmatch(r"([0-9]{1,3})(?:st|nd|rd|th)", word):
        return index + 1, "ordinal", int(found[1])
    if word in ("twenty", "thirty") and ORDINALS.get(after, 10) < 10:
        return index + 2, "ordinal", TENS[word] + ORDINALS[after]
    return (index + 1, "ordinal", ORDINALS[word]) if word in ORDINALS else None


def _spoken_time(marks: Sequence[Mark], index: int) -> _Reading | None:
    """ "Half past three", "ten past 6"."""
    minutes = marks[index].word in ("half", "quarter", "five", "ten", "twenty")
    link = at(marks, index + 1).word
    hour = at(marks, index + 2).word
    on_the_clock = 0 < (SMALL.get(hour, 0) or (int(hour) if re.fullmatch("[0-9]{1,2}", hour) else 0)) <= 12
    return (
        (index + 3, "time", None)
        if minutes and on_the_clock and (link == "past" or (marks[index].word, link) == ("quarter", "to"))
        else None
    )


def _fraction(marks: Sequence[Mark], index: int) -> _Reading | None:
    word, after = marks[index].word, at(marks, index + 1).word
    if at(marks, index - 1).word in ("first", "second") or (word == "a" and at(marks, index + 2).word == "'s"):
        return None
    of_a_thing = after == "a" and at(marks, index + 2).word not in ("share", "person")
    if word == "half" and after not in wordlist("not_after_half") and not of_a_thing:
        return index + 1, "fraction", Fraction(50)
    above = 1 if word == "a" else int(word) if re.fullmatch("[1-9]", word) else SMALL.get(word, 0)
    below = _WORDS["parts"].get(after.removesuffix("s"), 0)
    if 0 < above < below and at(marks, index + 2).word not in ("person", "time", "round", "ticket"):
        return index + 2, "fraction", Fraction(100 * above, below)
    return None


def _joined_digits(marks: Sequence[Mark], index: int) -> _Reading | None:
    """60/40, 1/3, 2:1 and 9:15. What is left is for the stage that marks dates."""
    word, before = marks[index].word, at(marks, index - 1).word
    if re.fullmatch(r"[0-9]{1,2}(?:[:.]?[0-9]{2})?(?:am|pm|h|ish)|[0-9]{1,2}:[0-5][0-9]", word) and word != "50:50":
        if word.endswith("ish"):
            return index + 1, "number", Figure(Decimal(re.sub(r"[^0-9.]", "", word)))
        if ":" not in word or not word[-1].isdigit() or sum(map(int, word.split(":"))) != 100:
            return index + 1 + (at(marks, index + 1).word in ("am", "pm")), "time", None
    if not re.fullmatch(r"[0-9]{1,2}(?:[/:-][0-9]{1,2})+", word):
        return None
    parts = tuple(map(int, re.split("[/:-]", word)))
    if 99 <= sum(parts) <= 100 or ":" in word or all(part >= 20 and part % 5 == 0 for part in parts):
        return index + 1, "ratio", parts
    if at(marks, index + 1).word in wordlist("measures"):
        return index + 1, "word", None  # "3/4 inch".
    dated = before in wordlist("before_dates") or index == 0
    if "/" in word and len(parts) == 2 and 0 < parts[0] < parts[1] <= 5 and not dated:
        return index + 1, "fraction", Fraction(100 * parts[0], parts[1])
    return None


def _amount(marks: Sequence[Mark], index: int) -> _Reading | None:
    """A number, with whatever currency, cents or percent sign goes with it."""
    prefix = _currency_at(marks, index, before_number=True)
    start = prefix[0] if prefix else index
    if note := _WORDS["notes"].get(at(marks, start + (marks[index].word == "a")).word):
        return (
            start + 1 + (marks[index].word == "a"),
            "number",
            Figure(Decimal(note), None, "note" if note < 100 else None, True),
        )
    labels = not prefix and _is_numbered(marks, index - 1)
    if not (found := _cardinal(marks, start)) or (not prefix and _is_pronoun(marks, index, found[0])):
        return None
    end, value = found
    figure = Figure(value, labels=labels)
    if re.fullmatch(r"[1-9][0-9]{0,2}\.[0-9]{3}", marks[start].word) and end == start + 1:
        figure = Figure(value, value * 1000)
    elif not (labels and at(marks, index - 1).word not in wordlist("numbered_or_bought")):
        end, figure = _with_second_half(marks, start, end, figure)
    word = at(marks, end).word
    if word in ("%", "percent") or (word, at(marks, end + 1).word) == ("per", "cent"):
        return end + 1 + (word == "per"), "percent", Fraction(figure.value)
    if word in ("am", "pm", "oclock") and figure.value < 13:
        return end + 1, "time", None
    if word in wordlist("cents", "currencies"):
        return end + 1, "number", Figure(figure.value / 100, None, "GBP" if word[0] == "p" else None, True)
    return _with_currency(marks, end, figure, prefix[1] if prefix else None)


def _with_currency(marks: Sequence[Mark], end: int, figure: Figure, prefix: str | None) -> _Reading:
    suffix = _currency_at(marks, end)
    if suffix and not marks[end].word.isalpha() and at(marks, suffix[0]).start == marks[end].end:
        suffix = None if at(marks, suffix[0]).kind == "digits" else suffix  # The sign of "room 12 €40" is the 40's.
    if suffix and at(marks, suffix[0]).word == "of" and marks[end].word in ("pound", "pounds", "lb", "lbs"):
        return end, "number", figure
    if not suffix:
        return end, "number", replace(figure, currency=prefix, is_money=True, labels=False) if prefix else figure
    end, currency = suffix
    start = end + (at(marks, end).word == "and")
    if DECIMALS.get(currency, 2) == 2 and figure.is_count and (cents := _cents(marks, start)):
        named = at(marks, cents[0]).word in wordlist("cents", "currencies")
        closing = cents[0] == len(marks) and marks[start].kind == "word"  # "Four euros and fifty."
        if named or ((start == end or closing) and cents[1] >= 10 and marks[end - 1].word.isalpha()):
            end, figure = cents[0] + named, Figure(figure.value + cents[1] / 100)
    return end, "number", replace(figure, currency=currency, is_money=True, labels=False)


def _with_second_half(marks: Sequence[Mark], start: int, end: int, figure: Figure) -> tuple[int, Figure]:
    """Prices as they are spoken: "twelve fifty", "12 50", "one forty two fifty"."""
    if not figure.is_count or not (cents := _cents(marks, end)) or marks[start].kind != marks[end].kind:
        return end, figure
    after = at(marks, cents[0]).word
    if at(marks, start - 1).word == "not" and all(
        mark.word in wordlist("openers") | {"no", ",", "not"} for mark in marks[:start][:9]
    ):
        return end, figure  # "No, not fifteen, fifty", with the commas lost.
    if after in wordlist("cents", "currencies"):
        return cents[0], Figure(figure.value * 100 + cents[1])
    priced_things = after in ("dollar", "euro", "pound") and is_plural(at(marks, cents[0] + 1).word)
    if (cents[1] < 10 and marks[end].word not in ("oh", "o") and marks[end].word[0] != "0") or priced_things:
        return end, figure
    if (
        figure.value < 10
        and at(marks, start - 1).word != "at"
        and (more := _cents(marks, cents[0]))
        and more[1] >= 10
        and cents[1] + more[1] != 100
    ):
        return more[0], Figure(figure.value * 100 + cents[1] + more[1] / 100)
    if after in _SCALES:
        return cents[0] + 1, Figure((figure.value * 100 + cents[1]) * _SCALES[after])
    larger = figure.value * 100 + cents[1] if figure.value < 100 else None
    return cents[0], replace(figure, value=figure.value + cents[1] / 100, larger=larger)


def _cents(marks: Sequence[Mark], index: int) -> tuple[int, Decimal] | None:
    word, after = at(marks, index).word, at(marks, index + 1).word
    if word in ("oh", "o") and 0 < SMALL.get(after, 0) < 10:
        return index + 2, Decimal(SMALL[after])
    found = (index + 1, int(word)) if re.fullmatch("[0-9]{1,2}", word) else _below_hundred(marks, index)
    if not found or at(marks, found[0]).word in wordlist("not_after_cents"):
        return None
    return found[0], Decimal(found[1])


def _cardinal(marks: Sequence[Mark], index: int) -> tuple[int, Decimal] | None:
    """One whole or decimal number: "1.2k", "two and a half grand", "twelve hundred and five"."""
    total, end, ceiling = Decimal(0), index, 10**15
    while found := _group(marks, end + (end > index and at(marks, end).word == "and"), first=end == index):
        after, value = found
        scale = _SCALES.get(at(marks, after).word, 1)
        if value * scale >= ceiling and end > index:
            break
        if end > index and at(marks, after).word in wordlist("not_after_cents") - {"percent", "%"}:
            break
        total, end, ceiling = total + value * scale, after + (scale > 1), scale
        if scale == 1:
            break
        if _and_a_half(marks, end):
            return end + 3, total + Decimal(scale) / 2
        if at(marks, end).word == "," and _is_hundreds(marks, end + 1):
            end += 1
    return (end, total) if end > index else None


def _group(marks: Sequence[Mark], index: int, first: bool) -> tuple[int, Decimal] | None:
    """What comes before a "thousand", or after the last one."""
    mark, after = at(marks, index), at(marks, index + 1).word
    found: tuple[int, Decimal | int] | None
    if mark.kind == "digits" and first:
        found = None if (value := _digits(mark.word)) is None else (index + 1, value)
    elif first and mark.word == "a" and (after in _SCALES or after in wordlist("after_a", "numbers")):
        found = index + 1, 1
    elif first and (mark.word, after) == ("half", "a") and at(marks, index + 2).word in _SCALES:
        found = index + 2, Decimal("0.5")
    elif first and mark.word in ("hundred", "thousand"):
        found = index, 1
    else:
        found = _below_hundred(marks, index)
    if not found:
        return None
    end, value = found[0], Decimal(found[1])
    if at(marks, end).word == "hundred":
        end, value = end + 1, value * 100
        rest = _below_hundred(marks, end + (at(marks, end).word == "and"))
        if rest and at(marks, rest[0]).word not in ("ways", "way", "hundred"):
            end, value = rest[0], value + rest[1]
    if _and_a_half(marks, end):
        return end + 3, value + Decimal("0.5")
    return _decimals(marks, end, value)


def _decimals(marks: Sequence[Mark], end: int, value: Decimal) -> tuple[int, Decimal]:
    digits, index = "", end + 1
    while at(marks, end).word == "point" and len(digits) < 4:
        found = (index + 1, 0) if at(marks, index).word == "oh" else _below_hundred(marks, index)
        if not found:
            break
        index, digits = found[0], digits + str(found[1])
    return (index, value + Decimal(f"0.{digits}")) if digits else (end, value)


def _below_hundred(marks: Sequence[Mark], index: int) -> tuple[int, int] | None:
    word, unit = at(marks, index).word, SMALL.get(at(marks, index + 1).word, 0)
    if word in TENS:
        joins = 0 < unit < 10 and at(marks, index + 2).word not in ("ways", "way")
        return (index + 2, TENS[word] + unit) if joins else (index + 1, TENS[word])
    return (index + 1, SMALL[word]) if word in SMALL else None


def _digits(word: str) -> Decimal | None:
    if len(word) > _MAX_DIGITS:
        return Decimal(10) ** _MAX_DIGITS if word.isdecimal() else None
    if _GROUPED.fullmatch(word):
        return Decimal(word.replace(",", ""))
    return Decimal(word.replace(".", "").replace(",", ".")) if _CONTINENTAL.fullmatch(word) else None


def _and_a_half(marks: Sequence[Mark], index: int) -> bool:
    return [mark.word for mark in marks[index : index + 3]] == ["and", "a", "half"]


def _is_hundreds(marks: Sequence[Mark], index: int) -> bool:
    return at(marks, index).word in SMALL and at(marks, index + 1).word == "hundred"


def _is_pronoun(marks: Sequence[Mark], index: int, end: int) -> bool:
    """The "one" of "that one" or "one of them"."""
    before, after = at(marks, index - 1).word, at(marks, end)
    ratio = TENS.get(after.word, 0) + TENS.get(at(marks, end + 1).word, 0) == 100
    if marks[index].word != "one" or end > index + 1 or (_cents(marks, end) and not ratio) or _currency_at(marks, end):
        return False
    return before in wordlist("before_one", "numbers") or after.word in wordlist("after_one", "numbers")


def _currency(marks: Sequence[Mark], index: int) -> _Reading | None:
    found = _currency_at(marks, index)
    announced = at(marks, index - 1).word in ("in", "use", "using") or at(marks, index - 2).word == "currency"
    announced = announced and not is_noun(at(marks, index + 1).word)
    link = index - (2 if at(marks, index - 1).word == "the" else 1)  # "30 koruna to the pound."
    announced = announced or (at(marks, link).word in ("to", "per") and _currency_at(marks, link - 1) is not None)
    weak = (marks[index].word in wordlist("weak", "currencies") and not announced) or at(marks, index + 1).word == "of"
    return (found[0], "currency", found[1]) if found and (not weak or found[0] > index + 1) else None


def _currency_at(marks: Sequence[Mark], index: int, before_number: bool = False) -> tuple[int, str] | None:
    names = table("currencies")["names"]
    for length in (3, 2, 1):
        words = " ".join(at(marks, i).word for i in range(index, index + length))
        name = words if words in names else words.removesuffix("s")
        if name in names and (not before_number or words in wordlist("prefixes", "currencies")):
            return index + length, names[name]
    mark = at(marks, index)
    shouted = mark.text.isupper() and mark.proper and mark.word not in wordlist("grammar")
    if mark.word.upper() in DECIMALS and (shouted or mark.word in wordlist("codes", "currencies")):
        return index + 1, mark.word.upper()
    return None


def _is_numbered(marks: Sequence[Mark], index: int) -> bool:
    word = at(marks, index).word
    if word in table("dates")["months"]:  # In "I owe Jan fourteen fifty", Jan is a person.
        return at(marks, index - 1).word not in wordlist("before_a_receiver")
    return word in wordlist("numbered") or word in wordlist("numbered_or_bought")


def _spoken_ratios(marks: list[Mark]) -> list[Mark]:
    """ "Sixty forty" is a split, unless it can only be the price."""
    numbers = sum(mark.kind == "number" for mark in marks)
    about_a_split = any(mark.word in wordlist("about_splits") for mark in marks)
    for index, mark in enumerate(marks):
        if mark.kind == "number" and mark.value.larger and not mark.value.is_money:
            parts = divmod(int(mark.value.larger), 100)
            priced = at(marks, index - 1).word in ("paid", "spent", "cost")
            if sum(parts) == 100 and parts[0] % 5 == 0 and not priced and (numbers > 1 or about_a_split):
                mark.kind, mark.value = "ratio", parts
    return list(_longer_ratios(marks))


def _longer_ratios(marks: list[Mark]) -> Iterator[Mark]:
    """ "Fifty thirty twenty", which was first taken for a price and a number."""
    joined = False
    for index, mark in enumerate(marks):
        after = at(marks, index + 1)
        if joined:
            joined = False
        elif mark.kind == after.kind == "number" and mark.value.larger and after.value.is_count:
            parts = (*divmod(int(mark.value.larger), 100), int(after.value.value))
            joined = sum(parts) == 100
            yield merged([mark, after], "ratio", parts) if joined else mark
        else:
            yield mark


_READERS = (_joined_digits, _spoken_time, _fraction, _ordinal, _amount, _currency)
