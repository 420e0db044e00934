"""Record types, the schema, identity of clubs and matches, and every query."""
