"""A module per site: which addresses to ask for, and pure parsers from bytes to reports."""
