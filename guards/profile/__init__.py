"""A profile: how to read one insurer's numbers, tools and facts."""

from pathlib import Path

STARTERS = Path(__file__).with_name("starters")
