"""Simulating the rest of a season from any model's forecasts."""
