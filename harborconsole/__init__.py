"""The console: it stores things and shows them. All judgement lives in `guards`."""
