"""The graph: entities, and facts computed from the assertions that a reader may see."""
