"""The words that are this user's own, which a recogniser would not otherwise expect."""

import re

from assistant.english.lexicon import is_noun, is_ordinary
from assistant.ledger.entries import select_entries
from assistant.ledger.groups import known_groups
from assistant.ledger.people import Roster
from assistant.memory import rows
from assistant.memory.labels import labels
from assistant.memory.rules import known_rules
from assistant.store.change import View

_LATEST = 20
# A capital that does not open a sentence.
_PROPER_NOUN = re.compile(r"(?<=[\w,] )[A-Z][^\W\d]{2,}")


def subjects(view: View) -> list[str]:
    """Open groups, labels, what rules and the latest entries are for, and the latest facts' nouns."""
    roster = Roster(view)
    groups = [group.name for group in known_groups(view, roster).values() if not group.closed]
    taught = [*(each.label for each in labels(view)), *(known.rule.subject for known in known_rules(view))]
    facts = rows.select(view, "kind = 'semantic' AND state = 'current'", order="seq DESC", limit=_LATEST)
    things = [entry.description for entry in select_entries(view, limit=_LATEST, roster=roster)]
    nouns = [noun for fact in facts for noun in _PROPER_NOUN.findall(fact.text)]
    nouns += [word for fact in facts for word in re.findall(r"\b[a-z]{4,}\b", fact.text) if _names_a_thing(word)]
    words = re.findall(r"[^\W\d]{3,}", " ".join([*groups, *taught, *things, *nouns]))
    people = " ".join(roster.other_names()).split()
    return [word for word in dict.fromkeys(words) if word not in people]


def _names_a_thing(word: str) -> bool:
    """One that the dictionary lacks may itself have been misheard."""
    return is_ordinary(word) and is_noun(word)
