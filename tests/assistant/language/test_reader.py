"""The trained reader, and the corpus that it is trained on."""

from decimal import Decimal

from hypothesis import given, settings
from hypothesis import strategies as st

from assistant.commands.context import Context
from assistant.commands.frame import ACTS
from assistant.commands.money import ME, Expense, Payment
from assistant.english.numbers import figures_in
from assistant.language.reader.model import read
from assistant.language.resolve.names import people_of
from assistant.language.understanding import understand
from assistant.paths import bundled
from assistant.text import fold
from tests.conversations.playing import START
from tests.training.notation import CORPUS, faults, lines, parse, show

TURNS = [line for path in sorted(CORPUS.glob("*.txt")) for line in lines(path)]


def test_the_corpus_is_well_formed_and_has_every_act():
    assert not list(faults(CORPUS.glob("*.txt")))
    assert {frame.act for line in TURNS for frame in parse(line).frames} == set(ACTS)


def test_what_was_trained_stays_small():
    assert sum(path.stat().st_size for path in bundled("assets", "models").rglob("*") if path.is_file()) < 25e6


def test_it_reads_an_act_and_points_to_its_slots():
    line = (
        "expense: [Odalys](payer) picked up [our](sharer) [ferry tickets](thing) [yesterday](date), [46 euros](amount)"
    )
    assert show(read(parse(line).text).frames) == line


def test_an_entry_with_its_own_people_takes_none_from_another():
    frames = read("Paid £24 for netting, split with Morag, and £15 for canes, split with Yusuf.").frames
    assert [[slot.text for slot in frame.all("sharer")] for frame in frames] == [["Morag"], ["Yusuf"]]


@settings(max_examples=80)
@given(st.sampled_from([line for line in TURNS if "(amount)" in line]), st.randoms(use_true_random=False))
def test_no_posted_figure_or_name_is_absent_from_the_words(line, rng):
    """Words are dropped, so that the reader has never seen the turn and may well misread it."""
    words = " ".join(word for word in parse(line).text.split() if rng.random() > 0.1)
    reading = read(words)
    assert all(words[s.start : s.start + len(s.text)] == s.text for frame in reading.frames for s in frame.slots)
    said = {
        figure for text in (words, *(s.text for f in reading.frames for s in f.slots)) for figure in figures_in(text)
    }
    for command in understand(words, Context(START.date())):
        if isinstance(command, Expense | Payment):
            assert command.amount is None or command.amount in {*said, sum(said, Decimal(0))}
            assert all(fold(name) in fold(words).replace(".", "") for name in people_of([command]) if name != ME)
