"""Text alone: terms, passages, dates and redaction. Nothing here knows the store."""
