"""What a language model adds to sleep: intents, relations and aliases, all recorded as verdicts."""
