"""Lists the people or the groups."""

from assistant.commands.context import Context, KnownGroup
from assistant.commands.household import HOME
from assistant.commands.membership import present
from assistant.commands.reports import ShowList
from assistant.conversation.household import household_context
from assistant.conversation.outcome import Outcome
from assistant.conversation.replies.wording import people
from assistant.language.circles import members_of
from assistant.store.change import View
from assistant.text import listed, sentence


def list_people(command: ShowList, view: View) -> Outcome:
    context = household_context(view)
    names = [p.name + (f" ({listed(p.nicknames, 'or')})" if p.nicknames else "") for p in context.people]
    home = present(members_of(HOME, context), view.today)
    household = f" The household is {people(home)}." if home else ""
    return Outcome(f"I know {listed(names)}.{household}" if names else "I don't know anyone yet.")


def list_groups(command: ShowList, view: View) -> Outcome:
    context = household_context(view)
    return Outcome(" ".join(_group(group, context) for group in context.groups) or "There are no groups or trips.")


def _group(group: KnownGroup, context: Context) -> str:
    state = " (closed)" if group.closed else " (current)" if group == context.current_group else ""
    return sentence(f"{group.name}{state}: {people(group.members_on(context.today)) or 'nobody'}")
