"""Frozen dataclasses that cost next to nothing until they are used.

`dataclass` compiles six methods for each class. A read-only command imports over a hundred of them and uses a
handful, so compiling them all would take a quarter of its time.
"""

from dataclasses import FrozenInstanceError, dataclass, field, fields
from functools import partialmethod
from typing import Any, TypeVar, dataclass_transform

T = TypeVar("T")
_COMPILED = ("__init__", "__repr__", "__eq__", "__hash__")


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def frozen(cls: type[T]) -> type[T]:
    """`dataclass(frozen=True)`, whose fields are known at once and whose methods are each compiled on first use."""
    cls.__doc__ = cls.__doc__ or cls.__name__  # `dataclass` is slow to make one up.
    record: Any = dataclass(init=False, repr=False, eq=False)(cls)
    params = record.__dataclass_params__
    params.init = params.repr = params.eq = params.frozen = True
    for name in ("__setattr__", "__delattr__"):
        setattr(record, name, partialmethod(_guarded, record, name))
    for name in _COMPILED:
        if not vars(record).get(name):
            setattr(record, name, _Uncompiled(record, name))
    return cls


class _Uncompiled:
    """Stands in for a method. Two threads may both compile it, which does no harm."""

    def __init__(self, record: type, name: str) -> None:
        self._record, self._name = record, name

    def __get__(self, instance: object, owner: type | None = None) -> Any:
        # A subclass with no fields of its own gets the very methods that the class lacks.
        record = self._record
        twin = type(record.__name__, (record,), {"__doc__": record.__doc__, "__module__": record.__module__})
        compares = self._name in ("__eq__", "__hash__")
        dataclass(frozen=True, init=self._name == "__init__", repr=self._name == "__repr__", eq=compares)(twin)
        for name in vars(twin).keys() & _COMPILED:
            if isinstance(vars(record)[name], _Uncompiled):
                setattr(record, name, vars(twin)[name])
        return vars(twin)[self._name].__get__(instance, owner)


def _guarded(instance: object, record: Any, method: str, name: str, *value: object) -> None:
    """An ordinary subclass may keep attributes of its own."""
    if type(instance) is record or any(each.name == name for each in fields(record)):
        raise FrozenInstanceError(f"cannot {'assign to' if value else 'delete'} field {name!r}")
    getattr(super(record, instance), method)(name, *value)
