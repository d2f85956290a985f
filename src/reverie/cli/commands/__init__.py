"""A module for each family of commands: parse, call `Memory`, print."""
