"""`frozen` makes what `dataclass(frozen=True)` does, whichever of its parts is used first."""

import copy
import inspect
import pickle
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import FrozenInstanceError, asdict, dataclass, field, replace

import pytest
from pydantic import TypeAdapter

from assistant.commands.frozen import frozen
from assistant.commands.money import Paid


def made_by(decorator):
    @decorator
    class Bill:
        """A bill."""

        name: str
        amount: int = 1
        people: tuple[str, ...] = field(default_factory=tuple)

    Bill.__qualname__ = "Bill"
    return Bill


def subclassed(cls):
    @dataclass(frozen=True)
    class Tipped(cls):
        tip: int = 0

    return asdict(Tipped("tea", tip=2))


def annotated(cls):
    class Noted(cls):
        def __init__(self, name):
            super().__init__(name)
            self.note, self.draft = "kept", "dropped"
            del self.draft

    return vars(Noted("tea")), refusal(lambda: setattr(Noted("tea"), "amount", 2))


def with_its_own_repr(cls):
    cls.__repr__ = lambda bill: bill.name
    return repr(cls("tea"))


def first_made_at_once(cls):
    together = threading.Barrier(4)

    def make(_):
        together.wait()
        return {cls("tea"): repr(cls("tea"))}

    with ThreadPoolExecutor(4) as threads:
        return [each == {cls("tea"): repr(cls("tea"))} for each in threads.map(make, range(4))]


def refusal(act):
    with pytest.raises((FrozenInstanceError, TypeError)) as raised:
        act()
    return repr(raised.value).rpartition("__init__")[2]


USES = {
    "repr": lambda cls: repr(cls("tea", people=("Sam",))),
    "equality": lambda cls: (cls("tea") == cls("tea", 1), cls("tea") == cls("tea", 2), cls("tea") == ("tea", 1, ())),
    "hash": lambda cls: hash(cls("tea")),
    "signature": lambda cls: str(inspect.signature(cls)),
    "replace": lambda cls: asdict(replace(copy.deepcopy(cls("tea")), amount=3)),
    "match": lambda cls: cls.__match_args__,
    "pydantic": lambda cls: repr(TypeAdapter(cls).validate_python({"name": "tea", "amount": "4"})),
    "subclass": subclassed,
    "plain subclass": annotated,
    "own method": with_its_own_repr,
    "threads": first_made_at_once,
    "parameters": lambda cls: (repr(cls.__dataclass_params__), cls.__init__.__module__),
    "assignment": lambda cls: refusal(lambda: setattr(cls("tea"), "amount", 2)),
    "deletion": lambda cls: refusal(lambda: delattr(cls("tea"), "amount")),
    "missing": refusal,
}


@pytest.mark.parametrize("use", USES.values(), ids=USES)
def test_it_behaves_as_a_frozen_dataclass(use):
    assert use(made_by(frozen)) == use(made_by(dataclass(frozen=True)))


def test_a_command_survives_pickling():
    assert pickle.loads(pickle.dumps(Paid("Sam"))) == Paid("Sam")
