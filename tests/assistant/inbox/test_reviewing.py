from datetime import date
from decimal import Decimal

import pytest

from assistant.commands.household import NamePeople
from assistant.commands.memory import Forget
from assistant.commands.money import ME, Expense, Payment, Share, Undo
from assistant.commands.rules import AskAbove, CountsAs, Rule, SplitLike, TeachRule
from assistant.conversation import reviewing
from assistant.conversation.household import household_context
from assistant.conversation.suggestions import review
from assistant.errors import NotFound
from assistant.exchange.importing import import_lines, undo_import
from assistant.language.understanding import complete
from assistant.ledger.debts import balances
from assistant.memory.forgetting import erase_everything
from assistant.memory.rules import known_rules

US = (Share(ME), Share("Sam"))
COFFEE = "2026-03-02,SQ *LANTERN COFFEE,-4.50"
MARCH = (
    "2026-03-01,SAFEWAY #12,-60.00",
    COFFEE,
    "2026-03-03,TST* NOODLE HOUSE,-31.40",
    "2026-03-04,Zelle payment from SAM OKAFOR 2041,10.00",
    "2026-03-05,Online Transfer to SAV 1234,-200.00",
    "2026-03-06,SAFEWAY #12,20.00",
    "2026-03-07,ZORBA 017,-15.00",
    "2026-03-08,SAM'S CLUB #8,-8.00",
)


@pytest.fixture
def flat(quipu):
    quipu.run(NamePeople("roommates", ("Sam",)))
    quipu.run(TeachRule(Rule("Split groceries with Sam", SplitLike(US), "groceries", "groceries")))
    quipu.run(Expense("dinner", Decimal("31.40"), day=date(2026, 3, 1), shares=US, category="dinner"))
    return quipu


def row(quipu, description):
    return [next(each for each in quipu.read(review) if each.row.description == description)]


def test_a_month_is_suggested_accepted_together_and_taken_back_by_one_undo(engine, flat, statement, waiting):
    before = flat.read(balances)
    assert statement(*MARCH).waiting == 8
    assert flat.read(balances) == before
    words = ["shared", "mine", "recorded", "payment", "skip", "refund", "unsure", "shared"]
    assert [word for _, word in waiting()] == words
    assert len(reviewing.accept_sure(flat).entries) == 5
    assert waiting() == [("Zorba", "unsure")]
    assert flat.read(balances)["USD"]["Sam"] == -(1570 + 3000 - 1000 - 1000 + 400)
    assert statement(*MARCH).waiting == 0
    assert "7 rows are back in the inbox" in flat.run(Undo()).reply
    assert (flat.read(balances), [word for _, word in waiting()]) == (before, words)
    assert "8 rows out of the inbox" in flat.run(Undo()).reply
    assert (flat.read(balances), waiting()) == (before, [])


def test_an_overlapping_statement_adds_nothing_twice_and_equal_coffees_stay_apart(statement, waiting):
    assert statement(COFFEE, COFFEE).waiting == 2
    later = statement(COFFEE, COFFEE, COFFEE, "2026-03-03,SQ *LANTERN COFFEE,-4.50")
    assert (later.waiting, later.already_here, len(waiting())) == (2, 2, 4)


def test_a_banks_own_ids_and_accounts_tell_equal_rows_apart(statement):
    header = "Date,Description,Amount,Transaction ID,Card No."
    assert statement(f"{COFFEE},tx_000001,1111", header=header).waiting == 1
    assert statement(f"{COFFEE},tx_000002,1111", header=header).waiting == 1
    assert statement(f"{COFFEE},,2222", header=header).waiting == 1
    assert statement(f"{COFFEE},tx_000002,1111", header=header).waiting == 0
    renumbered = ["2026-03-01,ZORBA,-1.00,tx_900000,1111", f"{COFFEE},tx_900001,1111", f"{COFFEE},tx_900002,1111"]
    assert statement(*renumbered, header=header).waiting == 1


def test_the_same_purchase_in_a_sheet_and_in_ofx_arrives_once(statement):
    statement("2026-03-02,2026-03-04,SQ *LANTERN COFFEE OAKLAND,-4.50", header="Date,Post Date,Description,Amount")
    ofx = "<OFX><STMTTRN><DTPOSTED>20260304<TRNAMT>-4.50<NAME>SQ *LANTERN COF</STMTTRN></OFX>"
    assert statement(header=ofx).already_here == 1


