"""All that a preview's verdict rests on and that can change, so that a link to it keeps its meaning."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import Any, Self

from harborconsole.conversations.rules import InForce
from harborconsole.core.errors import RefusedError
from harborconsole.desk.models import DeskSettings
from harborconsole.studio.models import Version
from harborconsole.studio.windows import as_windows, present_hours


@dataclass(frozen=True)
class Snapshot:
    at: datetime
    version: Version
    window_hours: dict[str, int]
    # What has been read from the records, as JSON.
    read: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def taken(cls, version: Version, now: datetime) -> Self:
        return cls(now, version, present_hours())

    @classmethod
    def from_json(cls, value: dict[str, Any]) -> Self:
        version = Version.objects.filter(number=value["version"]).first()
        if version is None:
            raise RefusedError("kept", f"This link was made with version {value['version']}, which is not on record.")
        return cls(datetime.fromisoformat(value["at"]), version, value["hours"], dict(value["read"]))

    @property
    def as_json(self) -> dict[str, Any]:
        return {
            "at": self.at.isoformat(),
            "version": self.version.number,
            "hours": self.window_hours,
            "read": self.read,
        }

    @cached_property
    def rules(self) -> InForce:
        return InForce(
            self.version.number, self.version.rulebook(as_windows(self.window_hours)), DeskSettings.current()
        )

    def keep(self, name: str, read: Callable[[], Any]) -> Any:
        """Read something the first time that it is asked for, and give the same ever after."""
        if name not in self.read:
            self.read[name] = read()
        return self.read[name]
