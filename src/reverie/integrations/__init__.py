"""Adapters to other frameworks. Each needs the extra of its name."""
