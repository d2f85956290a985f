"""Extraction without an LLM: a gate picks messages, the tagger finds frames, and rules follow the talk."""
