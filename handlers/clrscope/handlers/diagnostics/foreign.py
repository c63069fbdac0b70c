"""What has to be known of a process that someone else started."""

import psutil

from clrscope.handlers.base.log import falling_back


def temporary_folder_of(process_id: int) -> str | None:
    """Its TMPDIR, which is empty if it has none. None if its environment cannot be read."""
    with falling_back(psutil.Error, OSError):
        return psutil.Process(process_id).environ().get("TMPDIR", "")
    return None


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
