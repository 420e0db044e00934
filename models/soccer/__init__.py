"""Models of association football."""
