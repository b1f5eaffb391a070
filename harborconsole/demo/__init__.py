"""Fixtures, and the command that starts everything."""
