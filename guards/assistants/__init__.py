"""Put the guard into an assistant."""

from guards.assistants.client import Answer, AsyncClient, Client, ConsoleError
from guards.assistants.loop import guarded, guarded_async

__all__ = ["Answer", "AsyncClient", "Client", "ConsoleError", "guarded", "guarded_async"]
