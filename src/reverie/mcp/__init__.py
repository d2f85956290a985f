"""Reverie for agents' clients: the MCP server, its entry in a client's settings, and Claude Code's hooks.

Nothing is imported here, because a hook must start without waiting for the SDK.
"""

SERVER_NAME = "reverie"
