"""Values that are computed once, without a lock."""

from collections.abc import Callable
from typing import Any, Generic, Self, TypeVar

T = TypeVar("T")


class lazy(Generic[T]):  # noqa: N801 - a decorator, named like `property`
    """Python 3.11's `cached_property` locks per class, so worker threads could deadlock on nested ones.

    Two threads may both compute the value; the first one stored wins.
    """

    def __init__(self, compute: Callable[[Any], T]) -> None:
        self._compute = compute
        self._name = compute.__name__
        self.__doc__ = compute.__doc__

    def __get__(self, instance: object, owner: type | None = None) -> T:
        if instance is None:
            return self  # type: ignore[return-value]
        value: T = instance.__dict__.setdefault(self._name, self._compute(instance))
        return value


class Deriving:
    """Lets higher layers keep their indexes on an object that knows nothing of them."""

    @lazy
    def _derived(self) -> dict[object, Any]:
        return {}

    def derived(self, build: Callable[[Self], T]) -> T:
        """`build(self)`, kept as long as this object. It may rest on nothing that can change sooner."""
        value: T | None = self._derived.get(build)
        return self._derived.setdefault(build, build(self)) if value is None else value
