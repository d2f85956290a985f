"""Reads what a question asks: which relation, of what, when, and for which kind of answer."""
