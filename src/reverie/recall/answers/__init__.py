"""Answers a question from the graph or with a quote, or says that it does not know."""
