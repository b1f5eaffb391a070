"""Accounts, policies, claims and their observations."""
