"""Turns, evidence, verdicts, and the table of tools."""
