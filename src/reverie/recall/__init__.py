"""Reads a question, gathers and ranks passages, and answers or packs a context."""
