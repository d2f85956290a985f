"""Encoders, the tagger, chat models and the company directory."""
