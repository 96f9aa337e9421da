from tests.support.killing import kill_while_writing


def test_a_kill_loses_no_acknowledged_entry_and_doubles_none(engine):
    tally = kill_while_writing(rounds=3)
    assert tally.acknowledged >= 6
    assert (tally.lost, tally.doubled, tally.check_passed) == (0, 0, True)
