"""Frozen dataclasses that cost next to nothing until they are used.

`dataclass` compiles six methods for each class. A read-only command imports over a hundred of them and uses a
handful, so compiling them all would take a quarter of its time.
"""

from dataclasses import FrozenInstanceError, dataclass, field
from typing import Any, TypeVar, dataclass_transform

T = TypeVar("T")
_COMPILED = ("__init__", "__repr__", "__eq__", "__hash__")


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def frozen(cls: type[T]) -> type[T]:
    """`dataclass(frozen=True)`, whose fields are known at once and whose methods are compiled on first use."""
    cls.__doc__ = cls.__doc__ or cls.__name__  # `dataclass` is slow to make one up.
    record: Any = dataclass(init=False, repr=False, eq=False)(cls)
    record.__dataclass_params__.frozen = True
    record.__setattr__ = record.__delattr__ = _refuse
    for name in _COMPILED:
        setattr(record, name, _Uncompiled(record, name))
    return cls


class _Uncompiled:
    """Stands in for a method. Two threads may both compile it, which does no harm."""

    def __init__(self, record: type, name: str) -> None:
        self._record, self._name = record, name

    def __get__(self, instance: object, owner: type | None = None) -> Any:
        # A subclass with no fields of its own gets the very methods that the class lacks.
        twin = type(self._record.__name__, (self._record,), {"__doc__": self._record.__doc__})
        dataclass(frozen=True)(twin)
        for name in _COMPILED:
            setattr(self._record, name, vars(twin)[name])
        return vars(twin)[self._name].__get__(instance, owner)


def _refuse(record: object, name: str, *value: object) -> None:
    raise FrozenInstanceError(f"cannot {'assign to' if value else 'delete'} field {name!r}")
