"""Reads a query, gathers candidates and ranks them with their conversations."""
