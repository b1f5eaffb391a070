"""Contract versions, previews, regression cases, what-if replays and the sandbox."""
