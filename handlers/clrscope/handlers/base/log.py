"""Warnings go to stderr. With CLRSCOPE_LOG, a file also gets calls, children, DAP traffic and fallbacks."""

import logging
import sys
from pathlib import Path
from types import TracebackType

from clrscope.handlers.base.settings import variable

calls = logging.getLogger("clrscope.call")
children = logging.getLogger("clrscope.child")
dap = logging.getLogger("clrscope.dap")
fallbacks = logging.getLogger("clrscope.fallback")

MAX_LOG_BYTES = 10 * 2**20
_FILE_FORMAT = "%(asctime)s [%(process)d] %(name)s %(message).8000s"


def start_logging() -> None:
    terminal = logging.StreamHandler(sys.stderr)
    terminal.setLevel(logging.WARNING)
    logging.basicConfig(level=logging.WARNING, handlers=[terminal], format="clrscope: %(message)s")
    if name := variable("LOG"):
        try:
            _log_to(Path(name.strip().strip('"')).expanduser())
        except (OSError, RuntimeError) as error:
            logging.getLogger(__name__).warning("CLRSCOPE_LOG cannot be written, so nothing is logged: %s", error)


def _log_to(path: Path) -> None:
    from logging.handlers import RotatingFileHandler

    if path.exists() and not path.is_file():  # Such as /dev/stdout, which carries the protocol.
        raise OSError(f"{path} is not a regular file")
    path.parent.mkdir(parents=True, exist_ok=True)
    file = RotatingFileHandler(path, maxBytes=MAX_LOG_BYTES, backupCount=1, encoding="utf-8", errors="backslashreplace")
    file.setFormatter(logging.Formatter(_FILE_FORMAT))
    logging.getLogger().addHandler(file)
    logging.getLogger("clrscope").setLevel(logging.DEBUG)


class falling_back:  # noqa: N801 - a context manager, named like `contextlib.suppress`
    """Goes on past these errors, and logs that it did."""

    def __init__(self, *errors: type[Exception]) -> None:
        self._errors = errors

    def __enter__(self) -> None:
        pass

    def __exit__(self, _: object, error: BaseException | None, __: TracebackType | None) -> bool:
        if not isinstance(error, self._errors):
            return False
        if fallbacks.isEnabledFor(logging.INFO):
            caller = sys._getframe(1).f_code.co_qualname
            fallbacks.info("%s went on after %s: %s", caller, type(error).__name__, error)
        return True
