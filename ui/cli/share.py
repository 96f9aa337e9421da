"""What goes to other people: `share`, and the ways to be paid that it offers them."""

import sys
from typing import Annotated

import typer

from assistant.errors import BadInput
from assistant.text import one_line
from ui.cli.common import AsJson, note_misnamed, note_unposted, open_session, print_json, print_table

app = typer.Typer()


@app.command()
def share(
    person: Annotated[
        str | None, typer.Argument(metavar="[PERSON]", help="A person or a group. Without one, everyone.")
    ] = None,
    to: Annotated[
        str | None, typer.Option(metavar="DEST", help="Make a page: FILE.html, a folder, or s3://bucket/key.")
    ] = None,
    group: Annotated[str | None, typer.Option(metavar="NAME", help="For this group or trip.")] = None,
    link_hours: Annotated[int, typer.Option(metavar="N", help="How long a link to S3 lasts, up to 168.")] = 168,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace an object that is on S3 already.")] = False,
) -> None:
    """Write a message or a page on what is owed. It says what for, and how to pay."""
    from assistant.conversation.outgoing import message
    from assistant.conversation.outgoing.summary import MESSAGE_LINES, PAGE_LINES, Summary, audience, summarise
    from assistant.ledger.groups import find_group
    from assistant.ledger.people import Roster
    from assistant.store.change import View

    if person and group:
        raise BadInput("Name a person or a group, and not both.")

    def summary(view: View) -> Summary:
        latest = PAGE_LINES if is_page else MESSAGE_LINES
        if person and not Roster(view).find(person) and find_group(view, person):
            return summarise(view, group=person, latest=latest)
        return summarise(view, [person] if person else [], group, latest=latest)

    is_page = to not in (None, "-")
    with open_session() as session:
        found = session.read(summary)
        note_unposted(session)
    if not is_page:
        print(message.write_message(found))
        return
    from assistant.conversation.outgoing.page import send_page, write_page

    sent = send_page(write_page(found), str(to), session.settings, overwrite=overwrite, hours=link_hours)
    saved = one_line(f"Saved a page for {audience(found)} as {sent.place}.")
    print(saved, file=sys.stderr if sent.link else sys.stdout)
    if sent.link:
        print(sent.link)
    note_misnamed(str(to), "html")


@app.command()
def payto(
    kind: Annotated[str | None, typer.Argument(metavar="[KIND]", help="paypal, venmo, upi or iban.")] = None,
    address: Annotated[list[str] | None, typer.Argument(metavar="[ADDRESS]", help="Your name or number there.")] = None,
    name: Annotated[str, typer.Option("--name", metavar="NAME", help="On the account. An IBAN needs it.")] = "",
    remove: Annotated[bool, typer.Option("--remove", help="Stop offering this kind.")] = False,
    as_json: AsJson = False,
) -> None:
    """List or save how you like to be paid."""
    from assistant.sharing.pay_methods import kind_named, pay_methods, remove_pay_method, save_pay_method

    if bool(kind) != bool(address or remove) or (address and remove):
        raise BadInput("Give a kind with an address or with --remove, as in: quipu payto paypal paypal.me/ada.")
    with open_session() as session:
        if kind and address:
            session.change(lambda change: save_pay_method(change, kind_named(kind), " ".join(address), name))
        elif kind:
            session.change(lambda change: remove_pay_method(change, kind_named(kind)))
        methods = session.read(pay_methods)
    if as_json:
        print_json([vars(method) for method in methods])
    elif methods:
        print_table((method.kind, method.address, method.holder) for method in methods)
    else:
        print("No way to be paid is saved. Add one, as in: quipu payto paypal paypal.me/ada.")
