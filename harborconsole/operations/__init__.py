"""The worker, health, metrics and backups."""
