"""The shop named beside a thing. The lines are labelled, so the reader plays no part."""

from datetime import date

import pytest

from assistant.commands.context import Context, KnownPerson
from assistant.commands.memory import Forget
from assistant.conversation.checking import all_faults
from assistant.language.resolve.merchants import merchant_in
from tests.conversations.test_moves import tell  # noqa: F401
from tests.training.notation import parse

# ruff: noqa: F811
ALDI = "expense: [I](payer) paid [40](amount) for [groceries](thing) at Aldi"
TESCO = "expense: [I](payer) paid [30](amount) for [groceries](thing) at Tesco"
AT_ALDI = "spending: how much have I spent at [Aldi](thing)?"


@pytest.mark.parametrize(
    ("words", "shop"),
    [
        ("at Aldi", "Aldi"),
        ("at aldi this time", "aldi"),
        ("at whole foods", "whole foods"),
        ("from Ikea", "Ikea"),
        ("at the Red Lion with [Jo](sharer)", "Red Lion"),
        ("at Trader Joe's [Friday](date)", "Trader Joe's"),
        ("at noon at B&Q", "B&Q"),
        ("at brackenfields I think", "brackenfields"),
        ("at the gym", ""),
        ("at the fundraiser", ""),
        ("at Jo's", ""),
        ("at Christmas", ""),
        ("at 7pm", ""),
        ("from Heathrow", ""),
        ("at [Luigi's](note)", ""),
    ],
)
def test_only_a_name_is_taken_for_a_shop(words, shop):
    [frame] = parse(f"expense: [40](amount) for [cake](thing) {words}").frames
    assert merchant_in(frame, Context(date(2026, 3, 18), people=(KnownPerson("Jo"),))) == shop


def test_a_shop_can_be_asked_about(tell, engine):
    tell(ALDI, TESCO, "expense: [wine](thing) at aldi, [9](amount)")
    assert tell(AT_ALDI).reply == "You spent $49.00 on Aldi."
    assert tell("spending: what did I spend on [groceries](thing) at Aldi").reply.endswith(
        "40.00 on groceries at Aldi."
    )
    assert "no entry at Lidl" in tell("spending: what did I spend on [groceries](thing) at Lidl").reply
    assert "$40.00" in tell("entries: when did I last buy [groceries](thing) at Aldi").reply
    assert "$30.00" in tell("entries: when did I last go to [Tesco](thing)").reply
    assert "$30.00" in tell("spending: what did I spend apart from [Aldi](without)").reply


def test_an_unknown_shop_is_found_by_its_whole_name_alone(tell):
    tell("expense: a [hammer](thing) at Coffee Barn, [8](amount)", "expense: a [hammer](thing), [5](amount)")
    assert "$8.00" in tell("spending: what did I spend at [Coffee Barn](thing)").reply
    assert "no spending" in tell("spending: what did I spend on [coffee](thing)").reply


def test_a_shop_leaves_the_description_category_and_split_alone(tell):
    tell("rule: split [groceries](thing) with [Kit](sharer)")
    for thing in ("groceries", "taxi"):
        there, anywhere = (tell(f"expense: [{thing}](thing) [40](amount){at}").entries[0] for at in (" at Aldi", ""))
        assert (there.description, there.category, there.shares) == (thing, anywhere.category, anywhere.shares)


def test_a_shop_follows_corrections_refunds_and_undoing(tell, quipu):
    tell(ALDI, TESCO, "edit: the [groceries](thing) at Aldi were [45](amount)")
    assert "$45.00" in tell(AT_ALDI).reply
    tell("refund: I got [5](amount) back on the [groceries](thing) from Aldi")
    assert "$40.00" in tell(AT_ALDI).reply
    tell("delete: delete the [refund](thing)", "restore: put it back")
    assert "$40.00" in tell(AT_ALDI).reply
    assert all_faults(quipu) == []


def test_forgetting_a_shop_leaves_no_trace_of_it(tell, quipu):
    tell(ALDI, "edit: it was [45](amount)", "refund: I got [5](amount) back on the [groceries](thing)")
    quipu.run(Forget("Aldi", everywhere=True))
    rows = quipu.read(lambda view: view.tx.rows("SELECT search_key, command FROM entry_words"))
    assert rows and "aldi" not in str(rows).lower()
