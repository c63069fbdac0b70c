"""State that outlives a call: one instance of each service per server, made on first use."""

import inspect
import logging
import threading
from collections.abc import Callable
from typing import Any, TypeVar, cast

from clrscope.handlers.base.options import RuntimeOptions

T = TypeVar("T")


class Services:
    def __init__(self) -> None:
        self.options = RuntimeOptions()
        self._instances: dict[object, Any] = {}
        self._lock = threading.RLock()

    def get(self, service: Callable[["Services"], T]) -> T:
        """`service` is a class whose constructor takes this object and does not block."""
        with self._lock:
            if service not in self._instances:
                self._instances[service] = service(self)
            return cast(T, self._instances[service])

    async def close(self) -> None:
        """Calls each service's `close`, plain or async, newest first."""
        while self._instances:
            _, instance = self._instances.popitem()
            try:
                if hasattr(instance, "close") and inspect.isawaitable(closing := instance.close()):
                    await closing
            except Exception:
                logging.getLogger(__name__).exception("Could not close %s", type(instance).__name__)
