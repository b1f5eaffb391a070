"""Step five: what the model and the customer are told. Nothing here knows how a verdict was reached."""
