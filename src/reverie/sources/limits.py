"""Bounds on input, each well above real exports. docs/formats.md states them."""

MIB = 2**20

MOST_FILES = 2_000_000
LARGEST_EXPORT = 64 * 1024 * MIB
LARGEST_DOCUMENT = 256 * MIB
LONGEST_LINE = 16 * MIB
DEEPEST_NESTING = 100
GREATEST_EXPANSION = 250
EXPANSION_ALLOWANCE = 16 * MIB  # small files may compress as well as they like
