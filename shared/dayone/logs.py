"""One JSON object a line on standard error, holding no secret and no personal data."""

import json
import logging
import os
import re
import traceback
from contextvars import ContextVar

_log = logging.getLogger("dayone")
_trace: ContextVar[str | None] = ContextVar("trace", default=None)


def follow_trace(header: str | None) -> None:
    """Tie what this request logs to its trace, in the field that Cloud Logging reads."""
    found = re.search("[0-9a-f]{32}", header or "")
    project = os.environ.get("GOOGLE_CLOUD_PROJECT")
    _trace.set(found and (f"projects/{project}/traces/{found[0]}" if project else found[0]))


def log(
    action: str, *, level: int = logging.INFO, error: BaseException | None = None, **fields: object
) -> None:
    """Log a stable `action` with ids and counts. People's text never goes in `fields`."""
    _log.log(level, action, exc_info=error, extra={"fields": {"action": action, **fields}})


class JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        entry = {"severity": record.levelname, "message": record.getMessage(), "logger": record.name}
        entry.update(getattr(record, "fields", {}))
        if trace := _trace.get():
            entry["logging.googleapis.com/trace"] = trace
        if record.exc_info and (error := record.exc_info[1]):
            # An exception's text may quote a person's details, so only its type and place are kept.
            entry["error"] = type(error).__name__
            entry["frames"] = "".join(traceback.format_tb(error.__traceback__))
        return json.dumps(entry, default=str)


def configure(level: int = logging.INFO) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(JsonLines())
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    _log.setLevel(level)
    # Their warnings can quote prompts and replies.
    for library in ("google_adk", "google_genai"):
        logging.getLogger(library).setLevel(logging.ERROR)


def configure_by_default() -> None:
    """A program that has set up its own logging keeps it."""
    if not logging.getLogger().handlers:
        configure()
