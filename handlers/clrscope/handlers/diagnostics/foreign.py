"""What has to be known of a process that someone else started."""

import psutil

from clrscope.handlers.base.errors import ErrorCode, ToolError
from clrscope.handlers.base.log import falling_back


def temporary_folder_of(process_id: int) -> str | None:
    """Its TMPDIR, which is empty if it has none. None if its environment cannot be read."""
    with falling_back(psutil.Error, OSError):
        return psutil.Process(process_id).environ().get("TMPDIR", "")
    return None


def check_readable(process_id: int) -> None:
    """Raises for a process of another user, or one that is suspended. One that is gone is left to the caller."""
    try:
        process = psutil.Process(process_id)
        is_own = process.username() == psutil.Process().username()
        is_stopped = process.status() in (psutil.STATUS_STOPPED, psutil.STATUS_TRACING_STOP)
    except psutil.Error as error:
        is_own, is_stopped = not isinstance(error, psutil.AccessDenied), False
    if not is_own:
        message = f"Process {process_id} belongs to another user."
        raise ToolError(ErrorCode.PROCESS_UNAVAILABLE, message, suggestion="Run it and clrscope as the same user.")
    if is_stopped:
        message = f"Process {process_id} is suspended, by a signal or a native debugger."
        raise ToolError(ErrorCode.PROCESS_UNAVAILABLE, message, suggestion="Let it run, then call again.")


class Liveness:
    """Whether a process still runs, even if its id has been reused or its parent has not yet reaped it."""

    def __init__(self, process_id: int) -> None:
        self._process: psutil.Process | None = None
        with falling_back(psutil.Error):
            self._process = psutil.Process(process_id)

    def is_alive(self) -> bool:
        try:
            return bool(self._process and self._process.is_running() and self._process.status() != psutil.STATUS_ZOMBIE)
        except psutil.Error as error:
            return isinstance(error, psutil.AccessDenied)
