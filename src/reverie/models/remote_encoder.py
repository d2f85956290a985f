"""Embeddings from an OpenAI-compatible server."""
