"""Rules, shown by what they do. The sentence that taught one may only have changed it: "add Lena to that"."""

from assistant.commands.context import Context, KnownRule
from assistant.language.circles import as_of, what_it_does
from assistant.ledger.groups import known_groups
from assistant.ledger.people import Roster
from assistant.memory.labels import labels
from assistant.memory.records import Memory
from assistant.memory.rules import known_rules, rule_in
from assistant.store.change import View


def rules_in_force(view: View) -> dict[str, str]:
    """By id, for the people of today."""
    if not (rules := known_rules(view)):
        return {}
    roster = Roster(view)
    groups = tuple(known_groups(view, roster).values())
    context = Context(view.today, people=roster.others(), labels=labels(view), groups=groups, rules=rules)
    return {known.id: what_it_does(known, view.settings.currency) for known in as_of(context, view.today).rules}


def shown_as(view: View, memory: Memory, in_force: dict[str, str]) -> str:
    if memory.topic != "rule":
        return memory.text
    return in_force.get(memory.id) or what_it_does(KnownRule(memory.id, rule_in(view, memory)), view.settings.currency)
