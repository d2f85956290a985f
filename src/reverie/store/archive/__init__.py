"""A group's rows, out of a store and into another."""
