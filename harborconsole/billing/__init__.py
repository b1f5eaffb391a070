"""Billing observations and their conflicts."""
