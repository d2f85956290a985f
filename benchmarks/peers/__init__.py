"""Reverie beside other memories, each in an environment of its own. docs/peers.md gives the method."""
