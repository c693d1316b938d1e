"""The clock of `dayone dev`, which can skip ahead. Commands in the same folder share it."""

from datetime import datetime, timedelta
from pathlib import Path

from dayone.durable import system_clock


class SkippingClock:
    def __init__(self, folder: Path) -> None:
        self._file = folder / "skipped-seconds"
        self._skipped = timedelta(seconds=float(self._file.read_text()) if self._file.exists() else 0)

    def __call__(self) -> datetime:
        return system_clock() + self._skipped

    def skip(self, length: timedelta) -> None:
        self._skipped += length
        self._file.write_text(str(self._skipped.total_seconds()))
