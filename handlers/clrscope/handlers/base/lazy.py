"""Values that are computed on first use."""

import threading
from collections.abc import Callable
from typing import Any, Generic, Self, TypeVar

T = TypeVar("T")


class lazy(Generic[T]):  # noqa: N801 - a decorator, named like `property`
    """Python 3.11's `cached_property` locks per class, so worker threads could deadlock on nested ones.

    On a `Deriving` object, whose values are indexes, a thread waits for another that is computing the same one.
    Elsewhere both may compute it, and the first one stored wins.
    """

    def __init__(self, compute: Callable[[Any], T]) -> None:
        self._compute = compute
        self._name = compute.__name__
        self._is_index = False
        self.__doc__ = compute.__doc__

    def __set_name__(self, owner: type, name: str) -> None:
        self._is_index = issubclass(owner, Deriving)

    def __get__(self, instance: object, owner: type | None = None) -> T:
        if instance is None:
            return self  # type: ignore[return-value]
        if self._is_index:
            return _once(instance, instance.__dict__, self._name, self._compute)
        value: T = instance.__dict__.setdefault(self._name, self._compute(instance))
        return value


class Deriving:
    """Lets higher layers keep their indexes on an object that knows nothing of them."""

    def derived(self, build: Callable[[Self], T]) -> T:
        """`build(self)`, kept as long as this object. It may rest on nothing that can change sooner."""
        values = self.__dict__.get("_derived") or self.__dict__.setdefault("_derived", {})
        value: T | None = values.get(build)
        return _once(self, values, build, build) if value is None else value


def _once(owner: Any, values: dict[Any, Any], key: object, build: Callable[[Any], T]) -> T:
    """Cannot deadlock unless two values need each other, which would not end on one thread either."""
    with owner.__dict__.setdefault("_locks", {}).setdefault(key, threading.RLock()):
        if key not in values:
            values[key] = build(owner)
        value: T = values[key]
    return value
