"""Turns that do the last turn's payment or loan again for somebody else: "and Freya 12", "so did Jo"."""

from dataclasses import replace

from assistant.commands import Command
from assistant.commands.context import PastEntry
from assistant.commands.money import LOAN, ME, Expense, Payment, SettleUp, Share
from assistant.language.drafts import names_of, people_in
from assistant.language.prices import currency_of, value_of
from assistant.language.reading import Said
from assistant.language.referents import just_posted
from assistant.language.transfers import people_of


def read_echo(said: Said) -> tuple[Command, ...] | None:
    finding = said.afresh().says("cues", "echo")
    if not finding or not (posted := just_posted(said.context)):
        return None
    model = said.context.turns[0].commands[-1]
    others, names = people_of([model]) - {ME}, names_of(people_in(finding))
    if len(others) != 1 or ME not in people_of([model]):
        return None
    if "returned" in finding.slots:
        return _returned(posted[0], names)
    # After "I paid Dom", "so did Cara" is no payment to Cara.
    if not set(names).isdisjoint({*others, ME}) or ("subject" in finding.slots and ME in posted[0].paid):
        return None
    if price := finding.one("amount"):
        if not isinstance(model, Payment | Expense):
            model = posted[0].command
        if isinstance(model, Payment | Expense):
            amount = value_of(price, said, likely=[posted[0].amount])
            model = replace(model, amount=amount, currency=currency_of([price], said) or posted[0].currency)
    echoes = tuple(filter(None, (_with_another(model, name) for name in names)))
    return echoes or None


def _returned(entry: PastEntry, names: tuple[str, ...]) -> tuple[Command, ...] | None:
    """ "He sent it back"."""
    if tuple(entry.shares) != names or not (entry.kind == "payment" or entry.category == LOAN):
        return None
    return (Payment(names[0], next(iter(entry.paid)), entry.amount, currency=entry.currency),)


def _with_another(command: Command, name: str) -> Command | None:
    def swapped(person: str) -> str:
        return ME if person == ME else name

    match command:
        case Payment(sender, receiver):
            return replace(command, sender=swapped(sender), receiver=swapped(receiver), shaped_by=())
        case SettleUp(person, other):
            return replace(command, person=swapped(person), other=swapped(other))
        case Expense(payers=(payer,), shares=(share,)) if command.category == LOAN:
            payer, share = replace(payer, person=swapped(payer.person)), Share(swapped(share.person))
            return replace(command, payers=(payer,), shares=(share,), shaped_by=())
    return None
