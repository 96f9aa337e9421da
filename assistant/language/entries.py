"""Read a turn that reports money: decide what really happened, and cut it into one draft for each entry."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta
from itertools import pairwise

from assistant.commands import Command
from assistant.commands.money import Expense
from assistant.language.accounting import account_for
from assistant.language.categories import category_of, is_thing, key_words
from assistant.language.clauses import clauses
from assistant.language.doubts import Doubt, Refusal, option
from assistant.language.drafts import PART_ROLES, SHARER_ROLES, Draft, find_roles, people_in
from assistant.language.expenses import expense_of
from assistant.language.lexicon import is_finite_verb, is_verb, wordlist
from assistant.language.marks import PEOPLE, SENTENCE_ENDS, Mark, at
from assistant.language.moods import real_only
from assistant.language.patterns import Finding
from assistant.language.prices import counted_thing, find_prices
from assistant.language.reading import Said
from assistant.language.referents import just_posted
from assistant.language.things import description_of
from assistant.language.transfers import TRANSFER_ROLES, people_of, transfer_of

_PAYING = ("payer", "buyer", "paid")
_SPLITTING = (*SHARER_ROLES, *PART_ROLES, "even", "ways", "ratio", "split", "without")
_MOST_ENTRIES = 12
_FOLLOW_UP = timedelta(minutes=30)


def read_entries(said: Said, *, supposing: bool = False) -> tuple[Command, ...] | None:
    """The entries that a turn reports, or None if it reports none. With `supposing`, a plan counts too."""
    findings = find_roles(said.afresh())
    if not supposing:
        findings = real_only(said, findings)
    findings = _owing_as_parts(_trades_as_expenses(_debt_as_paid(_waived_as_forgiven(findings), said), said), said)
    prices = _prices(said, findings)
    anchors = _anchors(said, findings, prices)
    if not (supposing or _reports_money(said, findings, prices)):
        return None
    if len(anchors) > _MOST_ENTRIES:
        raise Refusal(f"That is more than {_MOST_ENTRIES} entries at once. Tell me a few at a time.")
    commands: list[Command] = []
    placed: set[str] = set()
    previous = _followed(said, findings)
    stretches = _stretches(said, anchors)
    for price in filter(None, (price for _, price in anchors)):
        price.role = price.role or "price"
    for index, ((transfer, price), stretch) in enumerate(zip(anchors or [(None, None)], stretches, strict=True)):
        if transfer:
            commands += [each for each in transfer_of(transfer, price, stretch) if each not in commands]
            continue
        draft = _draft(stretch, findings, price)
        if len(anchors) > 1:
            _share_across(draft, findings, stretches, index)
            if not _stands_alone(draft):
                raise Doubt("I heard more than one amount. How much was it in all?", "amount", total=True)
        carries_on = previous if not draft.first(*_PAYING) or stretch.says("cues", "likewise") else None
        expense = expense_of(draft, carries_on)
        if isinstance(previous, Expense) and index:
            expense = replace(expense, day=expense.day or previous.day, currency=expense.currency or previous.currency)
        commands += [expense] * (expense not in commands)  # A recogniser may repeat a sentence.
        placed |= draft.accounted
        previous = expense
    account_for(said, commands, placed | people_of(commands))
    return tuple(commands)


def draft_of(said: Said, findings: list[Finding]) -> Draft:
    """For a turn that is about one entry at most, such as a correction."""
    prices = _prices(said, findings, or_an_extra=False)
    if prices:
        prices[0].role = prices[0].role or "price"
    return Draft(said, findings, next(iter(prices), None), description_of(said))


def _prices(said: Said, findings: list[Finding], or_an_extra: bool = True) -> list[Mark]:
    """The amounts that are each the total of an entry. Those that several payers put in are not."""
    paying = [finding for finding in findings if finding.role in ("payer", "buyer") and finding.one("amount")]
    described = [finding for finding in paying if _has_own_thing(finding, said)]
    jointly = len(described) < 2 and (
        len({mark.word for finding in paying for mark in people_in(finding)}) > 1
        or any("each" in finding.slots for finding in paying)
        or any("rest" in finding.slots for finding in findings if finding.role == "payer")
    )
    for finding in paying if not jointly else ():
        finding.slots.pop("amount")[0].role = None
    prices = find_prices(said.marks)
    if not prices and not paying:
        lone = [f for f in findings if f.role in ("extra", "part", "item") and f.slots["part"][0].kind == "number"]
        if len(lone) == 1 and not any(f.role in ("each", *TRANSFER_ROLES) for f in findings):
            prices = [_as_price(lone[0], findings)] if (lone[0].role == "extra" and or_an_extra) or "thing" in lone[0].slots else []
    cut = max((mark.start for mark in said.marks if mark.repaired), default=0)
    restated = [mark for mark in prices if mark.start >= cut]
    if cut and len(restated) == 1 and (len(prices) == 2 or said.settled.get("total")):
        for mark in prices:
            mark.role = "repaired" if mark is not restated[0] else None
        prices = restated
    return _without_echoes(prices, said)


def _as_price(finding: Finding, findings: list[Finding]) -> Mark:
    """ "Sam's ticket was 25" and "I tipped 5" give the whole amount, when there is no other."""
    finding.release()
    findings.remove(finding)
    owners = people_in(finding)
    stand_in = Finding("owner", tuple(owners), {"people": owners}) if owners else Finding("paid", finding.marks[:1], {})
    findings.append(stand_in)
    for mark in owners:
        mark.role = "owner"
    return finding.slots["part"][0]


def _without_echoes(prices: list[Mark], said: Said) -> list[Mark]:
    """ "It was 60, yeah, 60 dollars" has one amount."""
    if len(prices) == 2 and prices[0].value.value == prices[1].value.value:
        clause = [mark for mark in said.marks if mark.clause == prices[1].clause]
        if not description_of(said, clause) and not any(mark.role in TRANSFER_ROLES for mark in clause):
            keep = prices[1].value.is_money and not prices[0].value.is_money
            prices[not keep].role = "repaired"
            return [prices[keep]]
    return prices


def _has_own_thing(finding: Finding, said: Said) -> bool:
    return bool(description_of(said, [mark for mark in said.marks if mark.clause == finding.marks[-1].clause]))


def _waived_as_forgiven(findings: list[Finding]) -> list[Finding]:
    """ "Sam doesn't have to pay me back" makes a treat of a purchase, and with no purchase forgives a debt."""
    waived = next((finding for finding in findings if "waived" in finding.slots and finding.one("from")), None)
    if not waived or any(finding.role in (*_PAYING, "with", "for") for finding in findings):
        return findings
    others = [finding for finding in findings if finding is not waived and finding.role != "forgive"]
    return [*others, Finding("forgive", waived.marks, waived.slots)]


def _debt_as_paid(findings: list[Finding], said: Said) -> list[Finding]:
    """ "Sam paid the 50", when 50 is just what Sam owes."""
    real = [finding for finding in findings if finding.role != "aside"]
    if len(real) != 1 or real[0].role != "payer" or not (amount := real[0].one("amount")) or description_of(said):
        return findings
    names = [mark.value.names for mark in people_in(real[0])]
    owed = any([(debt.debtor,)] == names and amount.kind == "number" and debt.amount == amount.value.value for debt in said.context.debts)
    return [Finding("payment", real[0].marks, {"from": people_in(real[0]), "amount": [amount]})] if owed else findings


def _trades_as_expenses(findings: list[Finding], said: Said) -> list[Finding]:
    """ "I paid Maria 80 for the cleaning, split with Sam": Maria is not one of the sharers."""
    payments = [finding for finding in findings if finding.role == "payment"]
    splits = any(f.role in ("among", "ways") or (f.role == "with" and "splits" in f.slots) for f in findings)
    gift = any(f.role == "treat" for f in findings) or said.says("cues", "present")
    if len(payments) != 1 or not (splits or gift) or said.has("back") or any(f.role in _PAYING for f in findings):
        return findings
    payment = payments[0]
    if amount := payment.one("amount"):
        amount.role = None
    payer = Finding("payer", payment.marks, {"people": people_in(payment, "from")}) if payment.one("from") else Finding("paid", payment.marks, {})
    return [payer if finding is payment else finding for finding in findings]


def _owing_as_parts(findings: list[Finding], said: Said) -> list[Finding]:
    """After "I paid 60 for dinner", "Sam owes me 20" is his part of it and not a second debt."""
    if any(f.role in ("payment", "settle") for f in findings):
        return [f for f in findings if not (f.role == "owes" and not _has_own_thing(f, said))]
    totals = [m for m in said.free("number") if not counted_thing(said.marks, said.marks.index(m)) and not m.value.labels] + [f for f in findings if f.role in ("payer", "buyer", "each") and f.one("amount")]
    result = []
    for finding in findings:
        if finding.role == "owes" and (totals and (finding.one("amount") or any(f.role in _PAYING for f in findings)) or finding.one("part")):
            clause = [mark for mark in said.marks if mark.clause == finding.marks[-1].clause]
            own, rest = description_of(said, clause), description_of(said, [m for m in said.marks if m not in clause])
            if finding.one("part") or not own or not rest or key_words(own) & key_words(rest):
                part = finding.slots.get("part") or finding.slots.get("amount")
                slots = {**finding.slots, "people": finding.slots["from"], "creditor": finding.slots.get("to", [])}
                if part:
                    finding = Finding("part", finding.marks, {**slots, "part": part})
                else:
                    named = any(f.role in ("with", "among", "for", "owner", "present") for f in findings)
                    role = "aside" if named else "with" if "share" in slots else "for"
                    finding = Finding(role, finding.marks, slots)
        result.append(finding)
    return result


_Anchor = tuple[Finding | None, Mark | None]


def _anchors(said: Said, findings: Sequence[Finding], prices: list[Mark]) -> list[_Anchor]:
    """One for each entry, in the order said: a transfer with its amount, or the amount of an expense."""
    transfers = [finding for finding in findings if finding.role in TRANSFER_ROLES]
    if any(f.role in ("payment", "forgive") for f in transfers):
        transfers = [f for f in transfers if f.role != "settle" or (f.one("people") and "state" not in f.slots)]
    left, anchors = list(prices), list[_Anchor]()
    if len(prices) > 1 and any(finding.role == "weight" for finding in findings):
        raise Doubt("I heard more than one amount. How much was it in all?", "amount", total=True)
    bought = any(finding.role in _PAYING for finding in findings)
    for transfer in transfers:
        near = [mark for mark in left if mark.clause == transfer.marks[-1].clause]
        alone = left if len(transfers) == len(left) == 1 and not bought else []
        price = transfer.one("amount") or next(iter(near or alone), None)
        left = [mark for mark in left if mark is not price]
        anchors.append((transfer, price))
    for mark in list(left):
        if any(price and price.value.value == mark.value.value for _, price in anchors) and not bought and not said.has("and"):
            left.remove(mark)  # The same amount, said again.
            mark.role = "repaired"
        elif echo := _echoed_transfer(mark, said, anchors):
            anchors.append((echo, mark))
            left.remove(mark)
    anchors += [(None, mark) for mark in left]
    return sorted(anchors, key=lambda anchor: _span(anchor)[0])


def _echoed_transfer(price: Mark, said: Said, anchors: Sequence[_Anchor]) -> Finding | None:
    """The second half of "I sent Sam 20 and Priya 15"."""
    index = said.marks.index(price)
    who, join = at(said.marks, index - 1), at(said.marks, index - 2)
    earlier = [transfer for transfer, amount in anchors if transfer and amount and amount.start < price.start]
    if not earlier or who.kind != "person" or who.role or join.word not in ("and", ","):
        return None
    model = earlier[-1]
    slot = "to" if all(mark.value.kind == "me" for mark in people_in(model, "from")) else "from"
    who.role = model.role
    return Finding(model.role, (who,), {**model.slots, slot: [who], "amount": [price]})


def _span(anchor: _Anchor) -> tuple[int, int]:
    marks = [*(anchor[0].marks if anchor[0] else ()), *filter(None, [anchor[1]])]
    return min(mark.start for mark in marks), max(mark.start for mark in marks)


def _stretches(said: Said, anchors: Sequence[_Anchor]) -> list[Said]:
    """The turn, cut at the clearest break between each entry and the next."""
    marks, cuts = said.marks, [0]
    for one, other in pairwise(anchors):
        between = [i for i, mark in enumerate(marks) if _span(one)[1] < mark.start <= _span(other)[0] and i > cuts[-1]]
        leads_with_thing = bool(description_of(said, [m for m in marks[cuts[-1] :] if m.start < _span(one)[0]]))
        cuts.append(max(between, key=lambda i: (_break(marks, i, between[-1], leads_with_thing), i), default=cuts[-1]))
    return [said.part(marks[start:end]) for start, end in pairwise([*cuts, len(marks)])]


def _break(marks: Sequence[Mark], index: int, last: int, leads_with_thing: bool) -> float:
    mark, before = marks[index], marks[index - 1]
    if mark.kind == "stop" or (mark.role and mark.role == before.role and mark.clause == before.clause):
        return -1
    if leads_with_thing and not any(m.kind == "word" and not m.role and m.word not in wordlist("grammar") or m.role in (*_PAYING, *TRANSFER_ROLES) for m in marks[index : last + 1]):
        return -0.5
    if before.word in SENTENCE_ENDS:
        return 4
    if mark.word in ("and", "plus", "then", "also") and not mark.role:
        return 3 - 0.5 * (before.word == "and") + 0.5 * (at(marks, index + 1).role in _PAYING or at(marks, index + 1).word == "then")
    return 2 if mark.clause != before.clause else float(leads_with_thing and mark.kind == "word" and not mark.role and before.role is not None or before.kind == "number")


def _draft(stretch: Said, findings: Sequence[Finding], price: Mark | None) -> Draft:
    inside = set(stretch.marks)
    return Draft(stretch, [f for f in findings if f.marks[-1] in inside], price, description_of(stretch))


def _stands_alone(draft: Draft) -> bool:
    """Whether one of several amounts is surely an expense of its own, and not a part, a time or a street number."""
    marks = draft.said.marks
    known = category_of(draft.description, draft.said.context.rules) is not None
    after = at(marks, marks.index(draft.price) + 1) if draft.price in marks else at(marks, -1)
    if after.word in ("for", "on"):
        return bool(draft.description or draft.first("for", "owner"))
    own_clause = [mark for mark in marks if draft.price and mark.clause == draft.price.clause]
    told = any(mark.role in _PAYING for mark in own_clause) or (draft.price and draft.price.value.is_money)
    return bool(draft.description and (told or (known and description_of(draft.said, own_clause))))


def _share_across(draft: Draft, findings: Sequence[Finding], stretches: Sequence[Said], index: int) -> None:
    """What is said once after a list of amounts goes for all of them: "…, both split with Sam"."""
    last = stretches[-1]
    if not draft.said.others:  # "We" takes in whoever paid the other bills.
        payers = [mark for stretch in stretches for mark in stretch.of_kind("person") if mark.role in _PAYING]
        draft.said = draft.said.part([*draft.said.marks, *(mark for mark in payers if mark not in draft.said.marks)])
    if index == len(stretches) - 1 or any(mark.role in TRANSFER_ROLES for mark in last.marks):
        return
    closing = [finding for finding in findings if finding.marks[-1] in last.marks]
    priced = max(mark.clause for mark in last.marks if mark.role == "price" or mark is last.marks[0])
    one_verb = not any(f.role in _PAYING and f.marks[0].clause <= priced for f in closing)
    both = last.says("cues", "both")
    shared = []
    if not draft.first(*_SPLITTING, "owner"):
        splitting = [f for f in closing if f.role in _SPLITTING and f.role not in ("personal", "treat", *PART_ROLES)]
        shared += [f for f in splitting if both or f.marks[0].clause > priced or (one_verb and f.role != "for")]
    if not draft.first(*_PAYING):
        shared += [f for f in closing if f.role in _PAYING and f.marks[0].clause > priced]
    draft.findings += shared
    if shared:
        draft.said = draft.said.part([*draft.said.marks, *(m for s in stretches for m in s.of_kind(*PEOPLE) if m not in draft.said.marks)])


def _followed(said: Said, findings: Sequence[Finding]) -> Expense | None:
    """The expense just recorded, if this turn carries on from it: "and 12 for parking"."""
    context = said.context
    posted = just_posted(context)
    if not posted or not isinstance(posted[0].command, Expense) or not said.says("cues", "follows_on"):
        return None
    recent = context.now is None or context.now - context.turns[0].at < _FOLLOW_UP
    return posted[0].command if recent and any(payer.person in posted[0].shares for payer in posted[0].command.payers) else None


def _reports_money(said: Said, findings: Sequence[Finding], prices: Sequence[Mark]) -> bool:
    """Whether there is evidence of an entry, beyond a number."""
    roles = {finding.role for finding in findings}
    description = description_of(said)
    known = category_of(description, said.context.rules) is not None
    figures = prices or [m for f in findings if f.role in ("each", "part", "payer") for m in f.marks if m.kind == "number"]
    if roles & set(TRANSFER_ROLES):
        lends_a_thing = roles & set(TRANSFER_ROLES) == {"loan"} and not said.of_kind("number") and description and not said.has("for", "money", "cash")
        return not lends_a_thing
    splits = bool(roles & {"among", "even", "ways", "ratio", "split", "personal", "treat", "same"}) or any("splits" in f.slots for f in findings)
    splits = splits and "request" not in roles and bool(known or said.others or roles & {"personal", "treat", "same"} or said.has("we", "us"))
    if not figures:
        spends = any(f.role in ("payer", "paid") and any(m.word in wordlist("spending") for m in f.marks) for f in findings)
        together = splits or "record" in roles or bool(roles & {"with", "for"}) or any(m.word == "our" for m in said.marks)
        if "plan" in roles or "denial" in roles or said.settled.get("told_to_remember"):
            return False
        note = "with" in roles and not said.of_kind("number", "time") and not any(is_finite_verb(m.word) for m in said.free("word")) and not said.has("i", "we")
        return spends or (known and ((together and bool(roles & set(_PAYING))) or splits or note or "record" in roles))
    money = any(mark.value.is_money or not mark.value.is_count for mark in figures)
    if "request" in roles and not any(m.word in wordlist("spending") for m in said.marks):
        return False
    if roles & {"payer", "stranger_paid"} or any(f.role == "paid" and f.marks[-1].word in wordlist("spending") for f in findings):
        return known or money or bool(roles & set(_SPLITTING)) or any(m.word in wordlist("spending") for m in said.marks)
    if roles & {"plan", "denial", "request", "income"} or said.settled.get("told_to_remember"):
        return False
    if roles & set(_PAYING) and (known or money or splits or said.has("bought", "purchased", "hired", "rented", "booked", "ordered")):
        return True
    if said.says("cues", "price_statement") and not (splits and said.of_kind("date")) and "record" not in roles:
        return splits and _confirmed(said, "Has that been paid?")
    parts = sum(finding.role == "part" for finding in findings)
    if parts == 1 and not prices:
        return False
    if said.others and said.has("our", "us") and known and not said.says("cues", "not_a_price"):
        return True
    if splits or "record" in roles or (parts and (known or (prices and said.others))) or (_followed(said, findings) and description):
        return True
    return _is_note(said, figures[0], known, money, "with" in roles or "for" in roles, description)


def _is_note(said: Said, price: Mark, known: bool, money: bool, company: bool, description: str) -> bool:
    """A note with no verb of paying: "coffee 4.75", "dinner with Sam was 60"."""
    clause = next(clause for clause in clauses(said.marks) if price in clause)
    verbs = [m.word for m in clause if m.kind == "word" and not m.role and is_finite_verb(m.word)]
    verbs += [verb.word for before, verb, after in zip(clause[-1:] + clause, clause, clause[1:], strict=False) if _acts(before, verb, after)]
    if set(verbs) - wordlist("costing") or (said.says("cues", "not_a_price") and not (known and (company or money))):
        return False
    if not (money or company) and any(is_finite_verb(m.word) and m.word not in wordlist("costing") for m in said.free("word") if not is_thing(m.word) and m.clause < price.clause):
        return False  # "Her flat is on the third floor, buzzer 12."
    if (known and (money or company or len(clause) < 9)) or (money and (company or bool(description))) or (company and not verbs):
        return True
    terse = not verbs and description and len(said.marks) <= 4
    return bool(terse or (verbs and company)) and _confirmed(said, f"Is that {price.text} spent on {description or 'something'}?")


def _acts(before: Mark, word: Mark, after: Mark) -> bool:
    """Whether a word that could be a noun is a verb here: "they want", "saw a"."""
    if word.kind != "word" or word.role or not is_verb(word.word) or is_thing(word.word):
        return False
    return before.word in ("i", "we", "he", "she", "they") or (after.word in ("a", "an", "the", "some") and word.word not in wordlist("grammar"))


def _confirmed(said: Said, question: str) -> bool:
    if "spent" not in said.settled:
        raise Doubt(question, "spent", options=[option("paid record"), option("remember", False)], yes_no=True)
    return bool(said.settled["spent"])
