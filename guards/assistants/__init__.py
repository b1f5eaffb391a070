"""Put the guard into an assistant."""

from guards.assistants.client import Answer, Client
from guards.assistants.loop import guarded, guarded_async

__all__ = ["Answer", "Client", "guarded", "guarded_async"]
