"""Which category a thing belongs to, going by the noun at the head of its name."""

import tomllib
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import zip_longest
from typing import Any

from assistant.commands.context import KnownRule
from assistant.commands.frozen import frozen
from assistant.commands.rules import CountsAs, Rule
from assistant.english.lexicon import is_noun, is_ordinary, singular, stem, table, wordlist
from assistant.english.tokens import tokens
from assistant.paths import bundled
from assistant.text import fold

_LONGEST_NAME = 4
_LEAST_BY_DEFAULT = 3


@frozen
class _Term:
    category: str
    is_whole: bool  # It names the category, not just something in it.


def category_of(description: str, rules: Iterable[Rule | KnownRule] = ()) -> str | None:
    """The category of a thing. What the user has said that a shop counts as comes first."""
    for known in reversed(list(rules)):
        rule = known.rule if isinstance(known, KnownRule) else known
        if isinstance(rule.action, CountsAs) and mentions(description, rule.subject):
            return rule.action.category
    return next((term.category for term in _heads(description)), None)


def categories_of(description: str) -> list[str]:
    """The category of each thing in a list such as "beer and pizza"."""
    return list(dict.fromkeys(term.category for term in _heads(description)))


def category_named(subject: str) -> str | None:
    """The category that words name as a whole: one for "the power bill", none for "Netflix" or "dog food"."""
    words = [word for word in _words(subject) if word not in wordlist("grammar") or word == "out"]
    while words:
        if term := _lookup(words):
            return term.category if term.is_whole else None
        if words[-1] in wordlist("light", "things"):
            words.pop()
        elif words[0] in wordlist("empty", "things") or words[0] in ("house", "apartment", "flat", "home"):
            words.pop(0)
        else:
            break
    term = _lookup(_words(subject))
    return term.category if term and term.is_whole else None


def rule_category(subject: str, rules: Iterable[KnownRule]) -> str | None:
    """Like `category_named`, but with the categories that the user has made up."""
    own = (known.rule.action.category for known in rules if isinstance(known.rule.action, CountsAs))
    return next((name for name in own if key_words(name) == key_words(subject)), None) or category_named(subject)


@lru_cache(maxsize=256)
def qualified_category(subject: str) -> tuple[str, frozenset[str]] | None:
    """ "Mom's pills" and "gas for the van": a whole category, and the words that narrow it."""
    words = _words(subject)
    for cut in range(1, len(words)):
        kind, rest = (
            (words[:cut], words[cut:]) if words[cut] in wordlist("links", "things") else (words[cut:], words[:cut])
        )
        if not _lookup(words) and (category := category_named(" ".join(kind))):
            return category, frozenset(key_words(" ".join(rest)))
    return None


def colours_of(description: str) -> set[str]:
    """Categories that a thing also belongs to, by whom or what it is for: "shampoo for the dog"."""
    words = _words(description)
    named = {term.category for _, _, term in _terms(words) if term.is_whole}
    colours = {category for category in named if _tree()[category].get("marks")}
    for index, word in enumerate(words):
        if word == "for" and (purpose := category_named(" ".join(words[index + 1 :]))) and is_open(purpose):
            colours.add(purpose)
    return colours


def doubts_about(description: str, said: str = "") -> set[str]:
    """Categories that a thing may belong to instead of its own: "gas" may be the gas bill, unless a car is `said`."""
    words = [word for word in _words(description) if word not in wordlist("grammar")]
    doubts: set[str] = set()
    for _, end, term in _terms(words):
        if end == len(words) - 1 and not _lookup(words[end:]) and not _heads(description) and is_open(term.category):
            doubts.add(term.category)
    # "Drinks" may be beer, and "sushi" may be lunch.
    if (category := category_of(description)) and (category == "dining" or category_named(description) == category):
        doubts |= (
            family(category) if category in ("food", "dining", "alcohol", "utilities", "bills", "transit") else set()
        )
    core = [word for word in words if word not in wordlist("light", "things")] or words[:1]
    if core and not set(table("things")["settled_by"].get(core[0], "").split()) & {*words, *_words(said)}:
        alone = len(core) == 1 and not (len(words) > 1 and _lookup(words))
        doubts.update(table("things")["doubtful"].get(core[0], ()) if alone else ())
    return doubts


@lru_cache(maxsize=256)
def family(category: str) -> frozenset[str]:
    """A category and everything under it."""
    return frozenset({category, *(name for name in _tree() if category in lineage(name))})


def costs_in_common(category: str) -> tuple[list[str], list[str]]:
    """The categories that the dog has in common with other pets, and the names of those others."""
    common = _tree().get(category, {}).get("also")
    if not common:
        return [], []
    others = [entry for name, entry in _tree().items() if name != category and entry.get("also") == common]
    return common.split(", "), [name for entry in others for name in entry["called"].split(", ")]


def lineage(category: str | None) -> list[str]:
    """A category, its parent and so on up."""
    return [category, *lineage(_tree().get(category, {}).get("under"))] if category else []


def belongs(category: str | None, to: str) -> bool:
    """Whether a rule about one category covers a thing of another."""
    if category is None:
        return False
    also = table("things")["also"]
    inherited = (other for name in lineage(category)[1:] if name != "pets" for other in also.get(name, ()))
    return to in (*lineage(category), *also.get(category, ()), *inherited)


def is_open(category: str) -> bool:
    return category not in _tree() or any(_tree()[name].get("open") for name in family(category))


def least_price(category: str | None) -> int:
    prices = (_tree()[name]["least"] for name in lineage(category) if "least" in _tree().get(name, {}))
    return int(next(prices, _LEAST_BY_DEFAULT))


def is_thing(word: str) -> bool:
    return _lookup(_words(word)) is not None


