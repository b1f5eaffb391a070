"""The item page: what it shows for each kind of item, and what can be done on it."""
