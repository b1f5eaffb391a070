"""OpenAI's protocol, in front of the insurer's own model server."""
