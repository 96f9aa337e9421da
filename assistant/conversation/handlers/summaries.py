"""Reports that set figures side by side: a summary, a comparison, an average, and whose turn it is to pay."""

from collections import Counter
from dataclasses import replace
from fractions import Fraction

from assistant.commands.currencies import Exchange
from assistant.commands.money import ME
from assistant.commands.reports import Compare, Search, ShowAverage, ShowPlan, ShowSummary, ShowTurn
from assistant.conversation.handlers.reports import narrowest, rates_for, rates_used, scope_of, show_plan
from assistant.conversation.outcome import Outcome
from assistant.conversation.replies.rates import at_rates
from assistant.conversation.replies.wording import agreeing, amounts, day_name, people, period, price, title, whose
from assistant.ledger.averages import expenses_in, extent
from assistant.ledger.couples import partners, pooled, wallets
from assistant.ledger.debts import balances
from assistant.ledger.entries import select_entries
from assistant.ledger.people import Roster
from assistant.ledger.rates import Rates
from assistant.ledger.reports import Spent, group_balances, spending, totals, valued
from assistant.money import nearest, show
from assistant.store.change import View
from assistant.text import counted, listed, sentence

_MOST_CATEGORIES = 3


def show_summary(command: ShowSummary, view: View) -> Outcome:
    search = narrowest(view, command.search)
    scope, rates = scope_of(search, view.today), rates_for(view, command.into, search.group)
    if not (span := extent(view, search)):
        return Outcome(sentence(f"I have no spending recorded{scope}"))
    total, _ = totals(valued(spending(view, search, None), rates))
    share, paid = totals(valued(spending(view, search), rates))
    said = [sentence(f"spending{scope} comes to {amounts(total)}, over {counted(span.expenses, 'expense')}")]
    if not share:
        said.append("None of it was yours.")
    elif not share == paid == total:
        said.append(f"Your share is {amounts(share)}, and you paid out {amounts(paid)}.")
    if len(categories := _by_key(valued(spending(view, search, None, "category"), rates))) > 1:
        most = [f"{key or 'other things'} ({amounts(sums)})" for key, sums in categories.items()][:_MOST_CATEGORIES]
        said.append(f"{'Most' if len(categories) > len(most) else 'It'} went on {listed(most)}.")
    if span.expenses > 1 and len(totals(spending(view, search, None))[0]) == 1:
        [largest] = select_entries(view, *expenses_in(view, search), order="largest", limit=1)
        said.append(f"The largest was {title(largest)}, {price(largest)}, on {day_name(largest.day, view.today)}.")
    if not search.group:
        return Outcome(" ".join(said), footnote=rates_used(view, rates))
    plan = show_plan(ShowPlan(search.group, command.into), view)
    return Outcome(" ".join([*said, plan.reply]), footnote=rates_used(view, rates))


def compare(command: Compare, view: View) -> Outcome:
    rates = rates_for(view, command.into)
    searches = [narrowest(view, search) for search in command.searches]
    sums = [totals(valued(spending(view, search, command.person), rates))[0] for search in searches]
    if not any(sums):
        return Outcome("I have no spending recorded for any of that.")
    one_subject = len({(search.subject, search.category) for search in searches}) == 1
    common = Search(searches[0].subject, searches[0].category) if one_subject else Search()
    apart = [replace(search, subject="", category=None) if one_subject else search for search in searches]
    first, *others = (
        f"{amounts(each) or 'nothing'}{scope_of(search, view.today)}" for each, search in zip(sums, apart, strict=True)
    )
    said = (
        f"{_spender(command.person)}{scope_of(common, view.today)} is {first}"
        + f", against {listed(others)}" * bool(others)
    )
    change = f" {_difference(*sums)}" if len(sums) == 2 and all(sums) else ""
    return Outcome(sentence(said) + change, footnote=rates_used(view, rates))