def key_words(text: str) -> set[str]:
    """The words that say which thing is meant, in a form that ignores plurals."""
    words = [word for word in _words(text) if word not in wordlist("grammar") and word != ","]
    alike = table("names")["synonyms"]
    return {
        alike.get(stem(word), stem(word))
        for word in [word for word in words if word not in wordlist("empty", "things")] or words
    }


def mentions(description: str, subject: str) -> bool:
    """Whether a description holds all the key words of a subject, and not as part of some other thing's name."""
    wanted, words = key_words(subject), _words(description)
    if subject and "".join(_words(subject)) == "".join(words):
        return True  # "Gamepass" is Game Pass.
    if len(_words(subject)) > 1 and _lookup(_words(subject)):
        return {*map(stem, _words(subject))} <= {*map(stem, words)}
    wanted = (wanted - {stem(word) for word in wordlist("light", "things")}) or wanted
    for start, end, term in _terms(words):
        inside = {stem(word) for word in words[start:end]}
        if wanted < inside and term.category != category_of(subject):
            return False
    return bool(wanted) and wanted <= {*map(stem, words), *key_words(description)}


@lru_cache(maxsize=1024)
def _split(text: str) -> tuple[str, ...]:
    return tuple("," if mark.kind == "stop" else mark.word for mark in tokens(text))


def _words(text: str) -> list[str]:
    """Without an owner's ending, unless that is part of a shop's name: "Wendy's"."""
    words: list[str] = []
    for word, after in zip_longest(_split(text), _split(text)[1:]):
        if word != "'s":
            shop = after == "'s" and f"{word}s" in _index() and not is_ordinary(word) and len(_split(text)) == 2
            words.append(f"{word}s" if shop else word)
    return words


def _key(words: Sequence[str]) -> str:
    return " ".join(words).replace(" 's", "s")


@cache
def _tree() -> dict[str, dict[str, Any]]:
    return tomllib.loads(bundled("assets", "categories.toml").read_text(encoding="utf-8"))


@cache
def _index() -> dict[str, _Term]:
    index: dict[str, _Term] = {}
    for field in ("things", "called"):
        for category, entry in _tree().items():
            names = fold(entry.get(field, "")).replace("'", "").replace(" n ", " and ").split(",")
            index |= dict.fromkeys(filter(None, map(str.strip, names)), _Term(category, field == "called"))
    return index


def _lookup(words: Sequence[str]) -> _Term | None:
    if not words:
        return None
    key = _key(words)
    plain = _key([*words[:-1], singular(words[-1])])
    return (
        _index().get(key)
        or _index().get(plain)
        or (_index().get(f"{key}s") if len(words) > 1 or len(key) > 6 else None)
    )


def _terms(words: Sequence[str]) -> Iterator[tuple[int, int, _Term]]:
    """The known names among some words, from the last back, each as long as it can be."""
    end = len(words)
    while end > 0:
        starts = range(max(0, end - _LONGEST_NAME), end)
        start, term = next(((i, term) for i in starts if (term := _lookup(words[i:end]))), (end - 1, None))
        if term:
            yield start, end, term
        end = start


@lru_cache(maxsize=1024)
def _heads(description: str) -> tuple[_Term, ...]:
    """What each listed thing is. In "cab to the hotel" the part before the link decides, if it can."""
    words = _words(description)
    inside = {i for start, end, _ in _terms(words) for i in range(start + 1, end - 1)}
    parts: list[list[list[str]]] = [[[]]]
    for index, word in enumerate(words):
        if index in inside:
            parts[-1][-1].append(word)
        elif word in wordlist("links", "things") and not _lookup(words[max(0, index - 1) : index + 1]):
            parts.append([[]])
        elif word in ("and", "plus", ",", "/", "or"):
            parts[-1].append([])
        else:
            parts[-1][-1].append(word)
    turned = [part[0][-1] for part in reversed(parts) if part[0]]
    if len(turned) == 2 and (term := _lookup(turned)) and term.is_whole:
        return (term,)  # "Insurance on the van" is van insurance.
    vague: tuple[_Term, ...] = ()
    for things in parts:
        heads = tuple(filter(None, map(_head, things)))
        if (
            heads
            and heads[0].category == "groceries"
            and "for" in words
            and not vague
            and not is_ordinary(things[0][-1])
        ):
            return _heads(" ".join(words[words.index("for") + 1 :])) or heads  # "Tesco for a charger".
        if heads and not all(
            word in wordlist("light", "things") or word == "food" for thing in things for word in thing
        ):
            return heads if not vague or _refines(heads[0], vague[0]) else vague
        vague = vague or heads
    return vague


def _refines(term: _Term, vague: _Term) -> bool:
    """ "Tickets for the train" are train fares, but "food at the airport" is still food."""
    return vague.category != "food" or "food" in lineage(term.category) or bool(_tree()[term.category].get("marks"))


def _head(words: list[str]) -> _Term | None:
    if "of" in words and not _lookup(words[-3:]):
        before, after = words[: words.index("of")], words[words.index("of") + 1 :]
        if before and before[-1] in wordlist("containers", "things"):
            return (
                _Term("snacks", False)
                if after == ["water"] and before[-1] != "share"
                else _head(after) or _head(before)
            )
        return _head(before) or _head(after)
    terms = {end: (start, term) for start, end, term in _terms(words)}
    end, light = len(words), None
    while end > 0:
        start, term = terms.get(end, (end - 1, None))
        word = words[end - 1]
        if term and (end - start > 1 or word not in wordlist("light", "things")):
            owner = terms.get(start, (0, None))[1]
            return owner if owner and word == "food" and _tree()[owner.category].get("marks") else term
        if not term and is_noun(word) and word not in wordlist("light", "things") and not word[0].isdigit():
            break
        light, end = light or term, start
    return light
