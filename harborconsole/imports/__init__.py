"""Records from spreadsheets, and recorded conversations."""
