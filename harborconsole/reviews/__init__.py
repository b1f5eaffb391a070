"""Queue items and their life. Nothing here knows what an item is about."""
