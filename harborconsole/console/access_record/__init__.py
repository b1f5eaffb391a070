"""Who opened and who exported what."""
