"""All that the guard knows of English: layout, words, and how values are written. Nothing here knows a record."""