def test_a_pending_row_gives_way_to_its_final_form(quipu, statement, waiting):
    header = "Date,Description,Amount,Status"
    statement("2026-03-02,NOODLE HOUSE,-20.00,Pending", header=header)
    assert waiting() == [("Noodle House", "skip")]
    reviewing.accept_sure(quipu)
    statement("2026-03-04,NOODLE HOUSE 42,-24.00,Posted", header=header)
    [final] = quipu.read(review)
    assert (final.row.amount_minor, final.decision) == (2400, "mine")


def test_one_entry_answers_for_one_row(flat, statement, waiting):
    statement("2026-03-02,NOODLE HOUSE,-31.40", "2026-03-02,NOODLE HOUSE,-31.40")
    assert [word for _, word in waiting()] == ["recorded", "mine"]
    reviewing.accept_sure(flat)
    statement("2026-03-03,NOODLE HOUSE,-31.40")
    assert [word for _, word in waiting()] == ["mine"]


def test_a_decision_teaches_a_rule_for_that_shop_alone_and_undo_ends_it(flat, statement, waiting):
    statement("2026-03-07,ZORBA 017,-15.00", "2026-03-09,ZORBA 018,-25.00")
    reviewing.split(flat, row(flat, "Zorba"), ["sam"])
    assert waiting() == [("Zorba", "shared")]
    context = flat.read(household_context)
    assert complete((Expense("concert tickets", Decimal(5)),), context, "")[0].shares == (Share(ME),)
    reviewing.undo(flat)
    assert (waiting(), len(flat.read(known_rules))) == ([("Zorba", "unsure")] * 2, 1)


@pytest.mark.parametrize(("once", "then"), [(False, "skip"), (True, "unsure")])
def test_skipping_is_learned_unless_it_is_only_once(quipu, statement, waiting, once, then):
    statement("2026-03-07,ZORBA 017,-15.00", "2026-03-09,ZORBA 018,-25.00")
    first = row(quipu, "Zorba")
    reviewing.skip(quipu, first, once=once)
    assert waiting() == [("Zorba", then)]
    with pytest.raises(NotFound):
        reviewing.accept(quipu, first)


def test_aliases_history_and_thresholds_count(flat, statement, waiting):
    flat.run(TeachRule(Rule("Zorba counts as groceries", CountsAs("groceries"), "Zorba")))
    flat.run(TeachRule(Rule("Ask over 500", AskAbove(Decimal(500)))))
    flat.run(Expense("tickets at Plimsoll", Decimal(9), day=date(2026, 2, 1), shares=US))
    statement("2026-03-07,ZORBA 017,-15.00", "2026-03-08,PLIMSOLL,-25.00", "2026-03-09,SAFEWAY,-600.00")
    assert [word for _, word in waiting()] == ["shared", "shared", "unsure"]


def test_money_sent_to_a_flatmate_is_a_payment_only_if_it_was_owed(flat, statement, waiting):
    statement("2026-03-12,Zelle payment to SAM OKAFOR,-12.00")
    assert waiting() == [("Sam Okafor", "unsure")]
    flat.run(Payment("Sam", ME, Decimal(40)))
    assert waiting() == [("Sam Okafor", "payment")]


def test_rows_are_private_and_forgetting_reaches_them(engine, quipu, statement, waiting):
    rows = ("2026-03-07,HARBOUR CLINIC,-90.00", COFFEE)
    statement(*rows)
    assert waiting("sam") == []
    assert quipu.run(Forget("Harbour Clinic", everywhere=True)).status == "done"
    assert (statement(*rows).waiting, waiting()) == (0, [("Lantern Coffee", "mine")])
    assert "HARBOUR" not in str(quipu.read(lambda view: view.tx.rows("SELECT * FROM inbox_rows")))
    quipu.change(erase_everything)
    assert waiting() == []


def test_pasted_lines_go_the_same_way_and_sentences_do_not(quipu, waiting):
    assert import_lines(quipu, "I paid 60.00 for dinner\nwith Sam on March 3") is None
    assert import_lines(quipu, "3/4 Lantern Coffee 4.50\n3/5 Zorba 12.00").waiting == 2
    assert [each.row.day for each in quipu.read(review)] == [date(2026, 3, 4), date(2026, 3, 5)]
    assert import_lines(quipu, "milk 2.10\nlight bulbs $8").waiting == 2


def test_a_statement_can_be_taken_out_again(quipu, statement, waiting, tmp_path):
    statement(*MARCH)
    assert (undo_import(quipu, tmp_path / "statement.csv"), waiting()) == (8, [])