def show_average(command: ShowAverage, view: View) -> Outcome:
    search = narrowest(view, command.search)
    about, rates = (
        scope_of(replace(search, start=None, end=None), view.today),
        rates_for(view, command.into, search.group),
    )
    total, _ = totals(valued(spending(view, search, command.person), rates))
    if not (total and (span := extent(view, search, command.person))):
        return Outcome(sentence(f"I have no spending recorded{scope_of(search, view.today)}"))
    times = span.times(command.unit)
    each = amounts({currency: nearest(Fraction(amount, times)) for currency, amount in total.items()})
    over = (
        f"{amounts(total)} over {counted(times, command.unit or 'expense')}, {period(span.start, span.end, view.today)}"
    )
    said = f"{_spender(command.person)}{about} averages {each} a {command.unit or 'time'}: {over}"
    return Outcome(sentence(said), footnote=rates_used(view, rates))


def show_turn(command: ShowTurn, view: View) -> Outcome:
    """It falls to whoever has paid least for their share, and between equals to one who did not pay last."""
    search, roster = narrowest(view, command.search), Roster(view)
    couples = wallets(view, roster)
    named = [roster.name_of(roster.id_of(name)) for name in command.people]
    where, values = expenses_in(view, search, next((name for name in named if name != ME), None))
    shared = select_entries(
        view, f"e.owner = ? AND {where}", [view.speaker.ledger, *values], order="latest day", limit=1
    )
    on_subject = bool(shared and (search.subject or search.category))
    nets = _ahead(view, search, on_subject=on_subject)
    among = named or (shared[0].people if on_subject else list({name: 0 for each in nets.values() for name in each}))
    nets = {code: each for code, each in nets.items() if any(each.get(name) for name in among)}
    rates = Rates(view, Exchange(next(iter(nets)) if len(nets) == 1 else view.settings.currency), search.group)
    everyone = dict.fromkeys((*among, *(each for name in among for each in partners(name, couples))))
    ahead = {name: rates.total({code: each.get(name, 0) for code, each in nets.items()}) for name in everyone}
    ahead = ahead if len(among) == 2 and among[1] in partners(among[0], couples) else pooled(ahead, couples)
    last = shared[0] if shared else None
    if not (last and among) and not any(ahead.values()):
        return Outcome("Everyone is square, so it is anybody's turn.")
    name = min(ahead, key=lambda name: (ahead[name], bool(last and name in last.paid)))
    said = [f"It's {whose(name)} turn."]
    if ahead[name] < 0:
        scope = scope_of(search, view.today) if on_subject or (search.group and not search.subject) else " overall"
        said.append(sentence(f"{agreeing(name, 'are', 'is')} {show(-ahead[name], rates.into)} behind{scope}"))
    if last:
        said.append(sentence(f"{people(last.paid)} paid last, for {title(last)} on {day_name(last.day, view.today)}"))
    return Outcome(" ".join(said), footnote=at_rates(rates.used.values(), view.today))


def _ahead(view: View, search: Search, *, on_subject: bool) -> dict[str, dict[str, int]]:
    """By currency, what each has paid beyond their share."""
    if not on_subject:
        return group_balances(view, search.group) if search.group else balances(view)
    nets: dict[str, dict[str, int]] = {}
    for row in spending(view, search, None, "person"):
        nets.setdefault(row.currency, {})[row.key] = row.paid_minor - row.share_minor
    return nets


def _by_key(rows: list[Spent]) -> dict[str, dict[str, int]]:
    found: dict[str, dict[str, int]] = {}
    for row in rows:
        if row.share_minor:
            found.setdefault(row.key, {})[row.currency] = row.share_minor
    return found


def _spender(person: str | None) -> str:
    return f"{whose(person)} share of spending" if person else "spending"


def _difference(first: Counter[str], second: Counter[str]) -> str:
    gaps = {currency: first[currency] - second[currency] for currency in (*first, *second)}
    parts = [f"{show(abs(gap), code)} {'more' if gap > 0 else 'less'}" for code, gap in gaps.items() if gap]
    if len(gaps) == 1 and parts and second.total() > 0:
        parts[0] += f", or {abs(sum(gaps.values())) / second.total():.0%}"
    return f"That is {listed(parts) or 'the same'}."
