"""A profile's keys, and how its TOML is read."""

import re
import tomllib
from collections.abc import Mapping
from fnmatch import fnmatchcase
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Annotated, Any, Self
from zoneinfo import ZoneInfo, available_timezones

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from guards.english.money import MINOR_DIGITS
from guards.errors import BadInputError
from guards.limits import MAX_PROFILE_CHARACTERS
from guards.profile import paths
from guards.profile.kinds import RECORD_KINDS, Form, RecordKind, form_of


def _zone(name: str) -> str:
    if name not in available_timezones():
        raise ValueError(f"“{name}” is not a time zone. Give a name such as America/Chicago")
    return name


def _currency(code: str) -> str:
    if code.upper() not in MINOR_DIGITS:
        raise ValueError(f"“{code}” is not a currency. Give a code such as USD")
    return code.upper()


def _shape(shape: str) -> str:
    if "#" not in shape:
        raise ValueError("a shape needs at least one # for a digit")
    return shape


def _record(name: str) -> str:
    if name not in RECORD_KINDS:
        raise ValueError(f"“{name}” is not a record. The records are {', '.join(RECORD_KINDS)}")
    return name


def _names(pattern: str, tool: str) -> bool:
    return fnmatchcase(tool, re.sub(r"[?\[]", r"[\g<0>]", pattern))


JmesPath = Annotated[str, AfterValidator(paths.checked)]


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, strict=True)


class FieldMapping(_Table):
    path: JmesPath
    values: dict[str, str | bool] = {}
    minor_units: bool | Annotated[int, Field(ge=0, le=4)] = False
    currency: JmesPath | None = None


_PathOrTable = Annotated[FieldMapping, BeforeValidator(lambda one: {"path": one} if isinstance(one, str) else one)]


class ToolMapping(_Table):
    name: Annotated[str, Field(min_length=1, max_length=200)]
    record: Annotated[str, AfterValidator(_record)]
    each: JmesPath = "@"
    when: JmesPath | None = None
    may_repeat: list[_PathOrTable] = []
    fields: dict[str, _PathOrTable] = {}

    @property
    def kind(self) -> RecordKind:
        return RECORD_KINDS[self.record]

    def reads(self, tool: str) -> bool:
        return _names(self.name, tool)

    @model_validator(mode="after")
    def _fields_are_the_records(self) -> Self:
        for name, field in self.fields.items():
            if name not in self.kind.fields:
                raise ValueError(f"fields.{name}: a {self.record} has only {', '.join(self.kind.fields)}")
            ours = self.kind.state_names
            for word, state in field.values.items() if ours and form_of(name) is Form.STATE else ():
                if state not in (*ours, "unknown"):
                    raise ValueError(f"fields.{name}.values.{word}: “{state}” is not one of {', '.join(ours)}")
        if missing := [name for name in self.kind.required if name not in self.fields]:
            raise ValueError(f"fields: a {self.record} needs {' and '.join(missing)}")
        return self


class Profile(_Table):
    """With no profile the guard reads the built-in receipts. A profile adds to those."""

    time_zone: Annotated[str, AfterValidator(_zone)] = "UTC"
    currency: Annotated[str, AfterValidator(_currency)] = ""
    emergency_number: Annotated[str, Field(pattern=r"^[\d +()-]{2,20}$")] = ""
    quote_policy_wording: bool = False
    # pydantic-ai has the model give structured output as a call of this tool.
    answer_tools: list[Annotated[str, Field(min_length=1, max_length=200)]] = ["final_result", "final_result_*"]
    facts: list[str] = []
    references: dict[str, list[Annotated[str, Field(max_length=80), AfterValidator(_shape)]]] = {}
    tools: list[ToolMapping] = []

    @classmethod
    def parse(cls, text: str) -> "Profile":
        """From TOML text. Raises `BadInputError` with each fault's place and cause."""
        return _parse(text)

    @classmethod
    def load(cls, path: str | Path) -> "Profile":
        try:
            return cls.parse(profile_text(Path(path).read_bytes()))
        except OSError as error:
            raise BadInputError(f"{path}: {error.strerror}") from error
        except BadInputError as error:
            raise BadInputError(f"{path}: {error}") from error

    @cached_property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)

    def is_answer(self, tool: str) -> bool:
        """Whether the arguments of a call of this tool are a reply."""
        return any(_names(pattern, tool) for pattern in self.answer_tools)

    def mappings_of(self, tool: str) -> list[ToolMapping]:
        return [mapping for mapping in self.tools if mapping.reads(tool)]


def profile_text(content: bytes) -> str:
    try:
        return content.decode("utf-8-sig").replace("\r\n", "\n")
    except UnicodeDecodeError as error:
        raise BadInputError(f"not UTF-8 text: byte {error.start} cannot be read. Save the file as UTF-8") from error


@lru_cache(maxsize=16)
def _parse(text: str) -> Profile:
    if len(text) > MAX_PROFILE_CHARACTERS:
        raise BadInputError(f"the profile has {len(text):,} characters, and the limit is {MAX_PROFILE_CHARACTERS:,}")
    try:
        document = tomllib.loads(text)
        return Profile.model_validate(document)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise BadInputError(f"not valid TOML: {error}") from error
    except ValidationError as error:
        raise BadInputError("; ".join(_fault(one, document) for one in error.errors()[:10])) from error


def _fault(error: Mapping[str, Any], document: Mapping[str, Any]) -> str:
    place = error["loc"]
    cause = "there is no such key" if error["type"] == "extra_forbidden" else error["msg"].removeprefix("Value error, ")
    match place:
        case ("tools", int() as index, *rest):
            entry = document["tools"][index]
            name = f" ({entry['name']})" if isinstance(entry, dict) and "name" in entry else ""
            place = (f"tools entry {index + 1}{name}", ".".join(map(str, rest)))
        case _:
            place = (".".join(map(str, place)),)
    return ": ".join(filter(None, [*place, cause]))


NO_PROFILE = Profile.parse("")
