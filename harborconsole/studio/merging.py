"""Carry one person's changes onto a version that has moved on since they began."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from harborconsole.studio.models import Version


@dataclass(frozen=True, slots=True)
class Merged:
    changes: dict[str, Any]
    # Whether both sides changed one text, each in its own way. The carried changes then replace the other side's.
    clashes: bool


def merged(changes: Mapping[str, Any], *, base: Version, onto: Version) -> Merged:
    """`changes` are new values for some of the content of `base`."""
    parts = {name: _merge(getattr(base, name), mine, getattr(onto, name)) for name, mine in changes.items()}
    return Merged({name: value for name, (value, _) in parts.items()}, any(clash for _, clash in parts.values()))


def _merge(base: Any, mine: Any, theirs: Any) -> tuple[Any, bool]:
    """The merged value, and whether it had a clash. Lists merge by line, and mappings by key."""
    if mine == base:
        return theirs, False
    if theirs in (base, mine):
        return mine, False
    if isinstance(mine, list):
        kept = [line for line in theirs if line in mine or line not in base]
        return kept + [line for line in mine if line not in base and line not in theirs], False
    if isinstance(mine, dict):
        parts = {key: _merge(base.get(key), mine.get(key), theirs.get(key)) for key in theirs | mine}
        values = {key: value for key, (value, _) in parts.items() if value is not None}
        return values, any(clash for _, clash in parts.values())
    return mine, True
