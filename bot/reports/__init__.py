"""What the read commands show."""
