"""A module for each area. A route's function name is its operation id, and its docstring its description."""
