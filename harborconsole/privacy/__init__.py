"""Retention, legal holds, and the erasure and export of one customer's data."""
