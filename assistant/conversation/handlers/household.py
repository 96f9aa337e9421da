"""People, groups and trips."""

from assistant.commands.household import AddPerson, LeaveGroup, Merge, Nickname, Rename, SetGroup
from assistant.commands.money import ME
from assistant.commands.reports import Search, ShowList
from assistant.conversation.handlers.lists import list_groups, list_people
from assistant.conversation.handlers.moves import let_splits_follow
from assistant.conversation.insights import new_insights
from assistant.conversation.outcome import Outcome, Turn
from assistant.conversation.replies.balances import overall, transfer_in_words
from assistant.conversation.replies.bills import bills_in_words
from assistant.conversation.replies.wording import a_few, amounts, people
from assistant.conversation.spellings import settle_spelling
from assistant.ledger.groups import leave_group, set_group
from assistant.ledger.merging import merge_people
from assistant.ledger.people import Roster
from assistant.ledger.reports import plans, spending
from assistant.memory.naming import restate_labels
from assistant.text import sentence


def add_person(command: AddPerson, turn: Turn) -> Outcome:
    roster = Roster(turn.change)
    return Outcome(f"Added {roster.name_of(roster.know(turn.change, command.person))}.")


def nickname(command: Nickname, turn: Turn) -> Outcome:
    roster = Roster(turn.change)
    roster.nickname(turn.change, command.person, command.nickname)
    return Outcome(sentence(f"{command.nickname} means {people([roster.usual_name(command.person)])} from now on"))


def rename(command: Rename, turn: Turn) -> Outcome:
    Roster(turn.change).rename(turn.change, command.person, command.name)
    settle_spelling(turn.change, command.name)
    restate_labels(turn.change)
    return Outcome(f"Hello, {command.name}." if command.person == ME else f"{command.person} is now {command.name}.")


def merge(command: Merge, turn: Turn) -> Outcome:
    merge_people(turn.change, command.person, command.into)
    merged = sentence(f"{people([command.person, command.into])} are now one person")
    return Outcome(f"{merged} {overall(turn.change, command.into)}")


def start_group(command: SetGroup, turn: Turn) -> Outcome:
    if command.leaving or command.day:
        let_splits_follow(turn)
    group = set_group(turn.change, command)
    day = max(command.day or turn.change.today, turn.change.today)
    said = f"{'Now on ' if command.switch else ''}{group.name}: {people(group.members_on(day)) or 'nobody yet'}"
    return Outcome(sentence(said + (f", in {group.currency}" if group.currency else "")))


def quit_group(command: LeaveGroup, turn: Turn) -> Outcome:
    group = leave_group(turn.change, command.name, close=command.close)
    if not command.close:
        return Outcome(f"No longer on {group.name}.")
    totals = {row.currency: row.share_minor for row in spending(turn.change, Search(group=group.name), None)}
    said = [sentence(f"{group.name} is closed" + (f", at {amounts(totals)} in all" if totals else ""))]
    found = plans(turn.change, group.name)
    steps = [transfer_in_words(each, currency) for currency, plan in found.items() for each in plan.transfers]
    if steps:
        said.append(f"To settle it, {a_few(steps)}.")
    return Outcome(" ".join(said))


def show_list(command: ShowList, turn: Turn) -> Outcome:
    match command.of:
        case "people":
            return list_people(command, turn.change)
        case "groups":
            return list_groups(command, turn.change)
        case "bills":
            return Outcome(bills_in_words(turn.change))
        case "insights":
            return Outcome(" ".join(new_insights(turn.change)) or "Nothing new stands out.")
