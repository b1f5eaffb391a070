"""Freshness windows in whole hours, as a replay or a link keeps them."""

from collections.abc import Mapping
from datetime import timedelta

from harborconsole.desk.models import DeskSettings


def present_hours() -> dict[str, int]:
    return {name: window // timedelta(hours=1) for name, window in DeskSettings.current().windows.items()}


def as_windows(hours: Mapping[str, int]) -> dict[str, timedelta]:
    return {name: timedelta(hours=count) for name, count in hours.items()}
