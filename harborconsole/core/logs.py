"""One JSON object a line, with no customer's text in it."""

import json
import logging
import traceback
from datetime import UTC, datetime


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname,
            "logger": record.name,
            "event": record.getMessage(),
            **getattr(record, "fields", {}),
        }
        if request := getattr(record, "request", None):
            # A path holds the caller's conversation id, which may be a customer's address. The route does not.
            match = getattr(request, "resolver_match", None)
            line |= {
                "event": "request.failed",
                "route": match.route if match else None,
                "status": getattr(record, "status_code", None),
            }
        if record.exc_info and record.exc_info[0]:
            # An exception's message may quote its input, so only its type and its frames are kept.
            frames = traceback.extract_tb(record.exc_info[2])
            line |= {
                "error": record.exc_info[0].__name__,
                "frames": [f"{frame.filename}:{frame.lineno} {frame.name}" for frame in frames],
            }
        return json.dumps(line, default=str)
