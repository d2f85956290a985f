"""How records read on a page."""
