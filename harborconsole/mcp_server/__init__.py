"""The console's tools, over MCP."""
