"""Step three: tie each assertion and each value to its record. Nothing here knows what is allowed."""
