"""Models of Australian football."""
