"""The contents of a JSON or JSON Lines file."""

import json
import re
from collections.abc import Iterator
from typing import Any

from guards.errors import BadInputError
from guards.jsontext import require_shallow, too_deep
from guards.profile.schema import NO_PROFILE, Profile
from guards.transcripts.conversations import Conversation, read_conversation

_SPACE = re.compile(r"[\s\ufeff]*")


def read_conversations(content: bytes, profile: Profile = NO_PROFILE) -> list[Conversation]:
    values = json_values(content)
    if all(map(_is_message, values)):
        values = [values]
    elif len(values) == 1 and isinstance(values[0], list) and values[0] and not any(map(_is_message, values[0])):
        values = values[0]
    conversations = []
    for number, value in enumerate(values, 1):
        try:
            conversations.append(read_conversation(value, profile))
        except BadInputError as error:
            raise BadInputError(f"conversation {number}: {error}") from error
    return conversations


def _is_message(value: Any) -> bool:
    return (
        isinstance(value, dict)
        and bool(value.keys() & {"role", "type", "parts"})
        and not value.keys() & {"messages", "events"}
    )


def json_values(content: bytes) -> list[Any]:
    """The JSON values in a file, however they are laid out on lines."""
    try:
        values = list(_decode(content.decode(json.detect_encoding(content))))
    except UnicodeDecodeError as error:
        raise BadInputError(f"not UTF-8 text: byte {error.start} cannot be read. Save the file as UTF-8") from error
    except RecursionError as error:
        raise too_deep() from error
    except ValueError as error:
        raise BadInputError(f"not valid JSON: {error}") from error
    if not values:
        raise BadInputError("the file is empty")
    require_shallow(values)
    return values


def _decode(text: str) -> Iterator[Any]:
    decoder, position = json.JSONDecoder(), 0
    while (space := _SPACE.match(text, position)) and space.end() < len(text):
        value, position = decoder.raw_decode(text, space.end())
        yield value
