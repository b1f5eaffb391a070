"""Drafts, files, confirmations and submissions."""
